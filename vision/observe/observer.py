"""Follows one steady view of the table frame by frame, and says when it is worth another look."""

from bisect import bisect_right
from dataclasses import replace
from itertools import compress

import cv2
import numpy as np

from vision.arrays import Bytes, Flags, Floats, distance, length
from vision.observe.background import Background
from vision.observe.blobs import NO_BLOBS, BlobFinder, Blobs
from vision.observe.canvas import TILE, TableCanvas
from vision.observe.clothes import Room
from vision.observe.cover import cover_of
from vision.observe.detection import PieceDetector
from vision.observe.episode import Episode, Moment
from vision.observe.glints import GlintFinder, is_faint
from vision.observe.motion_gate import MotionGate
from vision.observe.pieces import (
    BARE,
    CROWDED,
    DEPARTED,
    EMPTY,
    INTACT,
    PLAIN_SCORE,
    SAME,
    SHIFT,
    Piece,
    cloth_around,
    colour_at,
    discs,
    footprints,
    is_bare_cloth,
    may_be_a_fixture,
    read_again,
    read_pieces,
)
from vision.observe.shadows import are_shadows, gleams
from vision.observe.stirring import LOOSE_QUALITY, QUIET_S, moment_before, stirs
from vision.table import Calibration
from vision.video.frame import Frame
from vision.video.thinning import LONGEST_STEP_S

LEAD_IN_S = 1.0  # kept from before anything happens
LONGEST_BURST_S = 30.0  # no ball rolls for this long
RESTLESS_S = 5.0  # still moving this long after the last ball set off: it may be only a patterned shirt
LOOK_AGAIN_S = 0.3  # when the last look left something open
LOOK_PAUSE_S = 1.0  # between looks when no piece has left
FIRST_LOOKS_S = (0.15, 0.6, 1.5)  # a new view is looked at again soon, since the first frame may be poor
ROUTINE_LOOK_S = 6.0  # if the picture changes at all
CREPT_RADII = 0.035  # about 1 mm: half of what would pass for a nudge
IN_THE_OPEN = 0.17  # the most that a clear piece's rim is crowded
SURE_SCORE = 0.45  # the detector's score for what is more likely a piece than not
TRUST = ((0.9, 0.4), (0.7, IN_THE_OPEN), (SURE_SCORE, 0.04))  # a score, and the crowding that it can stand
RAIL_RADII = 7  # a player over the cloth may well be over the rail within this reach too
IDLE_STEP_S = 0.12  # between the frames worked on while no piece stirs
ROLLING_STEP_S = 0.027  # and while balls roll: faster cameras add detail only where a ball sets off
VIDEO_STEP_S = 0.035  # a frame of ordinary video, which is what that step comes to
REACH_MM = 400.0  # from the cue ball: a bridge hand is well within this
WITHDRAWN_S = 0.5  # with nothing within that reach for so long, no stroke is coming
DESERTED_S = 10.0  # with nothing over the table for so long, nobody is at it
MARKS_KNOWN_S = 5.0  # no hand or cue lies on the very same pixels for this long
RELEARN_S = 0.2  # between estimates of the cloth, while the light changes; thrice that in a settled view


