"""Joins tracklets into each ball's whole track, all balls at once, as one assignment problem.

Every ball that left its place must go somewhere: on through tracklets to a detection, into a pocket, over a rail,
or out of sight. A tracklet may be left out, at the price of how much it looks like a ball. Costs are negative log odds.
"""

import math
from functools import partial

import numpy as np

from models.assignment import UNPAIRED, gainful_columns
from vision.arrays import Flags, Floats, length
from vision.bed import Bed
from vision.compiled import compiled
from vision.tracks.chains import Chain, Departure, uncrossed
from vision.tracks.exits import JUMP_MM_S, MOUTH_RADII, likeliest_exit
from vision.tracks.tracklets import FASTEST_MM_S, NO_TRACKLET, Tracklet, colour_cost, joined

MOST_TRACKLETS = 700
JUNK_QUALITY = 0.2  # a blob below this counts against its tracklet
FOUND_WORTH = 12.0  # a trusted detection
MOST_WORTH = 25.0
APPEARING_COST = 8.0  # a ball from nowhere
LOST_COST = 8.0
UNDETECTED_COST = 3.0  # seen in the last frame, but not detected there
BOUNCE_COST = 2.0  # a change of course between two tracklets
DASH_COST, DASH_S = 4.0, 0.2  # from rest, a short run too fast to blob, which a hit cuts short
KICKED_MM_S = 1000.0  # what a hit between two blobs usually adds
RETURN_COST = 8.0  # a ball that went into a pocket and is on the cloth again later
SINKING_S = np.linspace(0, 0.15, 8)  # a fast ball is often lost in the dark of the rail this long before it drops
FLIGHT_S = 0.5  # the longest that a jumping ball goes unseen
LAST_STEPS = 2.5  # frames from either end of the view: a ball seen there may be from before it, or go on after
FORBIDDEN = 1e4

# The columns that describe one end of a tracklet.
T, EARLIEST, X, Y, VX, VY, KNOWN, SUNK, COLOUR, MEAN_COLOUR, COLUMNS = 0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 14


def link(
    sources: list[Departure], tracklets: list[Tracklet], bed: Bed, span: tuple[float, float], step_s: float
) -> list[Chain]:
    """`span` holds when the view began and when the episode ends."""
    worths = np.array([_worth(tracklet, bed, step_s) for tracklet in tracklets])
    keep = [index for index in np.argsort(-worths)[:MOST_TRACKLETS] if worths[index] > -0.5]
    tracklets, worths = [tracklets[index] for index in keep], worths[keep]
    count, first = len(tracklets), len(sources)
    tails = np.array([_source_end(source) for source in sources] + [_end(each, bed, True) for each in tracklets])
    heads = np.array([_end(each, bed, False) for each in tracklets]).reshape(-1, COLUMNS)
    tails = tails.reshape(-1, COLUMNS)
    appearing = np.array([2.0 if each.t[0] < span[0] + LAST_STEPS * step_s else APPEARING_COST for each in tracklets])
    costs = _link_costs(tails, heads, bed.length_mm, bed.width_mm, bed.radius_mm, step_s) - appearing
    costs[_too_strange(tails, heads, bed)] = FORBIDDEN
    costs[first + np.arange(count), np.arange(count)] = worths - appearing
    ending = partial(_ending_cost, bed, span[1] - LAST_STEPS * step_s)
    nodes = [Chain(source, NO_TRACKLET) for source in sources] + [Chain(None, each) for each in tracklets]
    endings = list(map(ending, nodes))
    following = gainful_columns(np.array(endings)[:, None] - costs)

    def chain_from(row: int) -> Chain:
        rows = [row]
        while following[rows[-1]] != UNPAIRED:
            rows.append(first + following[rows[-1]])
        return Chain(nodes[row].source, joined([nodes[row].blobs for row in rows]))

    starts = sorted(set(range(len(nodes))) - set(first + following[following != UNPAIRED]))
    return uncrossed(list(map(chain_from, starts)), ending, bed.radius_mm)


def _too_strange(tails: Floats, heads: Floats, bed: Bed) -> Flags:
    """A glint on a rail, or on a player beyond it, is no ball unless it flies, and a ball was seen just before."""
    both_ends = np.stack([heads, tails[len(tails) - len(heads) :]])[..., X : Y + 1]
    off_the_bed = bed.inside_by(both_ends[0]).min(axis=1) < -bed.radius_mm - bed.error_mm
    off_the_bed &= bed.pocket_distances(both_ends).max(axis=0).min(axis=1) > MOUTH_RADII * bed.radius_mm
    slow = length(heads[:, VX : VY + 1]) < JUMP_MM_S / 3
    return np.asarray(off_the_bed & (slow | (heads[:, T] - tails[:, EARLIEST, None] > FLIGHT_S)))


def _worth(tracklet: Tracklet, bed: Bed, step_s: float) -> float:
    on_the_rail = bed.inside_by(tracklet.mm).min(axis=1) < -bed.radius_mm / 2
    evidence = float(((tracklet.quality - JUNK_QUALITY) * np.where(on_the_rail, 0.6, 1)).sum()) * min(75 * step_s, 2.5)
    travel = float(length(tracklet.mm - tracklet.mm[0]).max()) / bed.radius_mm
    worth = min(evidence, 2.5 + 2 * travel, MOST_WORTH)  # marks and chalk also stand still
    if tracklet.found is None:
        return worth
    return max(worth, 0) + FOUND_WORTH * (1.0 if tracklet.found.trusted else 0.6 * tracklet.found.score)


