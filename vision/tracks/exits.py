"""How well a ball's last sighting fits its leaving the table. Costs are negative log odds."""

import math
from dataclasses import dataclass

from vision.arrays import Floats
from vision.bed import Bed

MOUTH_RADII = 3.2  # from a pocket's middle to the points of its jaws
UNSEEN_COST_PER_S = 14.0  # a ball in the open is rarely missed for long
JUMP_MM_S = 600.0  # slower balls don't clear a cushion
PLAIN_EXIT_COST = 4.0  # a ball that went like this is gone, whoever is leaning over the table
LEAST_EXIT_COST = 0.5  # of a ball last seen over the hole
IMPOSSIBLE = 30.0


@dataclass(frozen=True)
class Exit:
    pocket: int | None  # None: over a rail
    cost: float
    travel_s: float  # from the last sighting


def pocket_exit(bed: Bed, mm: Floats, velocity: Floats) -> Exit:
    pocket, cost, travel_s = _best_pocket(bed, bed.pockets - mm, velocity)
    return Exit(pocket, min(cost, IMPOSSIBLE), min(travel_s, 1.0))


def rail_exit(bed: Bed, mm: Floats, velocity: Floats) -> Exit:
    (x, y), (vx, vy) = mm.tolist(), velocity.tolist()
    sides = [(x, -vx), (bed.length_mm - x, vx), (y, -vy), (bed.width_mm - y, vy)]  # how far inside, how fast outward
    inside, outward = min(sides)
    over_a_rail = inside < -bed.radius_mm / 2 - bed.error_mm
    if over_a_rail and bed.pocket_distances(mm).min() > 1.3 * MOUTH_RADII * bed.radius_mm:
        return Exit(None, 3.5 if outward > JUMP_MM_S / 3 else 9.0, 0.0)
    if math.hypot(vx, vy) < JUMP_MM_S:
        return Exit(None, IMPOSSIBLE, 0.0)
    travel_s = min(max(gap, 0.0) / speed for gap, speed in sides if speed > JUMP_MM_S / 2)
    return Exit(None, 6.0 + UNSEEN_COST_PER_S * travel_s, travel_s)


def likeliest_exit(bed: Bed, mm: Floats, velocity: Floats) -> Exit:
    return min(pocket_exit(bed, mm, velocity), rail_exit(bed, mm, velocity), key=lambda way: way.cost)


def _best_pocket(bed: Bed, offsets: Floats, velocity: Floats) -> tuple[int, float, float]:
    """Its index, its cost and the time to reach it. Plain floats, as this runs for every tracklet."""
    (vx, vy), radius, error_mm = velocity.tolist(), bed.radius_mm, bed.error_mm
    speed, ways = math.hypot(vx, vy), []
    for pocket, (dx, dy) in enumerate(offsets.tolist()):
        gap = math.hypot(dx, dy)
        cost = LEAST_EXIT_COST + 1.1 * max(gap / radius - 1.2, 0.0) ** 1.25
        travel_s = max(gap - radius, 0.0) / max(speed, 300.0)
        if dx * vx + dy * vy > 0 and speed**2 / (2 * bed.slowing_mm_s2[0]) > gap - MOUTH_RADII * radius:
            miss = (dx * vy - dy * vx) / speed / (1.3 * radius + error_mm + 0.05 * gap)
            cost = min(cost, LEAST_EXIT_COST + 0.5 * miss**2 + min(UNSEEN_COST_PER_S * travel_s, 4 + 2 * travel_s))
        ways.append((pocket, cost, travel_s))
    return min(ways, key=lambda way: way[1])
