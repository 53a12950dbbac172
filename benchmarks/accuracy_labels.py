"""A clip's labels, from the `NAME.truth.json` beside it, and the parts of its record that are marked.

The referee's own types aren't used, so that a change to them can't change the marks.
"""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel, model_validator

Point = tuple[float, float]


class MarkedEvent(BaseModel):
    type: str
    balls: list[str] = []
    ball: str | None = None
    pin: str = ""
    by: str = ""
    confidence: float = 1.0
    px: Point | None = None


class LabelledBall(BaseModel):
    ball: str
    px: Point
    r: float = 10  # its radius in pixels


class MarkedPot(BaseModel):
    ball: str | None
    px: Point | None


class MarkedFacts(BaseModel):
    """What decides a ruling. A fact that is not in `model_fields_set` was not established."""

    first_contact: str | None = None
    rail_after_contact: bool | None = None
    potted: list[MarkedPot] = []
    off: int = 0
    pins: list[tuple[str, str]] = []  # each fallen pin's colour, and the ball that felled it


def plain_name(name: str) -> str:
    return name.partition("#")[0]


def facts_of(events: Sequence[MarkedEvent]) -> MarkedFacts:
    first_contact, rail = None, False
    for event in events:
        if first_contact is None and event.type == "ball" and "cue" in event.balls:
            first_contact = event.balls[event.balls[0] == "cue"]
        rail |= first_contact is not None and event.type in ("cushion", "pocket", "off_table")
    return MarkedFacts(
        first_contact=first_contact,
        rail_after_contact=rail,
        potted=[MarkedPot(ball=event.ball, px=event.px) for event in events if event.type == "pocket"],
        off=sum(event.type == "off_table" for event in events),
        pins=sorted((plain_name(event.pin), plain_name(event.by)) for event in events if event.type == "pin"),
    )


class LabelledShot(MarkedFacts):
    """Either the facts, as they were read from the frames, or a renderer's exact events."""

    kind: str
    start: float
    end: float | None = None
    before: list[LabelledBall] = []
    complete: bool | None = None  # `before` lists every ball
    events: list[MarkedEvent] | None = None
    ruling: dict[str, Any] | None = None
    rack: int | None = None

    @model_validator(mode="after")
    def _facts_from_events(self) -> Self:
        if self.events is not None:
            for name, value in facts_of(self.events):
                setattr(self, name, value)
        if self.complete is None:
            self.complete = self.events is not None
        return self

    @property
    def is_faulty(self) -> bool:
        return self.rail_after_contact is False or self.off > 0 or any(pot.ball == "cue" for pot in self.potted)


class Labels(BaseModel):
    video: str
    view: str
    corners: list[Point]
    shots: list[LabelledShot]
    args: list[str] = []
    balls: str | None = None
    ignore: list[tuple[float, float]] = []  # spans that nobody labelled

    def covers(self, t: float | None) -> bool:
        return t is not None and not any(start <= t <= end for start, end in self.ignore)

    def options(self, given_corners: bool) -> list[str]:
        """For `cueref analyze`."""
        options = list(self.args)
        if self.balls:
            options += ["--balls", self.balls]
        if given_corners:
            options.append("--corners=" + ",".join(str(round(value)) for corner in self.corners for value in corner))
        return options


class ReportedBall(BaseModel):
    ball: str
    px: Point | None = None


class ReportedRival(BaseModel):
    weight: float
    question: str | None = None


class ReportedShot(BaseModel):
    kind: str = "stroke"
    start: float | None = None
    review: bool = False
    before: list[ReportedBall] = []
    events: list[MarkedEvent] = []
    ruling: dict[str, Any] = {}
    announced: dict[str, Any] = {}  # what a live table would have said, where later evidence changed it
    stroke_chance: float | None = None
    rivals: list[ReportedRival] = []
    unseen: list[str] = []
    reported: dict[str, Any] = {}  # the camera's own kind and events, where the referee believes otherwise

    def as_seen(self) -> "ReportedShot":
        return ReportedShot.model_validate(self.model_dump() | self.reported) if self.reported else self

    @property
    def foul_stands(self) -> bool:
        return bool(self.ruling.get("foul")) and not self.review

    @property
    def foul_at_once(self) -> bool:
        return bool(self.announced["foul"] and not self.announced["review"]) if self.announced else self.foul_stands

    @property
    def foul_ever(self) -> bool:
        return self.foul_at_once or self.foul_stands
