"""Turns a chain of tracklets into a journey: works out when the ball set off, and has its end found."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats, distance, length
from vision.bed import Bed
from vision.explain.endings import (
    GOOD_QUALITY,
    HIDING_RADII,
    ROLLING_GLIMPSES,
    UNSEEN_S,
    find_the_end,
    split_at_a_pocket,
)
from vision.explain.linking import Chain, Source
from vision.explain.onsets import Watch
from vision.explain.roll import Roll
from vision.tracking.glimpses import CLEAN
from vision.tracking.pieces import Piece
from vision.tracking.recording import Recording

AWAY_RADII = 0.35  # a glimpse nearer than this to the resting place is the ball not yet moving
AT_REST_S, AT_REST_RADII = 0.22, 0.25  # a ball that moves less in that time has stopped, to within jitter
LARGEST_BIAS_RADII = 1.5
STANDING_RADII = 2.2  # from a low camera, shade pulls the glimpse of a resting ball this far
BIAS_REACH_RADII = 20.0  # further back along the path, light and the ball's turn were different
SHORT_ROLL_S = 0.4  # about how long a ball takes to move by its own width and stop
LONGEST_UNSEEN_RUN_S = 1.5  # from under a player into the open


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
        on_the_bed = slice(int(np.argmax(recording.bed.holds(roll.mm))), None)  # before that, it was in a hand
        roll.t, roll.mm, roll.quality = roll.t[on_the_bed], roll.mm[on_the_bed], roll.quality[on_the_bed]
        _skip_the_wait(roll, recording.bed.radius_mm)
    if chain.source and chain.source.may_stay and not roll.after and not _shows_it_rolling(roll, recording.bed):
        return [
            replace(
                _from_rest(Roll(None, None, t[:0], mm[:0], quality[:0]), chain.source, recording, step_s), may_stay=True
            )
        ]
    rolls = split_at_a_pocket(roll, recording.bed)
    for each in rolls:
        if each.after is None and each.exit is None:
            find_the_end(each, recording, step_s)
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
