"""How a ball moved: freely or under a hand, gently or by jerks."""

import numpy as np

from vision.arrays import length
from vision.bed import Bed
from vision.explain.cushions import find_bounces
from vision.explain.roll import Roll
from vision.tracking.glimpses import CLEAN

HELD_S = 0.25  # covered for this long as it set off: a hand was on it, or a player was in the way
HELD_RIM = 0.4  # a bridge hand keeps further off than this
FREE_RUN_RADII = 4.0  # a cue ball that hits nothing in a shorter run was only being placed
KNUCKLE_GLIMPSES = 8  # nothing but a ball looks like one for longer
SLOWING_S, ABRUPT_MM_S = 1.0, 550.0  # cloth and a cushion take longer than this to stop a ball this fast
SWERVE_S = 0.12  # the span over which a velocity is measured
SKID_S = 0.6  # spin slows and bends a ball for this long after a cushion


def runs_free(roll: Roll, radius_mm: float, radii: float = FREE_RUN_RADII) -> bool:
    """Whether it was seen to roll, with nothing beside it."""
    clean = roll.mm[roll.quality > 0.7 * CLEAN]
    ends_in_the_open = roll.exit is not None and len(clean) > 0 and not is_held(roll)
    spread = float(length(clean - (roll.mm[0] if ends_in_the_open else clean[0])).max()) if len(clean) else 0.0
    return spread > radii * radius_mm


def is_held(roll: Roll) -> bool:
    return roll.covered_s > HELD_S or roll.crowded > HELD_RIM


def is_the_bridge(roll: Roll, cue: Roll | None, step_s: float) -> bool:
    """Whether a doubtful ball that vanished as the cue ball set off, from behind it, was a knuckle or the cue's tip."""
    if cue is None or roll is cue or roll.before is None or (roll.after and roll.after.clear):
        return False
    if roll.before.clear and np.count_nonzero(roll.quality > CLEAN) > KNUCKLE_GLIMPSES:
        return False
    behind = (roll.mm[0] - cue.mm[0]) @ (cue.at(cue.start + 2 * step_s) - cue.mm[0]) < 0
    return bool(behind and roll.start < cue.start + HELD_S)


def swerves(cue: Roll, until: float, bed: Bed) -> bool:
    """Whether it turned or slowed sharply in the open, as only a ball in its way can make it."""
    times = cue.t[(cue.t > cue.start + 2 * SWERVE_S) & (cue.t < min(until, cue.t[-1]) - 1.5 * SWERVE_S)]
    for bounce in find_bounces(cue, bed):
        times = times[(times < bounce.t) | (times > bounce.t + SKID_S)]
    places = np.stack([cue.at(times - SWERVE_S), cue.at(times), cue.at(times + SWERVE_S)])
    stride, next_stride = np.diff(places, axis=0)
    in_the_open = bed.inside_by(places).min(axis=(0, 2), initial=np.inf) > 2 * bed.radius_mm + bed.error_mm + length(
        stride
    )
    return bool((in_the_open & (length(next_stride - stride) > 0.5 * length(stride) + bed.radius_mm)).any())


def comes_to_rest(roll: Roll) -> bool:
    """Whether it was glimpsed slowing gently, with no hand on it."""
    last = (roll.t > roll.stop(2.0) - SLOWING_S) & (roll.quality != 0)
    return bool(last.any() and np.median(roll.quality[last]) > 0.7 * CLEAN and not _stops_short(roll))


def _stops_short(roll: Roll) -> bool:
    stop = roll.stop(2.0)
    last = stop - np.arange(0.1, SLOWING_S, 0.1)
    fastest = length(roll.at(last + 0.1) - roll.at(last)).max() / 0.1
    return bool(roll.after and stop < roll.t[-1] and fastest > ABRUPT_MM_S)


def is_carried(roll: Roll) -> bool:
    """A struck ball is fastest at once and slows gently; one in a hand gathers speed, and stops short."""
    times = roll.start + np.arange(0, 0.8, 0.1)
    speeds = length(roll.at(times + 0.1) - roll.at(times)) / 0.1
    return bool(_stops_short(roll) or speeds[:2].mean() < 0.6 * speeds.max())
