"""The course of a match: how games begin and end."""

from dataclasses import replace

from referee.games import Game
from referee.games.kelly import deal
from referee.state import Sight, Standing, State, with_item


def new_match(game: Game) -> State:
    setup = game.setup
    match = Standing(setup.by_side(setup.handicap), tuple(range(len(setup.players))), peas=setup.peas)
    return racked(game, match if match.peas else _dealt(game, match), 0)


def racked(game: Game, match: Standing, breaker: int) -> State:
    setup = game.setup
    scores, fouls = setup.by_side(setup.head_start), (0,) * setup.sides
    return State(replace(match, breaker=breaker), breaker, game.rack, scores, fouls, game.opening_hand)


def next_game(game: Game, state: State, breaker: int | None = None) -> State:
    match = state.match
    if breaker is None and game.setup.breaks == "winner" and state.winner is not None:
        breaker = state.winner
    elif breaker is None:
        breaker = match.order[(match.order.index(match.breaker) + 1) % len(match.order)]
    fresh = racked(game, _dealt(game, replace(match, game_number=match.game_number + 1)), breaker)
    return replace(fresh, sight=Sight(ball_spots=state.sight.ball_spots, pin_spots=state.sight.pin_spots))


def reracked(game: Game, state: State, breaker: int) -> State:
    """The same game again. Kelly pool's dead have shown their peas, so all are dealt afresh."""
    return racked(game, _dealt(game, state.match) if state.dead else state.match, breaker)


def finished(game: Game, state: State, winner: int | None) -> State:
    match = state.match
    if winner is not None:
        side = game.setup.side(winner)
        games = with_item(match.games, side, match.games[side] + 1)
        match = replace(match, games=games, winner=winner if games[side] == game.setup.race_to else None)
    ended = replace(state, match=match, over=True, winner=winner, is_break=False, may_push_out=False, free_ball=False)
    return replace(ended, hand=None, placements=(), choices=(), declared=None)


def _dealt(game: Game, match: Standing) -> Standing:
    if game.setup.game != "kelly" or game.setup.seed is None:
        return match
    return replace(match, peas=deal(game.setup.seed, match.draws, len(match.order)), draws=match.draws + 1)
