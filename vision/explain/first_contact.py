"""Which ball the cue ball hit first, when frames alone can't say.

It does as a referee does. The cue ball's line tells which ball it reached first; each object ball leaves along the line
of centres, which tells where the cue ball was when it hit; the cue ball goes aside by the order of the two; and each
ball's speed points back to when it set off.
"""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, chance_below, length, unit
from vision.explain.contacts import TOUCHING_RADII
from vision.observe.blobs import CLEAN
from vision.tracks.track import Track

SAMPLES = 3000
CENTRE_ERROR_PX = 0.45  # of a resting ball; twice that for a blob
THROW_RADIANS = 0.07  # friction turns an object ball off the line of centres by up to this
STRAY = 0.04  # the chance that a piece of evidence is plain wrong, as in a rack
UNKNOWN_FIT = 0.3  # for a ball that hardly moved, between a good fit and none
CONTENDING_FRAMES = 2.5
ASIDE_S = (0.12, 0.4)  # after the hits: the cue ball is clear of both balls, and has seldom met a third
ASIDE_ERROR = 0.025  # of its speed, from the friction between the balls
ROLLS_AT = 5 / 7  # of the speed at which a ball slides off
LINE_POINTS = 5  # the cue ball's last few blobs are in a straight line


@dataclass(frozen=True)
class Contender:
    track: Track
    chance: float
    behind_s: float  # after the likeliest


def weigh_first_contact(
    cue: Track, reached: list[Track], since: float, radius_mm: float, step_s: float
) -> list[Contender]:
    """Likeliest first. `since` is when the cue ball began its last straight run."""
    starts, errors = _struck_at(reached, radius_mm, step_s)
    starts = np.maximum(starts, _arrival(cue, reached, radius_mm) - step_s / 2)
    close = starts - 2 * errors < starts.min() + CONTENDING_FRAMES * step_s
    tracks, starts, errors = [reached[index] for index in np.flatnonzero(close)], starts[close], errors[close]
    if len(tracks) == 1:
        return [Contender(tracks[0], 1.0, 0.0)]
    earlier = np.vectorize(chance_below)((starts[None] - starts[:, None]) / np.hypot(errors[None], errors[:, None]))
    by_time = earlier.min(axis=1, where=~np.eye(len(tracks), dtype=bool), initial=1.0) + STRAY / 4
    until = float(starts.min()) - 0.3 * step_s
    by_line, reach = _chances_by_line(cue, tracks, since, until, radius_mm)
    chances = by_time * (by_line + STRAY / 2 / len(tracks))
    chances /= chances.sum()
    order = np.argsort(-chances)
    speed = max(float(length(cue.velocity(max(until - 3 * step_s, since), until))), 1.0)
    behind = [_behind_s(reach[:, order[0]], reach[:, i], speed, float(starts[i] - starts[order[0]])) for i in order]
    return [Contender(tracks[i], float(chances[i]), seconds) for i, seconds in zip(order, behind, strict=True)]


def _struck_at(tracks: list[Track], radius_mm: float, step_s: float) -> Floats:
    """A row of times and one of errors. Balls that touch are struck at once, though the nearest may stir last."""
    own = np.array([(track.start, _start_error_s(track, radius_mm, step_s)) for track in tracks]).T
    places = np.array([track.mm[0] for track in tracks])
    touching = np.linalg.matrix_power(length(places[:, None] - places) < TOUCHING_RADII * radius_mm, len(tracks))
    return np.asarray(np.where(touching, own[:, None], np.inf).min(axis=2))


def _behind_s(to_first: Floats, to_other: Floats, speed: float, by_the_clock_s: float) -> float:
    """Within a frame, the cue ball's line tells the time between two hits better than the frames do."""
    both = np.isfinite(to_other) & (to_first < to_other)
    return float(np.median(to_other[both] - to_first[both])) / speed if both.mean() > 0.3 else max(by_the_clock_s, 0.0)


def _arrival(cue: Track, tracks: list[Track], radius_mm: float) -> float:
    """The soonest that the cue ball can have reached any of these balls."""
    gaps = length(cue.mm[:, None] - np.array([track.mm[0] for track in tracks])).min(axis=1) - 2 * radius_mm
    strides, steps = length(np.diff(cue.mm, axis=0)), np.diff(cue.t)
    speeds = strides / np.maximum(steps, 1e-3)
    # Its speed up to each blob, carried on to the next.
    within_reach = np.flatnonzero(gaps[1:-1] < speeds[:-1] * steps[1:] + radius_mm)
    if not len(within_reach):
        return -np.inf
    index = int(within_reach[0])
    return float(cue.t[index + 1] + (gaps[index + 1] - radius_mm) / max(speeds[index], 1.0))


def _centre_error_mm(track: Track, radius_mm: float) -> float:
    return CENTRE_ERROR_PX * radius_mm / track.before.radius_px if track.before else 0.1 * radius_mm


