"""What a hand did to the balls, and whether a rule allows it."""

import math
from dataclasses import dataclass, replace

from referee.belief.naming import name_balls
from referee.belief.sight import World
from referee.geometry import SAME_PLACE_RADII, Places, is_near, places_of
from referee.rules.game import AnyGame
from referee.rules.state import AnyState
from referee.shots import Shot, Touch
from referee.wording import balls_label

STILL_RADII = 0.3  # about 8 mm: a camera can misplace a half-hidden ball by this much
NUDGE_RADII = 4.0  # a sleeve moves a ball less than this; one that goes farther was picked up or rolled
GATHERED_BALLS = 3  # this many moved at once are being racked or put back
SETTLING_S = 0.5  # a ball that moves this soon after a stroke may still have been rolling
SURE = 0.8  # confidence in a touch below which it is not called


@dataclass(frozen=True)
class Move:
    """One ball's handling, which no rule allows."""

    touch: Touch
    ball: str
    radii: float | None  # how far it went. None: it was not seen both before and after

    @property
    def is_far(self) -> bool:
        return self.radii is None or self.radii > NUDGE_RADII


def is_called(state: AnyState, shot: Shot) -> bool:
    """Whether it is a touch to take on trust: a person's, or a detector's that gives no positions."""
    if shot.kind != "touch" or shot.verdict == "legal":
        return False
    if shot.by_camera and (state.over or (state.match.table and places_of(shot.before))):
        return False
    in_hand = state.hand and {getattr(event, "ball", None) for event in shot.events} == {"cue"}
    return shot.source == "person" or not in_hand


def named(game: AnyGame, state: AnyState, shot: Shot) -> Shot:
    seen = {ball.ball: ball.mm for ball in (*(shot.after or ()), *(shot.before or ()))}
    touched = {event.ball: None for event in shot.events if isinstance(event, Touch) and event.ball}
    return shot.renamed(name_balls(game, state, touched | seen).names)


def as_touch(shot: Shot, moves: list[Move]) -> Shot:
    """With only what could be a foul."""
    events = tuple(move.touch for move in moves) if moves and shot.by_camera else shot.events
    return shot.model_copy(
        update={"kind": "touch", "events": tuple(each for each in events if each.type in ("touch", "foul", "push"))}
    )


def unlawful_moves(game: AnyGame, world: World, shot: Shot) -> list[Move]:
    state, span = world.state, world.state.lie.span
    if state.over or state.is_break:
        return []
    allowed = {*world.sight.movable, *(each.name for each in state.placements if each.what == "ball")}
    placed_for_last_stroke = span and shot.start is not None and shot.start <= span[0]
    if game.may_move_cue_ball(state) or placed_for_last_stroke:
        allowed.add("cue")
    touches = {event.ball: event for event in shot.events if isinstance(event, Touch) and event.ball}
    up = {"cue", *state.balls} - allowed
    return list(filter(None, (_move(world, shot, ball, touch) for ball, touch in touches.items() if ball in up)))


def _move(world: World, shot: Shot, ball: str, touch: Touch) -> Move | None:
    before, after, left, table = (
        places_of(shot.before),
        places_of(shot.after),
        world.sight.left,
        world.state.match.table,
    )
    start, end = before.get(ball) or left.get(ball), after.get(ball)
    if table is None or not (before or after):
        return Move(touch, ball, None)
    if not (start and end):
        return Move(touch, ball, None) if ball == "cue" and end else None  # it has come out of a pocket
    lay_there = ball == "cue" or not left or is_near(start, left.values(), SAME_PLACE_RADII * table.ball_radius_mm)
    radii = math.dist(start, end) / table.ball_radius_mm
    return Move(touch, ball, radii if ball in before else None) if lay_there and radii > STILL_RADII else None


