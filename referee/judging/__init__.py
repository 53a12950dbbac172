"""One pure function from a state and an entry to the next state and a ruling."""

from referee.entries import Entry
from referee.games import Game
from referee.judging.handling import rule_handling
from referee.judging.spoken import rule_spoken
from referee.judging.step import Step
from referee.judging.strokes import rule_stroke
from referee.shots import Shot
from referee.state import State


def rule_entry(game: Game, state: State, entry: Entry) -> Step:
    """Never raises: an entry that can't have happened gives a step with a `refusal`."""
    if not isinstance(entry, Shot):
        return rule_spoken(game, state, entry)
    return rule_stroke(game, state, entry) if entry.kind == "stroke" else rule_handling(game, state, entry)
