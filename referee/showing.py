"""Turns the state, which holds secrets, into the view that anyone may see."""

from referee.games import Game
from referee.games.skittles import DEAD_END, TARGET
from referee.judging.spoken import can_call_miss, can_draw_peas
from referee.judging.step import name_of
from referee.rulings import Ruled
from referee.shots import Ball, Pin, Said
from referee.state import State
from referee.view import Action, MatchView, PlayerView


def show(game: Game, state: State, last: Ruled | None, edits: tuple[Action, ...]) -> MatchView:
    setup, match, places, live = game.setup, state.match, state.sight.places, not state.over
    return MatchView(
        game=setup.game,
        rules=setup.rules,
        options=setup.options,
        race_to=setup.race_to,
        game_number=match.game_number,
        players=tuple(_player(game, state, player) for player in match.order),
        breaker=setup.players[match.breaker],
        turn=setup.players[state.player] if live else None,
        is_break=state.is_break,
        on=game.on(state) if live else (),
        on_text=game.on_text(state) if live else "",
        balls=tuple(Ball(ball=ball, mm=places.get(ball)) for ball in ("cue", *state.balls)),
        pins=state.sight.pins or tuple(Pin(pin=pin, mm=match.pin_spots.get(pin)) for pin in game.pins),
        table=match.table,
        ball_in_hand=state.hand,
        spot=tuple(each.name for each in state.placements if each.what == "ball"),
        placements=state.placements,
        choices=state.choices,
        declared=state.declared,
        free_ball=_has_free_ball(state),
        visit_points=state.visit_points,
        points_remaining=game.points_remaining(state),
        warnings=tuple(game.warnings(state)) if live else (),
        over=state.over,
        winner=name_of(game, state.winner),
        match_over=match.winner is not None,
        match_winner=name_of(game, match.winner),
        last_id=last.id if last else None,
        last_ruling=last.ruling if last else None,
        actions=(*_actions(game, state), *edits),
    )


def _has_free_ball(state: State) -> bool:
    return bool(state.free_ball or (state.declared and state.declared.free_ball))


def _player(game: Game, state: State, player: int) -> PlayerView:
    side, peas, skittles = game.setup.side(player), state.match.peas, game.setup.game == "skittles"
    return PlayerView(
        name=game.setup.players[player],
        side=side,
        games=state.match.games[side],
        score=state.scores[side],
        group=state.groups[side] if state.groups else None,
        balls_left=game.group_balls(state, side) or (),
        fouls=state.fouls[side],
        needs=TARGET - state.scores[side] if skittles else None,
        cannot_win=skittles and state.scores[side] == DEAD_END,
        dead=player in state.dead,
        pea=peas[player] if peas and player in state.dead else None,
        conceded=player in state.conceded,
    )


def _actions(game: Game, state: State) -> list[Action]:
    if state.over:
        return ["next_game"] if state.match.winner is None else []
    name, official = game.setup.game, game.setup.rules != "house"
    applies: dict[Action, bool] = {
        "lag": name != "kelly" and state.is_break and not state.match.begun,
        "draw_order": name == "kelly" and state.is_break,
        "draw_peas": name == "kelly" and can_draw_peas(state),
        "shot": True,
        "foul": True,
        "call": name == "8-ball" and not state.is_break,
        "safety": name == "8-ball" and official and not state.is_break,
        "push_out": state.may_push_out,
        "nominate": state.on_colour or _has_free_ball(state),
        "free_ball": game.misfit(state, Said(free_ball=True)) is None,
        "rerack": not state.is_break,
        "miss": can_call_miss(state),
        "concede": True,
    }
    applies |= dict.fromkeys(state.choices, True)
    return [action for action, applying in applies.items() if applying]
