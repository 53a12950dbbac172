"""What a user may say about the game and the table, read from text and checked."""

import re
import unicodedata
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

from referee.errors import InputError

if TYPE_CHECKING:
    from referee import Setup
    from vision.settings import WatchSettings

BALLS_BY_GAME = {"8-ball": "pool", "9-ball": "pool", "snooker": "snooker", "skittles": "skittles", "kelly": "pool"}
RULES = ("house", "wpa", "wpbsa")
BALL_SETS = ("pool", "snooker", "english", "skittles")
HEADS = ("left", "right", "top", "bottom")
DEFAULT_PLAYERS = ("Player 1", "Player 2")


@dataclass(frozen=True)
class AnalysisOptions:
    game: str | None = None
    rules: str = "house"
    players: tuple[str, ...] = DEFAULT_PLAYERS
    peas: tuple[int, ...] | None = None
    table: str | None = None
    balls: str = "pool"
    corners: tuple[float, ...] | None = None
    head: str | None = None
    model: Path | None = None

    @classmethod
    def parse(
        cls,
        *,
        game: str | None = None,
        rules: str | None = None,
        players: str | None = None,
        peas: str | None = None,
        table: str | None = None,
        balls: str | None = None,
        corners: str | None = None,
        head: str | None = None,
        model: Path | None = None,
    ) -> Self:
        """Read the options as they are typed on the command line. Raises InputError."""
        from vision.table import TableSpec

        game = _choice("game", game, BALLS_BY_GAME)
        if model is not None and not model.is_file():
            raise InputError(f"There is no model file {model}: check its name, or leave --model out.")
        options = cls(
            game=game,
            rules=_choice("rules", rules, RULES) or "house",
            players=DEFAULT_PLAYERS if players is None else _names(players),
            peas=None if peas is None else _peas(peas, game),
            table=table,
            balls=_ball_set(_choice("balls", balls, BALL_SETS), game),
            corners=None if corners is None else _corners(corners),
            head=_choice("head", head, HEADS),
            model=model,
        )
        TableSpec(options.table, options.balls, options.corners, options.head)
        options.setup()
        return options

    def setup(self) -> "Setup | None":
        """None with no game."""
        from referee import read_setup

        if self.game is None:
            return None
        balls = "english" if self.balls == "english" else None
        return read_setup(
            {"game": self.game, "rules": self.rules, "players": self.players, "peas": self.peas, "balls": balls}
        )

    def watch_settings(self) -> "WatchSettings":
        from vision.settings import WatchSettings

        highest = 9 if self.game == "9-ball" else None
        return WatchSettings(self.table, self.balls, self.corners, self.head, highest, self.model)


def _choice(option: str, text: str | None, choices: Collection[str]) -> str | None:
    if text is None:
        return None
    for choice in choices:
        if _bare(choice) == _bare(text):
            return choice
    raise InputError(f"--{option} can't be {text!r}: use one of {', '.join(choices)}.")


def _bare(text: str) -> str:
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", text).casefold())


def _ball_set(balls: str | None, game: str | None) -> str:
    usual = BALLS_BY_GAME.get(game or "", "pool")
    if game is None or balls in (None, usual) or (game, balls) == ("8-ball", "english"):
        return balls or usual
    raise InputError(f"The game {game} isn't played with {balls} balls: leave --balls out, or choose another game.")


def _names(text: str) -> tuple[str, ...]:
    names = tuple(name.strip() for name in re.split("[,，、]", text))
    if not all(names):
        raise InputError("--players has an empty name: give names split by commas, such as Ana,Bo.")
    if any(unicodedata.category(letter) in ("Cc", "Cs") for letter in "".join(names)):
        raise InputError("--players has a character that is not text: type the names again.")
    return names


def _numbers(text: str) -> list[str]:
    return re.findall(r"[^\s,;()\[\]]+", unicodedata.normalize("NFKC", text))


def _peas(text: str, game: str | None) -> tuple[int, ...]:
    if game != "kelly":
        raise InputError("--peas are for Kelly pool only: add --game kelly, or leave them out.")
    try:
        return tuple(int(number) for number in _numbers(text))
    except ValueError:
        raise InputError("--peas must be whole numbers: give one for each player, such as 4,11,7.") from None


def _corners(text: str) -> tuple[float, ...]:
    try:
        return tuple(float(number) for number in _numbers(text))
    except ValueError:
        raise InputError("--corners must be eight numbers: give x,y,x,y,x,y,x,y, a short side first.") from None
