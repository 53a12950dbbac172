"""Pair rows with columns, each at most once. `lap` does it because SciPy takes a third of a second to load."""

import lap
import numpy as np
from numpy.typing import NDArray

from models.arrays import Floats

UNPAIRED = -1


def best_columns(gains: Floats) -> NDArray[np.intp]:
    """Each row's column in the pairing that gains most. Rows are `UNPAIRED` only for want of columns."""
    rows, columns = gains.shape
    if not gains.size:
        return np.full(rows, UNPAIRED, np.intp)
    if not np.isfinite(gains.sum()):  # the solver would never return
        raise ValueError("Gains must be finite.")
    costs = np.zeros((max(rows, columns),) * 2)
    costs[:rows, :columns] = -gains
    taken = lap.lapjv(costs, return_cost=False)[0][:rows].astype(np.intp)
    return np.where(taken < columns, taken, UNPAIRED)


def gainful_columns(gains: Floats) -> NDArray[np.intp]:
    """The same, where a row stays `UNPAIRED` rather than lose by a column."""
    taken = best_columns(np.maximum(gains, 0))
    paired = np.flatnonzero(taken != UNPAIRED)
    taken[paired[gains[paired, taken[paired]] <= 0]] = UNPAIRED
    return taken
