"""Which game a stroke belongs to: the one under way, a new one, or none."""

from dataclasses import dataclass, replace

from referee.games import Game
from referee.geometry import SAME_PLACE_RADII, is_near, places_of
from referee.judging.course import next_game, reracked
from referee.shots import Shot
from referee.state import State
from referee.wording import counted, listed

STRAY_BALLS = 2  # a camera may miss, imagine or misplace this many with no change to the table
FALSE_START_STROKES = 2  # a game given up this early was racked again, and not played out


@dataclass(frozen=True)
class Start:
    state: State
    in_play: bool = True
    warnings: tuple[str, ...] = ()


def find_game(game: Game, state: State, shot: Shot) -> Start:
    if state.match.winner is not None:
        return Start(state, in_play=False)
    if state.over:
        return _after_the_end(game, state, shot)
    if state.is_break:
        return _at_the_break(game, state, shot)
    moved = _moved(state, shot)
    if shot.racked and (moved is None or moved > STRAY_BALLS):
        return _given_up(game, state, _break(game, _instead(game, state), shot))
    if shot.by_camera and _gained(state, shot) > STRAY_BALLS and moved and moved > _count(shot) / 2:
        return _given_up(game, state, _joined(_instead(game, state)))
    return Start(state)


def _after_the_end(game: Game, state: State, shot: Shot) -> Start:
    if shot.racked or (shot.by_camera and _looks_racked(game, state, shot) and _hits_a_ball(shot)):
        return _break(game, next_game(game, state), shot)
    if shot.by_camera and state.sight.idle_strokes and _gained(state, shot) > STRAY_BALLS:
        return _joined(next_game(game, state))
    return Start(state, in_play=False)


def _at_the_break(game: Game, state: State, shot: Shot) -> Start:
    unplaced = not places_of(shot.before) or state.match.table is None
    whole = _count(shot) == 0 or (unplaced and _count(shot) >= len(game.rack))
    if shot.racked or whole or _looks_racked(game, state, shot):
        return _break(game, state, shot)
    # Between games one stroke on a loose table is somebody knocking a ball about; two running are play.
    if shot.by_camera and state.match.begun and not state.sight.idle_strokes:
        return Start(state, in_play=False)
    return _joined(state)


def _break(game: Game, state: State, shot: Shot) -> Start:
    state = game.at_break(replace(state, sight=replace(state.sight, head_known=shot.head_known)), shot)
    balls = {ball: point for ball, point in places_of(shot.before).items() if ball != "cue"}
    table, short = state.match.table, len(game.rack) - len(balls)
    if table and balls and not short:
        faults = game.rack_faults(state, table, balls)
    else:
        faults = [f"{counted(short, 'ball')} could not be seen"] * (bool(balls) and short > 0)
    return Start(state, warnings=(f"Check the rack: {listed(faults)}.",) * bool(faults))


def _joined(state: State) -> Start:
    words = "The break was not seen, so play is followed from the balls on the table."
    return Start(replace(state, is_break=False, joined=True, hand=None), warnings=(words,))


def _instead(game: Game, state: State) -> State:
    """The game that takes an unfinished one's place. One with no break may have been only a warm-up."""
    if state.strokes <= FALSE_START_STROKES or (state.joined and state.match.game_number == 1):
        return reracked(game, state, state.match.breaker)
    return next_game(game, state)


def _given_up(game: Game, state: State, start: Start) -> Start:
    words = f"The balls were racked again before {game.unit} {state.match.game_number} had a result."
    return replace(start, warnings=(words, *start.warnings))


def _looks_racked(game: Game, state: State, shot: Shot) -> bool:
    table = state.match.table
    state = replace(state, sight=replace(state.sight, head_known=shot.head_known))
    return table is not None and game.looks_racked(state, table, places_of(shot.before))


def _hits_a_ball(shot: Shot) -> bool:
    return any(event.type == "ball" for event in shot.events)


def _count(shot: Shot) -> int:
    return sum(ball.ball != "cue" for ball in shot.before or ())


def _gained(state: State, shot: Shot) -> int:
    return _count(shot) - len(state.balls)


def _moved(state: State, shot: Shot) -> int | None:
    """How many object balls lie where the last stroke left none. None: there are no positions to compare."""
    table, left = state.match.table, state.sight.left.values()
    now = [point for ball, point in places_of(shot.before).items() if ball != "cue"]
    if not (table and left and now):
        return None
    return sum(not is_near(point, left, SAME_PLACE_RADII * table.ball_radius_mm) for point in now)
