"""Follows one steady view of the table frame by frame, and says when it is worth another look."""

from bisect import bisect_right

import cv2
import numpy as np

from vision.arrays import Bytes, length
from vision.table import Calibration
from vision.tracking.backdrop import Backdrop
from vision.tracking.canvas import TILE, Canvas
from vision.tracking.glimpses import CLEAN, NO_GLIMPSES, Glimpses, GlimpseFinder
from vision.tracking.pieces import (
    BARE,
    CROWDED,
    DEPARTED,
    INTACT,
    SAME,
    Piece,
    colour_at,
    discs,
    footprints,
    read_pieces,
)
from vision.tracking.recording import Moment, Recording
from vision.tracking.survey import Surveyor
from vision.video import Frame

MOTION_SPAN_S = 0.3
CREEP_RADII = 0.12  # a ball that covers less in that span has a millimetre or two left to roll
JITTER_RADII = 0.6  # how far a glimpse of a ball in a cluster wanders
LOOSE_QUALITY = 0.42  # above any glimpse that is joined to a player
QUIET_S = 0.2  # with nothing moving: time for a look
LEAD_IN_S = 1.0  # kept from before anything happens
LONGEST_BURST_S = 30.0  # no ball rolls for this long
LOOK_PAUSE_S = 1.0  # between looks when no piece has left
FIRST_LOOKS_S = (0.15, 0.6, 1.5)  # a new view is looked at again soon, since the first frame may be poor
ROUTINE_LOOK_S = 6.0  # if the picture changes at all
IN_THE_OPEN = 0.17  # the most that a trusted piece's rim is crowded
SURE_SCORE = 0.45  # the detector's score for a trusted piece


