"""Did any ball meet a cushion after the first contact?"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from referee.facts import cue_contacts
from referee.shots import Cushion, Event, Margin, OffTable, Pot
from referee.wording import ball_label
from vision.arrays import Floats, chance_below, length
from vision.bed import CUSHIONS, INWARD
from vision.explain.assembly import StrokeHypothesis
from vision.explain.cushions import TAILS, Bounce
from vision.explain.free_runs import NONE, FreeRuns, Launch, free_runs, launch_at, launch_by
from vision.explain.questions.answers import WORTH_DOUBTING, Findings, Hypothesis, asked, stamp
from vision.explain.questions.first import CLOSE_RADII
from vision.explain.questions.pots import whereabouts
from vision.explain.turns import sharp_turns
from vision.tracks.paths import CURVED_BLOBS
from vision.tracks.track import PLAIN, Track

SETTLED = 1 - WORTH_DOUBTING
ORDER_ERROR_STEPS = 0.4  # of the time between a contact and a cushion, in frames
UNSEEN_STEPS = 2.5  # frames between two blobs: time enough to go to a cushion and back
BESIDE_RADII = 3.0  # from this near, a struck ball can be there and back before its first blob
END_ERROR_RADII = (0.6, 0.2)  # of a blob that is joined to something, and of a lone one
SPEED_ERROR_MM_S = 60.0  # of a slow ball
END_ERROR_SHARE = 0.1  # of a free run's length


def cushions(stroke: StrokeHypothesis, others: Sequence[Event]) -> Findings:
    """`others` are the stroke's likeliest contacts and pots."""
    contact_t = next((contact.t for contact in cue_contacts(others)), None)
    bounces = [*stroke.bounces, *_off_the_cushion_beside(stroke)]
    short = Findings(near_misses=tuple(_short_by(b) for b in bounces if b.confidence < 0.5 and b.gap_mm >= 1))
    dropped = any(isinstance(event, Pot | OffTable) and (event.confidence or 0.0) >= SETTLED for event in others)
    if contact_t is not None and not dropped and _chance(stroke, bounces, contact_t) < SETTLED:
        bounces += _guessed_bounces(stroke, bounces)
        return short + _question(stroke, bounces, contact_t)
    listed = [
        _event(stroke, bounce, _timed(stroke, bounce, contact_t)) for bounce in bounces if bounce.confidence >= 0.5
    ]
    return short + Findings(tuple(listed))


def _counts(stroke: StrokeHypothesis, bounce: Bounce, contact_t: float) -> float:
    """The chance that it happened, and after the contact."""
    if bounce.track is not stroke.cue:
        return bounce.confidence
    after = chance_below((bounce.t - contact_t) / (ORDER_ERROR_STEPS * stroke.scene.step_s))
    return bounce.confidence * max(after, _knocked_back(stroke, bounce))


def _knocked_back(stroke: StrokeHypothesis, bounce: Bounce) -> float:
    """A cue ball that meets a ball just as it leaves a cushion may touch that again, with too little room to see it."""
    if not stroke.contenders or stroke.hits[0].line_of_centres @ INWARD[bounce.side] <= 0:
        return 0.0
    bed, place = stroke.scene.bed, bounce.track.at(stroke.hits[0].t)
    return chance_below(-abs(bed.inside_by(place)[bounce.side] / bed.radius_mm - 1) / END_ERROR_RADII[1])


def _chance(stroke: StrokeHypothesis, bounces: list[Bounce], contact_t: float) -> float:
    return 1 - math.prod(1 - _counts(stroke, bounce, contact_t) for bounce in bounces)


def _timed(stroke: StrokeHypothesis, bounce: Bounce, contact_t: float | None) -> float:
    """No ball but the cue ball can meet a cushion before the first contact."""
    return bounce.t if bounce.track is stroke.cue or contact_t is None else max(bounce.t, contact_t + 2e-3)


def _question(stroke: StrokeHypothesis, bounces: list[Bounce], contact_t: float) -> Findings:
    if not bounces:
        return Findings()
    chance, best = _chance(stroke, bounces, contact_t), max(bounces, key=lambda b: _counts(stroke, b, contact_t))
    likely = [(bounce, _timed(stroke, bounce, contact_t)) for bounce in bounces if bounce.confidence >= 0.5]
    met = [_event(stroke, bounce, t) for bounce, t in likely if bounce is not best]
    met.append(_event(stroke, best, max(best.t, contact_t + 2e-3)))
    before = [
        _event(stroke, b, min(t, contact_t - 1e-3))
        for b, t in likely
        if _counts(stroke, b, contact_t) < 0.95 * b.confidence
    ]
    ball = ball_label(best.track.name)
    yes, no = f"{ball} may just have reached the cushion", f"{ball} may have fallen short of the cushion"
    if not best.seen:
        yes, no = f"{ball} may have met a cushion out of sight", f"{ball} was not seen to meet a cushion"
    elif _counts(stroke, best, contact_t) < 0.95 * best.confidence:
        yes = no = "the cue ball met the cushion and the ball almost together"
    return asked("rail", Hypothesis(chance, yes, tuple(met)), Hypothesis(1 - chance, no, tuple(before)))


