"""Turns a chain of tracklets into a journey: when the ball set off, and how it ended."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats, distance, length
from vision.bed import Bed
from vision.explain.exits import JUMP_MM_S, MOUTH_RADII, PLAIN_EXIT_COST, Exit, likeliest_exit, pocket_exit
from vision.explain.linking import LOST_COST, Chain, Source
from vision.explain.onsets import Watch
from vision.explain.roll import Roll
from vision.tracking.glimpses import CLEAN
from vision.tracking.pieces import Piece
from vision.tracking.recording import Recording

FAR_EXIT_COST = 14.0  # with nowhere to hide, even a poor fit is the best there is
HIDING_RADII = 4.0  # a place this near a player counts as hidden
AWAY_RADII = 0.35  # a glimpse nearer than this to the resting place is the ball not yet moving
AT_REST_S, AT_REST_RADII = 0.22, 0.25  # a ball that moves less in that time has stopped, to within jitter
LARGEST_BIAS_RADII = 1.5
STANDING_RADII = 2.2  # from a low camera, shade pulls the glimpse of a resting ball this far
BIAS_REACH_RADII = 20.0  # further back along the path, light and the ball's turn were different
JAWS_RADII = 1.3  # a ball glimpsed this deep in a pocket, and not detected, is on its way down
POCKET_DEPTH_RADII = 4.2  # behind the nose line
RATTLE_S = 0.3
GOOD_QUALITY = 0.5
ROLLING_GLIMPSES = 3
UNSEEN_S = 0.5  # across a longer gap, a journey is a guess
FETCHED_S = 1.0  # a ball that ran into a pocket, and is next seen this much later, was put back by hand
SHORT_ROLL_S = 0.4  # about how long a ball takes to move by its own width and stop
LONGEST_UNSEEN_RUN_S = 1.5  # from under a player into the open


def is_hidden(mm: Floats, hidden_mm: Floats, bed: Bed) -> bool:
    return bool(len(hidden_mm) and length(hidden_mm - mm).min() < HIDING_RADII * bed.radius_mm)


def journeys(chain: Chain, recording: Recording, step_s: float) -> list[Roll]:
    """One journey; or two, if the ball was potted and put back."""
    parts = chain.tracklets
    t = np.concatenate([np.zeros(0), *(part.t for part in parts)])
    mm = np.vstack([np.zeros((0, 2)), *(part.mm for part in parts)])
    quality = np.concatenate([np.zeros(0), *(part.quality for part in parts)])
    roll = Roll(None, parts[-1].found if parts else None, t, mm, quality)
    if roll.after:
        _remove_the_bias(roll, recording.bed.radius_mm)
    if chain.source:
        roll = _from_rest(roll, chain.source, recording, step_s)
    else:
        _skip_the_wait(roll, recording.bed.radius_mm)
    if chain.source and chain.source.may_stay and not roll.after and not _shows_it_rolling(roll, recording.bed):
        return [
            replace(
                _from_rest(Roll(None, None, t[:0], mm[:0], quality[:0]), chain.source, recording, step_s), may_stay=True
            )
        ]
    rolls = _split_at_a_pocket(roll, recording.bed)
    for each in rolls:
        if each.after is None and each.exit is None:
            _find_the_end(each, recording, step_s)
    return rolls


def _shows_it_rolling(roll: Roll, bed: Bed) -> bool:
    """Whether the glimpses are enough to believe that a ball has left a place that is still hidden."""
    clean = roll.mm[(roll.quality > CLEAN) & bed.holds(roll.mm)]
    return len(clean) >= ROLLING_GLIMPSES and bool(length(clean - clean[0]).max() > HIDING_RADII * bed.radius_mm)


def _remove_the_bias(roll: Roll, radius_mm: float) -> None:
    """Shade and stripes pull a glimpse off the ball's centre. Where it came to rest, the detection shows how far."""
    lately = roll.mm[:-1][roll.t[:-1] > roll.t[-1] - AT_REST_S]
    if len(lately) < 2:
        return
    bias = roll.mm[-1] - np.median(lately, axis=0)
    if distance(lately[0], lately[-1]) < AT_REST_RADII * radius_mm and length(bias) < LARGEST_BIAS_RADII * radius_mm:
        to_go = np.cumsum(length(np.diff(roll.mm[:-1], axis=0, append=roll.mm[-2:-1]))[::-1])[::-1]
        roll.mm[:-1] += bias * np.exp(-to_go / (BIAS_REACH_RADII * radius_mm))[:, None]


