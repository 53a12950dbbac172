"""Stroke or hand? Tries each way in which what moved could be a stroke, and weighs the signs of each."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from vision.arrays import Floats, chance_of, distance, length
from vision.explain.assembly import StrokeHypothesis, assemble
from vision.explain.contacts import TOUCHING_RADII, Hit, clearance, hit_on
from vision.explain.signs import HIDDEN_STROKE_S, opens_the_view, signs_of
from vision.tracks.following import TrackSet
from vision.tracks.motion import TELLING_BLOBS, coasts, is_held, is_the_bridge, runs_free
from vision.tracks.track import DEPARTURE_RADII, PLAIN, Track

WEIGHTS_FILE = Path(__file__).with_name("sign_weights.json")  # in log odds; `benchmarks.fit_signs` writes it
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_bytes())


def find_stroke(scene: TrackSet) -> StrokeHypothesis | None:
    """The first reading that makes a stroke likelier than not; or else the best of them, for its chance."""
    weighed = []
    for stroke in readings(scene):
        log_odds = sum(WEIGHTS[name] * value for name, value in signs_of(stroke).items())
        weighed.append(replace(stroke, chance=chance_of(log_odds)))
        if log_odds > 0:
            break
    return max(weighed, key=lambda stroke: stroke.chance, default=None)


def readings(scene: TrackSet) -> Iterator[StrokeHypothesis]:
    cue = next((track for track in scene.tracks if track.name == "cue" and track.reach_mm > 0), None)
    objects = [track for track in scene.tracks if track is not cue and not is_the_bridge(track, cue, scene.step_s)]
    yield from _under_way(scene, cue)
    if cue:
        if is_held(cue) or not cue.before:
            yield from _under_a_player(scene, cue, objects)
        yield _blind_break(scene, cue, objects) or _with_what_it_reached(scene, cue, objects)
    yield from _from_an_object_ball(scene, objects)


def _under_way(scene: TrackSet, cue: Track | None) -> Iterator[StrokeHypothesis]:
    """The view opened on object balls that were already rolling."""
    radius = scene.bed.radius_mm
    rolling = [track for track in scene.tracks if opens_the_view(scene, track) and runs_free(track, radius)]
    if any(track is not cue and not is_held(track) for track in rolling):
        yield replace(assemble(scene, cue, rolling, [], contact_seen=False), under_way=True)


def _under_a_player(scene: TrackSet, cue: Track, objects: list[Track]) -> Iterator[StrokeHypothesis]:
    """The cue ball rolls into view, after a ball that it sent; or one that was hidden with it has gone."""
    radius, known = scene.bed.radius_mm, [track for track in objects if track.before]
    if not coasts(cue, radius):
        return
    first = next((track for track in known if _runs_with(track, cue, radius)), None)
    if first and first.start < cue.start + scene.step_s:
        yield assemble(scene, cue, [first, cue], [], contact_seen=False)
    elif gone := {track: _left_after(track, cue.start + scene.step_s) for track in known if _has_gone(track)}:
        later = replace(scene, tracks=[gone.get(track, track) for track in scene.tracks])
        yield assemble(later, cue, [cue, *gone.values()], [], contact_seen=False)


def _runs_with(track: Track, cue: Track, radius_mm: float) -> bool:
    return runs_free(track, radius_mm) and track.stop(radius_mm) > cue.start - HIDDEN_STROKE_S


def _has_gone(track: Track) -> bool:
    return bool(track.before and track.before.trusted and track.vacated and is_held(track))


def _left_after(track: Track, t: float) -> Track:
    """It may last have been seen long before the stroke. If it was seen on its way, that tells when it left."""
    if np.count_nonzero(track.quality > PLAIN) >= TELLING_BLOBS:
        return track
    return replace(track, t=np.append(min([max(track.start, t), *(track.t[1:2] - 1e-3)]), track.t[1:]))


def _blind_break(scene: TrackSet, cue: Track, objects: list[Track]) -> StrokeHypothesis | None:
    """A cue ball that made no blob has no line, so any ball of the pack may seem to be in its way."""
    pack = [track for track in objects if track.before and not is_held(track)]
    is_blind = pack and scene.racked and not cue.quality[:-1].any()
    return assemble(scene, cue, [cue, *pack], [], contact_seen=False) if is_blind else None


def _with_what_it_reached(scene: TrackSet, cue: Track, objects: list[Track]) -> StrokeHypothesis:
    radius, step = scene.bed.radius_mm, scene.step_s
    moved = [track for track in objects if track.before and track.start > cue.start - cue.covered_s - 2 * step]
    unaided = [track for track in moved if not is_held(track) or coasts(track, radius)]
    reached = [track for track in moved if clearance(cue, track, radius, step) < 1]
    reached += _passing_it_on(scene, cue, unaided)
    unexplained = _unexplained(scene, cue, reached, unaided)
    seen = not unexplained and (bool(reached) or not cue.is_lost)
    return assemble(scene, cue, [cue], unexplained[:1] or reached, contact_seen=seen)


def _unexplained(scene: TrackSet, cue: Track, reached: list[Track], unaided: list[Track]) -> list[Track]:
    """Balls that moved before the cue ball was seen to reach any."""
    first, step = min((track.start for track in reached), default=np.inf), scene.step_s
    early = [track for track in unaided if track.start < first - 2 * step]
    return early + [track for track in reached if track.start < cue.start - step]


def _passing_it_on(scene: TrackSet, cue: Track, moved: list[Track]) -> list[Track]:
    """Balls in the cue ball's way that touch the first to move. One can hand the whole blow on, and hardly stir."""
    if not moved:
        return []
    radius, t = scene.bed.radius_mm, min(track.start for track in moved)
    at_once = np.array([track.mm[0] for track in moved if track.start < t + 3 * scene.step_s])
    touching = [piece for piece in scene.resting if length(at_once - piece.mm).min() < TOUCHING_RADII * radius]
    stayed = [
        Track(piece, piece, t + np.array([0, 1e-3]), np.array([piece.mm] * 2), np.zeros(2), name=piece.name)
        for piece in touching
    ]
    met = [
        hit_on(cue, track, radius, scene.step_s, 1.0)
        for track in stayed
        if clearance(cue, track, radius, scene.step_s) < 0.5
    ]
    return [hit.struck for hit in met if _is_backed(hit, at_once, radius)]


def _is_backed(hit: Hit, moved_mm: Floats, radius_mm: float) -> bool:
    """Whether one of these balls lay against the one that was hit, within 45° of straight behind it."""
    offsets = (moved_mm - hit.struck.mm[0]) / radius_mm
    return bool(((length(offsets) < TOUCHING_RADII) & (offsets @ hit.line_of_centres > np.sqrt(2))).any())


def _from_an_object_ball(scene: TrackSet, objects: list[Track]) -> Iterator[StrokeHypothesis]:
    """The cue ball was not seen, or not known for what it is. A ball that sets off untouched was hit by another."""
    radius = scene.bed.radius_mm
    sent = [track for track in objects if track.before and runs_free(track, radius) and not is_held(track)]
    standing = [piece for piece in scene.resting if piece.name == "cue" and piece.intact_t >= scene.episode.t]
    # A cue ball that is played full into a ball beside it can stay where it was.
    is_beside = sent and all(distance(cue.mm, sent[0].mm[0]) < DEPARTURE_RADII * radius for cue in standing)
    if is_beside or len(sent) > 1:  # or what is taken for the cue ball is a stripe
        yield assemble(scene, None, sent[:1], [], contact_seen=False)
