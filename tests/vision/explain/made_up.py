"""Made-up balls and journeys."""

import numpy as np

from vision.bed import Bed
from vision.explain.roll import Roll
from vision.explain.story import Story
from vision.explain.strokes import find_stroke
from vision.tracking.glimpses import NO_GLIMPSES
from vision.tracking.pieces import Piece
from vision.tracking.recording import Moment

R = 28.5
STEP = 1 / 30
BED = Bed(2540, 1270, R, (1.5,) * 4)


def piece(mm, name=""):
    mm = np.array(mm, float)
    return Piece("ball", mm / 2.5, mm, R / 2.5, 1.0, np.zeros(3), name=name, trusted=True, clear=True, intact_t=99)


def roll(name, *knots):
    """A ball that moves in straight lines between (t, x, y) knots, glimpsed on every frame."""
    knots = np.array(knots, float)
    frames = np.arange(0, knots[-1, 0] + 0.3, STEP)
    t = np.append(knots[0, 0], frames[frames > knots[0, 0]])
    mm = np.column_stack([np.interp(t, knots[:, 0], knots[:, axis]) for axis in (1, 2)])
    return Roll(piece(mm[0], name), piece(mm[-1], name), t, mm, np.append(0.0, np.ones(len(t) - 1)), name=name)


def slowing(name, start, origin, heading, speed):
    seconds = np.linspace(0, speed / 120, 40)
    runs = speed * seconds - 60 * seconds**2
    return roll(name, *np.column_stack([start + seconds, np.array(origin) + runs[:, None] * heading]))


def moment(t, change=100):
    return Moment(t, NO_GLIMPSES, np.zeros((0, 6)), change, False)


def stroke_of(*rolls, resting=()):
    return find_stroke(Story(BED, STEP, [moment(0), moment(20)], list(resting), list(rolls), [], False), 0.0)
