"""What each game must decide, and what they all share."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from dataclasses import dataclass, replace

from referee.entries import Choice, Zone
from referee.geometry import fit_on_line, foot_spot
from referee.racks import is_packed
from referee.reasons import Reason
from referee.rulings import Placement
from referee.setup import Setup
from referee.shots import Said, Shot, Table
from referee.state import Places, State
from referee.stroke import Fouls, Stroke
from referee.wording import ball_label, balls_label

_CALLED = {
    Reason.PUSH: "played a push stroke",
    Reason.DOUBLE_HIT: "hit the cue ball twice",
    Reason.CALLED: "was called for a foul",
}


@dataclass(frozen=True)
class Outcome:
    """A game's judgement of one stroke. `state` has the game's own changes; the turn and the balls are as they were."""

    state: State
    reasons: tuple[Reason, ...]
    what: str  # follows the player's name: "potted the 3"
    stays: bool = False
    hand: Zone | None = None
    spot: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()
    over: bool = False
    winner: int | None = None
    points: int = 0
    penalty: int = 0

    def because(self, reason: Reason, words: str = "") -> "Outcome":
        """With a new deciding reason."""
        return replace(self, reasons=(reason, *self.reasons), what=self.what + words)

    def won_by(self, winner: int | None) -> "Outcome":
        return replace(self, over=True, winner=winner)


def foul(state: State, fouls: Fouls, hand: Zone | None, spot: tuple[str, ...] = ()) -> Outcome:
    return Outcome(state, tuple(fouls), next(iter(fouls.values())), hand=hand, spot=spot)


def fair(state: State, stroke: Stroke) -> Outcome:
    """A stroke with no foul, where any pot keeps the turn."""
    if stroke.pots:
        return Outcome(state, (Reason.POT,), f"potted {balls_label(stroke.pots)}", stays=True)
    return Outcome(state, (Reason.NO_POT,), "potted nothing")


def contact_fouls(stroke: Stroke, on: Collection[str], wanted: str) -> Fouls:
    """Of balls hit at one instant, one that is on is enough."""
    if not stroke.struck:
        return {}
    if not stroke.first:
        return {Reason.NO_CONTACT: "hit no ball"}
    if not any(ball in on for ball in stroke.first):
        return {Reason.WRONG_BALL: f"hit {ball_label(stroke.first[0])} first when on {wanted}"}
    return {}


def conduct_fouls(stroke: Stroke) -> Fouls:
    """What is a foul in every game."""
    fouls = {}
    if stroke.off:
        fouls[Reason.OFF_TABLE] = f"drove {balls_label(stroke.off)} off the table"
    if stroke.touched:
        fouls[Reason.TOUCH] = f"touched {balls_label(dict.fromkeys(stroke.touched))}"
    fouls |= {reason: _CALLED[reason] for reason in stroke.called if reason in _CALLED}
    if fouls or stroke.struck:
        return fouls
    return {Reason.CALLED: _CALLED[Reason.CALLED]} if stroke.called else {Reason.TOUCH: "touched a ball"}


class Game(ABC):
    """The rules of one game under one set-up. It keeps no state."""

    unit = "game"
    opening_hand: Zone = "kitchen"
    rack: tuple[str, ...]  # every object ball, lowest first
    pins: tuple[str, ...] = ()
    decider: str | None = None  # the ball whose pot ends the game

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def on(self, state: State) -> tuple[str, ...]:
        """The balls that may be hit first."""

    @abstractmethod
    def judge(self, state: State, stroke: Stroke) -> Outcome: ...

    def on_text(self, state: State) -> str:
        return balls_label(self.on(state))

    def side(self, state: State) -> int:
        return self.setup.side(state.player)

    def in_order(self, balls: Collection[str]) -> tuple[str, ...]:
        return tuple(ball for ball in self.rack if ball in balls)

    def needed(self, state: State) -> set[str]:
        """The balls that must be in play for the game to go on, given those that are."""
        return {self.decider} if self.decider else set()

    def misfit(self, state: State, said: Said) -> str | None:
        """Why this can't be said now."""
        if said.push_out and not state.may_push_out:
            return "a push out is allowed only in 9-ball, on the shot right after a foul-free break"
        if said.free_ball:
            return "a free ball is given only in snooker under the wpbsa rules, right after a foul"
        return None

    def unheard_excuse(self, state: State, shot: Shot, fouls: Collection[Reason]) -> str | None:
        """What the players may know that would make these no fouls. They stand, and are marked for review."""
        return None

    def looks_racked(self, state: State, table: Table, places: Places) -> bool:
        return is_packed(table, [point for name, point in places.items() if name != "cue"], len(self.rack))

    def rack_faults(self, state: State, table: Table, balls: Places) -> list[str]:
        """What is wrong with a rack of the right number of balls."""
        return []

    def assume(self, state: State, stroke: Stroke) -> State:
        """What the first stroke seen says of a game that was already under way."""
        return state

    def at_break(self, state: State, shot: Shot) -> State:
        """Notes what the game needs from the opening layout."""
        return state

    def placements(self, state: State, spot: tuple[str, ...], stroke: Stroke) -> tuple[Placement, ...]:
        """Where things go back. `state` has the table as the stroke left it."""
        table, taken = state.measured, list(state.sight.places.values())
        placements: list[Placement] = []
        for ball in spot:
            point = table and fit_on_line(table, foot_spot(table), taken)
            shifted = point != foot_spot(table) if table else bool(placements)
            where = "on the long line, as near the foot spot as it fits" if shifted else "on the foot spot"
            placements.append(Placement(name=ball, where=where, mm=point))
            taken += [point] if point else []
        return tuple(placements)

    def after_foul(self, state: State, before: State) -> State:
        """What the incoming player gains from the position left."""
        return state

    def warnings(self, state: State) -> list[str]:
        """What the players should bear in mind now."""
        return []

    def group_balls(self, state: State, side: int) -> tuple[str, ...] | None:
        return None

    def points_remaining(self, state: State) -> int | None:
        return None
