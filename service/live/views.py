"""What the service shows in public. None of it holds a password or a living player's pea."""

from typing import Literal, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field

from referee import view
from referee.entries import Entry
from referee.rulings import Revision, Ruling
from referee.shots import Ball, Event, Pin, Point
from referee.takebacks import Deed, Takeback
from service.live.camera.messages import CameraStatus, Vitals, WarningKind
from service.live.league.views import FixtureView, QueuedMatch
from service.live.settings import OverlaySettings, TableSettings
from service.live.telling import Telling
from vision.observations import NoticeKind
from vision.table.calibration import Calibration

OUTLINE_STEPS = 12  # along each cushion: a lens's curve looks smooth

EntrySource = Literal["camera", "hand", "detector"]
Status = Literal[
    "legal",
    "won",
    "lost",
    "foul",
    "foul_under_review",
    "review",
    "pending",
    "provisional",
    "struck_out",
    "not_counted",
    "noted",
    "seen",
]


class View(BaseModel):
    model_config = ConfigDict(frozen=True, json_schema_serialization_defaults_required=True)


class CameraWarning(View):
    kind: WarningKind
    text: str


class CameraView(View):
    status: CameraStatus = "none"
    message: str | None = None
    untrusted_certificate: str | None = Field(
        default=None, description="Its SHA-256 fingerprint. To trust it, set the table's `certificate` to this."
    )
    size_wh: tuple[int, int] | None = None
    fps: float = Field(default=0, description="As measured.")
    stated_fps: float | None = None
    decoder: str | None = Field(default=None, description="`software`, or the kind of hardware, such as `vaapi`.")
    frames: int = 0
    dropped_frames: int = 0
    behind_s: float = Field(default=0, description="How far the watcher lags the camera.")
    blur_px: float | None = Field(default=None, description="The spread of the sharpest edges.")
    brightness: float | None = Field(default=None, description="From 0 to 1.")
    recording: Literal["off", "remuxed", "encoded"] = "off"
    warnings: tuple[CameraWarning, ...] = ()

    @classmethod
    def of(cls, vitals: Vitals) -> Self:
        warnings = [{"kind": kind, "text": text} for kind, text in vitals.warnings]
        return cls.model_validate(vars(vitals) | {"warnings": warnings})


class CalibrationView(View):
    length_mm: float
    width_mm: float
    ball_radius_mm: float
    size_wh: tuple[int, int]
    corners_px: tuple[Point, ...] = Field(description="Head-right, head-left, foot-left, foot-right.")
    outline_px: tuple[Point, ...]
    head_px: Point
    head_known: bool
    camera_mm: tuple[float, float, float]
    error_mm: float

    @classmethod
    def of(cls, calibration: Calibration) -> Self:
        corners = calibration.corners_mm
        sides = np.linspace(corners, np.roll(corners, -1, axis=0), OUTLINE_STEPS, endpoint=False, axis=1)
        return cls.model_validate(
            calibration.model_dump()
            | {
                "corners_px": calibration.corners_px.round(2).tolist(),
                "outline_px": calibration.to_px(sides).round(1).tolist(),
                "head_px": calibration.to_px(corners[:2].mean(axis=0))[0].round(1).tolist(),
                "camera_mm": calibration.camera_mm,
                "error_mm": round(calibration.error_mm, 1),
            }
        )


class LayoutView(View):
    balls: tuple[Ball, ...]
    pins: tuple[Pin, ...]
    moving: bool


class NoticeView(View):
    kind: NoticeKind
    text: str


class ClockView(View):
    seconds: float
    running: bool
    deadline: float | None = Field(description="In Unix seconds, while it runs.")
    remaining_s: float = Field(description="When it was last started, stopped or extended.")
    extensions_left: dict[str, int]
    expired: bool


class ChangeView(View):
    """A change to the record: a person's, or the referee's own second thought."""

    position: int = Field(description="Its place in the match's log.")
    deed: Deed
    ids: tuple[int, ...] = Field(description="The `n` of each entry that it is about. None: the whole match.")
    text: str = Field(examples=["Shot 3 overruled: no foul"])
    by: str | None
    note: str | None
    at: float = Field(description="In Unix seconds.")
    undone: bool

    @property
    def stands(self) -> bool:
        """As a person's word."""
        return not self.undone and self.deed not in ("undo", "redo", "second_thought")


class OriginalView(View):
    """An entry as it stood before a person first changed it."""

    filmed: bool
    seen: str = Field(examples=["Hit the 3, potted the 3"])
    events: tuple[Event, ...]
    ruling: str
    foul: bool


