"""Which game a stroke belongs to: the one under way, a new one, or none."""

from dataclasses import dataclass, replace

from referee.belief.branch import Branch
from referee.belief.sight import Sight, World
from referee.geometry import SAME_PLACE_RADII, is_near, places_of, turned
from referee.reasons import Reason
from referee.rules.course import next_game, over_cause, reracked
from referee.rules.free_play import with_practice_next
from referee.rules.game import AnyGame
from referee.rules.state import AnyState
from referee.rules.step import noted
from referee.shots import Shot
from referee.wording import ball_label, counted, listed

STRAY_BALLS = 2  # a camera may miss, imagine or misplace this many with no change to the table
FALSE_START_STROKES = 2  # a game given up this early was racked again, and not played out


@dataclass(frozen=True)
class Start:
    world: World
    in_play: bool = True
    given_up: bool = False  # it takes the place of a game that has no result
    warnings: tuple[str, ...] = ()
    late: bool = False  # its break, and at least one stroke more, went by as knocking about


def on_table_of(world: World, shot: Shot) -> World:
    state = world.state
    if shot.table is not None and shot.table != state.match.table:
        return World(replace(state, match=replace(state.match, table=shot.table)), world.sight)
    return world if state.lie.head_known and shot.head_known else _the_same_way_round(world, shot)


def _the_same_way_round(world: World, shot: Shot) -> World:
    """A camera that learns which end is the head may measure from the other end from then on."""
    state, table, moved = world.state, world.state.match.table, _moved(world, shot)
    if not (table and moved and shot.by_camera):
        return world
    left, places = (
        {ball: turned(table, point) for ball, point in each.items()} for each in (world.sight.left, state.lie.places)
    )
    other = World(replace(state, lie=replace(state.lie, places=places)), replace(world.sight, left=left))
    return other if (_moved(other, shot) or 0) < moved / 2 else world


def find_game(game: AnyGame, world: World, shot: Shot) -> Start:
    state = world.state
    if state.match.winner is not None:
        return Start(world, in_play=False)
    if state.over or state.is_break:
        start = (_after_the_end if state.over else _at_the_break)(game, world, shot)
        return _unless_free(start, world, shot) if shot.by_camera and start.in_play else start
    moved = _moved(world, shot)
    if shot.racked and (moved is None or moved > STRAY_BALLS):
        return _given_up(game, state, _break(game, _instead(game, world), shot))
    if shot.by_camera and gained(state, shot) > STRAY_BALLS and moved and moved > _count(shot) / 2:
        return _given_up(game, state, _joined(_instead(game, world)))
    return Start(world)


def _unless_free(start: Start, world: World, shot: Shot) -> Start:
    state, moved = world.state, _moved(world, shot)
    if state.waiting == "practice" and moved is not None and moved <= STRAY_BALLS:
        return Start(world, in_play=False)  # a pack that the practice break left whole
    if state.waiting and not start.world.state.is_break:
        return Start(world, in_play=False)
    if state.match.practice_next and start.world.state.is_break:
        practice = replace(with_practice_next(state, False), waiting="practice")
        return Start(World(practice, world.sight.racked()), in_play=False)
    return Start(world, in_play=False) if state.match.practice_next else start


def may_have_missed_break(game: AnyGame, world: World, shot: Shot) -> bool:
    state = world.state
    if _looks_racked(game, state, shot):
        return False
    return not state.match.practice_next and (not state.waiting or world.sight.rack_seen)


def paused(game: AnyGame, world: World, shot: Shot) -> Branch:
    reason = Reason.NOT_IN_PLAY if shot.kind == "stroke" else Reason.LAWFUL_HANDLING
    return Branch(
        noted(game.setup, world.state, reason, "The refereeing is paused, so this does not count."), world.sight
    )


def not_in_play(game: AnyGame, world: World, shot: Shot) -> Branch:
    state, sight = world.state, world.sight
    why = f"This {game.unit} is practice" if state.waiting == "practice" else f"No {game.unit} is under way"
    step = noted(game.setup, state, Reason.NOT_IN_PLAY, f"{why}, so this shot does not count.")
    left = places_of(shot.after) if state.waiting == "practice" else sight.left
    idle = Branch(step, replace(sight, idle_strokes=sight.idle_strokes + 1, rack_seen=False, left=left))
    if not shot.by_camera:
        return idle.with_step(step.impossible(over_cause(game, state)))
    if game.decider and is_decider_back(game, world, shot) and not sight.idle_strokes:
        return replace(
            idle, passing=(f"{ball_label(game.decider)} is still on the table, so the game may not be over",)
        )
    return idle


