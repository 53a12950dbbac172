"""Which pins stand as they stood, which fell, and which ball felled each."""

from dataclasses import dataclass, replace

import numpy as np

from referee.shots import bare_name
from vision.arrays import Floats, distance, length
from vision.bed import Bed
from vision.observe.episode import Episode
from vision.observe.pieces import INTACT, PLAIN_SCORE, SAME, Piece
from vision.tracks.following import NUDGE_RADII
from vision.tracks.onsets import place_histories
from vision.tracks.track import Track

PIN_RADIUS_MM = 10.0
PIN_LENGTH_MM = 85.0
SAME_PLACE_MM = 18.0
FALL_S = 0.35  # from a touch until the pin has plainly left its place
PATH_SLACK_MM = 22.0


@dataclass(frozen=True)
class PinChange:
    before: Piece | None
    after: Piece | None
    t: float


@dataclass(frozen=True)
class Felling:
    change: PinChange
    by: list[Track]  # the likeliest first, then any other that came as close
    t: float
    gap_mm: float = 0.0  # by which it seems to have missed


def follow_pins(episode: Episode) -> tuple[list[Piece], list[PinChange]]:
    """The pins that are as they were, and the changes to the rest."""
    unchanged, disturbed, found = _compare_looks(episode)
    found = [pin for pin in found if pin.trusted or pin.kind == "fallen_pin"]
    changes = []
    for pin in disturbed:
        if after := _where_it_went(pin, found):
            found.remove(after)
        changes.append(PinChange(pin, after and replace(after, name=pin.name), episode.left_at.get(pin, pin.intact_t)))
    unchanged = [replace(pin, name="", trusted=False) if _is_outdone(pin, found) else pin for pin in unchanged]
    taken = [pin.name for pin in unchanged] + [change.after.name for change in changes if change.after]
    for pin in _newcomers(found, taken):
        if pin.novel:
            changes.append(PinChange(None, pin, episode.t))
        else:
            unchanged.append(pin)
    return unchanged, changes


def _compare_looks(episode: Episode) -> tuple[list[Piece], list[Piece], list[Piece]]:
    """The pins that stand as they stood, those that don't, and the detections that are left over."""
    found = [piece for piece in episode.found if piece.kind != "ball"]
    unchanged, disturbed = list[Piece](), list[Piece]()
    for pin, reading in zip(episode.pieces, episode.moments[-1].readings, strict=True):
        if pin.kind == "ball":
            continue
        left = pin in episode.left_at
        intact, near = reading[SAME] > INTACT and not left, _near(pin, found, SAME_PLACE_MM)
        if again := next((other for other in near if intact or other.kind == pin.kind), None):
            found.remove(again)
            unchanged.append(_seen_again(pin, again))
        elif pin.trusted:
            is_disturbed = not intact and (left or _is_found_otherwise(pin, found) or _is_run_over(pin, episode))
            (disturbed if is_disturbed else unchanged).append(pin)
    return unchanged, disturbed, found


def _is_found_otherwise(pin: Piece, found: list[Piece]) -> bool:
    return any(_is_fallen(pin, other) for other in _near(pin, found, 2 * PIN_LENGTH_MM))


def _is_run_over(pin: Piece, episode: Episode) -> bool:
    """A ball that stops where a pin stood lets no cloth show there."""
    balls = [piece for piece in episode.found if piece.kind == "ball" and piece.novel]
    return bool(_near(pin, balls, episode.bed.radius_mm + PIN_RADIUS_MM))


def _seen_again(pin: Piece, again: Piece) -> Piece:
    trusted = bool(pin.name) and (pin.trusted or again.trusted)  # one pin too many is a shadow
    return replace(again, name=pin.name, kind=pin.kind, trusted=trusted)


def _near(pin: Piece, found: list[Piece], reach_mm: float) -> list[Piece]:
    return [other for other in found if distance(other.mm, pin.mm) < reach_mm]


def _where_it_went(pin: Piece, found: list[Piece]) -> Piece | None:
    alike = [other for other in found if other.name == bare_name(pin.name)]
    return min(
        alike or _near(pin, found, 2 * PIN_LENGTH_MM), key=lambda other: distance(other.mm, pin.mm), default=None
    )


def _is_outdone(pin: Piece, found: list[Piece]) -> bool:
    """Whether it is a doubtful pin with the name of one that has plainly just fallen."""
    return pin.score < PLAIN_SCORE and any(_is_fallen(pin, new) and new.name == pin.name for new in found)


def _is_fallen(pin: Piece, new: Piece) -> bool:
    """Whether the detection is plainly of a pin of this colour, which has just fallen."""
    return new.kind == "fallen_pin" and new.novel and new.score > PLAIN_SCORE and new.name == bare_name(pin.name)