def looked_at(game: AnyGame, world: World, shot: Shot, moves: list[Move]) -> World:
    """With the balls where they now lie. Those that were moved may be put back."""
    state = world.state
    seen = {ball: point for ball, point in places_of(shot.after).items() if ball in ("cue", *state.balls)}
    put = {"ball": seen.keys() & {getattr(event, "ball", None) for event in shot.events}}
    put["pin"] = {pin.pin for pin in shot.pins_after if pin.standing}
    pending = tuple(each for each in state.placements if each.name not in put[each.what])
    spotted = {each.name for each in state.placements if each.what == "ball"} & put["ball"]
    moved = state.balls if len(moves) >= GATHERED_BALLS else ()
    movable = world.sight.movable.union(spotted, moved, (move.ball for move in moves))
    lie = replace(state.lie, places=seen or state.lie.places, pins=shot.pins_after or state.lie.pins)
    sight = replace(
        world.sight,
        left=_left_after_nudges(world.sight.left, seen, moves),
        movable=movable,
        handled=True,
        idle_strokes=0,
        rack_seen=_leaves_a_rack(game, state, shot),
    )
    return World(replace(state, lie=lie, placements=pending), sight)


def _left_after_nudges(left: Places, seen: Places, moves: list[Move]) -> Places:
    """Or the balls would seem to show a stroke that was missed."""
    return {**left, **{move.ball: seen[move.ball] for move in moves if not move.is_far and move.ball != "cue"}}


def _leaves_a_rack(game: AnyGame, state: AnyState, shot: Shot) -> bool:
    table, after = state.match.table, places_of(shot.after)
    return bool(table and after and (state.over or state.is_break) and game.looks_racked(state, table, after))


def is_nudge(state: AnyState, shot: Shot) -> bool:
    """Whether no ball was carried off or rolled."""
    before, after, table = places_of(shot.before), places_of(shot.after), state.match.table
    if table is None or before.keys() != after.keys() or not before:
        return False
    return all(math.dist(before[ball], after[ball]) <= NUDGE_RADII * table.ball_radius_mm for ball in before)


def takes_cue_ball(moves: list[Move]) -> bool:
    return len(moves) == 1 and moves[0].ball == "cue" and moves[0].is_far


def is_gathering(world: World, shot: Shot, moves: list[Move]) -> bool:
    taken_off = len(world.sight.left) - len(shot.after) if shot.by_camera and shot.after else 0
    return max(len(moves), taken_off) >= GATHERED_BALLS


def excuse(game: AnyGame, world: World, shot: Shot, moves: list[Move]) -> str | None:
    """Why this handling is not to be called a foul out of hand."""
    last = world.state.last
    if is_gathering(world, shot, moves):
        return f"several balls were moved: was the {game.unit} conceded, or were they put back?"
    if takes_cue_ball(moves):
        why = ": was a foul missed?" if last and not last.foul else ", which no ruling gave"
        return f"the cue ball was taken in hand{why}"
    if not shot.by_camera:
        return None
    moved = balls_label(move.ball for move in moves)
    if any(move.is_far for move in moves):
        return f"{moved} may have been lifted and put back, or moved by agreement"
    if _may_be_put_back(game, world.state):
        return f"{moved} may have been put back after the foul"
    return _unsure(world, shot, moves, moved)


def _may_be_put_back(game: AnyGame, state: AnyState) -> bool:
    open_now = (*state.choices, *(offer.action for offer in game.offers(state)))
    return "miss" in open_now or "replace" in open_now or bool(state.last and not state.last.struck)


def is_settling(state: AnyState, shot: Shot) -> bool:
    """Whether it may be only a ball's last roll, after the camera took it to have stopped."""
    span = state.lie.span
    return span is not None and shot.start is not None and span[0] <= shot.start < span[1] + SETTLING_S


def _unsure(world: World, shot: Shot, moves: list[Move], moved: str) -> str | None:
    if is_settling(world.state, shot):
        return f"{moved} may still have been rolling"
    faint = any(move.touch.confidence is not None and move.touch.confidence < SURE for move in moves)
    if faint or shot.unseen or shot.rivals or any(move.ball in world.sight.unproven for move in moves):
        return f"the camera is not sure that {moved} moved"
    return None
