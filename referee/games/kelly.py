"""Kelly pool."""

import hashlib
from dataclasses import replace

from referee.games.base import Game, Outcome, fair, foul
from referee.games.pool import numbered, pool_fouls
from referee.racks import Rack, is_not
from referee.reasons import Reason
from referee.setup import PEAS
from referee.shots import Table
from referee.state import Places, State
from referee.stroke import Stroke
from referee.wording import listed


def deal(seed: int, draw: int, players: int) -> tuple[int, ...]:
    """By a hash, which no release of Python changes, so a stored match always deals the same."""
    return tuple(sorted(PEAS, key=lambda pea: hashlib.sha256(f"{seed} {draw} {pea}".encode()).digest())[:players])


class Kelly(Game):
    rack = numbered(len(PEAS))

    def on(self, state: State) -> tuple[str, ...]:
        return state.balls[:1]

    def judge(self, state: State, stroke: Stroke) -> Outcome:
        if fouls := stroke.upheld(pool_fouls(self, state, stroke)):
            return foul(state, fouls, "kitchen", tuple(sorted(stroke.gone, key=int)))
        outcome, peas = fair(state, stroke), state.match.peas or ()
        owners = [player for player, pea in enumerate(peas) if str(pea) in stroke.pots and player not in state.dead]
        if state.player in owners:
            return Outcome(state, (Reason.OWN_BALL,), "potted their own ball").won_by(state.player)
        if owners:
            names = listed(self.setup.players[player] for player in owners)
            outcome = replace(outcome, state=replace(state, dead=state.dead | set(owners)))
            outcome = outcome.because(Reason.KILLED, f" and killed {names}")
        if len(outcome.state.dead) == len(self.setup.players):
            return outcome.because(Reason.ALL_DEAD, ", leaving nobody alive").won_by(None)
        if all(ball in stroke.pots for ball in state.balls):
            return outcome.because(Reason.TABLE_CLEARED, ", which clears the table").won_by(None)
        return outcome

    def warnings(self, state: State) -> list[str]:
        if state.match.peas is None:
            return ["No peas have been dealt, so nobody can win or be killed."]
        if state.is_break and state.match.game_number > 1 and self.setup.seed is None:
            return ["Unless new peas are entered, the players keep those of the last game."]
        return []

    def rack_faults(self, state: State, table: Table, balls: Places) -> list[str]:
        rack = Rack.read(table, balls)
        faults = ["the 1 is not at the front"] * is_not(rack.apex, "1")
        astray = any(is_not(corner, "2", "3") for corner in rack.corners)
        return faults + ["the 2 and the 3 are not in the back corners"] * astray + rack.faults
