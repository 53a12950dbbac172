"""The labels of a clip, as a `NAME.truth.json` beside it holds them."""

from collections.abc import Sequence
from typing import Any, Self

from pydantic import BaseModel, model_validator

from referee.shots import Contact, Cushion, Event, OffTable, PinFall, Point, Pot, Shot


class LabelledBall(BaseModel):
    ball: str
    px: Point
    r: float = 10  # its radius in pixels


class Potted(BaseModel):
    ball: str
    px: Point | None


class Facts(BaseModel):
    """What decides a ruling. A fact that is not in `model_fields_set` was not established."""

    first_contact: str | None = None
    rail_after_contact: bool | None = None
    potted: list[Potted] = []
    off: int = 0
    pins: list[tuple[str, str]] = []  # each fallen pin's colour, and the ball that felled it


def plain_name(name: str) -> str:
    return name.partition("#")[0]


def facts_of(events: Sequence[Event]) -> Facts:
    first_contact, rail = None, False
    for event in events:
        if first_contact is None and isinstance(event, Contact) and "cue" in event.balls:
            first_contact = event.balls[event.balls[0] == "cue"]
        rail |= first_contact is not None and isinstance(event, Cushion | Pot | OffTable)
    return Facts(
        first_contact=first_contact,
        rail_after_contact=rail,
        potted=[Potted(ball=event.ball, px=event.px) for event in events if isinstance(event, Pot)],
        off=sum(isinstance(event, OffTable) for event in events),
        pins=sorted((plain_name(event.pin), plain_name(event.by)) for event in events if isinstance(event, PinFall)),
    )


class LabelledShot(Facts):
    """Either the facts, as they were read from the frames, or a renderer's exact events."""

    kind: str
    start: float
    before: list[LabelledBall] = []
    complete: bool | None = None  # `before` lists every ball
    events: list[Event] | None = None
    ruling: dict[str, Any] | None = None

    @model_validator(mode="after")
    def _facts_from_events(self) -> Self:
        if self.events is not None:
            for name, value in facts_of(self.events):
                setattr(self, name, value)
        if self.complete is None:
            self.complete = self.events is not None
        return self


class Labels(BaseModel):
    video: str
    view: str
    corners: list[Point]
    shots: list[LabelledShot]
    args: list[str] = []
    balls: str | None = None
    ignore: list[tuple[float, float]] = []  # spans that nobody labelled


class ReportedShot(Shot):
    ruling: dict[str, Any] = {}  # noqa: RUF012