def _event(stroke: StrokeHypothesis, bounce: Bounce, t: float) -> Event:
    back, margin = round(bounce.rebound_mm), None
    if 0 < back < CLOSE_RADII * stroke.scene.bed.radius_mm:
        text = f"{ball_label(bounce.track.name)} came {back} mm back off the cushion"
        margin = Margin(value=back, unit="mm", text=text, about="cushion")
    fields = stamp(stroke.calibration, t, bounce.mm, bounce.confidence)
    return Cushion.model_validate(
        {"ball": bounce.track.name, "cushion": CUSHIONS[bounce.side], "margin": margin, **fields}
    )


def _short_by(bounce: Bounce) -> Margin:
    text = f"{ball_label(bounce.track.name)} stopped {bounce.gap_mm:.0f} mm short of the cushion"
    return Margin(value=round(bounce.gap_mm), unit="mm", text=text, about="cushion")


def _off_the_cushion_beside(stroke: StrokeHypothesis) -> Iterator[Bounce]:
    """Of balls that were struck close to a cushion."""
    scene = stroke.scene
    for track in stroke.tracks:
        hit = stroke.hit_on(track)
        if hit and scene.bed.inside_by(track.mm[0]).min() < (1 + BESIDE_RADII) * scene.bed.radius_mm:
            later = np.flatnonzero((track.t > hit.t + UNSEEN_STEPS * scene.step_s) & (track.quality != 0))
            away = later[length(track.mm[later] - track.mm[0]) > min(scene.bed.radius_mm, track.reach_mm / 2)]
            if len(away):
                yield from _between(stroke, track, launch_by(hit, scene.step_s), int(away[0]), stroke.bounces)


def _guessed_bounces(stroke: StrokeHypothesis, known: list[Bounce]) -> list[Bounce]:
    """Those that no frame shows, and turns that are far from where the cushions are thought to be."""
    unseen = [bounce for track in stroke.tracks for bounce in _unseen_bounces(stroke, track, known)]
    turns = (turn for track in stroke.tracks for turn in sharp_turns(stroke, track, stroke.scene.bed))
    return unseen + [turn for turn in turns if turn.confidence < SETTLED]


def _unseen_bounces(stroke: StrokeHypothesis, track: Track, known: list[Bounce]) -> Iterator[Bounce]:
    """In the gaps between its blobs, and after the last if it was never found."""
    scene, seen = stroke.scene, np.union1d([0], np.flatnonzero(track.quality)).astype(int)
    for gap in np.flatnonzero(np.diff(track.t[seen]) > UNSEEN_STEPS * scene.step_s).tolist():
        launch = launch_at(track, int(seen[gap]), stroke.hit_on(track), scene.bed.radius_mm, scene.step_s)
        yield from _between(stroke, track, launch, int(seen[gap + 1]), known)
    if track.is_lost:
        yield from _weighed(track, *whereabouts(stroke, track))


def _between(stroke: StrokeHypothesis, track: Track, launch: Launch, index: int, known: list[Bounce]) -> list[Bounce]:
    """From a launch to the point of the track at which the ball was next seen."""
    bed, until, slack = stroke.scene.bed, float(track.t[index]), stroke.scene.step_s
    if any(b.track is track and launch.t - slack < b.t < until + slack and b.confidence >= 0.5 for b in known):
        return []
    runs = free_runs(bed, launch, until)
    errors = (
        np.interp(track.quality[index], (PLAIN, 1), END_ERROR_RADII) + END_ERROR_SHARE * runs.run_mm / bed.radius_mm
    )
    misfits = (length(runs.end_mm - track.mm[index]) / bed.radius_mm / errors) ** 2
    onward = track.part(slice(index, None)).legs(bed.radius_mm)[:1]
    if onward and onward[0].blobs >= CURVED_BLOBS and onward[0].start < until + UNSEEN_STEPS * slack:
        velocity = onward[0].velocity(until)
        misfits += (length(runs.end_velocity - velocity) / (length(velocity) / 2 + SPEED_ERROR_MM_S)) ** 2
    return _weighed(track, runs, (1 + misfits / TAILS) ** -(TAILS / 2 + 1) / errors**2)  # so the nearest runs count


def _weighed(track: Track, runs: FreeRuns, weights: Floats) -> list[Bounce]:
    """The cushion that these runs met, given that the ball stayed up."""
    weights = weights * (runs.pocket == NONE)
    meeting = weights * (runs.side != NONE)
    if meeting.sum() <= WORTH_DOUBTING * weights.sum():
        return []
    best, chance = int(meeting.argmax()), float(meeting.sum() / weights.sum())
    side, t = int(runs.side[best]), float(runs.cushion_t[best])
    return [Bounce(track, side, t, runs.cushion_mm[best], 0.0, 0.0, chance, seen=False)]
