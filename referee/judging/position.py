"""Sets the table and the game's facts as a person gives them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from referee.entries import Group, Position
from referee.games import Game
from referee.games.eight_ball import EightBall
from referee.games.skittles import TARGET
from referee.geometry import places_of
from referee.judging.names import absent, name_balls
from referee.judging.step import Misfit, Step, noted, number_of, what_follows
from referee.reasons import Reason
from referee.shots import Ball, bare_name
from referee.state import Sight, State, Turn
from referee.wording import ball_label, balls_label

_T = TypeVar("_T")


def set_position(game: Game, state: State, position: Position) -> Step:
    match = replace(
        state.match,
        table=position.table or state.match.table,
        ball_spots={**state.match.ball_spots, **places_of(position.ball_spots)},
        pin_spots={**state.match.pin_spots, **{pin.pin: pin.mm for pin in position.pin_spots or () if pin.mm}},
    )
    state = replace(state, match=match)
    if position.player is not None and (player := number_of(game, position.player)) != state.player:
        if player in state.conceded:
            raise Misfit(f"{position.player} has conceded; choose another player")
        state = state.handed_to(Turn(player))
    state = _with_facts(game, state, position)
    if position.balls is not None:
        state = _with_balls(game, state, position.balls)
    if state.is_break and (state.groups or state.on_colour or position.ball_in_hand not in (None, game.opening_hand)):
        state = replace(state, is_break=False, hand=None)
    if position.ball_in_hand:
        state = replace(state, hand=None if position.ball_in_hand == "none" else position.ball_in_hand)
    if lacking := game.in_order(game.needed(state) - set(state.balls)) if not state.over else ():
        raise Misfit(f"the position lacks {balls_label(lacking)}, without which the {game.unit} can't go on")
    return noted(game, state, Reason.POSITION, f"The table is set, and {what_follows(game, state)}.")


def _with_facts(game: Game, state: State, position: Position) -> State:
    name = game.setup.game
    for fact, games in {"scores": ("snooker", "skittles"), "fouls": ("9-ball",), "on_colour": ("snooker",)}.items():
        given = getattr(position, fact)
        if name not in games and (any(given.values()) if isinstance(given, dict) else given):
            raise Misfit(f"{name} has no `{fact}`; leave it out")
    scores = _by_side(game, position.scores or {})
    if name == "skittles" and max(scores.values(), default=0) >= TARGET:
        raise Misfit(f"a score in skittles must be less than {TARGET}")
    fouls = _by_side(game, position.fouls or {})
    return replace(
        state,
        scores=tuple(scores.get(side, old) for side, old in enumerate(state.scores)),
        fouls=tuple(fouls.get(side, old) for side, old in enumerate(state.fouls)),
        on_colour=state.on_colour if position.on_colour is None else position.on_colour,
        groups=state.groups if position.groups is None else _groups(game, _by_side(game, position.groups)),
    )


def _by_side(game: Game, by_name: Mapping[str, _T]) -> dict[int, _T]:
    return {game.setup.side(number_of(game, name)): value for name, value in by_name.items()}


def _groups(game: Game, given: dict[int, Group]) -> tuple[Group, ...]:
    if not given:
        return ()
    if not isinstance(game, EightBall):
        raise Misfit(f"{game.setup.game} has no `groups`; leave them out")
    for groups in (game.groups, game.groups[::-1]):
        if all(groups[side] == group for side, group in given.items()):
            return groups
    raise Misfit(f"one side must have {game.groups[0]}, and the other {game.groups[1]}")


def _with_balls(game: Game, state: State, balls: tuple[Ball, ...]) -> State:
    listed = [ball.ball for ball in balls]
    if twice := next((name for at, name in enumerate(listed) if name in listed[:at] and name in game.rack), None):
        raise Misfit(f"{ball_label(twice)} is in the position twice")
    seen = {
        ball.ball if ball.ball not in listed[:at] else f"{ball.ball}#again{at}": ball.mm
        for at, ball in enumerate(balls)
    }
    objects = [name for name in seen if bare_name(name) not in ("cue", "unknown")]
    if cause := absent(game, replace(state, balls=game.rack), objects):
        raise Misfit(cause.replace("is not on the table", "is one more than the set has"))
    naming = name_balls(game, state, seen)
    names = naming.names | {"cue": "cue"}
    places = {names[name]: point for name, point in seen.items() if point and name in names}
    up, table = game.in_order(set(naming.names.values())), state.match.table
    if not up:
        raise Misfit("the position has no object ball; list at least one")
    old = state.sight
    sight = Sight(
        places, places, old.pins, old.ball_spots, old.pin_spots, old.head_known, guessed=frozenset(naming.guessed)
    )
    still_racked = up == game.rack and (not (table and places) or game.looks_racked(state, table, places))
    if state.is_break and not still_racked:
        state = replace(state, is_break=False, hand=None)
    return replace(state, balls=up, sight=sight, placements=())
