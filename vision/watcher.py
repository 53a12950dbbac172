"""Frames in, shots out: finds the table, keeps an eye on the camera, and follows play while the view holds."""

from collections.abc import Callable

from models.errors import ModelError
from referee.errors import InputError
from vision.explain.loop import KnownTable
from vision.finder import TableFinder
from vision.observations import Layout, Notice, NoticeKind, Observation, ShotSeen
from vision.observe.detection import PieceDetector
from vision.observe.episode import Observed
from vision.observe.observer import Observer
from vision.observe.steadying import steadied
from vision.play import Play
from vision.settings import TableProfile, WatchSettings
from vision.table import Calibration, NoTable, ViewCheck, head_end
from vision.tracks.names import TableNames
from vision.video.frame import Frame

CHECK_EVERY_S = 0.25  # the view, while the resting balls look the same
BLINK_S = 0.3  # a view that is back this soon was a flash, not a cut
NEW_VIEW_S = 1.5  # gone for this long: look for the table afresh
MOST_FALSE_STARTS = 4
TABLE_FOUND = "The table is in view."
CAMERA_MOVED = "The camera moved; the table was found again."
GAP_S = 0.5  # missing frames worth telling the operator of
LONGEST_GAP_S = 8.0  # with more missing, the table is taken up afresh: a whole stroke may have gone by


