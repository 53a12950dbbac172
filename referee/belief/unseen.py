"""A handling can be the first sign of a stroke that was missed: it finds the balls elsewhere than they were left."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.belief.branch import Branch
from referee.belief.gaps import HIDDEN, UNSEEN_REASON, Gap, Pause, gaps, stray_fit, strays
from referee.belief.handling import handling_branches
from referee.belief.naming import name_balls
from referee.belief.players import CUE_BALL_MISPLACED, MOVED_RADII
from referee.belief.sight import World
from referee.geometry import Places, places_of
from referee.reasons import Reason
from referee.rules.game import AnyGame
from referee.shots import Shot
from referee.wording import rule_name


def handling_or_gap(game: AnyGame, world: World, shot: Shot, pause: Pause) -> list[Branch]:
    state, plain = world.state, handling_branches(game, world, shot)
    if not _is_telling(world, shot):
        return plain
    was, seen = state.lie.places, places_of(shot.before)
    names = name_balls(game, state, {ball.ball: ball.mm for ball in shot.before or ()}).names
    missing = game.in_order(was.keys() - names.values())
    astray, shifted = strays(state, was, shot), _has_shifted(world, shot)
    if not shifted or len(missing) > len(was) / 2 + 1:
        return plain
    places = {names.get(ball, ball): point for ball, point in seen.items() if ball == "cue" or ball in names}
    found = [
        each
        for gap in gaps(game, state, missing, pause, hit=bool(astray or missing), scratch="cue" not in seen)
        for each in _after(game, world, gap, places, shot)
    ]
    fit = stray_fit(astray) * HIDDEN ** len(missing) * CUE_BALL_MISPLACED
    left = {**world.sight.left, **places}  # the same strays are not counted again at the next stroke
    return [*(replace(each, sight=replace(each.sight, left=left)).times(fit) for each in plain), *found]


def _is_telling(world: World, shot: Shot) -> bool:
    state, span = world.state, world.state.lie.span
    settled = shot.verdict or shot.confirmed or shot.conceded_by is not None or world.sight.told or world.sight.meddled
    follows = span is not None and shot.start is not None and shot.start > span[1]
    return shot.by_camera and follows and bool(shot.before) and not (state.over or state.is_break or settled)


def _has_shifted(world: World, shot: Shot) -> bool:
    """The cue ball, which every stroke moves."""
    was, now, table = world.state.lie.places.get("cue"), places_of(shot.before).get("cue"), world.state.match.table
    if not (was and table):
        return False
    if now is None:
        return any(getattr(event, "ball", None) == "cue" for event in shot.events)
    return math.dist(was, now) > MOVED_RADII * table.ball_radius_mm


def _after(game: AnyGame, world: World, gap: Gap, places: Places, shot: Shot) -> Iterator[Branch]:
    state = replace(gap.state, lie=replace(gap.state.lie, places=places))
    sight = world.sight.set_to(places, world.sight.guessed, world.sight.unproven)
    for branch in handling_branches(game, World(state, sight), shot):
        step = branch.step.warned(gap.words)
        if step.ruling.reasons[0] is Reason.LAWFUL_HANDLING:
            reason = Reason.UNSEEN_SHOT
            step = branch.step.amended(sentence=gap.words, reasons=(reason,), rule=rule_name(reason))
        yield replace(branch.times(gap.weight, UNSEEN_REASON), step=step, departure=gap.points_since(world.state))
