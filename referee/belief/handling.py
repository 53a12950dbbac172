"""The ways in which a handling may go: lawful, a touch foul, or the players' answer to the last shot."""

from dataclasses import replace

from referee.belief.branch import Branch
from referee.belief.moves import (
    Move,
    as_touch,
    excuse,
    is_called,
    is_gathering,
    is_nudge,
    is_settling,
    looked_at,
    named,
    takes_cue_ball,
    unlawful_moves,
)
from referee.belief.players import cue_ball_fit, is_cue_ball_taken, named_shooter
from referee.belief.readings import Reading, overruled, played, set_aside
from referee.belief.sight import World
from referee.geometry import places_of
from referee.reasons import Reason
from referee.rules.course import over_cause
from referee.rules.game import AnyGame
from referee.rules.play import forgiven_touch
from referee.rules.possible import impossible_events
from referee.rules.step import noted
from referee.shots import Explanation, Shot
from referee.wording import ball_label, balls_label, capital

MEDDLING = 0.03  # between two strokes, a hand moves a ball that no rule lets it
CLEAR_NUDGE_WRONG = 0.005  # the camera is sure that a ball was nudged, and it was not
UNCLEAR_NUDGE_FOUL = 0.1  # a small move that may have another cause was a foul all the same


def handling_branches(game: AnyGame, world: World, shot: Shot) -> list[Branch]:
    state, seen = world.state, named(game, world.state, shot)
    if is_called(state, shot):
        if state.over:
            return [_refused(lawful(game, world), over_cause(game, state))]
        return [with_kind(shot, _refused(_touch(game, world, seen, []), impossible_events(game, state, shot)))]
    moves = unlawful_moves(game, world, seen)
    after, fit = looked_at(game, world, seen, moves), 1.0
    if is_cue_ball_taken(world, seen):
        after = after.seeing(cue_taken=True)
        fit = cue_ball_fit(game, after) / cue_ball_fit(game, world)
    if shot.by_camera and not world.sight.meddled and _is_meddling(world, seen, moves):
        after, fit = after.seeing(meddled=True), fit * MEDDLING
    elif state.over and not world.sight.handled and is_nudge(state, seen):
        fit *= MEDDLING  # a sleeve does that as seldom after a game as during one
    whole_set = replace(state, balls=game.rack)  # a ball can be handled out of a pocket too
    cause = None if shot.by_camera else impossible_events(game, whole_set, shot)
    return [with_kind(shot, _refused(each.times(fit), cause)) for each in _branches(game, world, after, seen, moves)]


def _is_meddling(world: World, shot: Shot, moves: list[Move]) -> bool:
    """Or a ball is put on the table that, in this history, never left it. Ball in hand is weighed by itself."""
    state = world.state
    if state.over or state.is_break:
        return False
    lawful = {
        *state.lie.places,
        *places_of(shot.before),
        *world.sight.movable,
        *(each.name for each in state.placements),
    }
    put = {getattr(event, "ball", None) for event in shot.events} & places_of(shot.after).keys() & set(state.balls)
    return bool(put - lawful) or (bool(moves) and not takes_cue_ball(moves))


def _branches(game: AnyGame, world: World, after: World, shot: Shot, moves: list[Move]) -> list[Branch]:
    if shot.verdict == "foul" and not world.state.over:
        return [_touch(game, after, shot, moves)]
    if not moves or shot.verdict == "legal":
        return [lawful(game, after)]
    if doubt := excuse(game, world, shot, moves):
        return _doubtful(game, after, shot, moves, doubt)
    if was_lawful(shot):
        return [no_longer_lawful(game, after)]
    touch = _touch(game, after, shot, moves)
    if not (shot.by_camera and touch.step.ruling.foul):
        return [touch]
    return [touch, lawful(game, after).times(CLEAR_NUDGE_WRONG, "the camera may be wrong that a ball moved")]


def _doubtful(game: AnyGame, world: World, shot: Shot, moves: list[Move], doubt: str) -> list[Branch]:
    asking = ask(game, world, moves, doubt)
    if not shot.by_camera:
        return [replace(asking.with_step(asking.step.doubted(*asking.passing)), passing=())]
    is_no_nudge = is_gathering(world, shot, moves) or any(move.is_far for move in moves)
    if is_no_nudge or is_settling(world.state, shot) or was_lawful(shot):
        return [asking]
    touch = _touch(game, world, shot, moves)
    if not touch.step.ruling.foul:
        return [asking]
    return [replace(asking, sight=replace(asking.sight, foul_weighed=True)), touch.times(UNCLEAR_NUDGE_FOUL, doubt)]


def was_lawful(shot: Shot) -> bool:
    """When it was done: only then does a handling get a shooter and keep its kind."""
    return shot.kind == "handling" and shot.shooter is not None and Reason.TOUCH not in shot.advisory


def lawful(game: AnyGame, world: World) -> Branch:
    return Branch(noted(game.setup, world.state, Reason.LAWFUL_HANDLING, "That handling is no foul."), world.sight)


def no_longer_lawful(game: AnyGame, world: World) -> Branch:
    branch = lawful(game, world)
    return branch.with_step(
        branch.step.conflicting("it was lawful when it was done, but by the rulings before it, is not")
    )


def ask(game: AnyGame, world: World, moves: list[Move], doubt: str) -> Branch:
    state, last = world.state, world.state.last
    if not (takes_cue_ball(moves) and last and not last.foul):
        sentence = f"{capital(balls_label(move.ball for move in moves))} moved by hand, and no foul is called."
        return Branch(noted(game.setup, state, Reason.DOUBTFUL_HANDLING, sentence), world.sight, passing=(doubt,))
    if world.sight.asked:
        return lawful(game, world)
    name = game.setup.players[last.player]
    sentence = f"{capital(ball_label('cue'))} was taken in hand, so {name}'s last shot may have been a foul."
    return Branch(
        noted(game.setup, state, Reason.FOUL_MISSED, sentence), replace(world.sight, asked=True), passing=(doubt,)
    )


def _touch(game: AnyGame, world: World, shot: Shot, moves: list[Move]) -> Branch:
    if step := forgiven_touch(game, world.state, as_touch(shot, moves)):
        return Branch(step, world.sight)
    return touch_foul(game, world, as_touch(shot, moves))


def touch_foul(game: AnyGame, world: World, touch: Shot) -> Branch:
    state, conflict = named_shooter(game, world.state, touch)
    reading = Reading(World(state, world.sight), touch)
    branch = overruled(game, reading) if touch.verdict else played(game, reading)
    if waiting := None if touch.verdict else set_aside(game, reading, branch):
        sentence, ruling = f"{branch.step.ruling.player} may have touched a ball.", waiting.step.ruling
        step = noted(game.setup, world.state, Reason.DOUBTFUL_HANDLING, sentence).amended(advised=ruling.advised)
        return Branch(step.doubted(*ruling.doubts), replace(world.sight, foul_advised=True))
    return branch.with_step(branch.step.conflicting(conflict))


def _refused(branch: Branch, cause: str | None) -> Branch:
    return branch.with_step(branch.step.impossible(cause))


def with_kind(shot: Shot, branch: Branch) -> Branch:
    """A handling that is a foul is a touch, and a touch that is none is a handling."""
    ruling = branch.step.ruling
    kind = "touch" if ruling.foul else shot.kind if ruling.advised or ruling.conflict else "handling"
    return branch if kind == shot.kind else replace(branch, explanation=Explanation(kind=kind, events=shot.events))