class TableWatcher:
    def __init__(
        self,
        settings: WatchSettings,
        profile: TableProfile | None = None,
        on_observed: Callable[[Observed], None] | None = None,
        early: bool = False,
    ) -> None:
        """`on_observed` is given all that the shots are worked out from: see `vision.replay`.

        With `early`, a stroke is also told of while its balls roll. That changes nothing else.
        """
        try:
            self._detector = PieceDetector(settings.model, with_pins=settings.balls == "skittles")
        except ModelError as error:
            raise InputError(str(error)) from error
        self._finder = TableFinder(settings.spec, self._detector)
        profile = profile or TableProfile()
        names = TableNames(settings.balls, settings.highest, profile.palette)
        self._play = Play(KnownTable(names, profile.lessons), on_observed, early)
        self.calibration = profile.calibration
        self.refusal = "The video holds no picture of a table."  # why there is no calibration
        self._view: ViewCheck | None = None
        self._last_t: float | None = None
        self._unsteady_since: float | None = None
        self._moved: Calibration | None = None  # where the camera now is, if it moved during a shot
        self._checked_t = 0.0
        self._false_starts = 0

    def feed(self, frame: Frame) -> list[Observation]:
        observations: list[Observation] = []
        if self.calibration and tuple(self.calibration.size_wh) != tuple(frame.size_wh):
            observations += self.finish()
            self.calibration = None
        if self._last_t is not None and frame.t - self._last_t > GAP_S:
            observations.append(Notice(frame.t, "gap", f"{frame.t - self._last_t:.1f} s of video are missing."))
            if frame.t - self._last_t > LONGEST_GAP_S:
                observations += self._end_play()
        self._last_t = frame.t
        return observations + (self._watched(frame, self._view) if self._view else self._search(frame))

    def finish(self) -> list[Observation]:
        """The frames have ended, for good or for now."""
        observations = self._end_play()
        self._view = self._last_t = self._unsteady_since = None
        self._finder.start_afresh()
        return observations

    @property
    def coarsest_step_s(self) -> float:
        """How far apart the frames may be, from `NOTICE_S` after the last one. 0: every frame is wanted."""
        observer = self._play.observer
        return observer.coarsest_step_s if observer and self._unsteady_since is None and not self._moved else 0.0

    @property
    def is_busy(self) -> bool:
        """Whether something has moved that is yet to be told of."""
        return bool(self._play.observer and not self._play.observer.is_idle)

    def layout(self) -> Layout | None:
        return self._play.layout()

    def profile(self) -> TableProfile:
        table = self._play.table
        return TableProfile(calibration=self.calibration, palette=table.names.namer.palette, lessons=table.lessons)

    def correct_name(self, px: tuple[float, float], name: str) -> None:
        """A person says that the ball at this place in the picture has this name."""
        try:
            if self._play.observer:
                self._play.table = self._play.table.corrected(px, name)
        except ModelError as error:
            raise InputError(str(error)) from error

    def _watched(self, frame: Frame, view: ViewCheck) -> list[Observation]:
        observer = self._play.observer
        steady = observer if self._unsteady_since is None and not self._moved else None
        if steady and steady.passes_over(frame):
            return []
        if not (steady and frame.t - self._checked_t < CHECK_EVERY_S and steady.vouches_for(frame)):
            state = self._checked(frame, view)
            if state != "same":
                return self._unsteady(frame, state)
        self._unsteady_since = None
        if observer is None:
            return self._begin(frame, self.calibration, "view_back", "The table is in view again.")
        if self._moved and observer.is_idle:
            return self._begin(frame, self._moved, "camera_moved", CAMERA_MOVED)
        return self._played(frame, observer)

    def _checked(self, frame: Frame, view: ViewCheck) -> str:
        """A camera that moves during a shot counts as the same, and its frames are warped back."""
        state, self._checked_t = view.check(frame), frame.t
        observer = self._play.observer
        if state == "shifted" and observer and not observer.is_idle and (moved := view.follow(frame)):
            self._moved = moved
            return "same"
        return state

    def _played(self, frame: Frame, observer: Observer) -> list[Observation]:
        if observer.is_idle and (better := self._finder.look_again(frame, observer.calibration)):
            self._begin(frame, better, "table_found", TABLE_FOUND)
            observer = self._play.observer or observer
        observations = self._play.feed(steadied(frame, observer.calibration, self._moved) if self._moved else frame)
        if observer.began_badly and self._false_starts < MOST_FALSE_STARTS:
            self._false_starts += 1
            self._watch(frame, observer.calibration)
        if not self._moved and any(isinstance(observation, ShotSeen) for observation in observations):
            self._learn_the_head(frame)
        return observations

    def _end_play(self) -> list[Observation]:
        if self._play.observer:
            self.calibration, self._moved = self._moved or self.calibration, None
        return self._play.end()

    def _search(self, frame: Frame) -> list[Observation]:
        try:
            found = self._finder.search(frame, self.calibration, view_lost=self._view is not None)
        except NoTable as refusal:
            self.refusal = str(refusal)
            is_news = self._finder.searches == 1 and self._view is None
            return [Notice(frame.t, "no_table", self.refusal)] if is_news else []
        return self._begin(frame, found, "table_found", TABLE_FOUND) if found else []

    def _unsteady(self, frame: Frame, state: str) -> list[Observation]:
        if self._unsteady_since is None:
            self._unsteady_since = frame.t
        if frame.t - self._unsteady_since < BLINK_S:
            return []
        observations: list[Observation] = []
        if self._play.observer and state == "lost":
            observations.append(Notice(self._unsteady_since, "view_lost", "The table is out of view."))
        observations = self._end_play() + observations
        if state == "shifted" and self._view and (moved := self._view.follow(frame)):
            return observations + self._begin(frame, moved, "camera_moved", CAMERA_MOVED)
        if frame.t - self._unsteady_since > NEW_VIEW_S:
            observations += self._search(frame)
        return observations

    def _begin(self, frame: Frame, calibration: Calibration | None, kind: NoticeKind, text: str) -> list[Observation]:
        assert calibration is not None
        self._watch(frame, calibration)
        self._learn_the_head(frame)
        self._unsteady_since, self._finder.searches, self._false_starts = None, 0, 0
        return [Notice(frame.t, kind, text)]

    def _watch(self, frame: Frame, calibration: Calibration) -> None:
        self.calibration, self._moved = calibration, None
        self._view = ViewCheck(frame, calibration)
        self._play.observer = None  # so that its pictures make room for the new one's
        self._play.start(Observer(calibration, self._detector, frame))

    def _learn_the_head(self, frame: Frame) -> None:
        if (calibration := self._headless()) is None:
            return
        balls = [(piece.name, piece.mm) for piece in self._play.table.pieces if piece.kind == "ball"]
        end = head_end(calibration, balls, frame.bgr())
        if end == "turned":
            self._watch(frame, calibration.turned().changed(head_known=True))
        elif end == "as_is" and self._play.observer:
            self.calibration = self._play.observer.calibration = calibration.changed(head_known=True)

    def _headless(self) -> Calibration | None:
        """The calibration, if the table is idle and its head is not known."""
        observer = self._play.observer
        return observer.calibration if observer and observer.is_idle and not observer.calibration.head_known else None
