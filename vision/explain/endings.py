"""How the journey of a ball that no look found came to an end: in a pocket, over a rail, or out of sight."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats, length
from vision.bed import Bed
from vision.explain.exits import JUMP_MM_S, MOUTH_RADII, PLAIN_EXIT_COST, Exit, likeliest_exit, pocket_exit
from vision.explain.linking import LOST_COST
from vision.explain.roll import Roll
from vision.tracking.recording import Recording

FAR_EXIT_COST = 14.0  # with nowhere to hide, even a poor fit is the best there is
HIDING_RADII = 4.0  # a place this near a player counts as hidden
JAWS_RADII = 1.3  # a ball glimpsed this deep in a pocket, and not detected, is on its way down
POCKET_DEPTH_RADII = 4.2  # behind the nose line
RATTLE_S = 0.3
GOOD_QUALITY = 0.5
ROLLING_GLIMPSES = 3
UNSEEN_S = 0.5  # across a longer gap, a journey is a guess
FETCHED_S = 1.0  # a ball that ran into a pocket, and is next seen this much later, was put back by hand


def is_hidden(mm: Floats, hidden_mm: Floats, bed: Bed) -> bool:
    return bool(len(hidden_mm) and length(hidden_mm - mm).min() < HIDING_RADII * bed.radius_mm)


def split_at_a_pocket(roll: Roll, bed: Bed) -> list[Roll]:
    good = np.flatnonzero((roll.quality > GOOD_QUALITY) & bed.holds(roll.mm))
    for pause in np.flatnonzero(np.diff(roll.t[good]) > FETCHED_S).tolist():
        gone, back = slice(good[pause] + 1), slice(good[pause + 1], None)
        potted = replace(roll, after=None, t=roll.t[gone], mm=roll.mm[gone], quality=roll.quality[gone])
        way = pocket_exit(bed, potted.mm[-1], potted.final_velocity())
        elsewhere = bed.pocket_distances(roll.mm[back][0])[way.pocket] > HIDING_RADII * bed.radius_mm
        # A ball that is hard to see against the cloth can go unseen for a while, but it is still rolling afterwards.
        rolls_on = length(roll.mm[good[pause + 1 :]] - roll.mm[-1]).max() > HIDING_RADII * bed.radius_mm
        in_time = roll.t[back][0] - potted.t[-1] > (3 * FETCHED_S if rolls_on else FETCHED_S)
        if len(potted.t) > 1 and way.cost < PLAIN_EXIT_COST and elsewhere and in_time:
            put_back = Roll(None, roll.after, roll.t[back], roll.mm[back], roll.quality[back], crowded=1.0)
            return [replace(potted, exit=way), put_back]
    return [roll]


def _flew_on(roll: Roll, last_on_the_bed: int, bed: Bed) -> bool:
    """Whether it kept its course past where any pocket ends."""
    beyond = np.flatnonzero(bed.inside_by(roll.mm[last_on_the_bed:]).min(axis=1) < -POCKET_DEPTH_RADII * bed.radius_mm)
    if not len(beyond) or not last_on_the_bed or not 2 <= beyond[0] <= 6:
        return False
    earlier, edge, out = roll.t[[last_on_the_bed - 1, last_on_the_bed, last_on_the_bed + beyond[0]]]
    arriving, leaving = roll.velocity(earlier, edge), roll.velocity(edge, out)
    return bool(length(arriving) > JUMP_MM_S and length(leaving - arriving) < 0.35 * length(arriving))


def _went_down(off_the_bed: Floats, bed: Bed) -> bool:
    ranges = bed.pocket_distances(off_the_bed).min(axis=1) / bed.radius_mm
    return bool(ranges[-1] < MOUTH_RADII or ranges[:2].min() < JAWS_RADII)


def _cut_the_rattle(roll: Roll, bed: Bed) -> None:
    """The last glimpses of a falling ball stray. End it where it was nearest to the pocket."""
    lately = np.flatnonzero(roll.t > roll.t[-1] - RATTLE_S)
    ranges = bed.pocket_distances(roll.mm[lately]).min(axis=1)
    if ranges.min() < MOUTH_RADII * bed.radius_mm and ranges[-1] < 1.5 * MOUTH_RADII * bed.radius_mm:
        kept = slice(max(lately[np.argmin(ranges)] + 1, 2))
        roll.t, roll.mm, roll.quality = roll.t[kept], roll.mm[kept], roll.quality[kept]


def _was_too_slow_to_jump(roll: Roll, bed: Bed) -> bool:
    """Then the glimpses beyond the cushion were of something else."""
    t = roll.t[(roll.quality > GOOD_QUALITY) & bed.holds(roll.mm)]
    return len(t) > ROLLING_GLIMPSES and bool(length(roll.velocity(t[-1 - ROLLING_GLIMPSES], t[-1])) < JUMP_MM_S / 2)


def _dropped_earlier(roll: Roll, bed: Bed) -> bool:
    """End it where it went out of sight heading for a pocket, if it did. What was glimpsed later came to nothing."""
    for last in np.flatnonzero(np.diff(roll.t) > UNSEEN_S).tolist():
        velocity = roll.velocity(float(roll.t[max(last - 2, 0)]), float(roll.t[last]))
        way = pocket_exit(bed, roll.mm[last], velocity)
        if last >= ROLLING_GLIMPSES and way.cost < LOST_COST:
            roll.t, roll.mm, roll.quality, roll.exit = (
                roll.t[: last + 1],
                roll.mm[: last + 1],
                roll.quality[: last + 1],
                way,
            )
            return True
    return False


def find_the_end(roll: Roll, recording: Recording, step_s: float) -> None:
    """For a ball that the detector did not find: it is still in view, or has left the table, or is lost."""
    bed, now = recording.bed, recording.moments[-1].t
    in_view = roll.t[-1] > now - 2.5 * step_s and len(roll.t) > 1 and bed.holds(roll.mm[-1])
    sunk = bed.pocket_distances(roll.mm[-1]).min() < JAWS_RADII * bed.radius_mm
    if (
        roll.before
        and in_view
        and not (sunk and not recording.cut_short)
        and (recording.cut_short or roll.quality[-3:].max() > 0.4)
    ):
        roll.after = replace(roll.before, mm=roll.mm[-1], px=np.full(2, np.nan), intact_t=now)
        return
    on_the_bed = np.flatnonzero(bed.holds(roll.mm))
    if len(on_the_bed) and _flew_on(roll, int(on_the_bed[-1]), bed):
        roll.exit = Exit(None, PLAIN_EXIT_COST / 2, 0.0)
        return
    if len(on_the_bed) and _went_down(roll.mm[on_the_bed[-1] :], bed):
        fallen = slice(on_the_bed[-1] + 2)  # it may rattle on, visible in the pocket or its runner
        roll.t, roll.mm, roll.quality = roll.t[fallen], roll.mm[fallen], roll.quality[fallen]
    _cut_the_rattle(roll, bed)
    way = likeliest_exit(bed, roll.mm[-1], roll.final_velocity())
    if way.pocket is None and _was_too_slow_to_jump(roll, bed):
        way = pocket_exit(bed, roll.mm[-1], roll.final_velocity())
    if way.cost >= PLAIN_EXIT_COST and not recording.cut_short and _dropped_earlier(roll, bed):
        return
    if way.cost < PLAIN_EXIT_COST and (len(roll.t) > 1 or roll.covered_s < 0.3):
        roll.exit = way
    elif len(roll.t) > 1 and not len(recording.hidden_mm) and not (recording.cut_short and now - roll.t[-1] < 0.3):
        by_pocket = pocket_exit(bed, roll.mm[-1], roll.final_velocity())
        roll.exit = way if way.cost < LOST_COST else by_pocket if by_pocket.cost < FAR_EXIT_COST else None
    elif way.cost < LOST_COST and not is_hidden(roll.mm[-1], recording.hidden_mm, bed) and not recording.cut_short:
        roll.exit = way
