"""Works out from a recording which balls stayed, which moved and where each went."""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats, distance, length
from vision.bed import Bed
from vision.explain.exits import likeliest_exit, pocket_exit
from vision.explain.identity import mend_identities
from vision.explain.linking import LOST_COST, Chain, Source, link
from vision.explain.roll import Roll
from vision.explain.timing import distinct_moments, frame_step
from vision.explain.tracklets import build_tracklets
from vision.tracking.glimpses import CLEAN
from vision.tracking.pieces import CROWDED, INTACT, SAME, Piece
from vision.tracking.recording import Moment, Recording

SAME_PLACE_RADII = 0.8  # a detection this near an unchanged ball is that ball
UNMOVED_PX_RADII = 0.22  # a smaller shift is within the error of measuring a centre twice
MOST_MISSES = 3  # clear looks without a detection: it was never a ball
PLAIN_EXIT_COST = 4.0  # a ball that went like this is gone, whoever is leaning over the table
FAR_EXIT_COST = 14.0  # with nowhere to hide, even a poor fit is the best there is
HIDING_RADII = 4.0  # a place this near a player counts as hidden


@dataclass(frozen=True)
class Story:
    bed: Bed
    step_s: float
    moments: list[Moment]
    resting: list[Piece]  # did not move; includes those only now uncovered
    rolls: list[Roll]
    is_covered: bool  # a player hides enough of the table for a ball to be there

    @property
    def balls_after(self) -> list[Piece]:
        return self.resting + [roll.after for roll in self.rolls if roll.after]


def tell(recording: Recording) -> Story:
    bed, moments = recording.bed, distinct_moments(recording.moments)
    step_s, now = frame_step(moments), recording.moments[-1].t
    unclaimed = [piece for piece in recording.found if piece.kind == "ball"]
    resting, sources = [], []
    for piece, reading in zip(recording.pieces, recording.moments[-1].readings, strict=True):
        if piece.kind != "ball":
            continue
        nearest = min(unclaimed, key=lambda other: distance(other.px, piece.px), default=None)
        shift = distance(nearest.px, piece.px) / piece.radius_px if nearest else np.inf
        unchanged = piece not in recording.left_at and reading[SAME] > INTACT
        if (
            nearest
            and shift < (SAME_PLACE_RADII if unchanged else UNMOVED_PX_RADII)
            and not _came_back(piece, recording)
        ):
            unclaimed.remove(nearest)
            resting.append(seen_again(piece, nearest))
        elif unchanged:
            missed = replace(piece, misses=piece.misses + 1, intact_t=now, shift_mm=0.0)
            resting += [missed] * (missed.misses < MOST_MISSES or piece.score > 0.7 and piece.trusted)
        elif piece in recording.left_at:
            sources.append(Source(piece, recording.left_at[piece], may_stay=False))
        elif _is_hidden(piece.mm, recording.hidden_mm, bed) or reading[CROWDED] > 0.2 or reading[SAME] > 0.4:
            sources.append(Source(piece, now, may_stay=True))
        else:  # another ball has taken its place
            sources.append(Source(piece, min(piece.intact_t + step_s, now), may_stay=False))

    uncovered = [piece for piece in unclaimed if not piece.novel and not _near_any(piece, sources, bed)]
    resting += [piece for piece in uncovered if piece.trusted]
    tracklets = build_tracklets(moments, [piece for piece in unclaimed if piece not in uncovered], bed.radius_mm)
    rolls = []
    for chain in link(sources, tracklets, bed, (recording.view_began, now), step_s):
        if chain.source and chain.source.may_stay and not chain.tracklets:
            resting += [chain.source.piece] * chain.source.piece.trusted
        else:
            rolls.append(_roll(chain, recording, step_s))

    moved = []
    for roll in mend_identities([roll for roll in rolls if _is_real(roll, bed)]):
        stayed = roll.after and roll.reach_mm < bed.radius_mm
        if roll.after and stayed and roll.before and _same_place(roll.before, roll.after):
            resting.append(seen_again(roll.before, roll.after))
        elif roll.after and not roll.before and _only_uncovered(roll, recording):
            resting.append(roll.after)
        else:
            moved.append(roll)
    return Story(
        bed, step_s, moments, resting, sorted(moved, key=lambda roll: roll.start), len(recording.hidden_mm) > 0
    )


def seen_again(piece: Piece, again: Piece) -> Piece:
    """The same piece, with the evidence of one more look."""
    appearance, mine = piece.appearance, 0.5 if piece.trusted == again.trusted else float(piece.trusted)
    if appearance and again.appearance and mine < 1:
        appearance = appearance + again.appearance if mine else again.appearance
    px, mm = mine * piece.px + (1 - mine) * again.px, mine * piece.mm + (1 - mine) * again.mm
    score, trusted = max(piece.score, again.score), piece.trusted or again.trusted
    evidence = replace(again, px=px, mm=mm, appearance=appearance, score=score, trusted=trusted)
    return replace(evidence, name=piece.name, shift_mm=distance(piece.mm, again.mm))


def _came_back(piece: Piece, recording: Recording) -> bool:
    """Whether the place stood empty for a while, so that what is there now may be another ball, or this one put back."""
    left = recording.left_at.get(piece)
    if left is None:
        return False
    later = [moment.glimpses.mm for moment in recording.moments if moment.t >= left]
    there = sum(bool(len(mm)) and length(mm - piece.mm).min() < recording.bed.radius_mm for mm in later)
    return there < 0.5 * len(later)


