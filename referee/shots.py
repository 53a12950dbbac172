"""What happened on the table: the types that vision writes and the rules read.

Millimetres: x runs from the head cushion (0) to the foot cushion, and y from the right cushion (0) to the left one,
as seen from the head end. Times are seconds on the video's clock.
"""

from collections.abc import Mapping
from typing import Annotated, Any, ClassVar, Literal, Self, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from referee.measures import Measures
from referee.reasons import Reason
from referee.spelling import no_such, respelled, slips, worded

MAX_TABLE_MM = 100_000  # far past any table, and keeps the geometry finite

Coordinate = Annotated[float, Field(ge=-100 * MAX_TABLE_MM, le=100 * MAX_TABLE_MM)]  # in pixels or millimetres
Point = tuple[Coordinate, Coordinate]
PathPoint = tuple[float, float, float, float, float]  # t, x px, y px, x mm, y mm
PocketName = Literal["head-left", "head-right", "side-left", "side-right", "foot-left", "foot-right"]
CushionName = Literal["head", "foot", "left", "right"]
ShotKind = Literal["stroke", "handling", "touch"]
Verdict = Literal["legal", "foul"]
FoulKind = Literal[  # those that a person may name; a ball that drops or jumps is an event
    "no_contact", "wrong_ball", "no_rail", "touch", "push", "double_hit", "balls_moving", "misplaced", "called"
]
Count = Annotated[int, Field(ge=0, le=10_000)]
Chance = Annotated[float, Field(ge=0, le=1)]
Level = Annotated[int, Field(ge=0, le=255)]

MOST_FIELDS = 200  # in one object, a user's own included
REPORTED_DOUBT = "it was reported as too close to call"


def bare_name(name: str) -> str:
    """`red` for `red#7`."""
    return name.partition("#")[0]


class Fact(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False, coerce_numbers_to_str=True)


class Given(Fact):
    """A fact that people and programs send. It is read alike by every way in, and a misspelt field is refused."""

    # The fields that hold fixed words. Others may hold players' names, which stay as they are typed.
    words: ClassVar = frozenset({"kind", "type", "ball", "balls", "pin", "pocket", "cushion", "foul", "verdict"})

    @model_validator(mode="before")
    @classmethod
    def _read_as_typed(cls, given: object) -> object:
        if not isinstance(given, Mapping):
            return given
        if len(given) > MOST_FIELDS:
            raise ValueError(f"an object may have {MOST_FIELDS} fields at most")
        known = cls.model_fields
        fields = respelled(given, known)
        if not fields.keys() <= known.keys() and (wrong := cls.strangers(fields)):
            raise ValueError(no_such("field", wrong[0], known))
        return cls.completed(
            {key: worded(value) if key in cls.words else value for key, value in fields.items() if value is not None}
        )

    @classmethod
    def strangers(cls, fields: Mapping[str, Any]) -> list[str]:
        """The fields to refuse. An entry may come from a record, where users keep fields of their own."""
        return slips(fields, cls.model_fields)

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """With what follows from the fields given."""
        return fields


class Strict(Given):
    """It has no room for a user's own fields."""

    @classmethod
    def strangers(cls, fields: Mapping[str, Any]) -> list[str]:
        return [key for key in fields if key not in cls.model_fields]


class Table(Given):
    """The playing area, between the cushion noses."""

    length_mm: float = Field(gt=0, le=MAX_TABLE_MM)
    width_mm: float = Field(gt=0, le=MAX_TABLE_MM)
    ball_radius_mm: float = Field(ge=1, le=MAX_TABLE_MM)


class Ball(Given):
    ball: str
    px: Point | None = None
    mm: Point | None = None
    radius_px: float | None = None
    confidence: float | None = None  # in the name
    others: dict[str, Chance] | None = None  # its other likely names, by its looks alone


class Pin(Given):
    pin: str
    px: Point | None = None
    mm: Point | None = None
    standing: bool = True


class Margin(Given):
    """How close a call was."""

    value: float
    unit: Literal["ms", "mm"]
    text: str  # "the 3 first, by 4 ms"
    about: Literal["ball", "cushion"] = "ball"


class Happening(Given):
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
    words: ClassVar = Given.words | {"by"}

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


def _with_type(event: object) -> object:
    if not isinstance(event, Mapping):
        return event
    fields = event if "type" in event else respelled(event, ["type"])
    return {**fields, "type": worded(fields.get("type"))}


Event = Annotated[
    Contact | Cushion | Pot | PinFall | OffTable | Touch | Push | CalledFoul,
    Field(discriminator="type"),
    BeforeValidator(_with_type),
]


class Rival(Given):
    """Another explanation that also fits the pictures."""

    weight: float  # its probability
    reason: str  # "the 5 may have been hit before the 3"
    events: tuple[Event, ...] | None = None  # None: the shot's own events
    renames: dict[str, str] = {}  # applied at once to events and layouts: {"2": "4", "4": "2"}
    question: str | None = None  # rivals on one question exclude one another: "first", "rail", "pot:3"


class Call(Given):
    ball: str
    pocket: PocketName | None = None