class Tracker:
    def __init__(self, calibration: Calibration, surveyor: Surveyor, frame: Frame) -> None:
        self.canvas = Canvas(calibration)
        self._surveyor = surveyor
        self._frame = frame
        self._began = frame.t
        found = surveyor.look(frame, self.canvas)
        planes = self.canvas.planes(frame)
        self._backdrop = Backdrop(self.canvas, planes, footprints(found, self.canvas))
        self._backdrop.update(planes)
        self._finder = GlimpseFinder(self._backdrop)
        self._moments: list[Moment] = []
        self._inspect(found)
        self.settle([piece for piece in found if piece.score >= SURE_SCORE or piece.trusted])

    @property
    def moving(self) -> bool:
        return self._frame.t - self._stirred_t < QUIET_S

    def feed(self, frame: Frame) -> None:
        self._frame = frame
        redo = self._backdrop.stale.any()
        change = self._backdrop.update(self.canvas.planes(frame))
        if change or redo or not self._moments:
            self._changed = True
            readings = read_pieces(self._places, self._backdrop, self._occupied)
            self._note_departures(readings[:, BARE] > DEPARTED)
            glimpses = self._finder.find(self._occupied)
        else:
            readings, glimpses = self._moments[-1].readings, self._moments[-1].glimpses
        for piece, same in zip(self.pieces, readings[:, SAME].tolist(), strict=True):
            if same > INTACT and piece not in self.left_at:
                piece.intact_t = frame.t
        if self._rolls(glimpses):
            self._stirred_t = frame.t
        self._moments.append(Moment(frame.t, glimpses, readings, change, frame.damaged))
        if not self.left_at and self._stirred_t < self._settled_t:
            del self._moments[: max(bisect_right(self._moments, frame.t - LEAD_IN_S, key=lambda m: m.t) - 1, 0)]

    def wants_a_look(self) -> bool:
        now, since = self._frame.t, self._frame.t - self._looked_t
        if now - self._moments[0].t > LONGEST_BURST_S:
            return True
        if self.moving or since < FIRST_LOOKS_S[0]:
            return False
        if self.left_at:
            return self._looked_t < self._stirred_t or since > LOOK_PAUSE_S / 2
        due = any(self._looked_t < self._began + wait <= now for wait in FIRST_LOOKS_S)
        due |= since > LOOK_PAUSE_S and self._stirred_t > self._looked_t
        due |= since > ROUTINE_LOOK_S and self._changed
        return due and self._steady()

    def look(self) -> Recording:
        """Survey the latest frame. The recording goes on until `settle` is called."""
        hidden_before = self._hidden_before_mm
        found = self._surveyor.look(self._frame, self.canvas)
        self._inspect(found)
        bed, moments = self.canvas.bed, self._moments or [self._blank_moment()]
        left_at = dict(self.left_at)
        return Recording(
            bed, self.pieces, left_at, list(moments), found, hidden_before, self._hidden_mm, self._began, self.moving
        )

    def settle(self, pieces: list[Piece]) -> None:
        """Start a new recording from these pieces. Those in view become part of the still table."""
        self.pieces = pieces
        self.left_at: dict[Piece, float] = {}
        self._places = discs(pieces, self.canvas)
        self._occupied = footprints(pieces, self.canvas)
        in_view = footprints([piece for piece in pieces if piece.intact_t >= self._frame.t], self.canvas)
        out_of_view = footprints([piece for piece in pieces if piece.intact_t < self._frame.t], self.canvas, 1.1)
        players = np.asarray(cv2.dilate(self._intruders, np.ones((5, 5), np.uint8)), np.uint8)
        self._backdrop.clear(players & ~self._occupied)
        self._backdrop.accept((self.canvas.watched & ~players | in_view) & ~out_of_view)
        self._backdrop.relearn_cloth(self._occupied)
        self._hidden_before_mm = self._hidden_mm
        self._moments = []
        self._settled_t = self._frame.t
        self._stirred_t = -np.inf
        self._changed = False

    def _inspect(self, found: list[Piece]) -> None:
        """Add what the backdrop knows to a survey."""
        self._looked_t = self._frame.t
        likely = footprints([piece for piece in found if piece.score >= SURE_SCORE], self.canvas)
        self._intruders: Bytes = self._backdrop.intruders(likely)
        covered = self._intruders.reshape(-1, TILE, self.canvas.shape[1] // TILE, TILE).sum(axis=(1, 3), dtype=np.int32)
        self._hidden_mm = self.canvas.tile_mm[covered.ravel() > TILE * TILE / 2]
        places = discs(found, self.canvas)
        readings = read_pieces(places, self._backdrop, likely)
        for piece, place, crowded in zip(found, places, readings[:, CROWDED], strict=True):
            x, y, reach = round(place[0]), round(place[1]), max(round(0.6 * place[2]), 1)
            novelty = self._backdrop.novelty[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
            piece.colour = colour_at(place, self._backdrop)
            piece.novel = bool(novelty.size and novelty.mean() > 0.25 * length(piece.colour))
            piece.trusted = bool(crowded < IN_THE_OPEN and piece.score >= SURE_SCORE)
            piece.intact_t = self._frame.t

    def _note_departures(self, bare: np.typing.NDArray[np.bool_]) -> None:
        leaving = [self.pieces[index] for index in np.flatnonzero(bare) if self.pieces[index] not in self.left_at]
        if not leaving:
            return
        self.left_at |= dict.fromkeys(leaving, self._frame.t)
        self._stirred_t = self._frame.t
        staying = [piece for piece in self.pieces if piece not in self.left_at]
        self._occupied = footprints(staying, self.canvas)
        self._backdrop.clear(footprints(leaving, self.canvas) & ~footprints(staying, self.canvas, 1.0))
        self._backdrop.update(self.canvas.planes(self._frame))

    def _earlier(self) -> Moment:
        index = bisect_right(self._moments, self._frame.t - MOTION_SPAN_S, key=lambda moment: moment.t)
        return self._moments[max(index - 1, 0)]

    def _rolls(self, glimpses: Glimpses) -> bool:
        """Whether something like a ball is where none was a moment ago."""
        if not self._moments or not len(glimpses.mm) or glimpses.quality[0] < LOOSE_QUALITY:
            return False
        now = glimpses.where((glimpses.quality > LOOSE_QUALITY) & self.canvas.bed.holds(glimpses.mm))
        then = self._earlier().glimpses
        if not len(then.mm):
            return len(now.mm) > 0
        gaps = length(now.places[:, None] - then.places) * self.canvas.step / self.canvas.ball_radius_px
        both_clean = (now.quality[:, None] > CLEAN) & (then.quality > CLEAN)
        return not (gaps < np.where(both_clean, CREEP_RADII, JITTER_RADII)).any(axis=1).all()

    def _steady(self) -> bool:
        """Whether no piece is just now being hidden, uncovered or set rolling."""
        same_now, same_then = self._moments[-1].readings[:, SAME], self._earlier().readings[:, SAME]
        return bool((np.abs(same_now - same_then) < (1 - INTACT) / 2).all())

    def _blank_moment(self) -> Moment:
        return Moment(self._frame.t, NO_GLIMPSES, read_pieces(self._places, self._backdrop, self._occupied), 0, False)
