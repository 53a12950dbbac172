"""Finds everything that a stroke's balls hit."""

from dataclasses import dataclass

import numpy as np

from vision.explain.contacts import Hit, hit_on, rolling_hits, setting_off
from vision.explain.cushions import Bounce, driven_in, find_bounces
from vision.explain.first_contact import Contender, weigh_first_contact
from vision.explain.gait import (
    is_held,
    is_the_bridge,
    runs_free,
    swerves,
)
from vision.explain.roll import Roll
from vision.explain.story import Story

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


def assemble(story: Story, cue: Roll | None, seeds: list[Roll], reached: list[Roll], contact_seen: bool) -> Stroke:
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
        if roll in rolls or is_the_bridge(roll, cue, step):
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
    contact_seen &= not (cue and swerves(cue, first_hit_t, bed))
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