def _skip_the_wait(roll: Roll, radius_mm: float) -> None:
    """A ball that no look has found may still have been glimpsed at rest before it set off."""
    away = np.flatnonzero(length(roll.mm - roll.mm[0]) > AWAY_RADII * radius_mm)
    if len(away) and roll.t[away[0] - 1] - roll.t[0] > AT_REST_S:
        rest = slice(away[0] - 1, None)
        roll.t, roll.mm, roll.quality, roll.rested = roll.t[rest], roll.mm[rest], roll.quality[rest], True


def _from_rest(roll: Roll, source: Source, recording: Recording, step_s: float) -> Roll:
    """Put the ball's resting place at the head of its glimpses."""
    piece, watch, radius = source.piece, source.watch, recording.bed.radius_mm
    if stood_t := _stood_until(roll, piece, radius):
        later = roll.t > stood_t
        roll = replace(roll, t=roll.t[later], mm=roll.mm[later], quality=roll.quality[later])
        piece, watch = replace(piece, intact_t=stood_t), replace(watch, still_t=stood_t)
    away = np.flatnonzero(length(roll.mm - piece.mm) > AWAY_RADII * radius)
    first = int(away[0]) if len(away) else max(len(roll.t) - 1, 0)
    t, mm, quality = roll.t[first:], roll.mm[first:], roll.quality[first:]
    if len(t) > 1:
        ranges = length(mm - piece.mm)
        start = _pointed_back_to(t, ranges, mm, watch, radius, step_s)
        # A hand that lifts a ball hides it for a while before the cloth shows.
        clear_of_it = min(int(np.searchsorted(np.maximum.accumulate(ranges), radius)), len(t) - 1)
        rolling_off_s = float(t[clear_of_it]) - start if ranges[0] < 3 * radius else 0.0
        left_t = recording.left_at.get(piece, start)
        covered_s = max(start, left_t - rolling_off_s - step_s) - piece.intact_t
    else:
        start = max(watch.still_t + step_s / 2, recording.moments[0].t)
        covered_s = max(start - piece.intact_t, 0.0) + watch.crowding(start, start + SHORT_ROLL_S)
        if len(t) and t[0] > start + SHORT_ROLL_S:  # never glimpsed on its way
            t, mm, quality = np.append(start + SHORT_ROLL_S, t), np.vstack([mm, mm]), np.append(0.0, quality)
    start = max(min(start, t[0] - 1e-4) if len(t) else start, recording.view_began - 1e-3)
    path = np.append(start, t), np.vstack([piece.mm, mm]), np.append(0.0, quality)
    unsure_s = float(np.clip(min(source.latest, *t[:1], np.inf) - start, 0.0, SHORT_ROLL_S))
    crowded = watch.crowding(start - 0.25, start - step_s)
    return Roll(
        source.piece,
        roll.after,
        *path,
        covered_s=max(covered_s, 0.0),
        unsure_s=unsure_s,
        crowded=crowded,
        vacated=watch.is_vacant,
    )


def _stood_until(roll: Roll, piece: Piece, radius_mm: float) -> float | None:
    """For a ball that only seemed to leave while hidden, when it was last glimpsed standing there again."""
    ranges = np.maximum.accumulate(length(roll.mm - piece.mm)) / radius_mm
    there = roll.t[(ranges < STANDING_RADII) & (roll.quality > GOOD_QUALITY)]
    if len(there) < ROLLING_GLIMPSES or ranges[-1] < HIDING_RADII:
        return None
    return float(there[-2]) if min(there[0] - piece.intact_t, there[-1] - there[0]) > UNSEEN_S else None


def _pointed_back_to(t: Floats, ranges: Floats, mm: Floats, watch: Watch, radius_mm: float, step_s: float) -> float:
    """When a ball set off, by its speed in its first glimpses; but never before it was last seen to stand."""
    a_radius_on = int(np.searchsorted(np.maximum.accumulate(ranges), ranges[0] + radius_mm))
    second = min(len(t) - 1, max(a_radius_on, 1), 4)
    speed = distance(mm[second], mm[0]) / (t[second] - t[0])
    start = float(t[0] - min(ranges[0] / max(speed, 1.0), LONGEST_UNSEEN_RUN_S))
    return start if start > watch.still_t - step_s / 3 else watch.still_t + step_s / 5


def _split_at_a_pocket(roll: Roll, bed: Bed) -> list[Roll]:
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
    return len(t) > ROLLING_GLIMPSES and length(roll.velocity(t[-1 - ROLLING_GLIMPSES], t[-1])) < JUMP_MM_S / 2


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


def _find_the_end(roll: Roll, recording: Recording, step_s: float) -> None:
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