class Observer:
    def __init__(self, calibration: Calibration, detector: PieceDetector, frame: Frame) -> None:
        self.calibration = calibration  # the same view as the canvas has, but its head may be learnt later
        self.canvas = TableCanvas(calibration)
        self._detector = detector
        self._frame = frame
        self._began = self._relearnt_t = frame.t
        self._room = Room(self.canvas.ball_radius_px)
        found = detector.look(frame, self.canvas)
        planes = self.canvas.planes(frame)
        self._background = Background(self.canvas, planes, footprints(found, self.canvas))
        self._background.update(planes)
        self._finder, self._glints = BlobFinder(self._background), GlintFinder(self._background)
        self._moments: list[Moment] = []
        self._stirred_t, self._reached_t, self._visited_t = -np.inf, frame.t, frame.t
        self._examined: list[Floats] = []  # the blobs in the frame last looked at
        found = self._inspected(found)
        self.settle(
            [piece for piece in found if piece.score >= SURE_SCORE and not may_be_a_fixture(piece, self.canvas.bed)]
        )

    @property
    def t(self) -> float:
        """Of the last frame worked on."""
        return self._frame.t

    @property
    def blobs(self) -> Blobs:
        """In that frame."""
        return self._moments[-1].blobs if self._moments else NO_BLOBS

    @property
    def is_idle(self) -> bool:
        return not self.left_t and not self.moving

    @property
    def moving(self) -> bool:
        return self._frame.t - self._stirred_t < QUIET_S

    @property
    def began_badly(self) -> bool:
        """Whether the first frame was unlike those after it, as in a dissolve, while there is time to start again."""
        return self._frame.t - self._began < FIRST_LOOKS_S[0] and not self.left_t and self._background.is_outdated

    @property
    def is_overdue(self) -> bool:
        return bool(self._moments) and self._frame.t - self._moments[0].t > LONGEST_BURST_S

    @property
    def coarsest_step_s(self) -> float:
        """Every frame is wanted for a stroke. One that comes without warning must still be seen at the usual rate."""
        if not self.is_idle:
            return VIDEO_STEP_S if self.left_t and self.moving else 0.0
        if self._frame.t - self._visited_t > DESERTED_S:
            return LONGEST_STEP_S
        return VIDEO_STEP_S if self._frame.t - self._reached_t > WITHDRAWN_S else 0.0

    def vouches_for(self, frame: Frame) -> bool:
        """Whether resting pieces show that the camera has not moved since the last frame."""
        return len(self.left_t) < len(self.pieces) and not self._gate.is_alarmed(frame)

    def passes_over(self, frame: Frame) -> bool:
        """Whether this frame can add nothing, in which case it is not to be fed."""
        idle = not self.left_t and self._stirred_t < self._frame.t - QUIET_S
        if frame.t - self._frame.t > (IDLE_STEP_S if idle else ROLLING_STEP_S) or frame.damaged or not self._moments:
            return False
        if frame.t - self._began < FIRST_LOOKS_S[1] or frame.t - self._departed_t < QUIET_S:
            return False
        if self._gate.is_alarmed(frame):
            return False
        if idle:
            last = self._moments[-1]
            self._note(Moment(frame.t, last.blobs, last.readings, last.change, last.damaged, last.cover))
        return True

    def feed(self, frame: Frame) -> None:
        self._frame = frame
        self._room.glance(frame)
        self._gate.remember(frame)
        is_due = frame.t - self._relearnt_t > RELEARN_S * (1 + min(frame.t - self._began, 2))
        if is_due and self._background.is_outdated:
            self._background.relearn_cloth(self._occupied)
            self._relearnt_t = frame.t
        redo = self._background.stale.any()
        change = self._background.update(self.canvas.planes(frame))
        if change or redo or not self._moments:
            self._changed = True
            read_again(self._readings, self._background.unread, self._places, self._background, self._occupied)
            self._background.unread[:] = False
            readings = self._readings.copy()
            if self._background.is_dazzled:  # a pale ball on washed-out cloth is not an empty place
                readings[:, EMPTY] = 0
            self._note_departures(readings[:, BARE] > DEPARTED)
            blobs = self._finder.find(self._occupied, self._places[(readings[:, SAME] > INTACT) & self._staying])
            if self._faint_colour is not None:
                blobs = self._glints.added_to(blobs, self._occupied, self._faint_colour)
            cover = cover_of(self._background)
        else:
            readings, blobs, cover = self._moments[-1].readings, self._moments[-1].blobs, self._moments[-1].cover
        self._note_visitors()
        if stirs(blobs, frame.t, self._moments, self.canvas.bed, self.canvas.ball_radius_px / self.canvas.step):
            self._stirred_t = frame.t
        self._note(Moment(frame.t, blobs, readings, change, frame.damaged, cover))

    def _note_visitors(self) -> None:
        if self._by_the_cue_ball is None or (self._background.lit & self._by_the_cue_ball).any():
            self._reached_t = self._visited_t = self._frame.t
        elif self._background.lit.any():
            self._visited_t = self._frame.t

    def _note(self, moment: Moment) -> None:
        self.intact_t[(moment.readings[:, SAME] > INTACT) & self._staying] = moment.t
        self._moments.append(moment)
        if not self.left_t and max(self._stirred_t, self._looked_t) <= self._settled_t:
            del self._moments[: max(bisect_right(self._moments, moment.t - LEAD_IN_S, key=lambda m: m.t) - 1, 0)]

    def wants_a_look(self) -> bool:
        now, since = self._frame.t, self._frame.t - self._looked_t
        if self.is_overdue:
            return True
        if self.left_t and min(now - self._departed_t - RESTLESS_S, since - RESTLESS_S / 2) > 0:
            return True
        if self.moving or since < FIRST_LOOKS_S[0]:
            return False
        if self.left_t or self._looked_t > self._settled_t:
            return self._looked_t < self._stirred_t or since > LOOK_AGAIN_S
        return self._is_time_for_a_look(now, since) and self._steady()

    def _is_time_for_a_look(self, now: float, since: float) -> bool:
        """On a table at which no piece has left its place."""
        due = any(self._looked_t < self._began + wait <= now for wait in FIRST_LOOKS_S)
        due |= since > LOOK_PAUSE_S and self._stirred_t > self._looked_t
        due |= since > LOOK_PAUSE_S / 2 and self._holds_a_newcomer()
        due |= self._follows_motion and LOOK_AGAIN_S < since < LOOK_PAUSE_S / 2 and self._has_crept()
        return due or (since > ROUTINE_LOOK_S and self._changed)

    def look(self, final: bool = False) -> Episode:
        """Survey the latest frame. The episode goes on until `settle` is called."""
        hidden_before = self._hidden_before_mm
        found = self._inspected(self._detector.look(self._frame, self.canvas))
        self._examined = list(self.blobs.mm)
        moments = list(self._moments) or [self._blank_moment()]
        # Balls that have just arrived beside a piece are no sign of a hand.
        readings = moments[-1].readings.copy()
        arrivals = footprints([piece for piece in found if piece.trusted], self.canvas)
        readings[:, CROWDED] = read_pieces(self._places, self._background, self._occupied | arrivals)[:, CROWDED]
        moments[-1] = replace(moments[-1], readings=readings)
        return self._episode(moments, found, hidden_before, final)

    def glance(self) -> Episode:
        """The episode so far, with no networks and no effect: a piece is found if its pixels are as they were."""
        intact = (piece for piece, t in zip(self.pieces, self.intact_t.tolist(), strict=True) if t >= self._frame.t)
        found = [replace(piece, appearance=None, novel=False, intact_t=self._frame.t) for piece in intact]
        return self._episode(list(self._moments), found, self._hidden_before_mm, False)

    def _episode(self, moments: list[Moment], found: list[Piece], hidden_before: Floats, final: bool) -> Episode:
        return Episode(
            self.calibration,
            [replace(piece, intact_t=t) for piece, t in zip(self.pieces, self.intact_t.tolist(), strict=True)],
            [self.left_t.get(index) for index in range(len(self.pieces))],
            moments,
            found,
            hidden_before,
            self._hidden_mm,
            self._began,
            clothes=self._clothes,
            cut_short=self.moving,
            overdue=self.is_overdue,
            final=final,
        )

    def settle(self, pieces: list[Piece]) -> None:
        """Start a new episode from these pieces. Those in view become part of the still table."""
        self.pieces = pieces
        self._follows_motion = self._frame.t - self._stirred_t < LOOK_AGAIN_S
        self.left_t: dict[int, float] = {}  # by a piece's index: when the cloth first showed in its place
        self.intact_t = np.array([piece.intact_t for piece in pieces], float)
        self._clothes: tuple[int, int, int] | None = None
        self._faint_colour: Floats | None = None  # of a ball that has left, and hardly shows against the cloth
        self._places = discs(pieces, self.canvas)
        self._readings: Floats = np.zeros((len(pieces), 6))  # all read again, as the cloth is relearnt below
        self._occupied = footprints(pieces, self.canvas)
        in_view = footprints([piece for piece in pieces if piece.intact_t >= self._frame.t], self.canvas)
        out_of_view = footprints([piece for piece in pieces if piece.intact_t < self._frame.t], self.canvas, 1.1)
        players = _grown(self._intruders, 2)
        reach = round(RAIL_RADII * self.canvas.ball_radius_px / self.canvas.step)
        under_players = players | _grown(self._intruders, reach) & ~self.canvas.open_cloth
        self._background.clear(players & ~self._occupied)
        self._background.accept((self.canvas.watched & ~under_players | in_view) & ~out_of_view)
        self._background.restore(out_of_view)  # a sleeve may have passed for cloth, and wiped the piece under it
        self._background.keep()
        self._background.relearn_cloth(self._occupied)
        self._background.adapt()
        self._hidden_before_mm = self._hidden_mm
        self._moments = []
        cue = next((piece for piece in pieces if piece.name == "cue" and piece.trusted), None)
        self._by_the_cue_ball = self.canvas.tiles_within(cue.mm, REACH_MM) if cue else None
        self._staying = np.ones(len(pieces), bool)
        self._gate = MotionGate(pieces, self._frame)
        self._settled_t = self._relearnt_t = self._frame.t
        self._stirred_t = self._departed_t = -np.inf
        self._changed = False

    def _inspected(self, found: list[Piece]) -> list[Piece]:
        """Add what the background knows to the detections."""
        self._looked_t = self._frame.t
        likely = footprints([piece for piece in found if piece.score >= SURE_SCORE], self.canvas)
        self._intruders: Bytes = self._background.intruders(likely, self._frame.t - self._began > MARKS_KNOWN_S)
        covered = self.canvas.per_tile(self._intruders)
        self._hidden_mm = self.canvas.tile_mm[covered.ravel() > TILE * TILE / 2]
        places = discs(found, self.canvas)
        readings = read_pieces(places, self._background, likely)
        found = [self._in_context(*each) for each in zip(found, places, readings[:, CROWDED].tolist(), strict=True)]
        colours = np.array([piece.colour for piece in found]).reshape(-1, 3)
        plain = np.array(
            [
                piece.score >= PLAIN_SCORE or piece.kind != "ball" or gleams(place, self._background)
                for piece, place in zip(found, places, strict=True)
            ],
            bool,
        )
        kept = compress(found, ~are_shadows(places, colours, self._background.cloth, plain))
        return [piece for piece in kept if not is_bare_cloth(piece)]

    def _in_context(self, piece: Piece, place: Floats, crowded: float) -> Piece:
        x, y, reach = round(place[0]), round(place[1]), max(round(0.6 * place[2]), 1)
        novelty = self._background.novelty[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
        colour = colour_at(place, self._background)
        novel = bool(novelty.size and novelty.mean() > 0.25 * length(colour))
        trusted = any(piece.score >= score and crowded < room for score, room in TRUST)
        clear = trusted and crowded < IN_THE_OPEN and not self._background.is_dazzled
        piece = replace(piece, on_cloth=cloth_around(place, self._background))
        return replace(piece, colour=colour, novel=novel, trusted=trusted, clear=clear, intact_t=self._frame.t)

    def _note_departures(self, bare: Flags) -> None:
        indices = (bare & self._staying).nonzero()[0].tolist()
        if not indices:
            return
        leaving = [self.pieces[index] for index in indices]
        if not self.left_t:
            self._clothes = self._room.clothes(self._frame, leaving[0].px, leaving[0].radius_px)
        faint = (p.colour for p in leaving if is_faint(p))
        self._faint_colour = next(faint, self._faint_colour)
        self.left_t |= dict.fromkeys(indices, self._frame.t)
        self._stirred_t = self._departed_t = self._frame.t
        self._staying &= ~bare
        staying = [self.pieces[index] for index in np.flatnonzero(self._staying)]
        self._gate = MotionGate(staying, self._frame)
        self._occupied = footprints(staying, self.canvas)
        self._background.unread[:] = True
        self._background.clear(footprints(leaving, self.canvas) & ~footprints(staying, self.canvas, 1.0))
        self._background.update(self.canvas.planes(self._frame))

    def _holds_a_newcomer(self) -> bool:
        """Whether something small stands alone on the cloth that was not there at the last look."""
        alone = self.blobs.mm[self.blobs.quality > LOOSE_QUALITY]
        return any(
            self.canvas.bed.holds(mm) and all(distance(mm, old) > self.canvas.bed.radius_mm for old in self._examined)
            for mm in alone
        )

    def _steady(self) -> bool:
        """Whether no piece is just now being hidden, uncovered or set rolling."""
        now, then = self._moments[-1].readings, moment_before(self._moments, self._frame.t).readings
        return bool((np.abs(now[:, SAME] - then[:, SAME]) < (1 - INTACT) / 2).all())

    def _has_crept(self) -> bool:
        """Whether a ball that was looked at as it came to rest went on a little."""
        readings = self._moments[-1].readings
        return bool((length(readings[readings[:, SAME] > INTACT, SHIFT]) > CREPT_RADII).any())

    def _blank_moment(self) -> Moment:
        return Moment(self._frame.t, NO_BLOBS, read_pieces(self._places, self._background, self._occupied), 0, False)


def _grown(mask: Bytes, pixels: int) -> Bytes:
    return np.asarray(cv2.dilate(mask, np.ones((2 * pixels + 1,) * 2, np.uint8)), np.uint8)
