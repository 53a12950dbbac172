"""What one entry did, and the ruling that says so."""

from dataclasses import dataclass, replace
from typing import Any

from referee.games import Game
from referee.reasons import Reason
from referee.rulings import Ruling
from referee.state import State
from referee.wording import ZONES, capital, listed, rule_name


@dataclass(frozen=True, slots=True)
class Step:
    state: State
    ruling: Ruling
    refusal: str | None = None  # why it can't have happened

    def amended(self, **fields: Any) -> "Step":
        return replace(self, ruling=self.ruling.model_copy(update=fields))

    def doubted(self, *doubts: str) -> "Step":
        if not doubts:
            return self
        return self.amended(review=True, doubts=tuple(dict.fromkeys((*self.ruling.doubts, *doubts))))

    def warned(self, *warnings: str) -> "Step":
        return self.amended(warnings=(*self.ruling.warnings, *warnings)) if warnings else self

    def conflicting(self, cause: str) -> "Step":
        return self.amended(conflict=f"{capital(cause)}.").doubted(cause)

    def impossible(self, cause: str | None) -> "Step":
        """Refused when a person enters it, and kept as a conflict when it is in the log already."""
        return replace(self.conflicting(cause), refusal=cause) if cause else self


class Misfit(Exception):
    """The entry can't apply now. The message is a clause that names the cause and the cure."""


def step_to(game: Game, state: State, player: int, reasons: tuple[Reason, ...], sentence: str, **fields: Any) -> Step:
    setup = game.setup
    told = {
        "player": setup.players[player],
        "foul": False,
        "next_player": None if state.over else setup.players[state.player],
        "ball_in_hand": state.hand,
        "spot": (),
        "scores": setup.by_name(state.scores),
        "winner": name_of(game, state.winner),
        "over": state.over,
        "preset": setup.rules,
        "rule": rule_name(reasons[0]),
        "sentence": sentence,
        "reasons": reasons,
        "game_number": state.match.game_number,
        "balls_left": len(state.balls),
        "choices": state.choices,
        "match_winner": name_of(game, state.match.winner),
    }
    return Step(state, Ruling.model_validate(told | fields))


def noted(game: Game, state: State, reason: Reason, sentence: str) -> Step:
    return step_to(game, state, state.player, (reason,), sentence)


def name_of(game: Game, player: int | None) -> str | None:
    return None if player is None else game.setup.players[player]


def number_of(game: Game, name: str) -> int:
    if name not in game.setup.players:
        raise Misfit(f"{name!r} is not among the players; check the spelling")
    return game.setup.players.index(name)


def what_follows(game: Game, state: State, stays: bool = False) -> str:
    """Such as "Bo has ball in hand anywhere"."""
    if state.over and state.winner is None:
        return f"the {game.unit} ends with no winner"
    if state.winner is not None:
        names = game.setup.side_names(game.setup.side(state.winner))
        prize = f"the {game.unit}{'' if state.match.winner is None else ' and the match'}"
        return f"{listed(names)} {'wins' if len(names) == 1 else 'win'} {prize}"
    name = game.setup.players[state.player]
    if state.is_break:
        return f"{name} breaks"
    if state.hand:
        return f"{name} {'plays on with' if stays else 'has'} ball in hand {ZONES[state.hand]}"
    if state.choices:
        return f"{name} chooses how to go on"
    return f"{name} plays on" if stays else f"{name} is to play"


def over_cause(game: Game, state: State) -> str:
    if state.match.winner is not None:
        return "the match is already over; undo its last shot, or start a new match"
    return f"the {game.unit} is already over; start the next one, or undo its last shot"
