"""Finds everything that a stroke's balls hit."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from vision.arrays import length
from vision.explain.contacts import Hit, hit_on, rolling_hits, setting_off
from vision.explain.cushions import Bounce, find_bounces
from vision.explain.first_contact import Contender, weigh_first_contact
from vision.observe.pieces import Piece
from vision.table import Calibration
from vision.tracks.following import TrackSet
from vision.tracks.motion import TELLING_BLOBS, is_held, is_the_bridge, runs_free
from vision.tracks.players import HIDING_RADII, was_put_down
from vision.tracks.track import Track

AT_REST_RADII = 0.1  # with less than this to go, a ball has stopped
CONTACT_NEAR_CUSHION_S = 0.05  # a turn this close to a contact may be the contact's doing
SWERVE_SHARE, SWERVE_MM_S = 0.5, 150.0  # of its speed, and more: a change of velocity that takes another ball


@dataclass(frozen=True)
class StrokeHypothesis:
    scene: TrackSet
    cue: Track | None  # None: hidden throughout
    tracks: list[Track]
    contenders: list[Contender]  # for the first contact
    hits: list[Hit]
    bounces: list[Bounce]  # those that the blobs show
    contact_seen: bool
    start: float
    end: float
    under_way: bool = False  # when the view began
    chance: float = 1.0  # that it was a stroke, and no hand's doing

    @property
    def calibration(self) -> Calibration:
        return self.scene.episode.calibration

    @property
    def cue_led(self) -> bool:
        """Whether the cue ball was seen to move before any other ball did."""
        first = min((track.start for track in self.tracks if track is not self.cue), default=np.inf)
        return self.cue is not None and self.cue.start + self.cue.unsure_s < first + self.scene.step_s / 2

    @property
    def out_of_sight(self) -> list[Piece]:
        """Balls that are only presumed to rest: a player has hidden them since before a ball may have come to them."""
        reach_mm = HIDING_RADII * self.scene.bed.radius_mm if self.cue and not is_held(self.cue) else np.inf
        presumed = [piece for piece in self.scene.resting if piece.trusted and piece.intact_t < self.end]
        return [p for p in presumed if any(length(track.mm - p.mm).min() < reach_mm for track in self.tracks)]

    def hit_on(self, track: Track) -> Hit | None:
        """The hit that set this ball off from rest."""
        return next((hit for hit in self.hits if hit.struck is track and hit.from_rest), None)


def assemble(
    scene: TrackSet, cue: Track | None, seeds: list[Track], reached: list[Track], contact_seen: bool
) -> StrokeHypothesis:
    """Grow the stroke from the balls known to be in it."""
    bed, step = scene.bed, scene.step_s
    contenders, hits = _first_hit(scene, cue, reached, contact_seen) if cue and reached else ([], [])
    first_t = hits[0].t if hits else np.inf
    tracks, hits = _grown(scene, cue, seeds + [hit.struck for hit in hits], hits)
    hits += rolling_hits(tracks, hits, bed.radius_mm, step)
    bounces = [b for track in tracks for b in find_bounces(track, bed) if not _is_a_contact(b, hits, scene)]
    start, end = min(track.start for track in seeds), _end(tracks, bed.radius_mm)
    stroke = StrokeHypothesis(
        scene, cue if cue in tracks else None, tracks, contenders, hits, bounces, contact_seen, start, max(end, start)
    )
    return replace(stroke, contact_seen=False) if _hit_unseen(stroke, first_t) else stroke


def _first_hit(scene: TrackSet, cue: Track, reached: list[Track], seen: bool) -> tuple[list[Contender], list[Hit]]:
    bed, step = scene.bed, scene.step_s
    first_start = min(track.start for track in reached)
    turns = [b.t for b in find_bounces(cue, bed) if b.t < first_start - step / 2 and b.confidence > 0.5]
    contenders = weigh_first_contact(cue, reached, max(turns, default=cue.start), bed.radius_mm, step)
    hit = hit_on(cue, contenders[0].track, bed.radius_mm, step, contenders[0].chance * (1.0 if seen else 0.6))
    return contenders, [replace(hit, t=max(hit.t, cue.start + 1e-3))]


def _grown(scene: TrackSet, cue: Track | None, tracks: list[Track], hits: list[Hit]) -> tuple[list[Track], list[Hit]]:
    """With every ball that these set off, and so on."""
    tracks, hits, radius = list(tracks), list(hits), scene.bed.radius_mm
    for track in scene.tracks:
        if track in tracks or is_the_bridge(track, cue, scene.step_s):
            continue
        hit = setting_off(track, tracks, radius, scene.step_s) if track.before else None
        if hit:
            hits.append(replace(hit, t=max(hit.t, hits[0].t + 1e-3)) if hits else hit)
            tracks.append(track)
        elif _belongs(track, tracks, scene):
            tracks.append(track)
    return tracks, hits


def _end(tracks: list[Track], radius_mm: float) -> float:
    return max(track.stop(AT_REST_RADII * radius_mm) for track in tracks)


def _belongs(track: Track, tracks: list[Track], scene: TrackSet) -> bool:
    """Whether a ball that moved for no cause seen did so during the stroke, and by no hand."""
    radius = scene.bed.radius_mm
    if not tracks[0].start - 0.15 < track.start < _end(tracks, radius):
        return False
    if any(other.name == track.name and other.stop(0) < track.start for other in tracks):  # it has been spotted
        return False
    return runs_free(track, radius) or not (is_held(track) if track.before else was_put_down(scene.episode, track))


def _hit_unseen(stroke: StrokeHypothesis, first_t: float) -> bool:
    """Whether a ball moved before any hit was seen, or may have; or the cue ball turned as only a ball can make it."""
    struck = [stroke.cue, *(hit.struck for hit in stroke.hits)]
    if any(track not in struck and track.start <= first_t - 3 * stroke.scene.step_s for track in stroke.tracks):
        return True
    if stroke.cue is None:
        return False
    hidden_with_it = is_held(stroke.cue) and any(piece.intact_t < stroke.start for piece in stroke.out_of_sight)
    return hidden_with_it or _swerves(stroke, stroke.cue, first_t - 2 * stroke.scene.step_s)


def _swerves(stroke: StrokeHypothesis, cue: Track, until: float) -> bool:
    bed = stroke.scene.bed
    legs = [leg for leg in cue.legs(bed.radius_mm) if leg.blobs >= TELLING_BLOBS and leg.start < until]
    for old, new in pairwise(legs):
        stride = old.speed(old.end) * (new.start - old.end)
        in_the_open = bed.inside_by(old.at(old.end)).min() > 2 * bed.radius_mm + bed.error_mm + stride
        slack, speed = old.slack * new.slack, old.speed(old.end)
        onward = new.velocity(new.start) * np.clip(speed / max(new.speed(new.start), 1.0), 1 / slack, slack)
        sharp = length(onward - old.velocity(old.end)) > SWERVE_SHARE * speed + SWERVE_MM_S
        if sharp and in_the_open:
            return True
    return False


def _is_a_contact(bounce: Bounce, hits: list[Hit], scene: TrackSet) -> bool:
    """Whether a turn near a cushion was off a ball lying there."""
    clear_of_it = bounce.gap_mm > scene.bed.errors_mm[bounce.side] + 0.25 * scene.bed.radius_mm
    soon = max(CONTACT_NEAR_CUSHION_S, scene.step_s)
    return clear_of_it and any(
        bounce.track in (hit.striker, hit.struck) and abs(hit.t - bounce.t) < soon for hit in hits
    )