class Said(Given):
    """What a player or the referee says before a stroke."""

    words: ClassVar = Given.words | {"nominated", "frozen", "touching", "source"}

    call: Call | None = None
    safety: bool = False
    push_out: bool = False
    nominated: str | None = None
    free_ball: bool = False  # awarded by a person
    snookered: bool = False  # no part of any ball on can be hit directly
    frozen: tuple[str, ...] = ()  # balls frozen to a cushion
    touching: tuple[str, ...] = ()  # balls that the cue ball touches


class Announced(Given):
    """What the table said of a shot when the balls stopped."""

    foul: bool
    review: bool


class Explanation(Given):
    """One account of a shot."""

    kind: ShotKind
    events: tuple[Event, ...]


class Shot(Said):
    kind: ShotKind = "stroke"
    start: float | None = None
    end: float | None = None
    review: bool = False
    events: tuple[Event, ...] = ()
    lawful_break: bool | None = None  # a person's word on whether enough balls travelled; None: they are counted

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
    blind_s: Annotated[float, Field(ge=0)] = 0  # for how long the table was out of view since the stroke before
    suspicions: tuple[Literal["double_hit", "push"], ...] = ()  # flagged, never called
    near_misses: tuple[Margin, ...] = ()  # "the 3 stopped 6 mm short of the cushion"
    measures: Measures | None = None
    stroke_chance: Chance | None = None  # that the cue struck the ball, whichever `kind` is likelier
    clothes: tuple[Level, Level, Level] | None = None  # the shooter's main colour: red, green and blue

    # What the match log adds.
    number: str | None = None  # as a record gives it; a match keeps it if it is free
    # None: a camera if there are a time and a layout. `corrected`: a camera's, which a person has changed.
    source: Literal["camera", "person", "corrected"] | None = None
    shooter: str | None = None  # None: the player at the table
    shooter_confirmed: bool = False  # by a person, so playing out of turn is no conflict
    shooter_inferred: bool = False  # by the referee from the play, so it is worked out afresh
    verdict: Verdict | None = None  # a person's word, which outranks the events
    foul_kind: FoulKind | None = None  # with the verdict `foul`: a person's word on which
    penalty: Count | None = None  # and on what it costs
    confirmed: bool = False  # a person gave or checked the events, so nothing amends them
    conceded_by: str | None = None  # a person's word on who gave the game up after it; "": nobody did
    advisory: tuple[Reason, ...] = ()  # fouls that count only once a person confirms them
    doubted: bool = False  # whoever reported it asked for review; in a ruled shot, `review` is the referee's
    announced: Announced | None = None
    reported: Explanation | None = None  # in a ruled shot: what was reported, where the referee believes otherwise
    owners: tuple[str, ...] = ()  # where the peas are hidden: the players whose balls it potted

    @classmethod
    def strangers(cls, fields: Mapping[str, Any]) -> list[str]:
        """With no `events`, any other field may be meant for them, and the shot would be a foul for hitting nothing."""
        others = [key for key in fields if key not in cls.model_fields and key != "ruling"]
        return super().strangers(fields) or ([] if "events" in fields else others)

    @classmethod
    def completed(cls, fields: dict[str, Any]) -> dict[str, Any]:
        """Takes a ruled shot back to what was reported, but for what somebody has changed since."""
        ruling = fields.get("ruling")
        if not (isinstance(ruling, Mapping) and isinstance(ruling.get("doubts"), list | tuple)):
            return fields
        inferred = fields.get("shooter_inferred", False) and fields.get("shooter") == ruling.get("player")
        doubted = fields.get("doubted", REPORTED_DOUBT in ruling["doubts"])
        shown = {"kind": fields.get("kind"), "events": fields.get("events")}
        reported = fields.pop("reported", None)
        if isinstance(reported, Mapping) and ruling.get("explanation") == shown:
            fields |= reported
        return fields | {"review": False, "doubted": doubted, "shooter_inferred": inferred}

    @property
    def by_camera(self) -> bool:
        """A camera's shot is never refused; a person's is, if it is impossible."""
        return self.source != "person" if self.source else self.start is not None and self.before is not None

    def renamed(self, names: Mapping[str, str]) -> Self:
        """With other names in its events, layouts and paths. They change at once, so two balls can swap."""
        if all(old == new for old, new in names.items()):
            return self
        return self.model_copy(
            update={
                "events": renamed_events(self.events, names),
                "before": self.before and tuple(_renamed(ball, names) for ball in self.before),
                "after": self.after and tuple(_renamed(ball, names) for ball in self.after),
                "paths": {names.get(ball, ball): path for ball, path in self.paths.items()},
            }
        )


_F = TypeVar("_F", bound=Fact)


def renamed_events(events: tuple[Event, ...], names: Mapping[str, str]) -> tuple[Event, ...]:
    return tuple(_renamed(event, names) for event in events)


def _renamed(fact: _F, names: Mapping[str, str]) -> _F:
    if isinstance(fact, Contact):
        balls = tuple(names.get(ball, ball) for ball in fact.balls)
        return fact if balls == fact.balls else fact.model_copy(update={"balls": balls})
    field = "by" if isinstance(fact, PinFall) else "ball"
    name = getattr(fact, field, "")
    return fact.model_copy(update={field: names[name]}) if names.get(name, name) != name else fact
