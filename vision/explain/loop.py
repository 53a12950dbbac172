"""The one loop, as a value: the table before and what was observed give the shots and the table after."""

from dataclasses import dataclass, replace

import numpy as np

from referee.facts import facts_of
from referee.shots import Pot, Shot
from vision.arrays import distance, length
from vision.bed import POCKETS
from vision.explain.changes import TableChanges, changes_in
from vision.explain.doubts import needs_review
from vision.explain.jump_cuts import before_a_jump
from vision.explain.layouts import is_listed
from vision.explain.learning import lessons_of
from vision.explain.pins import numbered_pins
from vision.explain.questions.answers import stamp
from vision.explain.report import handling_shot, stroke_shot
from vision.explain.resumption import resumed
from vision.lessons import NO_LESSONS, Lessons
from vision.observations import ShotSeen
from vision.observe.episode import Episode, Observed, ViewEnd, ViewStart
from vision.observe.pieces import OVERLAP_RADII, Piece, may_be_a_fixture
from vision.tracks.following import TrackSet, follow
from vision.tracks.names import TableNames
from vision.tracks.players import is_hidden, is_reached_for
from vision.tracks.timing import has_gap
from vision.tracks.track import Track

LONGEST_WAIT_S = 4.0  # for a player to uncover a ball that rolled under them
FROZEN_WITHIN_S = 0.5  # a stroke that seems to end this soon after lost packets may only have frozen
LONGEST_DOUBT_S = 1.5  # for a clear look at a ball that seems to have been moved by hand
STOPPED_S = 0.15  # the span over which a ball must have stood
STOPPED_RADII = 0.3  # a ball that moved less in that time is at rest, to within the jitter of blobs
LATE_DROP_S = 5.0  # a ball that hangs for longer is not potted
POINTED_RADII = 3.0  # a person's click is this near the ball that they mean


@dataclass(frozen=True)
class Waiting:
    """An episode that the looks so far have not settled."""

    found: tuple[Piece, ...] = ()  # at the last look
    stroke_since: float | None = None  # a stroke was announced, but may yet be amended
    doubt_since: float | None = None


@dataclass(frozen=True)
class KnownTable:
    """All that is carried from one look to the next."""

    names: TableNames
    lessons: Lessons = NO_LESSONS
    pieces: tuple[Piece, ...] = ()  # at the last settled look
    waiting: Waiting | None = None  # None: the last look settled the table
    last_stroke: Shot | None = None  # of this view, if nothing was handled since
    last_shot: Shot | None = None
    lost_t: float | None = None  # when the view before this one ended
    interrupted: Shot | None = None  # and its last shot
    blind_since: float | None = None  # while there is no view
    blind_s: float = 0.0  # in all, since the last stroke

    def corrected(self, px: tuple[float, float], name: str) -> "KnownTable":
        """A person says that the ball at this place in the picture has this name."""
        gaps = {ball: distance(ball.px, np.array(px)) / ball.radius_px for ball in self.pieces if ball.appearance}
        if min(gaps.values(), default=np.inf) >= POINTED_RADII:
            return self
        pieces, names = self.names.corrected(self.pieces, min(gaps, key=gaps.__getitem__), name)
        return replace(self, pieces=tuple(pieces), names=names)


def advance(table: KnownTable, observed: Observed) -> tuple[list[ShotSeen], KnownTable]:
    if isinstance(observed, ViewStart):
        pieces, names = replace(table.names, potted=()).named(numbered_pins(observed.pieces))
        blind_s = table.blind_s + (0.0 if table.blind_since is None else max(observed.t - table.blind_since, 0.0))
        table = replace(table, blind_since=None, blind_s=round(blind_s, 3))
        return [], replace(table, names=names, pieces=tuple(pieces), waiting=None, last_stroke=None)
    if isinstance(observed, ViewEnd):
        return [], replace(table, lost_t=observed.t, blind_since=observed.t, interrupted=table.last_shot)
    episode = observed.knowing(table.pieces, table.lessons)
    if earlier := before_a_jump(episode):
        shots, table = advance(table, earlier)
        pieces = [piece for piece in episode.found if is_listed(piece) and not may_be_a_fixture(piece, episode.bed)]
        return shots, advance(table, ViewStart(episode.t, pieces))[1]
    shots, table = _explained(table, episode)
    shots = [_across_the_cut(seen, table, observed.view_began) for seen in shots]
    return shots, replace(table, last_shot=shots[-1].shot) if shots else table


