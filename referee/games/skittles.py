"""Skittle Pins."""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace

from referee.games.base import Game, Outcome, conduct_fouls, contact_fouls, foul
from referee.geometry import cushion_gaps, fit_on_line, is_near, outside_by, passing_distance, places_of, turned
from referee.racks import OFF_SPOT_RADII
from referee.reasons import Reason
from referee.rulings import Placement
from referee.setup import SKITTLES_TARGET
from referee.shots import Point, Shot, Table, bare_name
from referee.state import Places, State, with_item
from referee.stroke import Fouls, Stroke
from referee.wording import listed, pin_label

TARGET = SKITTLES_TARGET
BALL_POINTS = {"red": 3, "yellow": 2}
PIN_POINTS = {"brown": 5, "blue": 10, "red": 50}
DEAD_END = TARGET - 1  # no shot scores 1
PIN_LENGTH_MM, PIN_RADIUS_MM = 85.0, 10.0  # pins are 76 to 89 mm tall and 20 mm wide
SEARCH_STEP_MM, SEARCH_RINGS, SEARCH_WAYS = 5.0, 80, 24  # a hand stands a pin no more exactly, and never 400 mm away


class Skittles(Game):
    opening_hand = "D"
    rack = ("red", "yellow")
    pins = ("brown", "blue", "red", "black#1", "black#2")

    def on(self, state: State) -> tuple[str, ...]:
        return ("red",) if state.is_break else self.rack

    def on_text(self, state: State) -> str:
        return "the red" if state.is_break else "the red or the yellow"

    def needed(self, state: State) -> set[str]:
        return set(self.rack)

    def judge(self, state: State, stroke: Stroke) -> Outcome:
        points = sum(BALL_POINTS[ball] for ball in stroke.pots)
        points += BALL_POINTS.get(stroke.last or "", 0) if stroke.scratch else 0
        points += sum(PIN_POINTS.get(pin, 0) for pin, by in stroke.felled.items() if by != "cue")
        fouls = stroke.upheld(self._fouls(state, stroke, points))
        score = state.scores[self.side(state)] + points
        if fouls:
            outcome = self._foul(state, stroke, fouls)
        elif score > TARGET:
            words = f"went over {TARGET} and starts again from 0"
            outcome = foul(self._with_score(state, 0), {Reason.OVER_TARGET: words}, None)
        elif points:
            after = self._with_score(state, score)
            outcome = Outcome(after, (Reason.SCORE,), f"scored {points} to reach {score}", stays=True, points=points)
            outcome = outcome.because(Reason.ON_TARGET).won_by(state.player) if score == TARGET else outcome
        else:
            outcome = Outcome(state, (Reason.NO_POT,), "scored nothing")
        return replace(outcome, hand=outcome.hand or ("D" if stroke.lost_cue else None), spot=stroke.gone)

    def _with_score(self, state: State, score: int) -> State:
        return replace(state, scores=with_item(state.scores, self.side(state), score))

    def _fouls(self, state: State, stroke: Stroke, points: int) -> Fouls:
        fouls = {}
        if any(bare_name(pin) == "black" for pin in (*stroke.felled, *stroke.pins_off)):
            fouls[Reason.BLACK_PIN] = "felled a black pin"
        if by_cue := [pin_label(pin) for pin, by in stroke.felled.items() if by == "cue"]:
            fouls[Reason.CUE_PIN] = f"felled {listed(by_cue)} with the cue ball"
        fouls |= contact_fouls(stroke, self.on(state), self.on_text(state))
        said = Reason.PIN_SNOOKER in stroke.called
        if Reason.NO_CONTACT in fouls and (said or self._is_snookered(state, stroke.allowance.slack_mm)):
            fouls[Reason.PIN_SNOOKER] = "hit no ball from behind the pins"
        if stroke.pins_off:
            fouls[Reason.OFF_TABLE] = f"drove {listed(map(pin_label, stroke.pins_off))} off the table"
        fouls |= conduct_fouls(stroke)
        if stroke.struck and state.is_break and not stroke.cue_cushions:
            fouls[Reason.OPENING_CUSHION] = "opened without the cue ball touching a cushion"
        may_have_hit = stroke.first or (stroke.shot.unseen and not stroke.scratch)
        if may_have_hit and not points and not stroke.felled:
            fouls[Reason.NO_SCORE] = "scored nothing"
        return fouls

    def _foul(self, state: State, stroke: Stroke, fouls: Fouls) -> Outcome:
        outcome = foul(state, fouls, "anywhere" if Reason.PIN_SNOOKER in fouls else None)
        wipes = Reason.BLACK_PIN in fouls or (Reason.CUE_PIN in fouls and self.setup.options.cue_pin_wipes_visit)
        if not (wipes and state.visit_points):
            return outcome
        return replace(
            outcome,
            state=self._with_score(state, max(state.scores[self.side(state)] - state.visit_points, 0)),
            reasons=(*outcome.reasons, Reason.VISIT_WIPED),
            what=f"{outcome.what} and loses this turn's {state.visit_points} points",
        )

    def _is_snookered(self, state: State, slack_mm: float) -> bool:
        """A standing pin is in the way of a full hit on each ball."""
        table, places = state.match.table, state.sight.places
        if table is None or not all(ball in places for ball in ("cue", *self.rack)):
            return False
        pins = [pin.mm for pin in state.sight.pins if pin.standing and pin.mm]
        reach, cue = table.ball_radius_mm + PIN_RADIUS_MM - slack_mm, places["cue"]
        return all(
            passing_distance(
                cue, places[ball], (pin for pin in pins if math.dist(cue, pin) < math.dist(cue, places[ball]))
            )
            < reach
            for ball in self.rack
        )

    def unheard_excuse(self, state: State, shot: Shot, fouls: Collection[Reason]) -> str | None:
        """With no spots to go by, the first shot seen only looks like an opening."""
        assumed = shot.by_camera and not (state.match.begun or state.match.ball_spots or shot.racked)
        opening_only = {Reason.WRONG_BALL, Reason.OPENING_CUSHION}.issuperset(fouls)
        return "the game may have been under way, with this not its opening shot" if assumed and opening_only else None

    def warnings(self, state: State) -> list[str]:
        return [
            f"{name} is on {DEAD_END} and can't win from there: no shot scores 1."
            for name, score in self.setup.by_name(state.scores).items()
            if score == DEAD_END
        ]

    def looks_racked(self, state: State, table: Table, places: Places) -> bool:
        """There is no pack to see: the cue ball is at the head end, and the others are on their spots, if known."""
        if "cue" not in places:
            return state.is_break
        ends = [places["cue"]] + [turned(table, places["cue"])] * (not state.sight.head_known)
        at_head = any(outside_by(table, "kitchen", cue) < table.ball_radius_mm for cue in ends)
        spots = {} if state.is_break else {**state.sight.ball_spots, **state.match.ball_spots}
        reach = 2 * OFF_SPOT_RADII * table.ball_radius_mm  # a spot that is only remembered is found less exactly
        return at_head and all(math.dist(places[ball], spots[ball]) < reach for ball in spots if ball in places)

    def at_break(self, state: State, shot: Shot) -> State:
        balls = {ball: point for ball, point in places_of(shot.before).items() if ball in self.rack}
        pins = {pin.pin: pin.mm for pin in shot.pins_before if pin.mm}
        return replace(state, sight=replace(state.sight, ball_spots=balls, pin_spots=pins))

    def placements(self, state: State, spot: tuple[str, ...], stroke: Stroke) -> tuple[Placement, ...]:
        table, placements = state.match.table, []
        balls = list(state.sight.places.values())
        for ball in spot:
            start = state.match.ball_spots.get(ball) or state.sight.ball_spots.get(ball)
            point = fit_on_line(table, start, balls) if table and start else start
            where = "on its starting spot" if point == start else "as near its starting spot as it fits"
            placements.append(Placement(name=ball, where=where, mm=point))
            balls += [point] if point else []
        lying = {pin.pin: pin.mm for pin in stroke.shot.pins_after}
        down = dict.fromkeys((*stroke.felled, *stroke.pins_off))
        standing = [point for pin, point in lying.items() if point and pin not in down]
        for pin in down:
            if pin in stroke.pins_off:
                point, where = state.match.pin_spots.get(pin) or state.sight.pin_spots.get(pin), "on its starting spot"
            else:
                point, where = lying.get(pin), "where it lies, a pin's length from any ball or cushion"
                point = _standing_place(table, point, balls, standing) if table and point else point
            placements.append(Placement(name=pin, what="pin", where=where, mm=point))
            standing += [point] if point else []
        return tuple(placements)


def _standing_place(table: Table, lying: Point, balls: list[Point], pins: list[Point]) -> Point:
    clear = PIN_LENGTH_MM + PIN_RADIUS_MM
    for point in _outward(lying):
        crowded = is_near(point, balls, clear + table.ball_radius_mm) or is_near(point, pins, 2 * PIN_RADIUS_MM)
        if not crowded and min(cushion_gaps(table, point).values()) >= clear:
            return point
    return lying


def _outward(centre: Point) -> Iterator[Point]:
    yield centre
    for ring in range(1, SEARCH_RINGS):
        for way in range(SEARCH_WAYS):
            angle, reach = math.tau * way / SEARCH_WAYS, ring * SEARCH_STEP_MM
            yield round(centre[0] + reach * math.cos(angle), 1), round(centre[1] + reach * math.sin(angle), 1)
