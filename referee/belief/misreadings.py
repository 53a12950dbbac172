"""The other readings of a shot: a ball misnamed, hidden or imagined. Each weight is against the plain reading's."""

import math
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from referee.belief.readings import Reading, deciding, vague_kinds
from referee.belief.sight import World
from referee.facts import facts_of
from referee.geometry import SAME_PLACE_RADII
from referee.racks import LOOSE_RADII, apex_of
from referee.rules.game import AnyGame
from referee.shots import PocketName, bare_name
from referee.wording import ball_label, balls_label, listed

UNPROVEN = 0.3  # a ball that turned up against the record is something else
RENAMED_IN_PLACE = 0.3  # a ball that changed its name where it lay had the right one before
WRITTEN_OFF = 10.0  # what is seen to roll into a pocket is nearly always a ball
APEX_MISNAMED = 0.3  # balls in a rack hide one another, and the one that is hit is nearly always the right one

_TURNED: dict[PocketName, PocketName] = {
    "head-left": "foot-right",
    "head-right": "foot-left",
    "side-left": "side-right",
}
_TURNED |= {after: before for before, after in _TURNED.items()}


def other_names(game: AnyGame, main: Reading, went_badly: bool) -> Iterator[Reading]:
    """For a ball that decided the shot, and that the camera could not name."""
    state, sight, kinds = main.state, main.world.sight, vague_kinds(game, main.names)
    unsure = sight.guessed | sight.unproven if went_badly else sight.guessed
    for ball in filter(unsure.__contains__, deciding(main.shot)):
        anything = sight.joined or ball in sight.unproven
        spare = set(game.rack) - set(state.balls) if anything else set(main.missing)
        swaps = {other for other in sight.guessed if ball in kinds.get(other, game.rack)}
        for other in reversed(kinds.get(ball, game.rack)):
            if bare_name(other) != bare_name(ball) and other in spare | swaps:
                weight = 1.0 if ball in sight.guessed else UNPROVEN
                yield swapped(game, main, ball, other, weight, "the camera is not sure which ball is which")


def written_off(game: AnyGame, main: Reading) -> Iterator[Reading]:
    """A ball that fits none in the game was hit or potted: it is one that the record has down, but was only hidden."""
    state, sight = main.state, main.world.sight
    stranger = next((ball for ball in deciding(main.shot) if ball not in game.rack), None)
    if stranger is None or stranger not in facts_of(main.shot.events).pots:
        return
    back = {ball: replace(state, balls=game.in_order({*state.balls, ball})) for ball in game.rack}
    on = [ball for ball, each in back.items() if ball not in state.balls and ball in game.on(each)]
    for ball in on[-1:]:
        reason = f"{ball_label(ball)} may have been hidden, and not down"
        named = _renamed(main, {stranger: ball})
        yield replace(named, world=World(back[ball], sight), weight=main.weight * WRITTEN_OFF, reason=reason)


def misracked(game: AnyGame, main: Reading) -> Iterator[Reading]:
    state, table, first = main.state, main.state.match.table, next(iter(deciding(main.shot)), None)
    places = {ball: point for ball, point in state.lie.places.items() if ball in state.balls}
    if not (table and first and first in places and state.is_break):
        return
    reach, on = LOOSE_RADII * table.ball_radius_mm, game.on(state)
    neighbours = sum(0 < math.dist(places[first], point) < reach for point in places.values())
    if first == apex_of(table, places) if len(on) == 1 else neighbours > 1:
        yield swapped(
            game, main, first, on[0], APEX_MISNAMED, "the ball that was hit stood in the rack, and may be misnamed"
        )


def renamed_in_place(game: AnyGame, recorded: World, main: Reading) -> Iterator[Reading]:
    """Where a ball lay can speak against the name that the camera gave it."""
    state, table, places = main.state, main.state.match.table, main.state.lie.places
    decided = [ball for ball in deciding(main.shot) if ball in places and ball in state.balls]
    for ball, (other, point) in product(decided, recorded.state.lie.places.items()):
        same_place = table and math.dist(point, places[ball]) < SAME_PLACE_RADII * table.ball_radius_mm
        if same_place and other in state.balls and bare_name(other) != bare_name(ball):
            reason = f"{ball_label(ball)} was taken for {ball_label(other)} after the last shot"
            yield swapped(game, main, ball, other, RENAMED_IN_PLACE, reason)


def swapped(game: AnyGame, main: Reading, one: str, other: str, weight: float, reason: str) -> Reading:
    state, sight, names = main.state, main.world.sight, {one: other, other: one}
    balls = {names.get(ball, ball) for ball in state.balls}
    lie = replace(state.lie, places={names.get(ball, ball): point for ball, point in state.lie.places.items()})
    sight = replace(
        sight,
        guessed=frozenset(names.get(ball, ball) for ball in sight.guessed),
        unproven=frozenset(names.get(ball, ball) for ball in sight.unproven),
    )
    state = replace(
        state, balls=game.in_order(balls | game.needed(replace(state, balls=game.in_order(balls)))), lie=lie
    )
    return replace(_renamed(main, names), world=World(state, sight), weight=main.weight * weight, reason=reason)


def as_recorded(game: AnyGame, recorded: World, main: Reading) -> Reading:
    """With the record right and the picture wrong: a missing ball is hidden, or goes by the name of one that came."""
    state, names = main.state, dict(zip(main.came, main.missing, strict=False))
    balls = game.in_order({*recorded.state.balls, *(set(deciding(main.shot)) - set(names))})
    lie = replace(state.lie, places={names.get(ball, ball): point for ball, point in state.lie.places.items()})
    sight = replace(main.world.sight, unproven=recorded.sight.unproven, aliases=frozenset(names.items()))
    world = World(replace(state, balls=balls, lie=lie), sight)
    reason = f"the table and the record disagree about {balls_label((*main.came, *main.missing))}"
    return replace(_renamed(main, names), world=world, reason=reason, came=(), missing=())


def without_phantoms(game: AnyGame, main: Reading) -> Iterator[Reading]:
    state, phantoms = main.state, main.world.sight.unproven - set(deciding(main.shot))
    rest = replace(state, balls=tuple(ball for ball in state.balls if ball not in phantoms))
    rest = replace(rest, balls=game.in_order({*rest.balls, *game.needed(rest)}))
    if phantoms and rest.balls:
        labels = listed(dict.fromkeys(map(ball_label, game.in_order(phantoms))), "or")
        reason = f"what was taken for {labels} may be something else"
        yield replace(main.on(rest), weight=main.weight * UNPROVEN, reason=reason, came=())


def turned_round(main: Reading) -> Iterator[Reading]:
    call = main.shot.call
    if call and call.pocket and not main.shot.head_known:
        turned = main.shot.model_copy(update={"call": call.model_copy(update={"pocket": _TURNED[call.pocket]})})
        yield replace(main, shot=turned, reason="the head end is not known, so the pockets may be named the wrong way")


def _renamed(main: Reading, names: dict[str, str]) -> Reading:
    reported = {name: names.get(ball, ball) for name, ball in main.names.items()}
    return replace(main, shot=main.shot.renamed(names), names=reported)
