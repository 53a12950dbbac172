"""Which ball did the cue ball hit first, and did it brush any on its way?"""

import numpy as np

from referee.shots import Contact, Margin
from referee.wording import ball_label
from vision.arrays import Floats, chance_below, length
from vision.explain.assembly import StrokeHypothesis
from vision.explain.questions.answers import Findings, Hypothesis, asked, stamp
from vision.observe.pieces import Piece
from vision.tracks.following import NUDGE_RADII, Nudge
from vision.tracks.onsets import STIR_RADII

CLOSE_RADII = 1.0  # a margin wider than this is not worth telling
PATH_ERROR_RADII = 0.15  # of a gap between a rolling ball and a resting one
NUDGED_WITHIN_S = 0.2  # of the cue ball's passing
UNWATCHED_S = 0.3  # a ball that is not seen this soon after may have stirred unseen
PACKED_RADII = 2.4  # between the centres of balls that touch, as they are measured in a pack
PACK_BALLS = 5  # so many set off at once only from a rack
FIRST_TO_MOVE = 0.6  # the chance that the first ball seen to move was the one hit, when the hit was hidden


def contacts(stroke: StrokeHypothesis) -> Findings:
    return _hits(stroke) + _passes(stroke)


def _contact(
    stroke: StrokeHypothesis, balls: tuple[str, str], t: float, mm: Floats, chance: float, margin: Margin | None = None
) -> Contact:
    return Contact.model_validate({"balls": balls, "margin": margin, **stamp(stroke.calibration, t, mm, chance)})


def _hits(stroke: StrokeHypothesis) -> Findings:
    events = [
        _contact(stroke, (hit.striker.name, hit.struck.name), hit.t, hit.mm, hit.confidence, margin)
        for hit, margin in zip(stroke.hits, [_lead(stroke)] + [None] * len(stroke.hits), strict=False)
    ]
    if not stroke.contenders:
        return Findings((*_hidden_hit(stroke), *events))
    best, *others = stroke.contenders
    answers = [Hypothesis(best.chance, "")]
    for other in others:
        reason = f"{ball_label(other.track.name)} may have been hit before {ball_label(best.track.name)}"
        event = _contact(stroke, ("cue", other.track.name), stroke.hits[0].t - 1e-3, other.track.mm[0], other.chance)
        answers.append(Hypothesis(other.chance, reason, (event,)))
    return Findings(tuple(events)) + asked("first", *answers)


def _lead(stroke: StrokeHypothesis) -> Margin | None:
    if len(stroke.contenders) < 2 or stroke.contenders[1].behind_s <= 0:
        return None
    lead = max(round(1000 * stroke.contenders[1].behind_s), 1)
    return Margin(value=lead, unit="ms", text=f"{ball_label(stroke.contenders[0].track.name)} first, by {lead} ms")


def _hidden_hit(stroke: StrokeHypothesis) -> list[Contact]:
    """Balls moved, so one was hit: the first to move, or the front of a rack."""
    objects = [track for track in stroke.tracks if track.name != "cue"]
    if not objects or stroke.under_way:
        return []
    first = earliest = min(objects, key=lambda track: track.start)
    pack = [track for track in objects if track.before and track.start < earliest.start + NUDGED_WITHIN_S]
    if len(pack) >= PACK_BALLS:
        first = min(pack, key=lambda track: abs(track.mm[0, 0] - stroke.scene.bed.length_mm / 2))
    return [_contact(stroke, ("cue", first.name), earliest.start, first.mm[0], FIRST_TO_MOVE)]


def _passes(stroke: StrokeHypothesis) -> Findings:
    """Resting balls that the cue ball all but touched before its first contact."""
    cue, scene, findings = stroke.cue, stroke.scene, Findings()
    if cue is None:
        return findings
    times = np.arange(cue.start, stroke.hits[0].t - scene.step_s if stroke.contenders else cue.t[-1], 1e-3)
    path, struck = cue.at(times), {track.before for track in stroke.tracks}
    for piece in scene.resting:
        gaps = length(path - piece.mm) / scene.bed.radius_mm - 2
        if piece not in struck and gaps.min(initial=np.inf) <= CLOSE_RADII:
            findings += _passing(stroke, piece, times, gaps)
    return findings


def _passing(stroke: StrokeHypothesis, piece: Piece, times: Floats, gaps: Floats) -> Findings:
    """`gaps` are in radii."""
    nearest = int(np.argmin(gaps))
    t, gap, ball = float(times[nearest]), float(gaps[nearest]), ball_label(piece.name)
    touching = times[gaps < max(gap, 0) + PATH_ERROR_RADII]
    for nudge in stroke.scene.nudges:
        if nudge.piece is piece and gap < 2 * PATH_ERROR_RADII and np.abs(touching - nudge.t).min() < NUDGED_WITHIN_S:
            return _feather(stroke, nudge, float(touching[0]), gap)
    if nearest in (0, len(times) - 1):
        return Findings()
    if piece.intact_t < t + UNWATCHED_S:  # even then, all but the finest touch would have moved it for good
        chance = chance_below(-abs(gap) / PATH_ERROR_RADII)
        event = _contact(stroke, ("cue", piece.name), t, piece.mm, chance)
        brushed = Hypothesis(chance, f"the cue ball may have brushed {ball}", (event,))
        return asked(f"brush:{piece.name}", Hypothesis(1 - chance, ""), brushed)
    missed = round(gap * stroke.scene.bed.radius_mm)
    margin = Margin(value=missed, unit="mm", text=f"the cue ball missed {ball} by {missed} mm")
    return Findings(near_misses=(margin,) if missed >= 1 else ())


def _may_be_pushed_by_the_pack(stroke: StrokeHypothesis, nudge: Nudge) -> bool:
    """Whether it lay against another ball, and stirred just as the cue ball hit one."""
    others = np.array([piece.mm for piece in stroke.scene.episode.pieces if piece.kind == "ball"]).reshape(-1, 2)
    is_packed = np.count_nonzero(length(others - nudge.piece.mm) < PACKED_RADII * stroke.scene.bed.radius_mm) > 1
    return bool(is_packed) and any(abs(hit.t - nudge.t) < NUDGED_WITHIN_S for hit in stroke.hits)


def _feather(stroke: StrokeHypothesis, nudge: Nudge, t: float, gap: float) -> Findings:
    ball, moved = ball_label(nudge.piece.name), max(round(nudge.radii * stroke.scene.bed.radius_mm), 1)
    chance = chance_below((nudge.radii - NUDGE_RADII) / STIR_RADII + 0.5)
    if _may_be_pushed_by_the_pack(stroke, nudge):
        chance = min(chance, chance_below(-gap / PATH_ERROR_RADII))
    margin = Margin(value=moved, unit="mm", text=f"{ball} moved by {moved} mm")
    event = _contact(stroke, ("cue", nudge.piece.name), t, nudge.piece.mm, chance, margin)
    missed = Hypothesis(1 - chance, f"the cue ball may have just missed {ball}")
    brushed = Hypothesis(chance, f"the cue ball may have brushed {ball}", (event,))
    return asked(f"brush:{nudge.piece.name}", brushed, missed)