def _newcomers(found: list[Piece], taken: list[str]) -> list[Piece]:
    """Those for which the set still has a name."""
    named: list[Piece] = []
    for pin in found:
        free = [name for name in pin_names(pin.name) if name not in taken + [other.name for other in named]]
        if free and pin.trusted:
            named.append(replace(pin, name=free[0]))
    return named


def shifted_pins(episode: Episode, unchanged: list[Piece]) -> list[PinChange]:
    """Those that seem to stand, but not quite as before. So does one that falls straight away from the camera."""
    standing = {pin.name: pin for pin in unchanged if pin.kind == "pin" and pin.trusted}
    if not standing:
        return []
    return [
        PinChange(pin, standing[pin.name], episode.left_at.get(pin, history.still_t))
        for pin, history in place_histories(episode.pieces, episode.left_at, episode.moments).items()
        if pin.kind == "pin"
        and pin.name in standing
        and (pin in episode.left_at or _has_shifted(pin, standing[pin.name], history.shift_radii, episode.bed))
    ]


def _has_shifted(before: Piece, after: Piece, shift_radii: float, bed: Bed) -> bool:
    """By the detector too, since the pixels can seem to shift where a ball has left a smear."""
    return after.novel or min(shift_radii, distance(before.mm, after.mm) / bed.radius_mm) > NUDGE_RADII


def numbered_pins(pieces: list[Piece]) -> list[Piece]:
    """With a name of its own for each pin, the surest first. One pin too many is a shadow."""
    named: dict[Piece, Piece] = {}
    for pin in sorted((piece for piece in pieces if piece.kind != "ball"), key=lambda piece: -piece.score):
        taken = {other.name for other in named.values()}
        name = next((name for name in pin_names(pin.name) if name not in taken), "")
        named[pin] = replace(pin, name=name, trusted=pin.trusted and bool(name))
    return [named.get(piece, piece) for piece in pieces]


def pin_names(colour: str) -> list[str]:
    return ["black#1", "black#2"] if colour == "black" else [colour]


def fellings(changes: list[PinChange], tracks: list[Track], radius_mm: float) -> list[Felling]:
    """The pins that a ball felled, itself or through another pin."""
    felled: list[Felling] = []
    for change in sorted(changes, key=lambda change: change.t):
        if not change.before:
            felled += _found_lying(change, tracks)
            continue
        place = change.before.mm
        toppled = [f for f in felled if f.change.before and distance(f.change.before.mm, place) < 3 * PIN_LENGTH_MM]
        is_plain = change.after and change.after.novel and not toppled
        if passes := _passes(place, change.t, tracks, radius_mm, PIN_LENGTH_MM if is_plain else PATH_SLACK_MM):
            nearest, t, _ = passes[0]
            by = [track for gap, _, track in passes if gap < nearest + PATH_SLACK_MM / 2]
            felled.append(Felling(change, by, t, nearest))
        elif toppled and change.t - toppled[-1].t < 3 * FALL_S:
            felled.append(Felling(change, toppled[-1].by, change.t))
    return felled


def _passes(
    place: Floats, t: float, tracks: list[Track], radius_mm: float, reach_mm: float
) -> list[tuple[float, float, Track]]:
    """The gap and the time of each ball that came to a pin as it changed, the nearest first.

    One picture can't be trusted to say whether it stood, and players stand them up.
    """
    times, passes = np.linspace(t - FALL_S, t + FALL_S / 4, 120), []
    for track in tracks:
        gaps = length(track.at(times) - place) - radius_mm - PIN_RADIUS_MM
        touching = np.flatnonzero(gaps < max(gaps.min() + 1, 0))
        set_off_beside = 0 < distance(track.mm[0], place) - radius_mm - PIN_RADIUS_MM < gaps.min() + 1
        if gaps.min() < reach_mm and track.start < times[-1] and not set_off_beside:
            passes.append((max(float(gaps.min()), 0.0), float(times[touching[0]]), track))
    return sorted(passes, key=lambda entry: entry[:2])


def _found_lying(change: PinChange, tracks: list[Track]) -> list[Felling]:
    """A pin that was never seen standing was felled by a ball that passed where it now lies."""
    if change.after is None or change.after.kind != "fallen_pin":
        return []
    gaps = {track: length(track.mm - change.after.mm) for track in tracks}
    passed = sorted(
        (track for track in tracks if gaps[track].min() < 2 * PIN_LENGTH_MM), key=lambda track: gaps[track].min()
    )
    return [Felling(change, passed, float(passed[0].t[gaps[passed[0]].argmin()]))] if passed else []
