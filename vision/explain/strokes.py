"""Tells a stroke from handling, and finds everything that the stroke's balls hit."""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import length
from vision.bed import Bed
from vision.explain.contacts import Hit, clearance, hit_on, rolling_hits, setting_off
from vision.explain.cushions import Bounce, driven_in, find_bounces
from vision.explain.first_contact import Contender, weigh_first_contact
from vision.explain.roll import Roll
from vision.explain.story import Story
from vision.tracking.glimpses import CLEAN

HELD_S = 0.25  # covered for this long as it set off: a hand was on it, or a player was in the way
HELD_RIM = 0.4  # a bridge hand keeps further off than this
FREE_RUN_RADII = 4.0  # a cue ball that hits nothing in a shorter run was only being placed
KNUCKLE_GLIMPSES = 8  # nothing but a ball looks like one for longer
SOFTEST_MM_S = 150.0
HIDDEN_STROKE_S = 1.0  # from a stroke under a player until the balls roll into view
SLOWING_S, ABRUPT_MM_S = 1.0, 550.0  # cloth and a cushion take longer than this to stop a ball this fast
TOUCHING_RADII = 2.15  # between centres, to within their error
SWERVE_S = 0.12  # the span over which a velocity is measured
SKID_S = 0.6  # spin slows and bends a ball for this long after a cushion
AT_REST_RADII = 0.1
CONTACT_NEAR_CUSHION_S = 0.05  # a turn this close to a contact may be the contact's doing


@dataclass(frozen=True)
class Stroke:
    cue: Roll | None  # None: hidden throughout
    rolls: list[Roll]
    contenders: list[Contender]  # for the first contact
    hits: list[Hit]
    bounces: list[Bounce]
    contact_seen: bool
    start: float
    end: float
    under_way: bool = False  # when the view began

    def cue_led(self, step_s: float) -> bool:
        """Whether the cue ball was seen to move before any other ball did."""
        others = [roll.start for roll in self.rolls if roll is not self.cue]
        return self.cue is not None and self.cue.start + self.cue.unsure_s < min(others, default=np.inf) + step_s / 2


def runs_free(roll: Roll, radius_mm: float, radii: float = FREE_RUN_RADII) -> bool:
    """Whether it was seen to roll, with nothing beside it."""
    clean = roll.mm[roll.quality > 0.7 * CLEAN]
    ends_in_the_open = roll.exit is not None and len(clean) > 0 and not is_held(roll)
    spread = float(length(clean - (roll.mm[0] if ends_in_the_open else clean[0])).max()) if len(clean) else 0.0
    return spread > radii * radius_mm


def is_held(roll: Roll) -> bool:
    return roll.covered_s > HELD_S or roll.crowded > HELD_RIM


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
    free = [roll for roll in story.rolls if runs_free(roll, radius) and not _is_the_bridge(roll, cue, step)]
    objects = [roll for roll in story.rolls if roll is not cue and not _is_the_bridge(roll, cue, step)]
    under_way = [roll for roll in free if roll.start < view_began + 1.5 * step]
    if any(roll is not cue for roll in under_way) and not (cue and _starts_it(cue, under_way, radius, step)):
        alone = len(under_way) == 1 and is_held(under_way[0])
        return None if alone else replace(_assemble(story, cue, under_way, [], contact_seen=False), under_way=True)
    if cue is None:
        cue_in_view = any(piece.name == "cue" and piece.intact_t >= story.moments[-1].t for piece in story.resting)
        struck = [roll for roll in free if roll.before and not is_held(roll)]
        return _assemble(story, None, struck[:1], [], contact_seen=False) if struck and not cue_in_view else None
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
            return _assemble(story, cue, [first, cue], [], contact_seen=False)
        # The cue ball rolls out from under a player, and a ball that lay under them too is no longer there.
        gone = [roll for roll in objects if roll.before and roll.before.trusted and roll.vacated and is_held(roll)]
        if gone and cue.before and runs_free(cue, radius, 2.0) and _comes_to_rest(cue):
            for roll in gone:  # it may last have been seen long before the stroke
                roll.t[0] = min([max(roll.start, cue.start + step), *(roll.t[1:2] - 1e-3)])
            return _assemble(story, cue, [cue, *gone], [], contact_seen=False)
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
        return _assemble(story, cue, [cue], unexplained[:1] or reached, contact_seen=not unexplained)
    if any(roll in free and not is_held(roll) for roll in unaided):
        return _assemble(story, cue, [cue], unaided[:1], contact_seen=False)
    if (
        cue in free
        and not is_held(cue)
        and not _is_carried(cue)
        and speed > SOFTEST_MM_S
        and (cue.before or cue.rested or cue in under_way)
    ):
        return _assemble(story, cue, [cue], [], contact_seen=not cue.is_lost)
    return None