def _same_place(before: Piece, after: Piece) -> bool:
    return distance(before.px, after.px) < UNMOVED_PX_RADII * before.radius_px


def _is_hidden(mm: Floats, hidden_mm: Floats, bed: Bed) -> bool:
    return bool(len(hidden_mm) and length(hidden_mm - mm).min() < HIDING_RADII * bed.radius_mm)


def _near_any(piece: Piece, sources: list[Source], bed: Bed) -> bool:
    return any(distance(piece.mm, source.piece.mm) < 2 * bed.radius_mm for source in sources)


def _only_uncovered(roll: Roll, recording: Recording) -> bool:
    clean = roll.mm[roll.quality > CLEAN]
    stood = not len(clean) or length(clean - roll.mm[-1]).max() < recording.bed.radius_mm
    return stood and _is_hidden(roll.mm[-1], recording.hidden_before_mm, recording.bed)


def _is_real(roll: Roll, bed: Bed) -> bool:
    """False for a knuckle that was taken for a ball, and for a stray run of glimpses."""
    if (roll.before and roll.before.trusted) or (roll.after and roll.after.trusted):
        return True
    clean = roll.mm[(roll.quality > CLEAN) & bed.holds(roll.mm)]
    return len(clean) >= (2 if roll.before else 5) and bool(length(clean - clean[0]).max() > 3 * bed.radius_mm)


def _roll(chain: Chain, recording: Recording, step_s: float) -> Roll:
    parts = chain.tracklets
    t = np.concatenate([np.zeros(0), *(part.t for part in parts)])
    mm = np.vstack([np.zeros((0, 2)), *(part.mm for part in parts)])
    quality = np.concatenate([np.zeros(0), *(part.quality for part in parts)])
    roll = Roll(None, parts[-1].found if parts else None, t, mm, quality)
    if chain.source:
        roll = _from_rest(roll, chain.source, recording, step_s)
    if roll.after is None:
        _find_the_end(roll, recording, step_s)
    return roll


def _from_rest(roll: Roll, source: Source, recording: Recording, step_s: float) -> Roll:
    """Put the ball's resting place at the head of its glimpses, at the time that its speed points back to."""
    piece = source.piece
    ranges = length(roll.mm - piece.mm)
    away = np.flatnonzero(ranges > 0.35 * recording.bed.radius_mm)
    first = int(away[0]) if len(away) else max(len(ranges) - 1, 0)
    t, mm, quality, ranges = roll.t[first:], roll.mm[first:], roll.quality[first:], ranges[first:]
    start = max(source.latest - step_s / 2, piece.intact_t) if len(away) or not source.may_stay else piece.intact_t
    if len(t) > 1:
        second = min(
            len(t) - 1,
            max(int(np.searchsorted(np.maximum.accumulate(ranges), ranges[0] + recording.bed.radius_mm)), 1),
            4,
        )
        speed = distance(mm[second], mm[0]) / (t[second] - t[0])
        creep_s = min(0.2 * recording.bed.radius_mm / max(speed, 1.0), 0.3)  # a slow start goes unnoticed
        start = float(
            np.clip(
                t[0] - ranges[0] / max(speed, 1.0),
                piece.intact_t - creep_s - step_s / 3,
                max(source.latest, t[0] - 0.1),
            )
        )
    start = max(min(start, t[0] - 1e-4) if len(t) else start, recording.view_began - 1e-3)
    index = recording.pieces.index(piece)
    lead_in = [m.readings[index, CROWDED] for m in recording.moments if start - 0.25 < m.t < start - step_s]
    path = np.append(start, t), np.vstack([piece.mm, mm]), np.append(0.0, quality)
    covered_s = max(start - piece.intact_t, 0.0)
    return Roll(piece, roll.after, *path, covered_s=covered_s, crowded=float(np.median(lead_in)) if lead_in else 0.0)


def _find_the_end(roll: Roll, recording: Recording, step_s: float) -> None:
    """For a ball that the detector did not find: it is still in view, or has left the table, or is lost."""
    bed, now = recording.bed, recording.moments[-1].t
    if roll.before and roll.t[-1] > now - 2.5 * step_s and len(roll.t) > 1 and bed.holds(roll.mm[-1]):
        if recording.cut_short or roll.quality[-3:].max() > 0.4:
            roll.after = replace(roll.before, mm=roll.mm[-1], px=np.full(2, np.nan), intact_t=now)
            return
    on_the_bed = np.flatnonzero(bed.holds(roll.mm))
    if len(on_the_bed) and bed.pocket_distances(roll.mm[-1]).min() < 3 * bed.radius_mm:
        fallen = slice(on_the_bed[-1] + 2)  # it may rattle on, visible in the pocket
        roll.t, roll.mm, roll.quality = roll.t[fallen], roll.mm[fallen], roll.quality[fallen]
    way = likeliest_exit(bed, roll.mm[-1], roll.final_velocity())
    if way.cost < PLAIN_EXIT_COST and (len(roll.t) > 1 or roll.covered_s < 0.3):
        roll.exit = way
    elif len(roll.t) > 1 and not len(recording.hidden_mm) and not (recording.cut_short and now - roll.t[-1] < 0.3):
        by_pocket = pocket_exit(bed, roll.mm[-1], roll.final_velocity())
        roll.exit = way if way.cost < LOST_COST else by_pocket if by_pocket.cost < FAR_EXIT_COST else None
    elif way.cost < LOST_COST and not _is_hidden(roll.mm[-1], recording.hidden_mm, bed) and not recording.cut_short:
        roll.exit = way
