"""Chains blobs into tracklets: stretches of smooth motion that are surely one object."""

import math
from dataclasses import dataclass

import numpy as np

from vision.arrays import Flags, Floats, Indices, length
from vision.compiled import compiled
from vision.observe.blobs import NO_BLOBS
from vision.observe.episode import Moment
from vision.observe.pieces import Piece

WANDER_RADII = 0.45  # how far a blob may lie from where it was expected
WANDER_SHARE = 0.25  # and further by this share of the step
SKIP_SURPRISE = 0.4  # video that was converted to another rate leaves out frames, and stamps the rest evenly
SLOW_STEP_RADII = 0.9  # a step this short needs no velocity to be believed
FASTEST_MM_S = 14_000.0  # a hard break
HUE_SPREAD = 0.42  # radians: how much a ball's colour turns as it rolls
CONTRAST_SPREAD = 0.75  # and the log of how much it fades
MOST_UNLIKE = 8.0  # cap on the cost of a colour mismatch: a stripe can show nothing but white
POOREST_QUALITY = 0.1  # of its best blob: a player's clothes give hundreds of short, poor tracklets
SAME_COLOUR = 3.0
SAME_PLACE_RADII = 1.6  # shade pulls a blob this far off its ball, and no other ball can be as near

BlobTable = tuple[Floats, Floats, Floats]  # each blob's time, place and colour


@dataclass(frozen=True, eq=False)
class Tracklet:
    t: Floats
    mm: Floats
    quality: Floats
    colour: Floats
    found: Piece | None  # the detection that it ends in

    def velocity(self, at_end: bool) -> Floats:
        """Zero if it was seen only once."""
        if len(self.t) < 2:
            return np.zeros(2)
        reach = min(len(self.t) - 1, 2)
        a, b = (-1 - reach, -1) if at_end else (0, reach)
        return np.asarray((self.mm[b] - self.mm[a]) / (self.t[b] - self.t[a]))

    def part(self, rows: Flags) -> "Tracklet":
        return Tracklet(self.t[rows], self.mm[rows], self.quality[rows], self.colour[rows], self.found)


NO_TRACKLET = Tracklet(np.zeros(0), NO_BLOBS.mm, NO_BLOBS.quality, NO_BLOBS.colour, None)


def joined(parts: list[Tracklet]) -> Tracklet:
    columns = zip(*((part.t, part.mm, part.quality, part.colour) for part in parts), strict=True)
    t, mm, quality, colour = map(np.concatenate, columns)
    return Tracklet(t, mm, quality, colour, parts[-1].found)


def build_tracklets(moments: list[Moment], found: list[Piece], radius_mm: float) -> list[Tracklet]:
    """`found` are the detections in the last moment; they take the place of the blobs there."""
    found_mm = np.array([piece.mm for piece in found]).reshape(-1, 2)
    last = moments[-1].blobs
    apart = np.asarray((length(last.mm[:, None] - found_mm) > SAME_PLACE_RADII * radius_mm).all(axis=1))
    seen = [moment.blobs for moment in moments[:-1]] + [last.where(apart)]
    counts = [len(blobs.mm) for blobs in seen]
    counts[-1] += len(found)
    mm = np.vstack([*(blobs.mm for blobs in seen), found_mm])
    quality = np.concatenate([*(blobs.quality for blobs in seen), np.ones(len(found))])
    colour = np.vstack([*(blobs.colour for blobs in seen), *(piece.colour for piece in found)])
    t = np.repeat([moment.t for moment in moments], counts)
    labels = _chain(np.concatenate([[0], np.cumsum(counts)]).astype(np.intp), t, mm, colour, radius_mm)
    order = np.argsort(labels, kind="stable")
    starts = np.flatnonzero(np.diff(labels[order], prepend=-1))
    ends, first_found = np.append(starts[1:], len(t)), len(t) - len(found)
    promising = np.maximum.reduceat(quality[order], starts) > POOREST_QUALITY
    return [
        Tracklet(
            t[rows],
            mm[rows],
            quality[rows],
            colour[rows],
            found[rows[-1] - first_found] if rows[-1] >= first_found else None,
        )
        for rows in (order[starts[index] : ends[index]] for index in np.flatnonzero(promising))
    ]


