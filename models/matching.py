"""Give each ball a different name, and say how sure each choice is."""

import numpy as np

from models.arrays import Floats
from models.assignment import best_columns


def best_weights(single: Floats, shared: Floats) -> Floats:
    """The log weight of the best naming as a whole, for each in a stack of the arguments of `match`. Far cheaper."""
    pooled = np.logaddexp.reduce(shared, axis=2)
    gains = np.maximum(single - pooled[..., None], 0)
    gains = np.concatenate([gains, np.zeros_like(pooled)[..., None]], axis=2)  # the last column, for `UNPAIRED`
    taken = np.array([best_columns(each) for each in gains])
    return np.asarray((pooled + np.take_along_axis(gains, taken[..., None], axis=2)[..., 0]).sum(axis=1))


def match(single: Floats, shared: Floats) -> Floats:
    """The odds of each name for each ball.

    Both arguments hold log weights, a row for each ball. Only one ball may take a column of `single`; any number may
    take a column of `shared`. The odds have the columns of both, and weigh each choice by the best naming that
    contains it. That is exact for two balls that could be swapped, which is the usual doubt.
    """
    balls, names = single.shape
    pooled = np.logaddexp.reduce(shared, axis=1)
    # A square problem: a spare column for each ball, and an idle row for each column that stays empty.
    cost = np.zeros((names + balls, names + balls))
    cost[:balls, :names] = -single
    cost[:balls, names:] = -pooled[:, None]
    rows, taken = np.arange(len(cost)), best_columns(-cost)
    owner = np.argsort(taken)
    move = cost[owner] - cost[owner, rows][:, None]  # from a column, to another, for that column's owner
    chain = move.copy()
    for via in rows:
        chain = np.minimum(chain, chain[:, via, None] + chain[via])
    regret = (move + chain.T)[taken[:balls]]
    spare = regret[:, names:].min(axis=1) + pooled
    odds = np.exp(np.hstack([-regret[:, :names], shared - spare[:, None]]))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))
