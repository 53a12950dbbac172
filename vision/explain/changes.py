"""Sorts what changed in an episode into what a stroke did, what a hand did, and what stayed as it was."""

from dataclasses import dataclass

from vision.explain.assembly import StrokeHypothesis
from vision.explain.layouts import is_listed
from vision.explain.pins import Felling, PinChange, fellings, follow_pins, shifted_pins
from vision.explain.strokes import find_stroke
from vision.observe.pieces import Piece
from vision.tracks.following import TrackSet
from vision.tracks.motion import is_held
from vision.tracks.players import HAND_SHARES, hand_share
from vision.tracks.track import Track

HANDLED_RADII = 0.6  # two looks at a ball with a player beside it can differ by nearly this
LONG_HIDDEN_S = 1.0  # a ball that vanished after so long under a player may only be under them still


@dataclass(frozen=True)
class TableChanges:
    scene: TrackSet
    stroke: StrokeHypothesis | None
    stroke_chance: float | None  # None: nothing that moved could be taken for a stroke
    handled: list[Track]
    unmoved: list[Piece]  # the balls that are worth listing
    felled: list[Felling]
    pins_handled: list[PinChange]
    pins_unmoved: list[Piece]
    pieces: list[Piece]  # everything on the table afterwards

    @property
    def struck(self) -> list[Track]:
        return self.stroke.tracks if self.stroke else []

    @property
    def is_doubtful(self) -> bool:
        """Whether a later look may well show that nothing was moved."""
        if any(not is_held(track) and track.name == "cue" for track in self.struck):
            return False
        moved = [track for track in self.struck or self.handled if track.before]
        may_emerge = self.scene.is_covered and any(not t.after and t.covered_s > LONG_HIDDEN_S for t in moved)
        return may_emerge or not all(map(is_plain, moved))

    @property
    def fallen_unaided(self) -> Track | None:
        """The one ball that moved, if it left the table with no stroke and no hand near."""
        if self.stroke or len(self.handled) != 1:
            return None
        track = self.handled[0]
        by_hand = is_held(track) or hand_share(self.scene.episode, track, self.scene.step_s) > HAND_SHARES[0]
        return track if track.before and track.exit and not by_hand else None


def changes_in(scene: TrackSet) -> TableChanges:
    reading = find_stroke(scene)
    stroke = reading if reading and reading.chance > 0.5 else None
    scene, struck = (stroke.scene, stroke.tracks) if stroke else (scene, [])
    pins, pin_changes = follow_pins(scene.episode)
    felled = fellings(pin_changes + shifted_pins(scene.episode, pins), struck, scene.bed.radius_mm)
    fell = [felling.change for felling in felled]
    return TableChanges(
        scene,
        stroke,
        round(reading.chance, 3) if reading else None,
        *_handled_and_unmoved(scene, struck),
        felled,
        [change for change in pin_changes if change not in fell],
        [pin for pin in pins if pin.name and all(pin is not change.after for change in fell)],
        scene.balls_after + pins + [change.after for change in pin_changes if change.after],
    )


def is_plain(track: Track) -> bool:
    """Whether a handled ball was well seen before and after. If its old place is hidden, an elbow may pass for it."""
    seen_clearly = all(piece.clear for piece in (track.before, track.after) if piece)
    return seen_clearly and (track.vacated or track.shift_radii < 2 or not track.before)


def _is_known(track: Track) -> bool:
    return any(piece and piece.trusted for piece in (track.before, track.after))


def _handled_and_unmoved(scene: TrackSet, struck: list[Track]) -> tuple[list[Track], list[Piece]]:
    others = [track for track in scene.tracks if track not in struck and _is_known(track)]
    handled = [track for track in others if track.shift_radii > HANDLED_RADII]
    unmoved = scene.resting + [track.after for track in others if track.after and track not in handled]
    return handled, [piece for piece in unmoved if is_listed(piece)]