class ShotView(View):
    """An entry of a match: a shot, or something said or decided."""

    n: int = Field(description="Its place in the match's log, which never changes.")
    number: str | None = Field(
        description="A shot's, as every page and export has it. It never moves.", examples=["2a"]
    )
    player: str | None = Field(default=None, description="Who played or said it, even if it no longer counts.")
    status: Status
    counts: bool = Field(default=True, description="False once it is struck out, or no longer applies.")
    games: dict[str, int] = Field(default_factory=dict, description="Won by each player, after it.")
    shot: Entry
    ruling: Ruling | None = Field(description="Null with no game.")
    rule_url: str | None = Field(default=None, description="The rule's place in the manual, on this service.")
    pending: bool = Field(default=False, description="A foul that counts only once a person confirms it.")
    disputed: bool
    void: bool = False
    source: Literal[EntrySource, "corrected"] = Field(description="`corrected`: a camera's, that a person has changed.")
    told: Telling
    corrections: tuple[ChangeView, ...] = Field(default=(), description="A person's, that stand.")
    original: OriginalView | None = None


class Seat(View):
    name: str = Field(description="As it stands in this match.")
    side: int = Field(description="Partners share a side, and its figures.")
    games: int = Field(description="Won, the handicap included.")
    points: int = Field(description="In the last game, or in the match where they carry on.")
    race: int | None
    handicap: int
    head_start: int
    won: bool
    player: str | None = Field(default=None, description='The player\'s id. "Player 1" is nobody, and has none.')
    known_as: str = Field(description="The player's name today.")


class MatchSummary(View):
    id: str
    table: str | None
    video: str | None
    title: str
    game: str | None = Field(description="Null for shots seen with no match on.")
    rules: str | None
    players: tuple[str, ...]
    started: float = Field(description="In Unix seconds. A live match's times count from here.")
    ended: float | None = Field(description="When it was won, or else when it was taken off its table.")
    external_id: str | None = None
    fixture: str | None = None
    seats: tuple[Seat, ...] = ()
    scores: dict[str, int] = Field(default_factory=dict, description="By name: what the race is counted in.")
    winner: str | None = Field(default=None, description="With no race: who had most games when it was ended.")
    over: bool = False
    provisional: bool = Field(default=False, description="The result rests on an open question.")
    days_left: int | None = Field(default=None, description="For a deleted match: until it is gone for good.")
    damage: str | None = Field(default=None, description="Why it can't be read.")


class LiveMatchView(MatchSummary):
    revision: int = Field(description="The length of the log.")
    state: view.MatchView | None
    last: ShotView | None
    pending: tuple[int, ...]
    warm_up: bool = Field(description="A camera's shots count only from the break of a full rack.")
    can_undo: bool
    undo: Takeback | None = Field(description="What a plain undo would take back.")
    undo_edit: Takeback | None = Field(description="The last change to the record, whatever has been played since.")
    redo: Takeback | None


class EntryResult(View):
    """What an action did."""

    match: LiveMatchView
    n: int | None = Field(description="The entry that was added or corrected.")
    changed: tuple[Revision, ...]


class OverlayView(OverlaySettings):
    logo: str | None


class Ghost(View):
    """Where a ball or a pin is to go. `px` is null while the table is not found."""

    name: str
    what: Literal["ball", "pin"]
    mm: Point
    px: Point | None = None
    radius_px: float | None = None


class PutBackView(View):
    n: int = Field(description="The balls go as they lay before this entry.")
    ghosts: tuple[Ghost, ...]
    shots_since: int = Field(description="How many can be struck out: that one, and those after it.")


class PeaLooks(View):
    """How often a player's pea was shown where others could see it."""

    player: str
    on_screen: int = Field(default=0, description="In this game.")
    links: int = Field(default=0, description="Handed out in this match.")


class TableState(View):
    id: str
    settings: TableSettings
    camera: CameraView
    calibration: CalibrationView | None
    layout: LayoutView | None
    match: LiveMatchView | None
    last_shot: ShotView | None = Field(description="The last stroke, with its paths.")
    clock: ClockView | None
    overlay: OverlayView
    notice: NoticeView | None
    put_back: PutBackView | None
    pea_looks: tuple[PeaLooks, ...]
    next: QueuedMatch | None = Field(description="It starts at its break.")
    fixture: FixtureView | None = Field(description="That of the next match, or else of the one that is on.")


class HealthWarning(View):
    kind: Literal["damage", "backup", "deleted_early", "webhook"]
    text: str
    serious: bool = Field(default=True, description="It makes the status degraded.")


class VideoView(View):
    id: str
    name: str
    uploaded: float
    parts: tuple[str, ...] = Field(default=(), description="The names of its files, in order.")
    status: Literal["waiting", "queued", "running", "done", "failed", "cancelled"] = "queued"
    progress: float = 0.0
    message: str | None = None
    match: str | None = None
