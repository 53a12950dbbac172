"""A recorded shot, and what happened in it in plain words."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

from referee.rulings import Ruling
from referee.shots import Contact, Cushion, Event, OffTable, PinFall, Pot, Shot, Touch
from referee.wording import ball_label, capital, listed, pin_label

Outcome = Literal["foul", "legal", "review", "seen"]


class RecordedShot(Shot):
    ruling: Ruling | None = None

    @property
    def is_play(self) -> bool:
        """Lawful handling is in the record, but is not worth a line."""
        return self.kind != "handling" or (self.ruling is not None and self.review)

    @property
    def is_foul(self) -> bool:
        return self.ruling is not None and self.ruling.foul

    @property
    def outcome(self) -> Outcome:
        if self.review:
            return "review"
        if self.ruling is None or not self.ruling.in_play:
            return "seen"
        return "foul" if self.ruling.foul else "legal"

    @property
    def first_contact(self) -> Contact | None:
        return next((event for event in self.events if isinstance(event, Contact) and "cue" in event.balls), None)

    @property
    def doubts(self) -> tuple[str, ...]:
        """Why it is marked for review."""
        if not self.review:
            return ()
        if self.ruling and self.ruling.doubts:
            return self.ruling.doubts
        return (*(_UNSEEN[part] for part in self.unseen), *(rival.reason for rival in self.rivals))


_UNSEEN = {"contact": "the contact was not seen", "gap": "some frames are missing", "end": "the end was not seen"}


def recorded_shots(entries: Iterable[Mapping[str, Any]]) -> list[RecordedShot]:
    """The timed shots among a record's entries."""
    return [RecordedShot.model_validate(entry) for entry in entries if entry.get("start") is not None]


def clock(t: float) -> str:
    minutes, tenths = divmod(round(max(t, 0) * 10), 600)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{tenths / 10:04.1f}" if hours else f"{minutes}:{tenths / 10:04.1f}"


def story(shot: RecordedShot, until_s: float | None = None) -> str:
    """Such as "Hit the 3, potted the 3 and the 9". With `until_s`, only what has happened by then."""
    events = [event for event in shot.events if until_s is None or (event.t or 0) <= until_s]
    first, parts = shot.first_contact, []
    if first in events and first is not None:
        parts.append(f"hit {ball_label(first.balls[first.balls[0] == 'cue'])}")
        after = events[events.index(first) :]
        if until_s is None and not any(isinstance(event, Cushion | Pot | OffTable) for event in after):
            parts.append("no cushion after it")
    elif until_s is None and shot.kind == "stroke":
        parts.append("no contact seen" if shot.unseen else "hit no ball")
    for verb, kind in (("potted", Pot), ("felled", PinFall), ("drove off", OffTable), ("touched", Touch)):
        if things := [_thing(event) for event in events if isinstance(event, kind)]:
            parts.append(f"{verb} {listed(things)}")
    return capital(", ".join(parts))


def summary(shots: list[RecordedShot]) -> str:
    if not shots:
        return "No shot was seen."
    counts = [_counted(len(shots), "shot")]
    if any(shot.ruling for shot in shots):
        counts.append(_counted(sum(shot.is_foul for shot in shots), "foul"))
    return f"{', '.join(counts)}, {sum(shot.review for shot in shots)} for review."


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _thing(event: Event) -> str:
    pin = getattr(event, "pin", None)
    return pin_label(pin) if pin else ball_label(getattr(event, "ball", None) or "unknown")
