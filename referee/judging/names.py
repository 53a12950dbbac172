"""Matches the names in a shot to the balls of the game."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import lru_cache

from referee.games import Game
from referee.geometry import SAME_PLACE_RADII
from referee.shots import Contact, Event, OffTable, PinFall, Point, Pot, Shot, bare_name
from referee.state import State
from referee.wording import ball_label, pin_label

_PATTERNS = {str(number): "solid" if number < 8 else "stripe" for number in range(1, 16) if number != 8}


@dataclass(frozen=True)
class Naming:
    names: dict[str, str]  # each name seen, and the ball that it was taken for; one that fits none is left out
    guessed: set[str]  # balls that another would have fitted as well


def could_be(game: Game, name: str) -> tuple[str, ...]:
    """A name that the game doesn't know could be any ball."""
    return _alike(game.rack, bare_name(name)) or game.rack


@lru_cache(maxsize=256)
def _alike(rack: tuple[str, ...], bare: str) -> tuple[str, ...]:
    return tuple(ball for ball in rack if bare in (bare_name(ball), _PATTERNS.get(ball)))


def name_balls(game: Game, state: State, seen: Mapping[str, Point | None]) -> Naming:
    """By name where that is certain, else by where the ball lay, else by what is left.

    When more balls look alike than the set has, the last ones in `seen` go without.
    """
    names = {name: name for name in seen if name in game.rack and "#" not in name}
    free = [ball for ball in state.balls if ball not in names]
    options = {name: could_be(game, name) for name in seen if name not in names and name != "cue"}
    reach = SAME_PLACE_RADII * state.match.table.ball_radius_mm if state.match.table else 0
    places, guessed = state.sight.places, set()

    def take(name: str, fitting: list[str]) -> None:
        if fitting:
            # A guess should decide nothing, and the highest number is the last to make a foul of anything.
            names[name] = max(reversed(fitting), key=lambda ball: ball != game.decider)
            free.remove(names[name])
            del options[name]

    for name in list(options):
        take(name, [ball for ball in free if ball == name])
    for name, balls in list(options.items()):
        point = seen[name]
        take(name, [b for b in free if b in balls and point and b in places and math.dist(point, places[b]) < reach])
    for name in sorted(options, key=lambda name: len(options[name])):
        fitting = [ball for ball in free if ball in options[name]]
        guessed |= set(fitting) if len(set(map(bare_name, fitting))) > 1 else set()
        take(name, fitting)
    for name in options:
        if back := [ball for ball in _alike(game.rack, bare_name(name)) if ball not in names.values()]:
            names[name] = name if name in back else back[-1]
            guessed |= {names[name]} if len(set(map(bare_name, back))) > 1 else set()
        elif twin := _later_twin(name, list(seen), names):
            names[name] = names.pop(twin)
    return Naming(names, guessed & {ball for name, ball in names.items() if name != ball})


def _later_twin(name: str, seen: list[str], names: Mapping[str, str]) -> str | None:
    later = reversed(seen[seen.index(name) + 1 :])
    return next((other for other in later if "#" in names.get(other, "") and bare_name(other) == bare_name(name)), None)


def balls_in(game: Game, events: Iterable[Event]) -> list[str]:
    """The object balls that the events name, in order."""
    found: list[str | None] = []
    for event in events:
        if isinstance(event, Contact):
            found += event.balls
        elif isinstance(event, PinFall):
            found += [event.by] * (event.by in game.rack or not _is_pin(game, event.by))
        else:
            found.append(getattr(event, "ball", None))
    return [ball for ball in dict.fromkeys(found) if ball and ball != "cue"]


def told_apart(game: Game, shot: Shot) -> Shot:
    """`red` potted twice is two reds."""
    gone = set()
    events: list[Event] = []
    for event in shot.events:
        if isinstance(event, Pot | OffTable) and (ball := event.ball):
            if ball in gone and "#" not in ball and ball not in ("cue", *game.rack):
                event = event.model_copy(update={"ball": f"{ball}#another{len(events)}"})
            gone.add(ball)
        events.append(event)
    return shot if tuple(events) == shot.events else shot.model_copy(update={"events": tuple(events)})


def absent(game: Game, state: State, names: Collection[str]) -> str | None:
    """Why a person can't have meant one of these balls."""
    taken = name_balls(game, state, dict.fromkeys(names)).names
    for name in names:
        if not _alike(game.rack, bare_name(name)) and bare_name(name) != "unknown":
            return f"{game.setup.game} has no ball {name!r}; check the name"
        if taken.get(name) not in state.balls or (name in game.rack and name not in state.balls):
            return f"{name if name in game.rack and '#' in name else ball_label(name)} is not on the table"
    return None


def impossible_events(game: Game, state: State, shot: Shot) -> str | None:
    gone = [event.ball for event in shot.events if isinstance(event, Pot | OffTable) and event.ball]
    if twice := next((ball for at, ball in enumerate(gone) if ball in gone[:at]), None):
        return f"{ball_label(twice)} leaves the table twice"
    for event in shot.events:
        pin = getattr(event, "pin", None)
        if pin is not None and not _is_pin(game, pin):
            return f"{game.setup.game} has no {pin_label(pin).partition(' ')[2]}; check the name"
        if isinstance(event, Contact) and event.balls[0] == event.balls[1] and event.balls[0] in ("cue", *game.rack):
            return f"{ball_label(event.balls[0])} can't hit itself"
        if isinstance(event, OffTable) and not (event.ball or pin):
            return "something leaves the table with no name; give its `ball` or its `pin`"
        if shot.kind != "stroke" and event.type not in ("touch", "foul", "push"):
            return f"a {shot.kind} can't hold a {event.type} event; make it a stroke"
    return absent(game, state, balls_in(game, shot.events))


def _is_pin(game: Game, name: str) -> bool:
    return name in game.pins or name in map(bare_name, game.pins)
