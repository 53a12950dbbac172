"""8-ball, with numbered or English balls."""

from dataclasses import replace

from referee.entries import Group
from referee.games.base import Game, Outcome, fair, foul
from referee.games.pool import SOFT_BREAK, is_soft_break, numbered, pool_fouls
from referee.racks import Rack, is_not
from referee.reasons import Reason
from referee.setup import Setup
from referee.shots import Table, bare_name
from referee.state import Places, State
from referee.stroke import Fouls, Stroke
from referee.wording import ball_label, balls_label

GROUP_SIZE = 7
ENGLISH = (
    *(f"red#{number}" for number in numbered(GROUP_SIZE)),
    "black",
    *(f"yellow#{number}" for number in numbered(GROUP_SIZE)),
)


class EightBall(Game):
    decider: str

    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        english = setup.balls == "english"
        self.rack = ENGLISH if english else numbered(2 * GROUP_SIZE + 1)
        self.decider = self.rack[GROUP_SIZE]
        self.groups: tuple[Group, Group] = ("reds", "yellows") if english else ("solids", "stripes")
        self._group_of = {ball: self.groups[at > GROUP_SIZE] for at, ball in enumerate(self.rack) if at != GROUP_SIZE}
        self._eight = ball_label(self.decider)

    def group_balls(self, state: State, side: int) -> tuple[str, ...] | None:
        return self._left(state, state.groups[side]) if state.groups else None

    def on(self, state: State) -> tuple[str, ...]:
        own = self.group_balls(state, self.side(state))
        if own is not None:
            return own or (self.decider,)
        if state.is_break or self._may_claim(state):
            return state.balls
        return tuple(ball for ball in state.balls if ball != self.decider)

    def on_text(self, state: State) -> str:
        on = self.on(state)
        if on == (self.decider,):
            return self._eight
        if state.groups:
            return state.groups[self.side(state)]
        return "any ball" if self.decider in on else f"any ball but {self._eight}"

    def judge(self, state: State, stroke: Stroke) -> Outcome:
        fouls = stroke.upheld(pool_fouls(self, state, stroke))
        if state.is_break:
            return self._break(state, stroke, fouls)
        if self.decider in stroke.first and not state.groups and self._may_claim(state):
            state = self._with_group(state, next(group for group in self.groups if not self._left(state, group)))
        if self.decider in stroke.gone:
            return self._eight_down(state, stroke, fouls)
        return foul(state, fouls, "anywhere") if fouls else self._fair(state, stroke)

    def rack_faults(self, state: State, table: Table, balls: Places) -> list[str]:
        rack = Rack.read(table, balls)
        one, other = (self._group_of.get(ball, f"{bare_name(ball)}s") for ball in rack.corners)
        faults = [f"{self._eight} is not in the centre"] * is_not(rack.centre, self.decider)
        return faults + ["both back corners are of one group"] * (one == other and one in self.groups) + rack.faults

    def _left(self, state: State, group: Group) -> tuple[str, ...]:
        return tuple(ball for ball in state.balls if self._group_of.get(ball) == group)

    def _may_claim(self, state: State) -> bool:
        """With no groups on record, the 8 is on if nothing else is, or if an unseen start may have cleared a group."""
        cleared = [not self._left(state, group) for group in self.groups]
        return all(cleared) or (state.joined and any(cleared))

    def _with_group(self, state: State, group: Group) -> State:
        in_order = (group == self.groups[0]) == (self.side(state) == 0)
        return replace(state, groups=self.groups if in_order else self.groups[::-1])

    def _break(self, state: State, stroke: Stroke, fouls: Fouls) -> Outcome:
        outcome = foul(state, fouls, "kitchen") if fouls else fair(state, stroke)
        if self.decider in stroke.gone:
            return self._eight_on_break(outcome, bool(fouls))
        if not is_soft_break(self, state, stroke):
            return outcome
        if fouls:
            outcome = replace(outcome, reasons=(*outcome.reasons, Reason.ILLEGAL_BREAK))
        else:
            outcome = Outcome(state, (Reason.ILLEGAL_BREAK,), SOFT_BREAK)
        return replace(outcome, choices=("play", "rerack", "rebreak"))

    def _eight_on_break(self, outcome: Outcome, fouled: bool) -> Outcome:
        state, option = outcome.state, self.setup.options.eight_on_break
        outcome = outcome.because(
            Reason.EIGHT_ON_BREAK, f", with {self._eight} gone on the break" if fouled else " on the break"
        )
        if option == "spot":
            return replace(
                outcome, spot=(self.decider,), choices=("play", "rerack") if self.setup.rules == "wpa" else ()
            )
        return outcome.won_by(state.player if option == "win" and not fouled else state.next_player)

    def _eight_down(self, state: State, stroke: Stroke, fouls: Fouls) -> Outcome:
        if fouls:
            told = next(iter(fouls)) is Reason.OFF_TABLE and self.decider in stroke.off
            lost = foul(state, fouls, None).because(Reason.EIGHT_ON_FOUL, "" if told else f" and lost {self._eight}")
        elif self.group_balls(state, self.side(state)) != ():
            lost = Outcome(state, (Reason.EIGHT_EARLY,), f"potted {self._eight} with no group cleared beforehand")
        elif self.decider not in self._as_called(stroke):
            lost = Outcome(state, (Reason.EIGHT_NOT_AS_CALLED,), f"potted {self._eight}, but not as called")
        else:
            return Outcome(state, (Reason.EIGHT_POTTED,), f"potted {self._eight}").won_by(state.player)
        return lost.won_by(state.next_player)

    def _is_safety(self, stroke: Stroke) -> bool:
        return stroke.shot.safety and self.setup.rules == "wpa"

    def _as_called(self, stroke: Stroke) -> list[str]:
        """With no call, every pot counts as called. English balls of one colour can't be told apart."""
        call = stroke.shot.call
        if self._is_safety(stroke):
            return []
        return [
            ball
            for ball, pocket in stroke.pots.items()
            if call is None
            or (bare_name(ball) == bare_name(call.ball) and (pocket == call.pocket or None in (pocket, call.pocket)))
        ]

    def _fair(self, state: State, stroke: Stroke) -> Outcome:
        if self._is_safety(stroke):
            return Outcome(state, (Reason.SAFETY,), "played a safety")
        outcome, made = fair(state, stroke), [self._group_of[ball] for ball in self._as_called(stroke)]
        if not stroke.pots:
            return outcome
        if not made:
            return Outcome(state, (Reason.NOT_AS_CALLED,), f"{outcome.what}, but not as called")
        if state.groups:
            if state.groups[self.side(state)] in made:
                return outcome
            return Outcome(state, (Reason.NO_POT,), f"potted only {balls_label(stroke.pots)}, of the other group")
        # In a game joined late the groups may be set already, and a fluke would give them out the wrong way round.
        fluke = state.joined and made[0] not in map(self._group_of.get, stroke.first)
        if fluke or (self.setup.rules == "wpa" and len(set(made)) > 1):
            return replace(outcome, what=f"{outcome.what}, and the table stays open")
        outcome = replace(outcome, state=self._with_group(state, made[0]))
        return outcome.because(Reason.GROUPS_SET, f" and takes {made[0]}")
