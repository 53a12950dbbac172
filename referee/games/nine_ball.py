"""9-ball."""

from collections.abc import Collection
from dataclasses import replace

from referee.games.base import Game, Outcome, fair, foul
from referee.games.pool import SOFT_BREAK, is_soft_break, numbered, pool_fouls
from referee.racks import Rack, is_not
from referee.reasons import Reason
from referee.shots import Shot, Table
from referee.state import Places, State, with_item
from referee.stroke import Stroke

WAIVED_BY_PUSH_OUT = frozenset({Reason.NO_CONTACT, Reason.WRONG_BALL, Reason.NO_RAIL})
LOSING_FOULS = 3


class NineBall(Game):
    rack = numbered(9)
    decider = "9"

    def on(self, state: State) -> tuple[str, ...]:
        return state.balls[:1]

    def judge(self, state: State, stroke: Stroke) -> Outcome:
        pushed = stroke.struck and stroke.shot.push_out and state.may_push_out
        found = pool_fouls(self, state, stroke)
        if is_soft_break(self, state, stroke):
            found[Reason.SOFT_BREAK] = SOFT_BREAK
        fouls = stroke.upheld(
            {key: words for key, words in found.items() if not (pushed and key in WAIVED_BY_PUSH_OUT)}
        )
        side, spot = self.side(state), ("9",) if "9" in stroke.gone else ()
        count = state.fouls[side] + 1 if fouls else 0
        after = replace(state, fouls=with_item(state.fouls, side, count), may_push_out=state.is_break and not fouls)
        if count >= LOSING_FOULS:
            third = foul(after, fouls, None).because(Reason.THREE_FOULS, " for a third foul in a row")
            return third.won_by(state.next_player)
        if fouls:
            return foul(after, fouls, "anywhere", spot)
        if pushed:
            return Outcome(after, (Reason.PUSH_OUT,), "pushed out", spot=spot, choices=("play", "pass"))
        outcome = fair(after, stroke)
        return outcome.because(Reason.NINE_POTTED).won_by(state.player) if spot else outcome

    def unheard_excuse(self, state: State, shot: Shot, fouls: Collection[Reason]) -> str | None:
        if shot.by_camera and not state.turns_sure and state.fouls[self.side(state)] == LOSING_FOULS - 1:
            return "an earlier shot was in doubt, so it may not be this player's third foul"
        possible = state.may_push_out and shot.source != "person" and WAIVED_BY_PUSH_OUT.issuperset(fouls)
        return "it may have been a push out" if possible else None

    def warnings(self, state: State) -> list[str]:
        return [
            f"{name} is on two fouls: a third in a row loses the game."
            for name, fouls in self.setup.by_name(state.fouls).items()
            if fouls == LOSING_FOULS - 1
        ]

    def rack_faults(self, state: State, table: Table, balls: Places) -> list[str]:
        rack = Rack.read(table, balls)
        faults = ["the 1 is not at the front"] * is_not(rack.apex, "1")
        return faults + ["the 9 is not in the centre"] * is_not(rack.centre, "9") + rack.faults
