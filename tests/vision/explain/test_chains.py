"""A ball keeps its looks, whatever its blobs were linked to."""

from dataclasses import replace

import numpy as np
import pytest

from tests.models.test_naming import seen
from tests.vision.explain.made_up import BED, STEP, R, piece
from vision.tracks.chains import Departure
from vision.tracks.linking import link
from vision.tracks.onsets import PlaceHistory
from vision.tracks.tracklets import Tracklet

NOW = 4.0


def ball(mm, look):
    return replace(piece(mm), appearance=seen(look))


def leaving(mm, look, t):
    history = PlaceHistory(np.zeros(1), np.zeros((1, 6)), t - STEP, 0.0)
    return Departure(replace(ball(mm, look), intact_t=t - STEP), history, t + STEP, False)


def rolling(start, end, origin, goal, look=None):
    t = np.arange(start, end + STEP / 2, STEP)
    found = look and ball(goal, look)
    return Tracklet(t, np.linspace(origin, goal, len(t)), np.ones(len(t)), np.zeros((len(t), 3)), found)


def stun(cue_look, ball_look, look_at_rest):
    """One tracklet runs on from the cue ball to the ball that it hit, and into a pocket."""
    meeting = np.array([2140.0, 400.0])
    sources = [leaving((1740, 800), cue_look, 1.0), leaving(meeting + np.array([1.4, -1.4]) * R, ball_look, 1.5)]
    through = rolling(1.03, 2.0, (1765, 775), (2530, 10))
    stopped = rolling(1.56, NOW, meeting + 40, meeting + 60, look_at_rest)
    chains = link(sources, [through, stopped], BED, (0, NOW), STEP)
    return [next(chain for chain in chains if chain.source is source) for source in sources]


def test_a_cue_ball_that_stands_on_the_table_was_not_potted():
    cue, red = stun("white", "red", "white")
    assert cue.blobs.found is not None
    assert red.blobs.found is None
    assert red.blobs.mm[-1] == pytest.approx((2530, 10))
    assert max(odds for _, odds in red.others) < 0.01


def test_where_looks_cannot_tell_which_ball_dropped_the_other_is_a_rival():
    cue, red = stun("red", "red", "red")
    [(other, odds)] = cue.others
    assert other is red.source.piece
    assert 0.01 < odds < 0.5


def test_a_ball_that_is_missing_is_the_one_that_turned_up():
    source = leaving((1200, 600), "green", 1.0)
    [chain] = link([source], [rolling(NOW, NOW, (300, 300), (300, 300), "green")], BED, (0, NOW), STEP)
    assert chain.source is source
    assert chain.blobs.found is not None


def test_two_chains_along_one_path_are_one_ball():
    """A stripe shows its colour and its end by turns, and a ball can be two blobs as it passes a pin."""
    source = leaving((1500, 1040), "yellow", 1.0)
    first, second = rolling(1.03, 1.63, (1520, 1020), (1880, 660)), rolling(1.5, 2.7, (1810, 730), (2530, 10))
    chain = next(chain for chain in link([source], [first, second], BED, (0, NOW), STEP) if chain.source)
    assert chain.blobs.mm[-1] == pytest.approx((2530, 10))