@compiled
def colour_cost(a: Floats, b: Floats) -> float:
    size_a = math.sqrt(a[0] ** 2 + a[1] ** 2 + a[2] ** 2) + 1e-3
    size_b = math.sqrt(b[0] ** 2 + b[1] ** 2 + b[2] ** 2) + 1e-3
    turn_squared = 2 - 2 * (a[0] * b[0] + a[1] * b[1] + a[2] * b[2]) / (size_a * size_b)
    fade = math.log((size_a + 15) / (size_b + 15))
    return float(min(turn_squared / HUE_SPREAD**2 + (fade / CONTRAST_SPREAD) ** 2, MOST_UNLIKE))


@compiled
def _surprise(t: Floats, mm: Floats, first: int, second: int, third: int, radius_mm: float) -> float:
    """How far the third blob lies from where the first two point; 1 is the most that is allowed."""
    least = np.inf
    for frames in (1.0, 1 / 2, 2.0):
        ratio = frames * (t[third] - t[second]) / (t[second] - t[first])
        dx, dy = (mm[second, 0] - mm[first, 0]) * ratio, (mm[second, 1] - mm[first, 1]) * ratio
        miss = math.hypot(mm[second, 0] + dx - mm[third, 0], mm[second, 1] + dy - mm[third, 1])
        leeway = WANDER_RADII * radius_mm + WANDER_SHARE * math.hypot(dx, dy)
        least = min(least, miss / leeway + SKIP_SURPRISE * (frames != 1))
    return least


@compiled
def _step_cost(
    seen: BlobTable, before: Indices, taken: Flags, old: int, new: int, seeds: tuple[int, int], radius_mm: float
) -> tuple[float, int]:
    """Of going from one blob to another. A long first step needs a third blob in line: one of `seeds`, or -1."""
    t, mm, colour = seen
    if before[old] >= 0:
        return _surprise(t, mm, before[old], old, new, radius_mm), -1
    cost, seed = math.hypot(mm[new, 0] - mm[old, 0], mm[new, 1] - mm[old, 1]) / (SLOW_STEP_RADII * radius_mm), -1
    if cost > 1:
        for older in range(seeds[0], seeds[1]):
            if not taken[older] and before[older] < 0:
                surprise = 0.3 + _surprise(t, mm, older, old, new, radius_mm)
                if surprise < cost and colour_cost(colour[older], colour[old]) < SAME_COLOUR:
                    cost, seed = surprise, older
    return cost, seed


@compiled
def _list_steps(
    seen: BlobTable, before: Indices, taken: Flags, starts: Indices, radius_mm: float, options: Indices, costs: Floats
) -> int:
    """Write down the steps into a frame from the two before it, whose blobs begin at `starts`. Returns how many."""
    (t, mm, colour), count = seen, 0
    for new in range(starts[2], starts[3]):
        for old in range(starts[0], starts[2]):
            step = math.hypot(mm[new, 0] - mm[old, 0], mm[new, 1] - mm[old, 1])
            if taken[old] or step > FASTEST_MM_S * (t[new] - t[old]) or count == len(costs):
                continue
            unlike, skipped = colour_cost(colour[old], colour[new]), old < starts[1]
            if unlike > SAME_COLOUR:
                continue
            cost, seed = _step_cost(seen, before, taken, old, new, (starts[0], starts[0 if skipped else 1]), radius_mm)
            if cost < 1:
                options[count, 0], options[count, 1], options[count, 2] = old, new, seed
                costs[count] = cost + 0.2 * unlike + 0.5 * skipped
                count += 1
    return count


@compiled
def _chain(starts: Indices, t: Floats, mm: Floats, colour: Floats, radius_mm: float) -> Indices:
    """A label for each blob. `starts` holds the index of each frame's first one."""
    before, taken = np.full(len(t), -1, np.intp), np.zeros(len(t), np.bool_)
    options, costs = np.empty((16_384, 3), np.intp), np.empty(16_384)
    padded = np.append(starts[:1], starts)
    for frame in range(1, len(starts) - 1):
        count = _list_steps((t, mm, colour), before, taken, padded[frame - 1 : frame + 3], radius_mm, options, costs)
        for option in np.argsort(costs[:count]):
            old, new, seed = options[option, 0], options[option, 1], options[option, 2]
            if not taken[old] and before[new] < 0 and (seed < 0 or not taken[seed]):
                before[new], taken[old] = old, True
                if seed >= 0:
                    before[old], taken[seed] = seed, True
    labels = np.arange(len(t))
    for index in range(len(t)):
        if before[index] >= 0:
            labels[index] = labels[before[index]]
    return labels
