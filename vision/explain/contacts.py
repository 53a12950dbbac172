"""Contacts between balls: who set each resting ball going, and which rolling balls met."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from vision.arrays import Floats, length, unit
from vision.tracks.track import Track

SLACK_RADII = 1.0  # how far off a path may be where two balls are close
TOUCHING_RADII = 2.15  # between centres, to within their error
KICK_MM_S = 45.0  # a smaller change of velocity is noise
KICK_SPAN_S = 0.12
SAME_CONTACT_S = 0.15


@dataclass(frozen=True)
class Hit:
    striker: Track
    struck: Track
    t: float
    mm: Floats
    confidence: float
    from_rest: bool = True

    @property
    def line_of_centres(self) -> Floats:
        """For a ball hit at rest."""
        return unit(self.struck.mm[0] - self.mm)


def clearance(striker: Track, struck: Track, radius_mm: float, step_s: float) -> float:
    """How far the striker stayed from the resting ball when that set off, in units of the path's doubt."""
    times = np.linspace(
        struck.start - 1.5 * step_s - min(struck.covered_s, 3.0), struck.start + max(1.5 * step_s, struck.unsure_s), 41
    )
    times = times[times >= striker.start - step_s]
    if not len(times) or (striker.exit and striker.stop(0) < times[0]):
        return np.inf
    gaps = length(striker.at(times) - struck.mm[0]) - 2 * radius_mm
    # A straight line between two blobs cuts the corner that the ball really turned.
    later = int(np.clip(np.searchsorted(striker.t, struck.start), 1, max(len(striker.t) - 1, 1)))
    strides = length(np.diff(striker.mm[max(later - 2, 0) : later + 1], axis=0))
    return float(gaps.min() / (SLACK_RADII * radius_mm + 0.6 * strides.max(initial=0.0)))


def setting_off(struck: Track, tracks: list[Track], radius_mm: float, step_s: float) -> Hit | None:
    """The hit that moved a resting ball, if any ball was near enough."""
    earlier = [track for track in tracks if track.start < struck.start + step_s / 2]
    scored = [
        (max(clearance(track, struck, radius_mm, step_s), 0), track.start, index) for index, track in enumerate(earlier)
    ]
    if not scored or min(scored)[0] > 1:
        return None
    miss, _, index = min(scored)
    return hit_on(earlier[index], struck, radius_mm, step_s, 0.99 - 0.4 * miss)


def hit_on(striker: Track, struck: Track, radius_mm: float, step_s: float, confidence: float) -> Hit:
    """The striker's last clear line, carried on until it meets the resting ball."""
    t, centre = max(struck.start, striker.start + 1e-3), struck.mm[0]
    last = max(int(np.searchsorted(striker.t, t - step_s / 3)) - 1, 0)
    origin = striker.mm[last]
    heading = unit(origin - striker.at(striker.t[last] - 3 * step_s) if last else centre - origin)
    along = float((centre - origin) @ heading)
    depth = (2 * radius_mm) ** 2 - float(length(centre - origin)) ** 2 + along**2
    meeting = origin + heading * (along - np.sqrt(max(depth, 0.0)))
    if last and depth > 0 and (speed := float(length(striker.velocity(striker.t[last - 1], striker.t[last])))) > 0:
        arrival = float(striker.t[last]) + float((meeting - origin) @ heading) / speed
        t = float(np.clip(arrival, t - step_s / 2, t + max(struck.unsure_s, step_s / 2)))
    return Hit(striker, struck, t, centre + radius_mm * unit(meeting - centre), confidence)


def rolling_hits(tracks: list[Track], known: list[Hit], radius_mm: float, step_s: float) -> list[Hit]:
    """Contacts between balls that had both already moved: they come close, and both are pushed apart."""
    times = np.arange(min(track.start for track in tracks), max(track.t[-1] for track in tracks), step_s / 2)
    paths = {track: track.at(times) for track in tracks}
    hits: list[Hit] = []
    for a, b in combinations(tracks, 2):
        gaps = length(paths[a] - paths[b])
        nearest = (gaps[1:-1] < gaps[:-2]) & (gaps[1:-1] <= gaps[2:]) & (gaps[1:-1] < (2 + SLACK_RADII) * radius_mm)
        for t in times[1:-1][nearest].tolist():
            in_play = all(track.start + step_s < t < track.t[-1] for track in (a, b))
            repeated = any(
                {hit.striker, hit.struck} == {a, b} and abs(hit.t - t) < SAME_CONTACT_S for hit in known + hits
            )
            line = unit(b.at(t) - a.at(t))
            if in_play and not repeated and min(-_kick(a, t) @ line, _kick(b, t) @ line) > KICK_MM_S:
                hits.append(Hit(a, b, t, (a.at(t) + b.at(t)) / 2, 0.85, from_rest=False))
    return hits


def _kick(track: Track, t: float) -> Floats:
    return track.velocity(t, t + KICK_SPAN_S) - track.velocity(max(t - KICK_SPAN_S, track.start), t)
