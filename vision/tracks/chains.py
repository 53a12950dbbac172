"""One ball's blobs from end to end, and the one cost of linking that no link carries: it should keep its looks."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, permutations

import numpy as np

from models.naming import likeness
from vision.arrays import Floats, length
from vision.observe.blobs import CLEAN
from vision.observe.pieces import Piece
from vision.tracks.motion import KNUCKLE_BLOBS
from vision.tracks.onsets import PlaceHistory
from vision.tracks.tracklets import Tracklet, colour_cost, joined

MEETING_RADII = (3.0, 8.0)  # between two balls at their nearest: touching, and too far for a blurred frame to confuse
CROSSING_COSTS = (3.0, 6.0)  # of each having been taken for the other there; the first is less among more balls
LAST_BLOBS = 12
UNSEEN_S = 0.5  # across a longer gap, a track is a guess


@dataclass(frozen=True)
class Departure:
    piece: Piece
    history: PlaceHistory
    latest: float  # it left between history.still_t and this
    may_stay: bool  # it is hidden, so it may still be there


@dataclass(frozen=True, eq=False)
class Chain:
    source: Departure | None  # None: it came from out of sight
    blobs: Tracklet
    others: tuple[tuple[Piece, float], ...] = ()  # with no detection: the balls that may have ended so, with the odds

    @property
    def is_spare(self) -> bool:
        """Whether it is a ball more than there were, unless it is one that has vanished."""
        found, clean = self.blobs.found, np.count_nonzero(self.blobs.quality > CLEAN)
        return self.source is None and (found.trusted if found else bool(clean >= KNUCKLE_BLOBS))

    @cached_property
    def path(self) -> tuple[Floats, Floats]:
        if self.source is None:
            return self.blobs.t, self.blobs.mm
        t = min([self.source.history.still_t, *self.blobs.t[:1]])
        return np.append(t, self.blobs.t), np.vstack([self.source.piece.mm, self.blobs.mm])


def uncrossed(chains: list[Chain], ending: Callable[[Chain], float], radius_mm: float) -> list[Chain]:
    """Two chains exchange their later parts while that lowers the cost. `ending` is that of a ball's vanishing."""
    pairs = max(sum(chain.source is not None for chain in chains) / 2, 1)
    costs = CROSSING_COSTS[0] / math.sqrt(pairs), CROSSING_COSTS[1]

    @cache
    def crossing(a: Chain, b: Chain) -> tuple[float, float]:
        """What the exchange would save, and its time."""
        saved = _unlike(a, a) + _unlike(b, b) - _unlike(a, b) - _unlike(b, a)
        saved += sum(ending(lost) - ending(new) for lost, new in ((a, b), (b, a)) if lost.source and new.is_spare)
        radii, t = _meeting(a, b, radius_mm) if saved > -CROSSING_COSTS[0] else (math.inf, 0.0)
        return saved - float(np.interp(radii, MEETING_RADII, costs)), t

    for _ in chains[1:]:
        (saved, t), a, b = max(((crossing(a, b), a, b) for a, b in combinations(chains, 2)), key=lambda each: each[0])
        if saved <= 0:
            break
        chains = [chain for chain in chains if chain not in (a, b)] + [_spliced(a, b, t), _spliced(b, a, t)]
        chains = [chain for chain in chains if chain.source or len(chain.blobs.t)]
    others: dict[Chain, tuple[tuple[Piece, float], ...]] = dict.fromkeys(chains, ())
    for gone, found in permutations(chains, 2):
        if found.source and found.blobs.found and not gone.blobs.found:
            others[gone] += ((found.source.piece, math.exp(min(crossing(gone, found)[0], 0))),)
    return [replace(chain, others=others[chain]) for chain in chains]


def _unlike(start: Chain, end: Chain) -> float:
    """By the reader where a look found the ball again, and else by the colour of its last blobs."""
    if start.source is None:
        return 0.0
    before, after = start.source.piece, end.blobs.found
    if before.appearance and after and after.appearance:
        return -likeness(before.appearance, after.appearance)
    colours = np.vstack([before.colour, end.blobs.colour])[-LAST_BLOBS:]
    return colour_cost(before.colour, np.median(colours, axis=0)) / 2


def _meeting(a: Chain, b: Chain, radius_mm: float) -> tuple[float, float]:
    """How near they came, in radii, and when. A ball that no look found is nowhere before and after its blobs."""
    t = np.union1d(a.path[0], b.path[0])
    places, apart = [], np.zeros(len(t))
    for chain in (a, b):
        times, mm = chain.path
        places.append(np.column_stack([np.interp(t, times, axis) for axis in mm.T]))
        first, last = -np.inf if chain.source else times[0], np.inf if chain.blobs.found else times[-1]
        apart += np.maximum(np.maximum(first - t, t - last), 0) / UNSEEN_S * MEETING_RADII[0]
    apart += length(places[0] - places[1]) / radius_mm
    return float(apart.min()), float(t[apart.argmin()])


def _spliced(early: Chain, late: Chain, t: float) -> Chain:
    tail = late.blobs.t > t
    tail[-1:] |= late.blobs.found is not None
    head = early.blobs.t < min([np.nextafter(t, np.inf), *late.blobs.t[tail][:1]])
    return Chain(early.source, joined([early.blobs.part(head), late.blobs.part(tail)]))
