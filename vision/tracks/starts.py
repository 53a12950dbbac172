"""Turns a chain of tracklets into a track: works out when the ball set off, and has its end found."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats, distance, length
from vision.observe.episode import Episode
from vision.observe.pieces import Piece
from vision.tracks.chains import UNSEEN_S, Chain, Departure
from vision.tracks.endings import ended, split_at_a_pocket
from vision.tracks.motion import FREE_RUN_RADII, HELD_S, TELLING_BLOBS, is_held, runs_free
from vision.tracks.onsets import PlaceHistory
from vision.tracks.track import PLAIN, Track

AWAY_RADII = 0.35  # a blob nearer than this to the resting place is the ball not yet moving
AT_REST_S, AT_REST_RADII = 0.22, 0.25  # a ball that moves less in that time has stopped, to within jitter
LARGEST_BIAS_RADII = 1.5
STANDING_RADII = 2.2  # from a low camera, shade pulls the blob of a resting ball this far
BIAS_REACH_RADII = 20.0  # further back along the path, light and the ball's turn were different
SHORT_ROLL_S = 0.4  # about how long a ball takes to move by its own width and stop
LONGEST_UNSEEN_RUN_S = 1.5  # from under a player into the open


def tracks_of(chain: Chain, episode: Episode, step_s: float) -> list[Track]:
    """One track; or two, if the ball was potted and put back."""
    blobs, bed, source = chain.blobs, episode.bed, chain.source
    track = Track(None, blobs.found, blobs.t, blobs.mm, blobs.quality)
    if track.after:
        track = _unbiased(track, bed.radius_mm)
    if source is None:
        on_the_bed = slice(int(np.argmax(bed.holds(track.mm))), None)  # before that, it was in a hand
        track = _without_the_wait(track.part(on_the_bed), bed.radius_mm)
    else:
        unmoved, track = track.part(slice(0)), _from_rest(track, source, episode, step_s)
        if source.may_stay and not track.after and not runs_free(track, bed.radius_mm):
            return [replace(_from_rest(unmoved, source, episode, step_s), may_stay=True)]
    was_vacant = source is not None and source.history.vacant_s > 0 and not is_held(track)
    parts = split_at_a_pocket(replace(track, others=chain.others), episode, was_vacant)
    return [ended(each, episode, step_s) for each in parts]


def _unbiased(track: Track, radius_mm: float) -> Track:
    """Shade and stripes pull a blob off the ball's centre. Where it came to rest, the detection shows how far."""
    lately = track.mm[:-1][track.t[:-1] > track.t[-1] - AT_REST_S]
    if len(lately) < 2:
        return track
    bias = track.mm[-1] - np.median(lately, axis=0)
    if distance(lately[0], lately[-1]) < AT_REST_RADII * radius_mm and length(bias) < LARGEST_BIAS_RADII * radius_mm:
        to_go = np.cumsum(length(np.diff(track.mm[:-1], axis=0, append=track.mm[-2:-1]))[::-1])[::-1]
        shifts = bias * np.exp(-to_go / (BIAS_REACH_RADII * radius_mm))[:, None]
        return replace(track, mm=np.vstack([track.mm[:-1] + shifts, track.mm[-1]]))
    return track


def _without_the_wait(track: Track, radius_mm: float) -> Track:
    """A ball that no look has found may still have been seen at rest before it set off."""
    away = np.flatnonzero(length(track.mm - track.mm[0]) > AWAY_RADII * radius_mm)
    if len(away) and track.t[away[0] - 1] - track.t[0] > AT_REST_S:
        return track.part(slice(away[0] - 1, None))
    return track


def _from_rest(track: Track, source: Departure, episode: Episode, step_s: float) -> Track:
    """Put the ball's resting place at the head of its blobs."""
    piece, history, radius = source.piece, source.history, episode.bed.radius_mm
    if stood_t := _stood_until(track, piece, radius):
        track = track.part(track.t > stood_t)
        piece, history = replace(piece, intact_t=stood_t), replace(history, still_t=stood_t)
    away = np.flatnonzero(length(track.mm - piece.mm) > AWAY_RADII * radius)
    first = int(away[0]) if len(away) else max(len(track.t) - 1, 0)
    t, mm, quality = track.t[first:], track.mm[first:], track.quality[first:]
    if len(t) > 1:
        ranges = length(mm - piece.mm)
        start = _pointed_back_to(t, ranges, mm, history, radius, step_s)
        latest = min([source.latest, *track.t[track.quality > PLAIN][:1]])
        if piece.intact_t <= latest < min(start, piece.intact_t + HELD_S):  # it was seen to stir sooner than that
            start = history.still_t + step_s / 2
        # A hand that lifts a ball hides it for a while before the cloth shows.
        clear_of_it = min(int(np.searchsorted(np.maximum.accumulate(ranges), radius)), len(t) - 1)
        rolling_off_s = float(t[clear_of_it]) - start
        left_t = episode.left_at.get(piece, start)
        covered_s = max(start, left_t - rolling_off_s - step_s) - piece.intact_t
    else:
        start = max(history.still_t + step_s / 2, episode.moments[0].t)
        covered_s = max(start - piece.intact_t, 0.0) + history.crowding(start, start + SHORT_ROLL_S)
    start = max(min(start, t[0] - 1e-4) if len(t) else start, episode.view_began - 1e-3)
    path = np.append(start, t), np.vstack([piece.mm, mm]), np.append(0.0, quality)
    unsure_s = float(np.clip(min(source.latest, *t[:1], np.inf) - start, 0.0, SHORT_ROLL_S))
    crowded = history.crowding(start - 0.25, start - step_s)
    return Track(
        source.piece,
        track.after,
        *path,
        covered_s=max(covered_s, 0.0),
        unsure_s=unsure_s,
        crowded=crowded,
        vacated=history.is_vacant,
    )


def _stood_until(track: Track, piece: Piece, radius_mm: float) -> float | None:
    """For a ball that only seemed to leave while hidden, when it was last seen standing there again."""
    ranges = np.maximum.accumulate(length(track.mm - piece.mm)) / radius_mm
    there = track.t[(ranges < STANDING_RADII) & (track.quality > PLAIN)]
    if len(there) < TELLING_BLOBS or ranges[-1] < FREE_RUN_RADII:
        return None
    return float(there[-2]) if min(there[0] - piece.intact_t, there[-1] - there[0]) > UNSEEN_S else None


def _pointed_back_to(
    t: Floats, ranges: Floats, mm: Floats, history: PlaceHistory, radius_mm: float, step_s: float
) -> float:
    """When a ball set off, by its speed in its first blobs; but never before it was last seen to stand."""
    a_radius_on = int(np.searchsorted(np.maximum.accumulate(ranges), ranges[0] + radius_mm))
    second = min(len(t) - 1, max(a_radius_on, 1), 4)
    speed = distance(mm[second], mm[0]) / (t[second] - t[0])
    start = float(t[0] - min(ranges[0] / max(speed, 1.0), LONGEST_UNSEEN_RUN_S))
    return start if start > history.still_t - step_s / 3 else history.still_t + step_s / 5
