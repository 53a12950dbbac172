"""The signs that tell a stroke from a hand's doing. Each is 0 where nothing shows, and about 1 where it is plain."""

import numpy as np

from vision.arrays import unit
from vision.explain.assembly import StrokeHypothesis
from vision.table import is_racked
from vision.tracks.following import TrackSet
from vision.tracks.linking import LAST_STEPS
from vision.tracks.motion import HELD_S, braking, coasts, gathering, is_held, runs_free
from vision.tracks.players import (
    ADDRESS_RADII,
    HAND_SHARES,
    address_share,
    body_share,
    escorted_s,
    hand_share,
    shaft_radii,
)
from vision.tracks.track import PLAIN, STOPPED_MM, Track

SHAFT_RADII = (1.0, 5.0)  # of shaft in line with the ball: from a knuckle to a cue
ADDRESS_SHARES = (0.1, 0.4)  # see `address_share`: nine handlings in ten show less, and four strokes in five more
ESCORT_S = (0.1, 0.4)  # see `escorted_s`: from a follow-through to a push
BRAKING = (1.2, 2.5)  # see `braking`: from a slow patch of cloth to a hand or a shaft that stops
GATHERING = (1.0, 1.3)  # see `gathering`: from a blow to a push
HIDDEN_STROKE_S = 1.0  # from a stroke under a player until the balls roll into view
MANY = 3  # balls; more tell no more

Signs = dict[str, float]


def signs_of(stroke: StrokeHypothesis) -> Signs:
    """Those that are left out are 0."""
    lead = stroke.cue or stroke.tracks[0]
    others = [track for track in stroke.tracks if track is not lead and (track.before or stroke.under_way)]
    # With no cue ball, only those that set off at once tell anything: a ball rolled by hand may meet others later.
    sent = [track for track in others if stroke.cue or track.start < lead.start + HELD_S]
    signs = _at_the_start(stroke, lead)
    signs["untouched"] = (stroke.cue is None) * (1 - signs.get("hand", 0))  # so a ball that is not known hit it
    signs |= _of_the_others(stroke.scene, sent) if others else _alone(stroke.scene, lead)
    return {name: float(value) for name, value in (signs | _against(stroke, lead)).items()}


def opens_the_view(scene: TrackSet, track: Track) -> bool:
    return track.start < scene.episode.view_began + LAST_STEPS / 2 * scene.step_s


def _ramp(value: float, ends: tuple[float, float]) -> float:
    return float(np.interp(value, ends, (0, 1)))


def _at_the_start(stroke: StrokeHypothesis, lead: Track) -> Signs:
    """What was at the first ball as it set off."""
    scene, episode = stroke.scene, stroke.scene.episode
    if stroke.under_way or opens_the_view(scene, lead):
        return {"opens the view": 1.0}
    if not lead.before:
        return {"from nowhere": 1.0}
    shaft = _ramp(shaft_radii(episode, lead, lead.mm[0] + lead.departure(scene.bed.radius_mm)), SHAFT_RADII)
    hand, body = _ramp(hand_share(episode, lead, scene.step_s), HAND_SHARES), body_share(episode, lead)
    went = lead.reach_mm > scene.bed.radius_mm  # aiming alone can seem to stir it
    address = went * _ramp(address_share(episode, lead), ADDRESS_SHARES)
    if is_held(lead):
        return {"held, address": address, "held, hand": (1 - body) * hand, "held, body": body}
    return {
        "in view": 1.0,  # a hand would show, and a thin cue may not
        "shaft": shaft,
        "address": address,
        "no view behind": (1 - address) * _is_blind_behind(scene, lead),
        "hand": (1 - address) * hand,
        "runs free": runs_free(lead, scene.bed.radius_mm),
    }


def _is_blind_behind(scene: TrackSet, lead: Track) -> bool:
    """Whether a player who was down on the shot would be off the cloth, or was so before the episode began."""
    behind = lead.mm[0] - unit(lead.departure(scene.bed.radius_mm)) * ADDRESS_RADII.mean() * scene.bed.radius_mm
    return not scene.bed.holds(behind) or lead.start - scene.moments[0].t < HELD_S


def _of_the_others(scene: TrackSet, others: list[Track]) -> Signs:
    sent = sum(
        runs_free(track, scene.bed.radius_mm) or bool(track.exit or (track.vacated and not track.after))
        for track in others
    )
    return {"nudges": not all(map(is_held, others)), "sends": min(sent, MANY) ** (1 / 2)}


def _alone(scene: TrackSet, lead: Track) -> Signs:
    """For a ball that hit nothing. Fingers and the side of a shaft pass for a cue, but they hide it or stay with it."""
    episode, radius = scene.episode, scene.bed.radius_mm
    stop = lead.stop(STOPPED_MM)
    clear_s = np.count_nonzero((lead.quality > PLAIN) & (lead.t <= stop)) * scene.step_s
    return {
        "alone, held": is_held(lead),
        "alone, gone": lead.after is None and (lead.is_lost or not coasts(lead, radius)),
        "alone, joined": 1 - min(clear_s / max(stop - lead.start, scene.step_s), 1),
        "alone, escorted": _ramp(escorted_s(episode, lead), ESCORT_S),
        "alone, gathers speed": _ramp(gathering(lead, radius), GATHERING),
        "alone, stopped": _ramp(braking(lead, scene.bed), BRAKING),
    }


def _against(stroke: StrokeHypothesis, lead: Track) -> Signs:
    """What no stroke does, unless the tracks are wrong."""
    scene, radius = stroke.scene, stroke.scene.bed.radius_mm
    free = [track for track in scene.tracks if track is not lead and runs_free(track, radius)]
    early = lead.start - HIDDEN_STROKE_S * is_held(lead) - HELD_S
    uncaused = {track for track in free if track.before and track.start > stroke.start + 2 * HELD_S}
    uncaused -= {hit.struck for hit in stroke.hits}
    return {
        "others rolling": any(track.start < early and track.stop(radius) > lead.start for track in free),
        "sweeping": not stroke.contact_seen and len(uncaused.intersection(stroke.tracks)) >= 2,
        "racking": _slid_into_a_rack(stroke),
    }


def _slid_into_a_rack(stroke: StrokeHypothesis) -> float:
    """The softest break shifts a few, and leaves the rack whole. A ball that is only presumed is no guide."""
    scene = stroke.scene
    balls = np.array([piece.mm for piece in scene.balls_after if piece.intact_t >= scene.episode.t])
    moved = sum(track.reach_mm > scene.bed.radius_mm for track in set(scene.tracks) - {stroke.cue})
    return moved / MANY if moved >= MANY and is_racked(balls, stroke.calibration) else 0.0
