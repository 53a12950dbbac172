"""What happened on the table: the types that vision writes and the rules read.

Millimetres: x runs from the head cushion (0) to the foot cushion, and y from the right cushion (0) to the left one,
as seen from the head end. Times are seconds on the video's clock.
"""

from collections.abc import Mapping
from typing import Annotated, Literal, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from referee.reasons import Reason

MAX_TABLE_MM = 100_000  # far past any table, and keeps the geometry finite

Coordinate = Annotated[float, Field(ge=-100 * MAX_TABLE_MM, le=100 * MAX_TABLE_MM)]  # in pixels or millimetres
Point = tuple[Coordinate, Coordinate]
PathPoint = tuple[float, float, float, float, float]  # t, x px, y px, x mm, y mm
PocketName = Literal["head-left", "head-right", "side-left", "side-right", "foot-left", "foot-right"]
CushionName = Literal["head", "foot", "left", "right"]
Verdict = Literal["legal", "foul"]


def bare_name(name: str) -> str:
    """`red` for `red#7`."""
    return name.partition("#")[0]


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Table(Fact):
    """The playing area, between the cushion noses."""

    length_mm: float = Field(gt=0, le=MAX_TABLE_MM)
    width_mm: float = Field(gt=0, le=MAX_TABLE_MM)
    ball_radius_mm: float = Field(ge=1, le=MAX_TABLE_MM)


class Ball(Fact):
    ball: str
    px: Point | None = None
    mm: Point | None = None
    radius_px: float | None = None
    confidence: float | None = None  # in the name


class Pin(Fact):
    pin: str
    px: Point | None = None
    mm: Point | None = None
    standing: bool = True


class Margin(Fact):
    """How close a call was."""

    value: float
    unit: Literal["ms", "mm"]
    text: str  # "the 3 first, by 4 ms"


class Happening(Fact):
    t: float | None = None
    px: Point | None = None
    mm: Point | None = None
    confidence: float | None = None
    margin: Margin | None = None


class Contact(Happening):
    type: Literal["ball"] = "ball"
    balls: tuple[str, str]
    simultaneous: bool = False  # at the same instant as the contact before it


class Cushion(Happening):
    type: Literal["cushion"] = "cushion"
    ball: str
    cushion: CushionName | None = None


class Pot(Happening):
    type: Literal["pocket"] = "pocket"
    ball: str
    pocket: PocketName | None = None


class PinFall(Happening):
    type: Literal["pin"] = "pin"
    pin: str
    by: str


class OffTable(Happening):
    type: Literal["off_table"] = "off_table"
    ball: str | None = None
    pin: str | None = None


class Touch(Happening):
    """A ball or pin moved, lifted or put down by anything but a stroke."""

    type: Literal["touch"] = "touch"
    ball: str | None = None
    pin: str | None = None


class Push(Happening):
    type: Literal["push"] = "push"


class CalledFoul(Happening):
    """A foul that a person saw."""

    type: Literal["foul"] = "foul"
    foul: Literal["double_hit", "balls_moving", "misplaced", "pin_snooker", "called"] = "called"


Event = Annotated[Contact | Cushion | Pot | PinFall | OffTable | Touch | Push | CalledFoul, Field(discriminator="type")]


class Rival(Fact):
    """Another explanation that also fits the pictures."""

    weight: float  # its probability
    reason: str  # "the 5 may have been hit before the 3"
    events: tuple[Event, ...] | None = None  # None: the shot's own events
    renames: dict[str, str] = {}  # applied at once to events and layouts: {"2": "4", "4": "2"}


class Call(Fact):
    ball: str
    pocket: PocketName | None = None


class Said(Fact):
    """What a player or the referee says before a stroke."""

    call: Call | None = None
    safety: bool = False
    push_out: bool = False
    nominated: str | None = None
    free_ball: bool = False  # awarded by a person
    frozen: tuple[str, ...] = ()  # balls frozen to a cushion
    touching: tuple[str, ...] = ()  # balls that the cue ball touches


class Shot(Said):
    kind: Literal["stroke", "handling", "touch"] = "stroke"
    start: float | None = None
    end: float | None = None
    review: bool = False
    events: tuple[Event, ...] = ()

    # What the camera saw. None: no positions are known.
    table: Table | None = None
    before: tuple[Ball, ...] | None = None
    after: tuple[Ball, ...] | None = None
    pins_before: tuple[Pin, ...] = ()
    pins_after: tuple[Pin, ...] = ()
    paths: dict[str, tuple[PathPoint, ...]] = {}
    head_known: bool = True  # while False, head and foot may be the other way round
    racked: bool = False  # the balls stood in a fresh rack before this stroke
    rivals: tuple[Rival, ...] = ()
    unseen: tuple[Literal["contact", "gap", "end"], ...] = ()  # parts of the stroke that no frame shows
    suspicions: tuple[Literal["double_hit", "push"], ...] = ()  # flagged, never called
    near_misses: tuple[Margin, ...] = ()  # "the 3 stopped 6 mm short of the cushion"

    # What the match log adds.
    source: Literal["camera", "person"] | None = None  # None: a camera if there are a time and a layout
    shooter: str | None = None  # None: the player at the table
    shooter_confirmed: bool = False  # by a person, so playing out of turn is no conflict
    verdict: Verdict | None = None  # a person's word, which outranks the events
    advisory: tuple[Reason, ...] = ()  # fouls that count only once a person confirms them

    @property
    def by_camera(self) -> bool:
        """A camera's shot is never refused; a person's is, if it is impossible."""
        return self.source == "camera" if self.source else self.start is not None and self.before is not None

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With other names in its events, layouts and paths. They change at once, so two balls can swap."""
        if all(old == new for old, new in names.items()):
            return self
        return self.model_copy(
            update={
                "events": tuple(_renamed(event, names) for event in self.events),
                "before": self.before and tuple(_renamed(ball, names) for ball in self.before),
                "after": self.after and tuple(_renamed(ball, names) for ball in self.after),
                "paths": {names.get(ball, ball): path for ball, path in self.paths.items()},
            }
        )


_F = TypeVar("_F", bound=Fact)


def _renamed(fact: _F, names: Mapping[str, str]) -> _F:
    if isinstance(fact, Contact):
        return fact.model_copy(update={"balls": tuple(names.get(ball, ball) for ball in fact.balls)})
    field = "by" if isinstance(fact, PinFall) else "ball"
    name = getattr(fact, field, "")
    return fact.model_copy(update={field: names[name]}) if name in names else fact
