"""Finds where an editor cut to another moment at the same table, which no check on the camera's place can see."""

from collections import Counter
from dataclasses import replace

import numpy as np

from vision.arrays import Floats, Indices, distance, length
from vision.explain.layouts import is_listed
from vision.observe.episode import Episode
from vision.tracks.players import hidden
from vision.tracks.timing import has_gap

FEWEST_BALLS = 2  # one ball that stops dead after a run too fast to see also seems to come from nowhere
STANDING_RADII = 0.8  # shade pulls a blob this far off its ball
SEEN_SHARE = 0.6  # of the frames since, in which a standing ball makes a blob
CLEAR_RADII = 4.0  # in the frame before, nothing was this near


def before_a_jump(episode: Episode) -> Episode | None:
    """The episode as far as a frame in which several balls come from nowhere, and stand. No look saw its end."""
    newcomers = [ball for ball in episode.found if is_listed(ball) and ball.novel]
    if len(newcomers) < FEWEST_BALLS:
        return None
    places = np.concatenate([moment.blobs.mm for moment in episode.moments])
    indices = np.repeat(np.arange(len(episode.moments)), [len(moment.blobs.mm) for moment in episode.moments])
    births = Counter(_birth(episode, ball.mm, places, indices) for ball in newcomers)
    del births[0]
    cut = max(births, key=births.__getitem__, default=0)
    if births[cut] < FEWEST_BALLS or has_gap(episode.moments, episode.moments[cut - 1].t, episode.moments[cut].t):
        return None
    left_t = [t if (t or 0.0) < episode.moments[cut].t else None for t in episode.left_t]
    return replace(episode, moments=episode.moments[:cut], left_t=left_t, found=[], cut_short=True, final=True)


def _birth(episode: Episode, mm: Floats, places: Floats, indices: Indices) -> int:
    """The first moment at which a ball stood here, if the one before showed open cloth all round; else 0.

    `places` are those of all the blobs, and `indices` those of their moments.
    """
    moments, radius = episode.moments, episode.bed.radius_mm
    ranges = length(places - mm) / radius
    there = np.unique(indices[ranges < STANDING_RADII])
    lasting = there[np.arange(len(there), 0, -1) > SEEN_SHARE * (len(moments) - there)]
    first = int(lasting[0]) if len(lasting) > 1 else 0
    resting = [distance(piece.mm, mm) / radius for piece in episode.pieces]  # these made no blobs
    if not first or min([*ranges[indices == first - 1], *resting], default=np.inf) < CLEAR_RADII:
        return 0
    return 0 if hidden(episode, moments[first - 1], mm[None])[0] else first
