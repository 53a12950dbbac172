"""The fouls that 8-ball, 9-ball and Kelly pool share."""

from itertools import takewhile

from referee.games.base import Game, conduct_fouls, contact_fouls
from referee.geometry import outside_by
from referee.reasons import Reason
from referee.shots import Contact, Cushion, Table
from referee.state import State
from referee.stroke import Fouls, Stroke
from referee.wording import ball_label

BREAK_RAILS = 4  # different object balls to a cushion, on a wpa break that pots nothing
SOFT_BREAK = f"broke with no pot and fewer than {BREAK_RAILS} balls to a cushion"
LINE_SLACKS = 3  # the head string is worked out and not seen, so a camera is less sure of it than of a ball


def numbered(count: int) -> tuple[str, ...]:
    return tuple(str(number) for number in range(1, count + 1))


def pool_fouls(game: Game, state: State, stroke: Stroke) -> Fouls:
    fouls = contact_fouls(stroke, game.on(state), game.on_text(state))
    if stroke.scratch:
        fouls[Reason.SCRATCH] = "potted the cue ball"
    fouls |= conduct_fouls(stroke)
    if stroke.first and not stroke.met_rail:
        fouls[Reason.NO_RAIL] = "sent no ball to a cushion or a pocket after the hit"
    return fouls | _official_fouls(state, stroke) if game.setup.rules == "wpa" else fouls


def is_soft_break(game: Game, state: State, stroke: Stroke) -> bool:
    applies = game.setup.rules == "wpa" and state.is_break and stroke.struck
    excused = Reason.SOFT_BREAK in stroke.allowance.excused
    return applies and not excused and not stroke.pots and len(stroke.railed - {"cue"}) < BREAK_RAILS


def _official_fouls(state: State, stroke: Stroke) -> Fouls:
    fouls, slack = {}, LINE_SLACKS * stroke.allowance.slack_mm
    span, start = state.sight.span, stroke.shot.start
    too_soon = stroke.struck and span and start is not None and span[0] < start < span[1] and not slack
    if too_soon or Reason.BALLS_MOVING in stroke.called:
        fouls[Reason.BALLS_MOVING] = "shot while balls were moving"
    table = state.measured if state.hand == "kitchen" and stroke.struck else None
    cue = state.sight.places.get("cue")
    if Reason.MISPLACED in stroke.called or (table and cue and outside_by(table, "kitchen", cue) > slack):
        fouls[Reason.MISPLACED] = "played the cue ball from outside the kitchen"
    elif table and stroke.first and _stayed_in_kitchen(state, stroke, table, slack):
        fouls[Reason.INSIDE_KITCHEN] = f"hit {ball_label(stroke.first[0])} before the cue ball had left the kitchen"
    return fouls


def _stayed_in_kitchen(state: State, stroke: Stroke, table: Table, slack_mm: float) -> bool:
    """Up to the first contact. A cushion at an unknown place may have been outside."""
    early = takewhile(lambda event: not isinstance(event, Contact), stroke.shot.events)
    bounces = [event.mm for event in early if isinstance(event, Cushion) and event.cushion != "head"]
    points = [*bounces, *(state.sight.places.get(ball) for ball in stroke.first)]
    return all(point and outside_by(table, "kitchen", point) < -slack_mm for point in points)