def _is_the_bridge(roll: Roll, cue: Roll | None, step_s: float) -> bool:
    """Whether a doubtful ball that vanished as the cue ball set off, from behind it, was a knuckle or the cue's tip."""
    if cue is None or roll is cue or roll.before is None or (roll.after and roll.after.clear):
        return False
    if roll.before.clear and np.count_nonzero(roll.quality > CLEAN) > KNUCKLE_GLIMPSES:
        return False
    behind = (roll.mm[0] - cue.mm[0]) @ (cue.at(cue.start + 2 * step_s) - cue.mm[0]) < 0
    return bool(behind and roll.start < cue.start + HELD_S)


def _swerves(cue: Roll, until: float, bed: Bed) -> bool:
    """Whether it turned or slowed sharply in the open, as only a ball in its way can make it."""
    times = cue.t[(cue.t > cue.start + 2 * SWERVE_S) & (cue.t < min(until, cue.t[-1]) - 1.5 * SWERVE_S)]
    for bounce in find_bounces(cue, bed):
        times = times[(times < bounce.t) | (times > bounce.t + SKID_S)]
    places = np.stack([cue.at(times - SWERVE_S), cue.at(times), cue.at(times + SWERVE_S)])
    stride, next_stride = np.diff(places, axis=0)
    in_the_open = bed.inside_by(places).min(axis=(0, 2), initial=np.inf) > 2 * bed.radius_mm + bed.error_mm + length(
        stride
    )
    return bool((in_the_open & (length(next_stride - stride) > 0.5 * length(stride) + bed.radius_mm)).any())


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


def _comes_to_rest(roll: Roll) -> bool:
    """Whether it was glimpsed slowing gently, with no hand on it."""
    last = (roll.t > roll.stop(2.0) - SLOWING_S) & (roll.quality != 0)
    return bool(last.any() and np.median(roll.quality[last]) > 0.7 * CLEAN and not _stops_short(roll))


def _stops_short(roll: Roll) -> bool:
    stop = roll.stop(2.0)
    last = stop - np.arange(0.1, SLOWING_S, 0.1)
    fastest = length(roll.at(last + 0.1) - roll.at(last)).max() / 0.1
    return bool(roll.after and stop < roll.t[-1] and fastest > ABRUPT_MM_S)


def _is_carried(roll: Roll) -> bool:
    """A struck ball is fastest at once and slows gently; one in a hand gathers speed, and stops short."""
    times = roll.start + np.arange(0, 0.8, 0.1)
    speeds = length(roll.at(times + 0.1) - roll.at(times)) / 0.1
    return bool(_stops_short(roll) or speeds[:2].mean() < 0.6 * speeds.max())


def _starts_it(cue: Roll, under_way: list[Roll], radius_mm: float, step_s: float) -> bool:
    """Whether the view opened just in time to see the cue ball reach the other balls."""
    others = [roll for roll in under_way if roll is not cue]
    return (
        all(roll.before and roll.start > cue.start for roll in others)
        and clearance(cue, others[0], radius_mm, step_s) < 1
    )


