"""Works out from a recording which balls stayed, which moved and where each went."""

from dataclasses import dataclass, replace

import numpy as np

from models.naming import likeness
from vision.arrays import distance, length
from vision.bed import Bed
from vision.explain.endings import is_hidden
from vision.explain.identity import mend_identities
from vision.explain.journeys import journeys
from vision.explain.linking import Source, link
from vision.explain.onsets import UNCROWDED, Watch, watches
from vision.explain.roll import Roll
from vision.explain.timing import distinct_moments, frame_step
from vision.explain.tracklets import build_tracklets
from vision.tracking.glimpses import CLEAN
from vision.tracking.pieces import CROWDED, INTACT, OVERLAP_RADII, SAME, Piece
from vision.tracking.recording import Moment, Recording

SAME_PLACE_RADII = 0.8  # a detection this near an unchanged ball is that ball
UNMOVED_PX_RADII = 0.22  # a smaller shift is within the error of measuring a centre twice
MOST_MISSES = 3  # clear looks without a detection: it was never a ball
NUDGE_RADII = 0.07  # about 2 mm; a lasting shift this large is real
HAND_NEAR_S, HAND_NEAR_RADII = 0.5, 10.0  # about a forearm
COVERED_S = 0.5  # a ball that was out of sight for this long was not seen to leave
TAKEN_AWAY_S = 0.3  # a place that stood empty for this long was really left


@dataclass(frozen=True)
class Nudge:
    """A ball that shifted by too little to be tracked."""

    piece: Piece
    t: float
    radii: float


@dataclass(frozen=True)
class Story:
    bed: Bed
    step_s: float
    moments: list[Moment]
    resting: list[Piece]  # did not move; includes those only now uncovered
    rolls: list[Roll]
    nudges: list[Nudge]
    is_covered: bool  # a player hides enough of the table for a ball to be there

    @property
    def balls_after(self) -> list[Piece]:
        return self.resting + [roll.after for roll in self.rolls if roll.after]

    def hand_near(self, roll: Roll) -> bool:
        """Whether things unlike balls were moving beside this one as it set off."""
        around = [moment.glimpses for moment in self.moments if abs(moment.t - roll.start) < HAND_NEAR_S]
        clutter = np.vstack([np.zeros((0, 2)), *(seen.mm[seen.quality < CLEAN / 2] for seen in around)])
        ranges = length(clutter - roll.mm[0]) / self.bed.radius_mm
        return bool(np.count_nonzero((ranges > 2) & (ranges < HAND_NEAR_RADII)) >= 3)


def tell(recording: Recording) -> Story:
    bed, moments = recording.bed, distinct_moments(recording.moments)
    step_s, now = frame_step(moments), recording.moments[-1].t
    watched = watches(recording.pieces, recording.left_at, moments)
    unclaimed = [piece for piece in recording.found if piece.kind == "ball"]
    resting, sources, nudges = [], [], []
    for piece, watch in ((piece, watch) for piece, watch in watched.items() if piece.kind == "ball"):
        unchanged = piece not in recording.left_at and watch.readings[-1, SAME] > INTACT
        if again := _found_in_place(piece, unclaimed, watch, piece in recording.left_at):
            unclaimed.remove(again)
            resting.append(seen_again(piece, again))
            nudges += [Nudge(resting[-1], watch.still_t, watch.shift_radii)] * (watch.shift_radii > NUDGE_RADII)
        elif unchanged and watch.is_vacant:
            continue  # it was presumed to be under a player, and had gone before
        elif unchanged:
            missed = replace(piece, misses=piece.misses + 1, intact_t=now)
            resting += [missed] * (missed.misses < MOST_MISSES or (piece.score > 0.7 and piece.trusted))
        else:
            sources.append(_source(piece, watch, recording, step_s))

    uncovered = [piece for piece in unclaimed if not piece.novel and not _near_any(piece, sources, bed)]
    resting += [piece for piece in uncovered if piece.trusted and not bed.in_a_pocket(piece.mm)]
    arrivals = [piece for piece in unclaimed if piece not in uncovered]
    rolls, unseen = [], []
    tracklets = build_tracklets(moments, arrivals, bed.radius_mm)
    for chain in link(sources, tracklets, bed, (recording.view_began, now), step_s):
        rolls += journeys(chain, recording, step_s)

    moved = []
    for roll in mend_identities([roll for roll in rolls if _is_real(roll, bed)]):
        if roll.before and roll.may_stay:
            unseen.append(roll.before)
        elif roll.after and roll.before and roll.reach_mm < bed.radius_mm and _same_place(roll.before, roll.after):
            resting.append(seen_again(roll.before, roll.after))
        elif roll.after and not roll.before and _only_uncovered(roll, recording):
            resting.append(roll.after)
        else:
            moved.append(roll)
    seen = resting + [roll.after for roll in moved if roll.after]
    resting += [old for old in unseen if all(distance(old.mm, new.mm) > OVERLAP_RADII * bed.radius_mm for new in seen)]
    moved.sort(key=lambda roll: roll.start)
    return Story(bed, step_s, moments, resting, moved, nudges, len(recording.hidden_mm) > 0)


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


