from itertools import permutations

import numpy as np
import pytest

from models.assignment import UNPAIRED, best_columns, gainful_columns


def total(gains, taken):
    return sum(gains[row, column] for row, column in enumerate(taken) if column != UNPAIRED)


@pytest.mark.parametrize("shape", [(3, 3), (2, 4), (4, 2), (1, 1), (0, 3), (3, 0)])
@pytest.mark.parametrize("seed", range(5))
def test_pairings_agree_with_trying_every_one(shape, seed):
    gains, (rows, columns) = np.random.default_rng(seed).normal(0, 3, shape), shape
    for solve, may_stay_out in ((best_columns, max(rows - columns, 0)), (gainful_columns, rows)):
        every = set(permutations([*range(columns), *[UNPAIRED] * may_stay_out], rows))
        assert tuple(solve(gains)) == max(every, key=lambda taken: total(gains, taken))


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_gain_that_is_no_number_is_refused(bad):
    with pytest.raises(ValueError, match="finite"):
        best_columns(np.array([[1.0, bad], [2.0, 3.0]]))
