"""Stroke or hand? Weighs what moved the first ball, how it then ran, and what came of it. Evidence is in log odds."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, chance_of, distance, length
from vision.explain.assembly import StrokeHypothesis, assemble
from vision.explain.contacts import TOUCHING_RADII, Hit, clearance, hit_on
from vision.table import is_racked
from vision.tracks.following import TrackSet
from vision.tracks.motion import HELD_S, braking, coasts, is_held, is_the_bridge, runs_free
from vision.tracks.players import HAND_SHARES, address_share, escorted_s, hand_share, shaft_radii
from vision.tracks.track import DEPARTURE_RADII, Track

SHAFT_RADII = (1.0, 3.0, 5.0)  # of shaft in line with the ball: as of a knuckle, of a finger at most, and of a cue
ESCORT_S = (0.1, 0.4)  # see `escorted_s`: from a follow-through to a push
BRAKING = (1.2, 2.5)  # see `braking`: from a slow patch of cloth to a hand or a shaft that stops
ADDRESS_SHARES = (0.1, 0.4)  # see `address_share`: nine handlings in ten show less, and four strokes in five more
ADDRESSED = 4.0  # as telling as a shaft, and it shows where the shaft is too thin to
BY_CUE = (3.5, 4.5)  # a shaft shows before nine strokes in ten, and few handlings
BY_HAND = -4.0  # something was on the ball, and no shaft
BY_NOTHING = -0.5  # neither shows: more often a thin cue than a hand of the cloth's colour
UNDER_A_PLAYER = -2.0  # a ball that is hidden as it sets off is mostly being picked up
IN_THE_FIRST_FRAME = 1.5  # clips and cuts open on strokes
COASTS = 1.0  # so does a ball that is rolled by hand
NEVER_COASTS = -4.5  # a struck ball that hits nothing rolls clear of the cue
SENDS, NUDGES = 3.0, 1.5  # a ball rolled by hand seldom meets another
IMPOSSIBLE = -5.0  # what no stroke does, unless the tracks are wrong
INTO_A_RACK = -1.5  # for each ball: the softest break shifts a few, and leaves the rack whole
HIDDEN_STROKE_S = 1.0  # from a stroke under a player until the balls roll into view


def find_stroke(scene: TrackSet) -> StrokeHypothesis | None:
    """The first reading that makes a stroke likelier than not; or else the best of them, for its chance."""
    readings = []
    for stroke, log_odds in _readings(scene):
        log_odds += IMPOSSIBLE * _is_sweeping(stroke) + INTO_A_RACK * _slid_into_a_rack(stroke)
        readings.append(replace(stroke, chance=chance_of(log_odds)))
        if log_odds > 0:
            break
    return max(readings, key=lambda stroke: stroke.chance, default=None)


def _readings(scene: TrackSet) -> Iterator[tuple[StrokeHypothesis, float]]:
    cue = next((track for track in scene.tracks if track.name == "cue" and track.reach_mm > 0), None)
    objects = [track for track in scene.tracks if track is not cue and not is_the_bridge(track, cue, scene.step_s)]
    yield from _under_way(scene, cue)
    if cue:
        if is_held(cue) or not cue.before:
            yield from _under_a_player(scene, cue, objects)
        yield _from_the_cue_ball(scene, cue, objects)
    yield from _from_an_object_ball(scene, objects)


def _under_way(scene: TrackSet, cue: Track | None) -> Iterator[tuple[StrokeHypothesis, float]]:
    """The view opened on object balls that were already rolling."""
    rolling = [
        track for track in scene.tracks if _opens_the_view(scene, track) and runs_free(track, scene.bed.radius_mm)
    ]
    if set(rolling) - {cue}:
        free = sum(not is_held(track) for track in rolling)
        stroke = replace(assemble(scene, cue, rolling, [], contact_seen=False), under_way=True)
        yield stroke, IN_THE_FIRST_FRAME + (COASTS * free or BY_HAND)


def _under_a_player(scene: TrackSet, cue: Track, objects: list[Track]) -> Iterator[tuple[StrokeHypothesis, float]]:
    """The cue ball rolls into view, after a ball that it sent; or one that was hidden with it has gone."""
    radius, known = scene.bed.radius_mm, [track for track in objects if track.before]
    if not coasts(cue, radius):
        return
    first = next((track for track in known if _runs_with(track, cue, radius)), None)
    if first and first.start < cue.start + scene.step_s:
        log_odds = UNDER_A_PLAYER + COASTS + SENDS + NUDGES * _scattered_with(first, known, radius)
        yield assemble(scene, cue, [first, cue], [], contact_seen=False), log_odds
    elif gone := {track: _left_after(track, cue.start + scene.step_s) for track in known if _has_gone(track)}:
        later = replace(scene, tracks=[gone.get(track, track) for track in scene.tracks])
        sent = SENDS if cue.before and braking(cue, scene.bed) < BRAKING[0] else 0.0
        yield assemble(later, cue, [cue, *gone.values()], [], contact_seen=False), UNDER_A_PLAYER + COASTS + sent


def _scattered_with(first: Track, tracks: list[Track], radius_mm: float) -> int:
    """How many others were sent at the same time. A hand sends one."""
    return sum(
        abs(track.start - first.start) < HELD_S and runs_free(track, radius_mm) for track in set(tracks) - {first}
    )


def _runs_with(track: Track, cue: Track, radius_mm: float) -> bool:
    return runs_free(track, radius_mm) and track.stop(radius_mm) > cue.start - HIDDEN_STROKE_S


def _has_gone(track: Track) -> bool:
    return bool(track.before and track.before.trusted and track.vacated and is_held(track))


def _left_after(track: Track, t: float) -> Track:
    """It may last have been seen long before the stroke."""
    return replace(track, t=np.append(min([max(track.start, t), *(track.t[1:2] - 1e-3)]), track.t[1:]))


def _from_the_cue_ball(scene: TrackSet, cue: Track, objects: list[Track]) -> tuple[StrokeHypothesis, float]:
    radius, stroke = scene.bed.radius_mm, _with_what_it_reached(scene, cue, objects)
    struck = [contender.track for contender in stroke.contenders]
    log_odds = _driver(scene, cue, stroke.hits[0].mm if struck and stroke.hits[0].t < cue.t[1] else cue.mm[1])
    log_odds += COASTS * coasts(cue, radius)
    if cue.reach_mm > radius and not is_held(cue):  # aiming alone can seem to stir it, and an arm can roll it
        log_odds += float(np.interp(address_share(scene.episode, cue), ADDRESS_SHARES, (0, ADDRESSED)))
    if not struck:
        log_odds += _kept_in_hand(scene, cue)
    if any(runs_free(hit.struck, radius) for hit in stroke.hits):
        log_odds += SENDS
    elif not all(map(is_held, struck)):
        log_odds += NUDGES
    return stroke, log_odds + IMPOSSIBLE * _others_were_rolling(cue, objects, radius)


def _kept_in_hand(scene: TrackSet, cue: Track) -> float:
    """For a ball that hit nothing. Fingers and the side of a shaft pass for a cue, but they hide it or stay with it."""
    episode, radius = scene.episode, scene.bed.radius_mm
    is_a_tap = radius < cue.reach_mm < DEPARTURE_RADII * radius  # too short to come clear of the cue
    hidden = (
        UNDER_A_PLAYER * is_held(cue) + BY_HAND * cue.is_lost + NEVER_COASTS * (not (is_a_tap or coasts(cue, radius)))
    )
    escorted = np.interp(escorted_s(episode, cue), ESCORT_S, (0, BY_HAND))
    gripped = np.interp(hand_share(episode, cue, scene.step_s), HAND_SHARES, (0, BY_HAND))
    return float(hidden + escorted + gripped + np.interp(braking(cue, scene.bed), BRAKING, (0, 2 * IMPOSSIBLE)))


def _others_were_rolling(cue: Track, objects: list[Track], radius_mm: float) -> bool:
    earlier = [track for track in objects if track.start < cue.start - HIDDEN_STROKE_S * is_held(cue) - HELD_S]
    return any(track.stop(radius_mm) > cue.start and runs_free(track, radius_mm) for track in earlier)


def _driver(scene: TrackSet, track: Track, toward_mm: Floats, by_nothing: float = BY_NOTHING) -> float:
    """The evidence of what was at a ball as it set off."""
    if _opens_the_view(scene, track):
        return IN_THE_FIRST_FRAME
    if not track.before:
        return UNDER_A_PLAYER
    no_shaft = float(np.interp(hand_share(scene.episode, track, scene.step_s), HAND_SHARES, (by_nothing, BY_HAND)))
    no_shaft = UNDER_A_PLAYER if track.covered_s > HELD_S else no_shaft
    return float(np.interp(shaft_radii(scene.episode, track, toward_mm), SHAFT_RADII, (no_shaft, *BY_CUE)))


def _with_what_it_reached(scene: TrackSet, cue: Track, objects: list[Track]) -> StrokeHypothesis:
    radius, step = scene.bed.radius_mm, scene.step_s
    moved = [track for track in objects if track.before and track.start > cue.start - cue.covered_s - 2 * step]
    unaided = [track for track in moved if not is_held(track) or coasts(track, radius)]
    reached = [track for track in moved if clearance(cue, track, radius, step) < (1 if track in unaided else 0.3)]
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


def _from_an_object_ball(scene: TrackSet, objects: list[Track]) -> Iterator[tuple[StrokeHypothesis, float]]:
    """The cue ball was not seen, or not known for what it is. A ball that sets off untouched was hit by another."""
    radius = scene.bed.radius_mm
    sent = [track for track in objects if track.before and runs_free(track, radius) and not is_held(track)]
    standing = [piece for piece in scene.resting if piece.name == "cue" and piece.intact_t >= scene.episode.t]
    # A cue ball that is played full into a ball beside it can stay where it was.
    if sent and all(distance(cue.mm, sent[0].mm[0]) < DEPARTURE_RADII * radius for cue in standing):
        scattered = _scattered_with(sent[0], sent, radius)
        log_odds = _driver(scene, sent[0], sent[0].mm[1], by_nothing=NUDGES) + NUDGES * scattered
        yield assemble(scene, None, sent[:1], [], contact_seen=False), log_odds


def _opens_the_view(scene: TrackSet, track: Track) -> bool:
    return track.start < scene.episode.view_began + 1.5 * scene.step_s


def _is_sweeping(stroke: StrokeHypothesis) -> bool:
    """Whether balls kept setting off in plain view with no ball to move them, as when a cue sweeps them up."""
    struck = [hit.struck for hit in stroke.hits]
    late = [t for t in stroke.tracks if t.before and t.start > stroke.start + 0.5 and t not in struck]
    return not stroke.contact_seen and sum(runs_free(track, stroke.scene.bed.radius_mm) for track in late) >= 2


def _slid_into_a_rack(stroke: StrokeHypothesis) -> int:
    """How many balls moved, if they now stand racked. One that is only presumed to be under the hand is no guide."""
    scene = stroke.scene
    balls = np.array([piece.mm for piece in scene.balls_after if piece.intact_t >= scene.episode.t])
    moved = sum(track.reach_mm > scene.bed.radius_mm for track in set(scene.tracks) - {stroke.cue})
    return moved if moved > 2 and is_racked(balls, stroke.calibration) else 0