def is_table_reset(game: AnyGame, world: World, shot: Shot) -> bool:
    """Since the game ended, so that what lies on it says nothing of the last stroke."""
    state = world.state
    return state.over and (
        world.sight.handled or shot.racked or gained(state, shot) > STRAY_BALLS or _looks_racked(game, state, shot)
    )


def is_decider_back(game: AnyGame, world: World, shot: Shot) -> bool:
    """The ball that ended the game is on the table, and nobody was seen to put it there."""
    down = world.state.over and game.decider not in world.state.balls and not is_table_reset(game, world, shot)
    return down and any(ball.ball == game.decider for ball in shot.before or ())


def is_false_start(world: World) -> bool:
    """A game with no break may have been only a warm-up."""
    return world.state.strokes <= FALSE_START_STROKES or (world.sight.joined and world.state.match.game_number == 1)


def gained(state: AnyState, shot: Shot) -> int:
    return _count(shot) - len(state.balls)


def following(game: AnyGame, world: World) -> World:
    """The next game, racked."""
    return World(next_game(game, world.state), world.sight.racked())


def _after_the_end(game: AnyGame, world: World, shot: Shot) -> Start:
    if shot.racked or (shot.by_camera and _looks_racked(game, world.state, shot) and _hits_a_ball(shot)):
        return _break(game, following(game, world), shot)
    if shot.by_camera and world.sight.idle_strokes and gained(world.state, shot) > STRAY_BALLS:
        return replace(_joined(following(game, world)), late=True)
    return Start(world, in_play=False)


def _at_the_break(game: AnyGame, world: World, shot: Shot) -> Start:
    state = world.state
    unplaced = not places_of(shot.before) or state.match.table is None
    whole = _count(shot) == 0 or (unplaced and _count(shot) >= len(game.rack))
    if shot.racked or whole or _looks_racked(game, state, shot):
        return _break(game, world, shot)
    # Between games one stroke on a loose table is somebody knocking a ball about; two running are play.
    if shot.by_camera and (state.match.begun or world.sight.rack_seen) and not world.sight.idle_strokes:
        return Start(world, in_play=False)
    return _joined(world)


def _break(game: AnyGame, world: World, shot: Shot) -> Start:
    state = game.at_break(_facing(world.state, shot), shot)
    balls = {ball: point for ball, point in places_of(shot.before).items() if ball != "cue"}
    table, short = state.match.table, len(game.rack) - len(balls)
    faults = []
    if table and balls and not short:
        faults = game.rack_faults(state, table, balls)
    elif balls and short > 0:
        faults = [f"{counted(short, 'ball')} could not be seen"]
    return Start(World(state, world.sight), warnings=(f"Check the rack: {listed(faults)}.",) if faults else ())


def _joined(world: World) -> Start:
    words = "The break was not seen, so play is followed from the balls on the table."
    state = replace(world.state, is_break=False, hand=None)
    return Start(World(state, replace(world.sight, joined=True)), warnings=(words,))


def _instead(game: AnyGame, world: World) -> World:
    """The game that takes an unfinished one's place."""
    if is_false_start(world):
        return World(reracked(game, world.state, world.state.match.breaker), Sight(reracked=True))
    return following(game, world)


def _given_up(game: AnyGame, state: AnyState, start: Start) -> Start:
    words = f"The balls were racked again before {game.unit} {state.match.game_number} had a result."
    return replace(start, given_up=True, warnings=(words, *start.warnings))


def _facing(state: AnyState, shot: Shot) -> AnyState:
    return replace(state, lie=replace(state.lie, head_known=shot.head_known))


def _looks_racked(game: AnyGame, state: AnyState, shot: Shot) -> bool:
    table = state.match.table
    return table is not None and game.looks_racked(_facing(state, shot), table, places_of(shot.before))


def _hits_a_ball(shot: Shot) -> bool:
    return any(event.type == "ball" for event in shot.events)


def _count(shot: Shot) -> int:
    return sum(ball.ball != "cue" for ball in shot.before or ())


def _moved(world: World, shot: Shot) -> int | None:
    """How many object balls lie where the last stroke left none. None: there are no positions to compare."""
    table, left = world.state.match.table, world.sight.left.values()
    now = [point for ball, point in places_of(shot.before).items() if ball != "cue"]
    if not (table and left and now):
        return None
    return sum(not is_near(point, left, SAME_PLACE_RADII * table.ball_radius_mm) for point in now)