def _explained(table: KnownTable, episode: Episode) -> tuple[list[ShotSeen], KnownTable]:
    earlier = table.waiting or Waiting()
    if earlier.stroke_since is not None:
        episode = replace(episode, found=episode.found + _hidden_since(earlier.found, episode))
    waiting = replace(earlier, found=tuple(episode.found))
    scene = follow(episode)
    if not (episode.final or episode.overdue or _all_stopped(scene, episode, earlier.found)):
        return [], replace(table, waiting=waiting)
    scene, names = table.names.named_tracks(scene)
    changes = changes_in(scene)
    if changes.is_doubtful and not episode.final and not changes.fallen_unaided:
        waiting = replace(waiting, doubt_since=waiting.doubt_since or episode.t)
        if episode.t - (waiting.doubt_since or 0.0) < LONGEST_DOUBT_S:
            return [], replace(table, waiting=waiting)
    return _announced(replace(table, waiting=waiting), changes, names)


def _hidden_since(found: tuple[Piece, ...], episode: Episode) -> list[Piece]:
    """A ball that an earlier look found at rest is still there, for as long as a player hides the place."""
    now, bed = np.array([piece.mm for piece in episode.found]).reshape(-1, 2), episode.bed
    missing = [old for old in found if length(now - old.mm).min(initial=np.inf) > OVERLAP_RADII * bed.radius_mm]
    return [old for old in missing if old.trusted and is_hidden(old.mm, episode.hidden_mm, bed)]


def _announced(table: KnownTable, changes: TableChanges, names: TableNames) -> tuple[list[ShotSeen], KnownTable]:
    waiting, episode, shots = table.waiting or Waiting(), changes.scene.episode, []
    amends = waiting.stroke_since is not None
    if stroke := stroke_shot(changes, names):
        stroke = stroke.model_copy(update={"blind_s": table.blind_s})
        provisional, since = _is_provisional(stroke, changes), waiting.stroke_since or episode.t
        waits = provisional and _may_wait(changes.scene, since)
        if not (amends and waits and table.last_stroke and _says_the_same(stroke, table.last_stroke)):
            shots.append(ShotSeen(stroke, amends))
        table = replace(table, last_stroke=stroke)
        if waits:
            return shots, replace(table, waiting=replace(waiting, stroke_since=since))
        names, table = names.after_stroke(changes.scene, changes.pieces), replace(table, blind_s=0.0)
        if changes.stroke and not stroke.unseen:
            table = replace(table, lessons=table.lessons + lessons_of(changes.stroke))
    later, last_stroke = _after_the_stroke(table, changes, names, amends)
    return shots + later, replace(
        table, names=names, pieces=tuple(changes.pieces), waiting=None, last_stroke=last_stroke
    )


def _says_the_same(stroke: Shot, earlier: Shot) -> bool:
    return facts_of(stroke.events) == facts_of(earlier.events)


def _is_provisional(stroke: Shot, changes: TableChanges) -> bool:
    """A ball may yet be uncovered; and after lost packets the picture may stand still until the next key frame."""
    unfound = any(track.is_lost for track in changes.struck) or (changes.stroke and changes.stroke.out_of_sight)
    in_doubt = bool(unfound) or any((rival.question or "").startswith("pot:") for rival in stroke.rivals)
    episode = changes.scene.episode
    ends_in_a_gap = has_gap(episode.moments, (stroke.end or 0.0) - FROZEN_WITHIN_S, episode.t)
    return (in_doubt and changes.scene.is_covered) or ends_in_a_gap


