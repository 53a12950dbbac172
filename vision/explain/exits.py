"""How well a ball's last sighting fits its leaving the table. Costs are negative log odds."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, length, unit
from vision.bed import INWARD, Bed

ROLLING_MM_S2 = 70.0  # the least that cloth slows a ball
MOUTH_RADII = 3.2  # from a pocket's middle to the points of its jaws
UNSEEN_COST_PER_S = 14.0  # a ball in the open is rarely missed for long
JUMP_MM_S = 600.0  # slower balls don't clear a cushion
PLAIN_EXIT_COST = 4.0  # a ball that went like this is gone, whoever is leaning over the table
IMPOSSIBLE = 30.0


@dataclass(frozen=True)
class Exit:
    pocket: int | None  # None: over a rail
    cost: float
    travel_s: float  # from the last sighting


def pocket_exit(bed: Bed, mm: Floats, velocity: Floats) -> Exit:
    offsets = bed.pockets - mm
    ranges, speed = length(offsets), float(length(velocity))
    radius = bed.radius_mm
    costs = 0.5 + 1.1 * np.maximum(ranges / radius - 1.2, 0) ** 1.25
    travel = np.maximum(ranges - radius, 0) / max(speed, 300.0)
    if speed > 0:
        heading = unit(velocity)
        along = offsets @ heading
        miss = np.abs(offsets[:, 0] * heading[1] - offsets[:, 1] * heading[0])
        aimed = 0.5 + 0.5 * (miss / (1.3 * radius + bed.error_mm + 0.05 * ranges)) ** 2
        aimed += np.minimum(UNSEEN_COST_PER_S * travel, 4 + 2 * travel)
        reaches = (along > 0) & (speed**2 / (2 * ROLLING_MM_S2) > ranges - MOUTH_RADII * radius)
        costs = np.where(reaches, np.minimum(costs, aimed), costs + 2 * (ranges > 2 * radius))
    best = int(np.argmin(costs))
    return Exit(best, min(float(costs[best]), IMPOSSIBLE), min(float(travel[best]), 1.0))


def rail_exit(bed: Bed, mm: Floats, velocity: Floats) -> Exit:
    inside, outward = bed.inside_by(mm), -INWARD @ velocity
    travel = np.where(outward > JUMP_MM_S / 2, np.maximum(inside, 0) / np.maximum(outward, 1), np.inf)
    side = int(np.argmin(travel))
    clear_of_pockets = bed.pocket_distances(mm).min() > 1.3 * MOUTH_RADII * bed.radius_mm
    if inside.min() < -bed.radius_mm / 2 - bed.error_mm and clear_of_pockets:
        return Exit(None, 3.5 if outward[np.argmin(inside)] > JUMP_MM_S / 3 else 9.0, 0.0)
    if length(velocity) < JUMP_MM_S or not np.isfinite(travel[side]):
        return Exit(None, IMPOSSIBLE, 0.0)
    return Exit(None, 6.0 + UNSEEN_COST_PER_S * float(travel[side]), float(travel[side]))


def likeliest_exit(bed: Bed, mm: Floats, velocity: Floats) -> Exit:
    return min(pocket_exit(bed, mm, velocity), rail_exit(bed, mm, velocity), key=lambda way: way.cost)