def _start_error_s(track: Track, radius_mm: float, step_s: float) -> float:
    speed = float(length(track.velocity(track.start, float(track.t[min(2, len(track.t) - 1)]))))
    return (
        0.3 * step_s
        + min(3 * _centre_error_mm(track, radius_mm) / max(speed, 1.0), 0.15)
        + min(track.covered_s, 0.5) / 2
    )


def _departure(track: Track, radius_mm: float) -> tuple[Floats, float]:
    """The way that a ball set off, and how far off that may be, in radians."""
    way = track.departure(radius_mm)
    error = 2.5 * _centre_error_mm(track, radius_mm) / max(float(length(way)), 1.0)
    return unit(way), float(np.hypot(THROW_RADIANS, error))


def _chances_by_line(
    cue: Track, tracks: list[Track], since: float, until: float, radius_mm: float
) -> tuple[Floats, Floats]:
    """Try many lines that fit the cue ball's blobs: each ball's chance, and how far each line runs to meet it."""
    random = np.random.default_rng(0)
    error = _centre_error_mm(tracks[0], radius_mm)
    centres = np.array([track.mm[0] for track in tracks])
    clear = length(cue.mm[:, None] - centres).min(axis=1) > 2.1 * radius_mm
    points = cue.mm[(cue.t >= since) & (cue.t < until) & clear][-LINE_POINTS:]
    if not len(points):
        points = cue.at(since)[None]
    jittered = points + random.normal(0, 2 * error, (SAMPLES, len(points), 2))
    if length(points[-1] - points[0]) > radius_mm:
        heading = unit(np.einsum("spc,p->sc", jittered, np.arange(len(points)) - (len(points) - 1) / 2))
    else:
        aims = centres[random.integers(len(tracks), size=SAMPLES)] + random.uniform(-2, 2, (SAMPLES, 2)) * radius_mm
        heading = unit(aims - points[0])
    origin = jittered.mean(axis=1) + random.normal(0, error, (SAMPLES, 2))
    offsets = centres + random.normal(0, error, (SAMPLES, len(tracks), 2)) - origin[:, None]
    reach = _reach(offsets, heading, radius_mm)
    first, met = reach.argmin(axis=1), np.isfinite(reach.min(axis=1))
    chances, aside = np.full(len(tracks), 1e-9), _share_aside(cue, until) if len(tracks) == 2 else None
    for index, track in enumerate(tracks):
        lines = met & (first == index)
        at_contact = offsets[lines] - (heading[lines] * reach[lines, index, None])[:, None]
        way, spread = _departure(track, radius_mm)
        fit = np.exp(-0.5 * (length(unit(at_contact[:, index]) - way) / spread) ** 2) * THROW_RADIANS / spread
        fit = STRAY + (fit if spread < 0.5 else np.full(len(fit), UNKNOWN_FIT))
        if aside is not None:
            expected = _aside_after_both(at_contact, index, heading[lines], radius_mm)
            fit *= STRAY + np.exp(-0.5 * ((expected - aside) / (ASIDE_ERROR + abs(aside) / 4)) ** 2)
        chances[index] += float(fit.sum())
    return chances / chances.sum(), reach


def _reach(offsets: Floats, heading: Floats, radius_mm: float) -> Floats:
    """How far each line runs to meet each ball."""
    along = (offsets * heading[:, None]).sum(axis=2)
    depth = (2 * radius_mm) ** 2 - (length(offsets) ** 2 - along**2)
    return np.where((depth > 0) & (along > 0), along - np.sqrt(np.maximum(depth, 0)), np.inf)


def _share_aside(cue: Track, until: float) -> float | None:
    """The share of its speed with which it went to its left after the hits. Top or back spin leaves that alone."""
    start, end = until + ASIDE_S[0], until + ASIDE_S[1]
    arriving = cue.velocity(max(until - ASIDE_S[0], cue.start), until)
    after = np.flatnonzero((cue.t > start) & (cue.t < end) & (cue.quality > CLEAN))
    if len(after) < 3 or length(arriving) < 1:
        return None
    leaving = np.polyfit(cue.t[after], cue.mm[after], 1)[0]
    return float((arriving[0] * leaving[1] - arriving[1] * leaving[0]) / (arriving @ arriving))


def _aside_after_both(offsets: Floats, first: int, heading: Floats, radius_mm: float) -> Floats:
    """The same share for each line, if it hits this one of two balls and then, if it can, the other."""
    way = _along_the_tangent(heading, unit(offsets[:, first]))
    reach = _reach(offsets[:, [1 - first]], unit(way), radius_mm)
    normals = unit(offsets[:, 1 - first] - unit(way) * np.where(np.isfinite(reach), reach, 0))
    way = np.where(np.isfinite(reach), _along_the_tangent(way, normals), way)
    return np.asarray(ROLLS_AT * (heading[:, 0] * way[:, 1] - heading[:, 1] * way[:, 0]))


def _along_the_tangent(velocity: Floats, normals: Floats) -> Floats:
    return np.asarray(velocity - normals * (velocity * normals).sum(axis=1, keepdims=True))