def _ending_cost(bed: Bed, last_frames: float, chain: Chain) -> float:
    blobs, (t, mm) = chain.blobs, chain.path
    if blobs.found or (chain.source and chain.source.may_stay and not len(blobs.t)):
        return 0.0
    cost = min(likeliest_exit(bed, mm[-1], blobs.velocity(at_end=True)).cost, LOST_COST)
    is_a_mark = length(mm - mm[-1]).max() < 2 * bed.radius_mm
    return cost if t[-1] < last_frames or is_a_mark else min(cost, UNDETECTED_COST)


def _source_end(source: Departure) -> list[float]:
    piece = source.piece
    return [
        source.latest,
        min(source.history.still_t, piece.intact_t) - 1e-3,
        *piece.mm,
        0,
        0,
        0,
        0,
        *piece.colour,
        *piece.colour,
    ]


def _end(tracklet: Tracklet, bed: Bed, at_end: bool) -> list[float]:
    index, nearby = (-1, slice(-3, None)) if at_end else (0, slice(3))
    t, mm = tracklet.t[index], tracklet.mm[index]
    velocity = tracklet.velocity(at_end)
    ahead_mm = mm + np.outer(SINKING_S, velocity)
    sunk = at_end and bed.pocket_distances(ahead_mm).min() < 1.6 * bed.radius_mm
    near, mean = (
        (colours.sum(axis=0) / len(colours)).tolist() for colours in (tracklet.colour[nearby], tracklet.colour)
    )
    return [t, t, *mm.tolist(), *velocity.tolist(), len(tracklet.t) > 1, sunk, *near, *mean]


@compiled
def _mirrored(value: float, side: float, radius: float) -> float:
    if value < radius:
        return radius + 0.8 * (radius - value)
    return value if value < side - radius else side - radius - 0.8 * (value - side + radius)


@compiled
def _miss(end: Floats, seconds: float, other: Floats, far: float, wide: float, radius: float) -> float:
    """How far `end`, carried on for this long, lands from `other`; off a cushion if that fits better."""
    x, y = end[X] + end[VX] * seconds, end[Y] + end[VY] * seconds
    bounced = math.hypot(_mirrored(x, far, radius) - other[X], _mirrored(y, wide, radius) - other[Y])
    return min(math.hypot(x - other[X], y - other[Y]), bounced)


@compiled
def _motion_cost(tail: Floats, head: Floats, far: float, wide: float, radius: float, step_s: float) -> float:
    """Of a ball's getting from one end to the other: straight on, or with a change of course between them."""
    longest, from_rest = head[T] - tail[EARLIEST], tail[EARLIEST] < tail[T]
    gap = math.hypot(head[X] - tail[X], head[Y] - tail[Y])
    seconds = max(head[T] - tail[T], min(step_s, longest))
    speed_out, speed_in = math.hypot(tail[VX], tail[VY]), math.hypot(head[VX], head[VY])
    speed = max(speed_out, speed_in)
    if from_rest:  # it set off whenever fits best
        seconds = min(max(gap / max(speed_in, 1.0), head[T] - tail[T], 1e-3), longest)
    if not (head[KNOWN] and (tail[KNOWN] or from_rest)):
        speed = max(speed, min(0.5 * gap / seconds, 3000.0))
    fastest = speed
    if tail[KNOWN]:  # only a hit speeds a ball up, and then its new line leads back to where it was
        speed = min(speed, 2 * speed_out + KICKED_MM_S)
    leeway = 0.6 * radius + 0.22 * speed * seconds
    cost = BOUNCE_COST + 0.5 * (max(gap - speed * seconds, 0.0) / (leeway + 0.3 * speed * seconds)) ** 2
    if from_rest and head[T] - tail[T] < DASH_S and longest < 2 * DASH_S:
        cost = min(cost, DASH_COST)
    cost += 0.6 * math.log(1 + gap / (2 * radius))
    if tail[KNOWN]:
        cost = min(cost, 0.5 + 0.5 * (_miss(tail, seconds, head, far, wide, radius) / leeway) ** 2)
    if head[KNOWN]:
        leeway = 0.6 * radius + 0.22 * min(fastest * seconds, speed * seconds + fastest * step_s)
        cost = min(cost, 0.5 + 0.5 * (_miss(head, -seconds, tail, far, wide, radius) / leeway) ** 2)
    return float(cost)


@compiled
def _link_costs(tails: Floats, heads: Floats, far: float, wide: float, radius: float, step_s: float) -> Floats:
    costs = np.full((len(tails), len(heads)), FORBIDDEN)
    for row in range(len(tails)):
        for column in range(len(heads)):
            tail, head = tails[row], heads[column]
            longest = head[T] - tail[EARLIEST]
            if longest <= 0 or math.hypot(head[X] - tail[X], head[Y] - tail[Y]) > FASTEST_MM_S * longest + 2 * radius:
                continue
            cost = _motion_cost(tail, head, far, wide, radius, step_s)
            unseen = max(head[T] - tail[T] - step_s, 0.0)
            cost += 1.6 * math.log(1 + unseen / 0.06) + RETURN_COST * (tail[SUNK] > 0 and unseen > 0.4)
            near = colour_cost(tail[COLOUR:MEAN_COLOUR], head[COLOUR:MEAN_COLOUR])
            costs[row, column] = cost + min(near, colour_cost(tail[MEAN_COLOUR:], head[MEAN_COLOUR:]))
    return costs
