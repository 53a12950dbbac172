"""The camera's accounts of a stroke. Its doubts are separate questions, and every mix of their answers may be true."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from referee.facts import ShotFacts, cushions_after_contact, facts_of
from referee.shots import Event, OffTable, PinFall, Pot, Rival, Shot

MOST_ACCOUNTS = 8  # the likeliest; more would add time, and little weight
LEAST_REPORTED = 0.05  # what was reported keeps this much of any question, however its rivals add up
WEIGHTY = 0.15  # a rival this likely is reason enough for the camera to ask for review


@dataclass(frozen=True, slots=True)
class Account:
    events: tuple[Event, ...]
    weight: float
    reasons: tuple[str, ...] = ()  # none for what was reported


def accounts(shot: Shot, rivals: Iterable[Rival]) -> list[Account]:
    """What was reported comes first."""
    mixes, reported = [Account(shot.events, 1.0)], facts_of(shot.events)
    for answers in _questions(reported, rivals):
        kept = max(1 - sum(map(chance, answers)), LEAST_REPORTED)
        others = [_answered(mix, shot.events, answer) for mix in mixes for answer in answers]
        mixes = [Account(mix.events, mix.weight * kept, mix.reasons) for mix in mixes] + others
        mixes[1:] = sorted(mixes[1:], key=lambda mix: -mix.weight)[: MOST_ACCOUNTS - 1]
    total = math.fsum(mix.weight for mix in mixes)
    return [Account(mix.events, mix.weight / total, mix.reasons) for mix in mixes]


def chance(rival: Rival) -> float:
    return min(max(rival.weight, 0.0), 1.0)


def is_explained(shot: Shot) -> bool:
    """Whether a shot says why it asks for review."""
    reported = facts_of(shot.events)
    weighty = (rival for rival in shot.rivals if rival.weight >= WEIGHTY)
    if shot.unseen or 1 - (shot.stroke_chance or 1.0) >= WEIGHTY:
        return True
    return any(rival.renames or facts_of(rival.events or ()) != reported for rival in weighty)


def _questions(reported: ShotFacts, rivals: Iterable[Rival]) -> list[list[Rival]]:
    """The first contact comes first, for its answers are whole accounts, on which the others are then laid."""
    questions: dict[object, list[Rival]] = defaultdict(list, {"first": []})
    likeliest = sorted(
        (rival for rival in rivals if rival.events is not None and rival.weight > 0), key=lambda each: -each.weight
    )
    for rival in likeliest[: 2 * MOST_ACCOUNTS]:
        facts = facts_of(rival.events or ())
        gone = {*facts.pots, *facts.off} ^ {*reported.pots, *reported.off}
        fallen = {pin for pin, _ in facts.felled.items() ^ reported.felled.items()}
        about = "first" if facts.first != reported.first else rival.question or (frozenset(gone), frozenset(fallen))
        questions[about].append(rival)
    return [answers for answers in questions.values() if answers]


def _answered(mix: Account, reported: tuple[Event, ...], answer: Rival) -> Account:
    events = answer.events or ()
    if mix.reasons:
        events = _laid_over(mix.events, reported, events)
    return Account(events, mix.weight * chance(answer), (*mix.reasons, answer.reason))


def _laid_over(events: tuple[Event, ...], reported: tuple[Event, ...], answer: tuple[Event, ...]) -> tuple[Event, ...]:
    """With the pots, pins and cushions in which the answer differs from what was reported."""
    was, now = _endings(reported), _endings(answer)
    kept = [event for event in events if _ending(event) not in was.keys() - now.keys()]
    kept += [now[key] for key in now if key not in was and key not in _endings(events)]
    had, has = cushions_after_contact(reported), cushions_after_contact(answer)
    if had and not has:
        return tuple(event for event in kept if event not in cushions_after_contact(kept))
    return (*kept, *(cushion for cushion in has if cushion not in had))


def _endings(events: Sequence[Event]) -> dict[object, Event]:
    return {key: event for event in events if (key := _ending(event))}


def _ending(event: Event) -> object:
    if isinstance(event, PinFall):
        return event.pin, event.by
    return (event.type, event.ball) if isinstance(event, Pot | OffTable) else None
