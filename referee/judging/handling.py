"""Rules on balls moved by hand: lawful, a touch foul, or a question for the players."""

import math
from dataclasses import dataclass, replace

from referee.games import Game
from referee.geometry import SAME_PLACE_RADII, is_near, places_of
from referee.judging.names import impossible_events, name_balls
from referee.judging.play import play
from referee.judging.readings import Reading
from referee.judging.step import Step, noted, over_cause
from referee.judging.strokes import advised, on_table_of, overruled
from referee.judging.turns import shooters_turns, suspecting, was_played_unseen
from referee.reasons import Reason
from referee.shots import Shot, Touch
from referee.state import State, Turn
from referee.stroke import Allowance
from referee.wording import ball_label, balls_label, capital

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


def rule_handling(game: Game, state: State, shot: Shot) -> Step:
    state = on_table_of(state, shot)
    named = _named(game, state, shot)
    if _is_called(state, shot):
        if state.over:
            return _lawful(game, state).impossible(over_cause(game, state))
        return _foul(game, state, named, []).impossible(impossible_events(game, state, shot))
    moves = [] if state.over or state.is_break else _unlawful_moves(game, state, named)
    after = _looked_at(_either_turn(game, state) if was_played_unseen(state, shot) else state, named, moves)
    if shot.verdict == "foul" and not state.over:
        return _foul(game, after, named, moves)
    if not moves or shot.verdict == "legal":
        step = _lawful(game, after)
    elif question := _question(game, state, shot, moves):
        step = _ask(game, after, moves, question)
    elif shot.kind == "handling" and shot.shooter and Reason.TOUCH not in shot.advisory:
        step = _lawful(game, after).conflicting("it was lawful when it was done, but by the rulings before it, is not")
    else:
        step = _foul(game, after, named, moves)
    whole_set = replace(state, balls=game.rack)  # a ball can be handled out of a pocket too
    return step if shot.by_camera else step.impossible(impossible_events(game, whole_set, shot))


def _is_called(state: State, shot: Shot) -> bool:
    """Whether it is a touch foul to take on trust: a person's, or a detector's that gives no positions."""
    if shot.kind != "touch" or shot.verdict == "legal":
        return False
    if shot.by_camera and (state.over or (state.match.table and places_of(shot.before))):
        return False
    in_hand = state.hand and {getattr(event, "ball", None) for event in shot.events} == {"cue"}
    return shot.source == "person" or not in_hand


def _named(game: Game, state: State, shot: Shot) -> Shot:
    seen = {ball.ball: ball.mm for ball in (*(shot.after or ()), *(shot.before or ()))}
    touched = {event.ball: None for event in shot.events if isinstance(event, Touch) and event.ball}
    return shot.renamed(name_balls(game, state, touched | seen).names)


def _unlawful_moves(game: Game, state: State, shot: Shot) -> list[Move]:
    allowed = {*state.sight.movable, *(each.name for each in state.placements if each.what == "ball")}
    span = state.sight.span
    placed_for_last_stroke = span and shot.start is not None and shot.start <= span[0]
    allowed |= {"cue"} if state.hand or placed_for_last_stroke else set()
    before, after, left = places_of(shot.before), places_of(shot.after), state.sight.left
    radius = state.match.table.ball_radius_mm if state.match.table else None
    touches = {event.ball: event for event in shot.events if isinstance(event, Touch) and event.ball}
    moves = []
    for ball, touch in touches.items():
        if ball in allowed or ball not in ("cue", *state.balls):
            continue
        start, end = before.get(ball) or left.get(ball), after.get(ball)
        if radius is None or not (before or after):
            moves.append(Move(touch, ball, None))
        elif ball == "cue" and end and not start:
            moves.append(Move(touch, ball, None))  # it has come out of a pocket
        elif start and end and (ball == "cue" or not left or is_near(start, left.values(), SAME_PLACE_RADII * radius)):
            radii = math.dist(start, end) / radius
            moves += [Move(touch, ball, radii if ball in before else None)] * (radii > STILL_RADII)
    return moves


