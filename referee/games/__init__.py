"""One module for each game."""

from referee.games.base import Game
from referee.games.eight_ball import EightBall
from referee.games.kelly import Kelly
from referee.games.nine_ball import NineBall
from referee.games.skittles import Skittles
from referee.games.snooker import Snooker
from referee.setup import GameName, Setup

__all__ = ["Game", "game_for"]

_GAMES: dict[GameName, type[Game]] = {
    "8-ball": EightBall,
    "9-ball": NineBall,
    "snooker": Snooker,
    "skittles": Skittles,
    "kelly": Kelly,
}


def game_for(setup: Setup) -> Game:
    return _GAMES[setup.game](setup)
