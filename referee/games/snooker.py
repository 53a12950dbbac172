"""Snooker."""

import math
from dataclasses import replace

from referee.entries import Choice
from referee.games.base import Game, Outcome, conduct_fouls, foul
from referee.geometry import edge_clearance, fit_on_line, is_free, places_in_d, snooker_spots
from referee.racks import OFF_SPOT_RADII, is_packed
from referee.reasons import Reason
from referee.rulings import Placement
from referee.shots import Point, Said, Table, bare_name
from referee.state import Places, State, with_item
from referee.stroke import SLACK_MM, Fouls, Stroke
from referee.wording import ball_label, balls_label

VALUES = {"red": 1, "yellow": 2, "green": 3, "brown": 4, "blue": 5, "pink": 6, "black": 7}
COLOURS = tuple(VALUES)[1:]
REDS = tuple(f"red#{number}" for number in range(1, 16))
LEAST_PENALTY, TOP_PENALTY = 4, 7


def value(ball: str) -> int:
    return VALUES.get(bare_name(ball), 0)


def _reds(balls: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(ball for ball in balls if bare_name(ball) == "red")


class Snooker(Game):
    unit = "frame"
    opening_hand = "D"
    rack = (*REDS, *COLOURS)

    @property
    def _official(self) -> bool:
        return self.setup.rules == "wpbsa"

    def on(self, state: State) -> tuple[str, ...]:
        if state.on_colour:
            return tuple(ball for ball in state.balls if ball in COLOURS)
        return _reds(state.balls) or state.balls[:1]

    def on_text(self, state: State) -> str:
        return "a colour" if state.on_colour else balls_label(self.on(state)[:1])

    def needed(self, state: State) -> set[str]:
        lowest = 0 if state.on_colour else min(map(value, state.balls), default=VALUES["black"])
        return {colour for colour in COLOURS if VALUES[colour] >= lowest}

    def points_remaining(self, state: State) -> int | None:
        blacks = len(_reds(state.balls)) + state.on_colour
        return sum(map(value, state.balls)) + blacks * VALUES["black"]

    def misfit(self, state: State, said: Said) -> str | None:
        if self._official and state.last and state.last.foul and state.last.player != state.player:
            said = said.model_copy(update={"free_ball": False})
        return super().misfit(state, said)

    def assume(self, state: State, stroke: Stroke) -> State:
        played = next(iter((*stroke.first, *stroke.pots)), None)
        return replace(state, on_colour=played in COLOURS and played not in self.on(state) and "yellow" in state.balls)

    def judge(self, state: State, stroke: Stroke) -> Outcome:
        on, free = self._aim(state, stroke)
        fouls = stroke.upheld(self._fouls(state, stroke, on, free))
        outcome = self._foul(state, stroke, on, free, fouls) if fouls else self._fair(state, stroke, on, free)
        if state.balls == ("black",) and not state.on_colour and (fouls or stroke.pots):
            return self._last_black(outcome)
        return outcome

    def _aim(self, state: State, stroke: Stroke) -> tuple[tuple[str, ...], str | None]:
        """The balls on, which are none while no colour is nominated, and the free ball."""
        on, shot = self.on(state), stroke.shot
        played = (*stroke.first, *(stroke.touching if self._official else ()))
        if Reason.WRONG_BALL in stroke.allowance.excused:
            played = (*stroke.pots, *played)
        if Reason.WRONG_POT in stroke.allowance.excused and stroke.pots and not any(ball in on for ball in stroke.pots):
            return tuple(ball for ball in state.balls if value(ball) == value(played[0] if played else "")), None
        chosen = next((ball for ball in (shot.nominated, *played) if ball in COLOURS), None)
        if state.on_colour:
            return ((chosen,) if chosen else ()), None
        awarded = shot.free_ball or state.free_ball or (state.free_ball is None and shot.nominated)
        if not (self._official and awarded) or (not shot.nominated and any(ball in on for ball in stroke.first)):
            return on, None
        return on, None if chosen in on else chosen

    def _fouls(self, state: State, stroke: Stroke, on: tuple[str, ...], free: str | None) -> Fouls:
        fouls, allowed = {}, (*on, free)
        touching = stroke.touching if self._official and stroke.struck else ()
        astray = [ball for ball in stroke.first if ball not in allowed] or [
            ball for ball in stroke.first if free and free not in stroke.first
        ]
        if any(ball in touching for ball in stroke.first):
            fouls[Reason.PUSH] = "moved a ball that the cue ball was touching"
        elif not stroke.struck or any(ball in allowed for ball in touching):
            pass
        elif not stroke.first:
            fouls[Reason.NO_CONTACT] = "hit no ball"
        elif astray:
            wanted = ball_label(free or on[0]) if on else "a colour"
            fouls[Reason.WRONG_BALL] = f"hit {ball_label(astray[0])} first when on {wanted}"
        if stroke.scratch:
            fouls[Reason.SCRATCH] = "potted the cue ball"
        if wrong := [ball for ball in stroke.pots if ball not in allowed]:
            fouls[Reason.WRONG_POT] = f"potted {balls_label(wrong)} when not on"
        return fouls | conduct_fouls(stroke)

    def _foul(self, state: State, stroke: Stroke, on: tuple[str, ...], free: str | None, fouls: Fouls) -> Outcome:
        concerned = (*on, *stroke.first, *stroke.gone, *stroke.touched) if self._official else ()
        penalty = max([LEAST_PENALTY, *(value(ball) for ball in concerned if ball != free)]) if on else TOP_PENALTY
        other = 1 - self.side(state)
        after = replace(state, scores=with_item(state.scores, other, state.scores[other] + penalty), on_colour=False)
        spot = tuple(ball for ball in reversed(COLOURS) if ball in stroke.gone)
        outcome = foul(after, fouls, "D" if stroke.lost_cue else None, spot)
        if not on and _reds(stroke.first):
            outcome = outcome.because(Reason.REDS_TWICE)
        elif not on:
            outcome = outcome.because(Reason.NOT_NOMINATED, " with no colour nominated")
        choices: tuple[Choice, ...] = ("play", "pass", "rebreak") if state.is_break else ("play", "pass")
        return replace(outcome, what=f"{outcome.what}, {penalty} away", penalty=penalty, choices=choices)

    def _fair(self, state: State, stroke: Stroke, on: tuple[str, ...], free: str | None) -> Outcome:
        scoring = [ball for ball in stroke.pots if ball in on or ball == free]
        stays_down = () if state.on_colour or (on and on[0] != state.balls[0]) else on
        spot = tuple(ball for ball in reversed(COLOURS) if ball in stroke.pots and ball not in stays_down)
        if not scoring:
            return Outcome(replace(state, on_colour=False), (Reason.NO_POT,), "potted nothing", spot=spot)
        on_reds, side = bool(_reds(on)), self.side(state)
        points = len(scoring) if on_reds else value(on[0])
        after = replace(state, scores=with_item(state.scores, side, state.scores[side] + points), on_colour=on_reds)
        what = f"potted {balls_label(scoring)} for {points}"
        outcome = Outcome(after, (Reason.POT,), what, stays=True, spot=spot, points=points)
        return outcome.because(Reason.FREE_BALL, " with a free ball") if free in scoring else outcome

    def _last_black(self, outcome: Outcome) -> Outcome:
        state = outcome.state
        lead = state.scores[self.side(state)] - state.scores[1 - self.side(state)]
        if lead:
            return outcome.because(Reason.LAST_BLACK).won_by(state.player if lead > 0 else state.next_player)
        level = outcome.because(Reason.RESPOTTED_BLACK, ", which levels the scores")
        return replace(level, stays=False, hand="D", spot=("black",), choices=())

    def _spots(self, state: State, table: Table) -> dict[str, Point]:
        return {colour: state.match.ball_spots.get(colour, spot) for colour, spot in snooker_spots(table).items()}

    def placements(self, state: State, spot: tuple[str, ...], stroke: Stroke) -> tuple[Placement, ...]:
        table = state.measured
        if table is None:
            return tuple(Placement(name=ball, where="on its spot, or else on the highest free one") for ball in spot)
        spots, placed = self._spots(state, table), {}
        taken = [point for ball, point in state.sight.places.items() if ball not in spot]
        for ball in sorted(spot, key=lambda ball: not is_free(table, spots[ball], taken)):
            owner = next((each for each in (ball, *reversed(COLOURS)) if is_free(table, spots[each], taken)), None)
            point = spots[owner] if owner else fit_on_line(table, spots[ball], taken)
            where = f"on {'its' if owner == ball else f'the {owner}'} spot" if owner else "as near its spot as it fits"
            placed[ball] = Placement(name=ball, where=where, mm=point)
            taken.append(point)
        return tuple(placed[ball] for ball in spot)

    def after_foul(self, state: State, before: State) -> State:
        if not (self._official and state.choices):
            return state
        before_foul = replace(before, before_foul=None) if state.last and state.last.struck else None
        return replace(state, free_ball=self._is_snookered(state), before_foul=before_foul)

    def _is_snookered(self, state: State) -> bool | None:
        """On every ball on, from wherever the cue ball may be played."""
        table, on = state.match.table, self.on(state)
        places = {**state.sight.places, **{each.name: each.mm for each in state.placements if each.mm}}
        if table is None or not all(ball in places for ball in state.balls):
            return None
        blockers = [places[ball] for ball in state.balls if ball not in on]
        if state.hand:
            starts = [point for point in places_in_d(table) if state.measured and is_free(table, point, blockers)]
        else:
            starts = [places["cue"]] if "cue" in places else []
        room = max((edge_clearance(table, cue, places[ball], blockers) for cue in starts for ball in on), default=0)
        return None if abs(room) < SLACK_MM else room < 0

    def warnings(self, state: State) -> list[str]:
        name = self.setup.players[state.player]
        return [f"{name} is snookered after a foul, and has a free ball."] if state.free_ball else []

    def looks_racked(self, state: State, table: Table, places: Places) -> bool:
        return is_packed(table, [places[red] for red in _reds(tuple(places))], len(REDS))

    def rack_faults(self, state: State, table: Table, balls: Places) -> list[str]:
        spots, reach = self._spots(state, table), OFF_SPOT_RADII * table.ball_radius_mm
        seen = [colour for colour in COLOURS if colour in balls and state.sight.head_known]
        return [f"the {colour} is off its spot" for colour in seen if math.dist(balls[colour], spots[colour]) > reach]
