"""Who is at the table. A camera can't tell the players apart, so one wrong ruling must not make the rest wrong."""

import math
from dataclasses import replace

from referee.games import Game
from referee.geometry import SAME_PLACE_RADII, is_near, places_of
from referee.judging.readings import read
from referee.shots import Shot, bare_name
from referee.state import State, Turn


def possible_turns(game: Game, state: State, shot: Shot) -> list[Turn]:
    """The record's turn first, then any that the table gives reason to suspect."""
    last, turns = state.last, [state.turn]
    if not (shot.by_camera and last and shot.kind == "stroke"):
        return turns
    reading, snooker = read(game, state, shot), game.setup.game == "snooker"
    turns += state.sight.other_turns
    red_gone = snooker and any(bare_name(ball) == "red" for ball in reading.missing)
    if reading.missing:
        turns.append(Turn(last.player, red_gone))
    if reading.came or was_played_unseen(state, shot):
        turns += [Turn(state.player, red_gone), Turn(state.next_player)]
    if state.hand == "anywhere" and last.struck and not last.settled and _cue_ball_is_unmoved(state, shot):
        turns.append(Turn(last.player))
    return [turn for turn in dict.fromkeys(turns) if turn.player not in state.conceded]


def shooters_turns(game: Game, state: State, shot: Shot, turns: list[Turn]) -> tuple[list[Turn], str | None]:
    """Those of the shot's own shooter, if it names one; and the conflict, if none is theirs."""
    players = game.setup.players
    if shot.shooter is None or shot.shooter not in players:
        return turns, None
    shooter = players.index(shot.shooter)
    if own := [turn for turn in turns if turn.player == shooter]:
        return own, None
    conflict = f"{players[shooter]} played it, but by the rulings before it, it was {players[state.player]}'s turn"
    return [Turn(shooter)], None if shot.shooter_confirmed or state.is_break else conflict


def suspecting(game: Game, state: State, *turns: Turn) -> State:
    """Keeps these in mind for the next stroke, if they would put another ball on."""
    if state.turns_sure and any(turn.player != state.player for turn in turns):
        state = replace(state, turns_sure=False)
    on = game.on(state)
    others = [turn for turn in turns if not state.over and game.on(state.handed_to(turn)) != on]
    if not others:
        return state
    kept = tuple(dict.fromkeys((*state.sight.other_turns, state.turn, *others)))
    return replace(state, sight=replace(state.sight, other_turns=kept))


def _cue_ball_is_unmoved(state: State, shot: Shot) -> bool:
    was, now, table = state.sight.left.get("cue"), places_of(shot.before).get("cue"), state.match.table
    return bool(was and now and table and math.dist(was, now) < SAME_PLACE_RADII * table.ball_radius_mm)


def was_played_unseen(state: State, shot: Shot) -> bool:
    """The cue ball, which was not in hand, or another ball has left its place, and no handling was seen to move it."""
    table, now = state.match.table, places_of(shot.before).values()
    known = {ball: point for ball, point in state.sight.places.items() if not (ball == "cue" and state.hand)}
    if not (table and now):
        return False
    return not all(is_near(point, now, SAME_PLACE_RADII * table.ball_radius_mm) for point in known.values())