def _assemble(story: Story, cue: Roll | None, seeds: list[Roll], reached: list[Roll], contact_seen: bool) -> Stroke:
    """Grow the stroke from the balls known to be in it."""
    bed, step = story.bed, story.step_s
    rolls, hits, contenders = list(seeds), [], []
    if cue and reached:
        first_start = min(roll.start for roll in reached)
        turns = [
            bounce.t
            for bounce in find_bounces(cue, bed)
            if bounce.t < first_start - step / 2 and bounce.confidence > 0.5
        ]
        contenders = weigh_first_contact(cue, reached, max(turns, default=cue.start), bed.radius_mm, step)
        first = hit_on(
            cue, contenders[0].roll, bed.radius_mm, step, contenders[0].chance * (0.99 if contact_seen else 0.6)
        )
        hits.append(Hit(cue, first.struck, max(first.t, cue.start + 1e-3), first.mm, first.confidence))
        rolls.append(first.struck)
    for roll in story.rolls:
        if roll in rolls or _is_the_bridge(roll, cue, step):
            continue
        hit = setting_off(roll, rolls, bed.radius_mm, step) if roll.before else None
        if hit and (not is_held(roll) or not roll.is_lost):
            t = max(hit.t, hits[0].t + 1e-3) if hits else hit.t
            hits.append(Hit(hit.striker, roll, t, hit.mm, hit.confidence))
            rolls.append(roll)
        elif _belongs(roll, rolls, bed.radius_mm):
            rolls.append(roll)
    earliest = hits[0].t if contenders else np.inf if contact_seen else -np.inf
    driven = [bounce for hit in hits if (bounce := driven_in(hit, bed))]
    later = rolling_hits(rolls, hits, bed.radius_mm, step)
    hits += [hit for hit in later if hit.t > earliest]
    bounces = [bounce for roll in rolls for bounce in find_bounces(roll, bed) if not _is_a_contact(bounce, hits, story)]
    bounces += [bounce for bounce in driven if not any(_is_the_same(bounce, other) for other in bounces)]
    # A ball that moved before any hit was seen was hit unseen.
    first_hit_t = hits[0].t if contenders else np.inf
    contact_seen &= all(
        roll is cue or any(hit.struck is roll for hit in hits) or roll.start > first_hit_t - 3 * step for roll in rolls
    )
    contact_seen &= not (cue and _swerves(cue, first_hit_t, bed))
    start = min(roll.start for roll in seeds)
    end = max(roll.stop(AT_REST_RADII * bed.radius_mm) for roll in rolls)
    return Stroke(cue if cue in rolls else None, rolls, contenders, hits, bounces, contact_seen, start, max(end, start))


def _belongs(roll: Roll, rolls: list[Roll], radius_mm: float) -> bool:
    """Whether a ball that moved for no cause seen did so during the stroke, and by no hand."""
    during = rolls[0].start - 0.15 < roll.start < max(other.stop(AT_REST_RADII * radius_mm) for other in rolls)
    return during and (runs_free(roll, radius_mm) or (roll.before is not None and not is_held(roll)))


def _is_the_same(bounce: Bounce, other: Bounce) -> bool:
    alike = other.roll is bounce.roll and other.side == bounce.side and abs(other.t - bounce.t) < 0.3
    return alike and other.confidence > 0.5


def _is_a_contact(bounce: Bounce, hits: list[Hit], story: Story) -> bool:
    """Whether a turn near a cushion was off a ball lying there."""
    clear_of_it = bounce.gap_mm > story.bed.errors_mm[bounce.side] + 0.25 * story.bed.radius_mm
    soon = max(CONTACT_NEAR_CUSHION_S, story.step_s)
    return clear_of_it and any(
        bounce.roll in (hit.striker, hit.struck) and abs(hit.t - bounce.t) < soon for hit in hits
    )
