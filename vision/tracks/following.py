"""Works out from an episode which balls stayed, which moved and where each went."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from models.naming import likeness
from vision.arrays import distance, length
from vision.bed import Bed
from vision.observe.blobs import CLEAN
from vision.observe.episode import Episode, Moment
from vision.observe.glints import is_faint
from vision.observe.pieces import CROWDED, INTACT, OVERLAP_RADII, SAME, Piece, is_pocketed, may_be_a_fixture
from vision.table import is_racked
from vision.tracks.chains import Departure
from vision.tracks.exits import PLAIN_EXIT_COST
from vision.tracks.linking import link
from vision.tracks.motion import FREE_RUN_RADII, KNUCKLE_BLOBS, runs_free
from vision.tracks.onsets import UNCROWDED, PlaceHistory, place_histories
from vision.tracks.players import is_hidden
from vision.tracks.starts import tracks_of
from vision.tracks.timing import distinct_moments, frame_step
from vision.tracks.track import Track
from vision.tracks.tracklets import build_tracklets

SAME_PLACE_RADII = 0.8  # a detection this near an unchanged ball is that ball
UNMOVED_PX_RADII = 0.22  # a smaller shift is within the error of measuring a centre twice
MOST_MISSES = 3  # clear looks without a detection: it was never a ball; twice as many, and it has gone
NUDGE_RADII = 0.07  # about 2 mm; a lasting shift this large is real
COVERED_S = 0.5  # a ball that was out of sight for this long was not seen to leave
TAKEN_AWAY_S = 0.3  # a place that stood empty for this long was really left


@dataclass(frozen=True)
class Nudge:
    """A ball that shifted by too little to be tracked."""

    piece: Piece
    t: float
    radii: float


@dataclass(frozen=True)
class TrackSet:
    episode: Episode
    step_s: float
    moments: list[Moment]  # without the repeated frames
    resting: list[Piece]  # did not move; includes those only now uncovered
    tracks: list[Track]  # in the order of setting off
    nudges: list[Nudge]

    @property
    def bed(self) -> Bed:
        return self.episode.bed

    @property
    def is_covered(self) -> bool:
        """Whether a player hides enough of the table for a ball to be there."""
        return len(self.episode.hidden_mm) > 0

    @cached_property
    def racked(self) -> bool:
        """Whether the balls stood in a fresh rack at the start."""
        balls = [
            piece.mm for piece in self.episode.pieces if piece.kind == "ball" and piece.trusted and piece.name != "cue"
        ]
        return is_racked(np.array(balls).reshape(-1, 2), self.episode.calibration)

    @property
    def balls_after(self) -> list[Piece]:
        return self.resting + [track.after for track in self.tracks if track.after]


def follow(episode: Episode) -> TrackSet:
    bed, moments = episode.bed, distinct_moments(episode.moments)
    step_s = frame_step(moments)
    resting, nudges, departures, unclaimed = _compare_looks(episode, moments, step_s)
    uncovered = [piece for piece in unclaimed if _was_there_all_along(piece, departures, bed)]
    resting += [piece for piece in uncovered if piece.trusted and not may_be_a_fixture(piece, bed)]
    tracklets = build_tracklets(moments, [piece for piece in unclaimed if piece not in uncovered], bed.radius_mm)
    chains = link(departures, tracklets, bed, (episode.view_began, episode.t), step_s)
    tracks = [track for chain in chains for track in tracks_of(chain, episode, step_s) if _is_real(track, bed)]
    tracks = [track for track in tracks if not any(_is_shadow_of(track, other, bed) for other in tracks)]
    resting, moved = _sorted_out(tracks, resting, episode)
    return TrackSet(episode, step_s, moments, resting, moved, nudges)


def _compare_looks(
    episode: Episode, moments: list[Moment], step_s: float
) -> tuple[list[Piece], list[Nudge], list[Departure], list[Piece]]:
    """The balls that are where they were, the nudges among them, those that may have left, and the new detections."""
    unclaimed = [piece for piece in episode.found if piece.kind == "ball" and not _has_dropped(piece, episode.bed)]
    resting, nudges, departures = [], [], []
    for piece, history in place_histories(episode.pieces, episode.left_at, moments).items():
        if piece.kind != "ball":
            continue
        if again := _found_in_place(piece, unclaimed, history, piece in episode.left_at):
            unclaimed.remove(again)
            resting.append(seen_again(piece, again))
            if history.shift_radii > NUDGE_RADII:
                nudges.append(Nudge(resting[-1], history.still_t, history.shift_radii))
        elif piece in episode.left_at or history.readings[-1, SAME] <= INTACT:
            departures.append(_departure(piece, history, episode, step_s))
        elif _survives_a_miss(piece, history):
            resting.append(replace(piece, misses=piece.misses + 1, intact_t=episode.t))
    return resting, nudges, departures, unclaimed


def _has_dropped(piece: Piece, bed: Bed) -> bool:
    """It lies in a drop pocket, or is half seen on its way down."""
    return is_pocketed(piece, bed) or (bed.in_a_pocket(piece.mm) and not piece.trusted)


def _survives_a_miss(piece: Piece, history: PlaceHistory) -> bool:
    """For a ball whose place is unchanged. If that is vacant, it was only presumed to be under a player."""
    return not history.is_vacant and piece.misses + 1 < MOST_MISSES * (1 + piece.trusted)


def _sorted_out(tracks: list[Track], resting: list[Piece], episode: Episode) -> tuple[list[Piece], list[Track]]:
    """The resting balls, with those whose tracks came to nothing; and the tracks of the rest."""
    resting, moved, presumed = list(resting), [], []
    for track in tracks:
        if track.before and track.may_stay:
            presumed.append(track.before)
        elif still := _never_moved(track, episode):
            resting.append(still)
        else:
            moved.append(_placed(track, episode))
    seen = resting + [track.after for track in moved if track.after]
    room = OVERLAP_RADII * episode.bed.radius_mm
    resting += [old for old in presumed if all(distance(old.mm, new.mm) > room for new in seen)]
    return resting, sorted(moved, key=lambda track: track.start)


def _never_moved(track: Track, episode: Episode) -> Piece | None:
    if track.after and track.before:
        stayed = track.reach_mm < episode.bed.radius_mm and _same_place(track.before, track.after)
        return seen_again(track.before, track.after) if stayed else None
    return track.after if track.after and _only_uncovered(track, episode) else None


def _placed(track: Track, episode: Episode) -> Track:
    """A ball that was seen only as a blob has no place in the picture yet."""
    if track.after is None:
        return track
    px = episode.calibration.to_px(track.after.mm[None], episode.bed.radius_mm)[0]
    return replace(track, after=replace(track.after, px=px))


def seen_again(piece: Piece, again: Piece) -> Piece:
    """The same piece, with the evidence of one more look."""
    appearance, mine = piece.appearance, 0.5 if piece.clear == again.clear else float(piece.clear)
    if appearance and again.appearance and mine < 1:
        appearance = appearance + again.appearance if mine else again.appearance
    px, mm = mine * piece.px + (1 - mine) * again.px, mine * piece.mm + (1 - mine) * again.mm
    score, trusted = max(piece.score, again.score), piece.trusted or again.trusted
    return replace(
        again,
        px=px,
        mm=mm,
        appearance=appearance,
        score=score,
        trusted=trusted,
        name=piece.name,
        clear=piece.clear or again.clear,
    )


def _found_in_place(piece: Piece, found: list[Piece], history: PlaceHistory, seemed_to_leave: bool) -> Piece | None:
    nearest = min(found, key=lambda other: distance(other.px, piece.px), default=None)
    if nearest is None or history.vacant_s > TAKEN_AWAY_S:
        return None
    if seemed_to_leave or (history.readings[-1, SAME] <= INTACT and nearest.clear):  # another may have its place
        alike = piece.appearance and nearest.appearance and likeness(piece.appearance, nearest.appearance) > 0
        return nearest if alike and _same_place(piece, nearest) else None
    limit = SAME_PLACE_RADII if history.readings[-1, SAME] > INTACT or not nearest.trusted else UNMOVED_PX_RADII
    return nearest if distance(nearest.px, piece.px) < limit * piece.radius_px else None


def _departure(piece: Piece, history: PlaceHistory, episode: Episode, step_s: float) -> Departure:
    now, last = episode.moments[-1].t, history.readings[-1]
    hidden = is_hidden(piece.mm, episode.hidden_mm, episode.bed)  # a template under the rack hides nothing
    if piece in episode.left_at:
        covered = last[CROWDED] > 2 * UNCROWDED and history.vacant_s == 0  # a sleeve can pass for cloth
        long_covered = episode.left_at[piece] - piece.intact_t > COVERED_S and history.vacant_s < TAKEN_AWAY_S
        covered |= long_covered and not history.is_vacant
        return Departure(piece, history, episode.left_at[piece], may_stay=bool(covered and hidden))
    if hidden or last[SAME] > 0.4:
        return Departure(piece, history, now, may_stay=True)
    taken_t = min(piece.intact_t + step_s, now)  # another ball has its place
    return Departure(piece, history, taken_t, may_stay=False)


def _same_place(before: Piece, after: Piece) -> bool:
    limit = UNMOVED_PX_RADII * (1 if before.clear and after.clear else 2)
    return distance(before.px, after.px) < limit * before.radius_px


def _was_there_all_along(piece: Piece, departures: list[Departure], bed: Bed) -> bool:
    """Whether the still table had it. A ball of the cloth's colour never stands out from that, though it has moved."""
    if piece.novel or (is_faint(piece) and any(is_faint(each.piece) for each in departures)):
        return False
    return all(distance(piece.mm, each.piece.mm) >= 2 * bed.radius_mm for each in departures)


def _only_uncovered(track: Track, episode: Episode) -> bool:
    clean = track.mm[track.quality > CLEAN]
    stood = length(clean - track.mm[-1]).max(initial=0) < episode.bed.radius_mm
    return stood and is_hidden(track.mm[-1], episode.hidden_before_mm, episode.bed)


def _is_shadow_of(track: Track, ball: Track, bed: Bed) -> bool:
    """Whether something that no look found only ever kept pace with a known ball."""
    if track.before or track.after or not (ball.before or ball.after):
        return False
    return bool(length(np.ptp(track.mm - ball.at(track.t), axis=0)) < FREE_RUN_RADII / 2 * bed.radius_mm)


def _is_real(track: Track, bed: Bed) -> bool:
    """False for a knuckle that was taken for a ball, and for a stray run of blobs."""
    before, after = track.before, track.after
    if (before and before.trusted) or (after and after.trusted and not may_be_a_fixture(after, bed)):
        return True
    is_anchored = before or after or (track.exit and track.exit.cost < PLAIN_EXIT_COST / 2)
    clean = np.count_nonzero((track.quality > CLEAN) & bed.holds(track.mm))
    return bool(is_anchored and clean >= KNUCKLE_BLOBS and runs_free(track, bed.radius_mm))