def _may_wait(scene: TrackSet, since: float) -> bool:
    """Not once a cue or a hand has come to the cue ball, or the next stroke would be merged with this one."""
    episode = scene.episode
    if episode.final or episode.t - since >= LONGEST_WAIT_S:
        return False
    then = next((moment for moment in episode.moments if moment.t >= since), episode.moments[-1])
    return not any(
        is_reached_for(episode, episode.moments[-1], ball.mm) and not is_reached_for(episode, then, ball.mm)
        for ball in scene.balls_after
        if ball.name == "cue"
    )


def _after_the_stroke(
    table: KnownTable, changes: TableChanges, names: TableNames, announced: bool
) -> tuple[list[ShotSeen], Shot | None]:
    """A late drop or a handling, and the stroke that a ball on a pocket's lip may then still belong to."""
    stroke, fallen = table.last_stroke, changes.fallen_unaided
    if stroke and fallen and (dropped := _late_drop(stroke, fallen, changes.scene.episode)):
        return [ShotSeen(dropped, amends=True)], dropped
    if handling := handling_shot(changes, names):
        # What seemed a cue ball rolling out of sight, with nothing hit, has turned out to be in a hand.
        takes_back = announced and not changes.stroke and not (stroke and stroke.events)
        return [ShotSeen(handling.model_copy(update={"blind_s": table.blind_s}), takes_back)], None
    return [], stroke


def _late_drop(stroke: Shot, track: Track, episode: Episode) -> Shot | None:
    """The stroke, amended, if this ball fell in from a pocket's lip soon after it."""
    if track.exit is None or track.exit.pocket is None or track.start - (stroke.end or 0.0) > LATE_DROP_S:
        return None
    fields = stamp(episode.calibration, track.stop(0), episode.bed.pockets[track.exit.pocket], 0.95)
    pot = Pot.model_validate({"ball": track.name, "pocket": POCKETS[track.exit.pocket], **fields})
    return _with_pot(stroke, pot)


def _with_pot(stroke: Shot, pot: Pot) -> Shot:
    still_open = (rival for rival in stroke.rivals if rival.question != "rail")  # a pot counts as a rail
    rivals = tuple(r.model_copy(update={"events": (*r.events, pot)}) if r.events else r for r in still_open)
    after = tuple(ball for ball in stroke.after or () if ball.ball != pot.ball)
    events, accounts = (*stroke.events, pot), [rival for rival in rivals if not rival.renames]
    review = bool(stroke.unseen) or needs_review(stroke.stroke_chance or 1.0, events, accounts)
    return stroke.model_copy(
        update={"events": events, "rivals": rivals, "after": after, "end": pot.t, "review": review}
    )


def _across_the_cut(seen: ShotSeen, table: KnownTable, view_began: float) -> ShotSeen:
    """Join a stroke that was under way when the view came back to what went before."""
    if seen.shot.kind != "stroke" or table.lost_t is None or abs((seen.shot.start or 0.0) - view_began) >= 1e-3:
        return seen
    shot, goes_on = resumed(seen.shot, table.interrupted, table.lost_t)
    return ShotSeen(shot, seen.amends or goes_on)


def _all_stopped(scene: TrackSet, episode: Episode, found: tuple[Piece, ...]) -> bool:
    span_s = STOPPED_S * (5 if episode.cut_short else 1)  # with something still moving, be surer
    return all(_has_stopped(track, found, scene, span_s) for track in scene.tracks)


def _has_stopped(track: Track, found: tuple[Piece, ...], scene: TrackSet, span_s: float) -> bool:
    """Whether a ball was seen where it now is a moment ago, as a blob or by the look before."""
    since, radius = scene.moments[-1].t - span_s, scene.bed.radius_mm
    if track.after is None or not track.after.trusted:
        return span_s == STOPPED_S or track.exit is not None or track.stop(radius) < since
    seen = track.mm[(track.quality != 0) & (track.t < since)][-1:]
    if any(distance(mm, track.mm[-1]) < STOPPED_RADII * radius for mm in seen):
        return True
    return any(distance(old.px, track.after.px) < STOPPED_RADII * track.after.radius_px for old in found)
