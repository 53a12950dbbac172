import random

import pytest

from benchmarks.fit_signs import GUESSES, fitted
from vision.arrays import chance_of
from vision.explain.strokes import WEIGHTS


def test_a_fit_finds_the_odds_that_made_the_examples_and_keeps_its_guess_for_a_sign_that_never_shows():
    rng, true = random.Random(1), {"in view": -1.0, "runs free": 2.0, "hand": -2.5}
    rows = [{"in view": 1.0, "runs free": rng.random(), "hand": rng.random()} for _ in range(6000)]
    weights = fitted([(row, rng.random() < chance_of(sum(true[name] * row[name] for name in row))) for row in rows])
    assert {name: weights[name] for name in true} == pytest.approx(true, abs=0.3)
    assert weights["racking"] == GUESSES["racking"]


def test_each_shipped_weight_leans_the_way_that_its_sign_should():
    assert all(WEIGHTS[name] * guess > 0 for name, guess in GUESSES.items())
