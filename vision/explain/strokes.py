"""Tells a stroke from handling."""

from dataclasses import replace

import numpy as np

from vision.arrays import length
from vision.explain.assembly import Stroke, assemble
from vision.explain.contacts import clearance
from vision.explain.gait import (
    FREE_RUN_RADII,
    HELD_S,
    comes_to_rest,
    is_carried,
    is_held,
    is_the_bridge,
    runs_free,
)
from vision.explain.roll import Roll
from vision.explain.story import Story
from vision.tracking.glimpses import CLEAN

FEWEST_GLIMPSES = 3  # of a cue ball that hits nothing: a hand that snatches it up gives one or two
SOFTEST_MM_S = 150.0
HIDDEN_STROKE_S = 1.0  # from a stroke under a player until the balls roll into view
TOUCHING_RADII = 2.15  # between centres, to within their error


def find_stroke(story: Story, view_began: float) -> Stroke | None:
    stroke = _candidate(story, view_began)
    return None if stroke is None or _is_sweeping(stroke, story.bed.radius_mm) else stroke


def _is_sweeping(stroke: Stroke, radius_mm: float) -> bool:
    """Whether balls kept setting off in plain view with no ball to move them, as when a cue sweeps them up."""
    struck = [hit.struck for hit in stroke.hits if hit.confidence > 0.7]
    late = [roll for roll in stroke.rolls if roll.before and roll.start > stroke.start + 0.5 and roll not in struck]
    return not stroke.contact_seen and sum(runs_free(roll, radius_mm) for roll in late) >= 2


def _candidate(story: Story, view_began: float) -> Stroke | None:
    radius, step = story.bed.radius_mm, story.step_s
    cue = next((roll for roll in story.rolls if roll.name == "cue" and roll.reach_mm > 0), None)
    free = [roll for roll in story.rolls if runs_free(roll, radius) and not is_the_bridge(roll, cue, step)]
    objects = [roll for roll in story.rolls if roll is not cue and not is_the_bridge(roll, cue, step)]
    under_way = [roll for roll in free if roll.start < view_began + 1.5 * step]
    if any(roll is not cue for roll in under_way) and not (cue and _starts_it(cue, under_way, radius, step)):
        alone = len(under_way) == 1 and is_held(under_way[0])
        return None if alone else replace(assemble(story, cue, under_way, [], contact_seen=False), under_way=True)
    if cue is None:
        cue_in_view = any(piece.name == "cue" and piece.intact_t >= story.moments[-1].t for piece in story.resting)
        struck = [roll for roll in free if roll.before and not is_held(roll)]
        return assemble(story, None, struck[:1], [], contact_seen=False) if struck and not cue_in_view else None
    if not (cue.before or cue.rested) or is_held(cue):
        sent = [
            roll
            for roll in objects
            if roll.before and abs(roll.start - cue.start) < HIDDEN_STROKE_S * (1 + is_held(roll))
        ]
        first = next(
            (roll for roll in sent if roll in free or (roll.exit and roll.reach_mm > FREE_RUN_RADII * radius)), None
        )
        if first and first.start < cue.start + step and runs_free(cue, radius, 2.0):
            return assemble(story, cue, [first, cue], [], contact_seen=False)
        # The cue ball rolls out from under a player, and a ball that lay under them too is no longer there.
        gone = [roll for roll in objects if roll.before and roll.before.trusted and roll.vacated and is_held(roll)]
        if gone and cue.before and runs_free(cue, radius, 2.0) and comes_to_rest(cue):
            for roll in gone:  # it may last have been seen long before the stroke
                roll.t[0] = min([max(roll.start, cue.start + step), *(roll.t[1:2] - 1e-3)])
            return assemble(story, cue, [cue, *gone], [], contact_seen=False)
    if any(
        roll.start < cue.start - 0.3 and roll.stop(radius) > cue.start and not cue.covered_s > HELD_S for roll in free
    ):
        return None  # other balls were being rolled about
    moved = [roll for roll in objects if roll.before and roll.start > cue.start - cue.covered_s - 2 * step]
    unaided = [roll for roll in moved if not is_held(roll) or runs_free(roll, radius, 1.5)]
    reached = [roll for roll in moved if clearance(cue, roll, radius, step) < (1 if roll in unaided else 0.3)]
    reached += _passing_it_on(story, cue, unaided)
    speed = float(length(cue.velocity(cue.start, cue.start + 0.2)))
    if reached and (cue in free or not is_held(cue) or any(roll in free and not is_held(roll) for roll in reached)):
        first_reached = min(other.start for other in reached)
        early = [roll for roll in unaided if roll.start < first_reached - 2 * step]
        unexplained = [roll for roll in early if roll.reach_mm > 2 * radius]
        unexplained += [
            roll for roll in reached if roll in free and roll.start < cue.start - step and roll.reach_mm > 4 * radius
        ]
        return assemble(story, cue, [cue], unexplained[:1] or reached, contact_seen=not unexplained)
    if any(roll in free and not is_held(roll) for roll in unaided):
        return assemble(story, cue, [cue], unaided[:1], contact_seen=False)
    if (
        cue in free
        and np.count_nonzero(cue.quality > 0.7 * CLEAN) >= FEWEST_GLIMPSES
        and not is_held(cue)
        and not is_carried(cue)
        and speed > SOFTEST_MM_S
        and (cue.before or cue.rested or cue in under_way)
    ):
        return assemble(story, cue, [cue], [], contact_seen=not cue.is_lost)
    return None


def _passing_it_on(story: Story, cue: Roll, moved: list[Roll]) -> list[Roll]:
    """Balls in the cue ball's way that touch the first to move. One can hand the whole blow on, and hardly stir."""
    if not moved:
        return []
    radius, t = story.bed.radius_mm, min(roll.start for roll in moved)
    at_once = np.array([roll.mm[0] for roll in moved if roll.start < t + 3 * story.step_s])
    touching = [piece for piece in story.resting if length(at_once - piece.mm).min() < TOUCHING_RADII * radius]
    stayed = [
        Roll(piece, piece, t + np.array([0, 1e-3]), np.array([piece.mm] * 2), np.zeros(2), name=piece.name)
        for piece in touching
    ]
    return [roll for roll in stayed if clearance(cue, roll, radius, story.step_s) < 0.5]


def _starts_it(cue: Roll, under_way: list[Roll], radius_mm: float, step_s: float) -> bool:
    """Whether the view opened just in time to see the cue ball reach the other balls."""
    others = [roll for roll in under_way if roll is not cue]
    return (
        all(roll.before and roll.start > cue.start for roll in others)
        and clearance(cue, others[0], radius_mm, step_s) < 1
    )