def _found_in_place(piece: Piece, found: list[Piece], watch: Watch, seemed_to_leave: bool) -> Piece | None:
    nearest = min(found, key=lambda other: distance(other.px, piece.px), default=None)
    if nearest is None or watch.vacant_s > TAKEN_AWAY_S:
        return None
    if seemed_to_leave:
        alike = piece.appearance and nearest.appearance and likeness(piece.appearance, nearest.appearance) > 0
        return nearest if alike and _same_place(piece, nearest) else None
    limit = SAME_PLACE_RADII if watch.readings[-1, SAME] > INTACT or not nearest.trusted else UNMOVED_PX_RADII
    return nearest if distance(nearest.px, piece.px) < limit * piece.radius_px else None


def _source(piece: Piece, watch: Watch, recording: Recording, step_s: float) -> Source:
    now, last = recording.moments[-1].t, watch.readings[-1]
    hidden = is_hidden(piece.mm, recording.hidden_mm, recording.bed) or last[CROWDED] > UNCROWDED
    if piece in recording.left_at:
        covered = last[CROWDED] > 2 * UNCROWDED and watch.vacant_s == 0  # a sleeve can pass for cloth
        long_covered = recording.left_at[piece] - piece.intact_t > COVERED_S and watch.vacant_s < TAKEN_AWAY_S
        covered |= long_covered and hidden and not watch.is_vacant
        return Source(piece, watch, recording.left_at[piece], may_stay=bool(covered))
    if hidden or last[SAME] > 0.4:
        return Source(piece, watch, now, may_stay=True)
    return Source(piece, watch, min(piece.intact_t + step_s, now), may_stay=False)  # another ball has taken its place


def _same_place(before: Piece, after: Piece) -> bool:
    return distance(before.px, after.px) < UNMOVED_PX_RADII * before.radius_px


def _near_any(piece: Piece, sources: list[Source], bed: Bed) -> bool:
    return any(distance(piece.mm, source.piece.mm) < 2 * bed.radius_mm for source in sources)


def _only_uncovered(roll: Roll, recording: Recording) -> bool:
    clean = roll.mm[roll.quality > CLEAN]
    stood = not len(clean) or length(clean - roll.mm[-1]).max() < recording.bed.radius_mm
    return stood and is_hidden(roll.mm[-1], recording.hidden_before_mm, recording.bed)


def _is_real(roll: Roll, bed: Bed) -> bool:
    """False for a knuckle that was taken for a ball, and for a stray run of glimpses."""
    if (roll.before and roll.before.trusted) or (roll.after and roll.after.trusted):
        return True
    clean = roll.mm[(roll.quality > CLEAN) & bed.holds(roll.mm)]
    if not (roll.before or roll.after) and not (
        roll.exit and roll.exit.cost < 2 and roll.quality.mean() > 1.15 * CLEAN
    ):
        return False
    return len(clean) >= (2 if roll.before else 8) and bool(length(clean - clean[0]).max() > 3 * bed.radius_mm)