def _looked_at(state: State, shot: Shot, moves: list[Move]) -> State:
    """With the balls where they now lie. Those that were moved may be put back."""
    seen = {ball: point for ball, point in places_of(shot.after).items() if ball in ("cue", *state.balls)}
    touched = {getattr(event, "ball", None) for event in shot.events}
    stood = {pin.pin for pin in shot.pins_after if pin.standing}
    done = [each for each in state.placements if each.name in (stood if each.what == "pin" else touched & set(seen))]
    movable = {move.ball for move in moves} | {each.name for each in done if each.what == "ball"}
    sight = replace(
        state.sight,
        places=seen or state.sight.places,
        pins=shot.pins_after or state.sight.pins,
        movable=state.sight.movable | movable | set(state.balls if len(moves) >= GATHERED_BALLS else ()),
        handled=True,
        idle_strokes=0,
    )
    return replace(state, sight=sight, placements=tuple(each for each in state.placements if each not in done))


def _takes_cue_ball(moves: list[Move]) -> bool:
    return len(moves) == 1 and moves[0].ball == "cue" and moves[0].is_far


def _question(game: Game, state: State, shot: Shot, moves: list[Move]) -> str | None:
    """Why this handling is not to be called a foul without asking."""
    span, moved = state.sight.span, balls_label(move.ball for move in moves)
    if len(moves) >= GATHERED_BALLS:
        return f"several balls were moved: was the {game.unit} conceded, or were they put back?"
    if _takes_cue_ball(moves):
        missed = state.last and not state.last.foul
        return f"the cue ball was taken in hand{': was a foul missed?' if missed else ', which no ruling gave'}"
    if not shot.by_camera:
        return None
    if any(move.is_far for move in moves):
        return f"{moved} may have been lifted and put back, or moved by agreement"
    if state.before_foul or (state.last and not state.last.struck):
        return f"{moved} may have been put back after the foul"
    if span and shot.start is not None and span[0] <= shot.start < span[1] + SETTLING_S:
        return f"{moved} may still have been rolling"
    unsure = any(move.touch.confidence is not None and move.touch.confidence < SURE for move in moves)
    if unsure or shot.unseen or shot.rivals or any(move.ball in state.sight.unproven for move in moves):
        return f"the camera is not sure that {moved} moved"
    return None


def _ask(game: Game, state: State, moves: list[Move], question: str) -> Step:
    last, state = state.last, _either_turn(game, state)
    if not (_takes_cue_ball(moves) and last and not last.foul):
        sentence = f"{capital(balls_label(move.ball for move in moves))} moved by hand, and no foul is called."
        return noted(game, state, Reason.DOUBTFUL_HANDLING, sentence).doubted(question)
    if last.settled:
        return _lawful(game, state)
    name = game.setup.players[last.player]
    sentence = f"{capital(ball_label('cue'))} was taken in hand, so {name}'s last shot may have been a foul."
    return noted(game, state.asked(), Reason.FOUL_MISSED, sentence).doubted(question)


def _either_turn(game: Game, state: State) -> State:
    """The players may have changed turns, for a foul or a shot that the camera missed."""
    return suspecting(game, state, Turn(state.player), Turn(state.next_player))


def _lawful(game: Game, state: State) -> Step:
    return noted(game, state, Reason.LAWFUL_HANDLING, "That handling is no foul.")


def _foul(game: Game, state: State, shot: Shot, moves: list[Move]) -> Step:
    turns, conflict = shooters_turns(game, state, shot, [state.turn])
    events = tuple(move.touch for move in moves) if moves and shot.by_camera else shot.events
    events = tuple(event for event in events if event.type in ("touch", "foul", "push"))
    reading = Reading(
        state.handed_to(turns[0]), shot.model_copy(update={"kind": "touch", "events": events}), Allowance()
    )
    if shot.verdict:
        step = overruled(game, reading)
    else:
        step = play(game, reading.state, reading.shot, reading.allowance)
        waiting = advised(game, reading, step).ruling
        if waiting.advised:
            sentence = f"{step.ruling.player} may have touched a ball."
            step = noted(game, _either_turn(game, state), Reason.DOUBTFUL_HANDLING, sentence)
            return step.amended(advised=waiting.advised).doubted(*waiting.doubts)
    return step.conflicting(conflict) if conflict else step
