"""Cushion hits. A ball that turns back at a cushion hit it; where the line lies matters only when it stops there."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, chance_below
from vision.bed import INWARD, Bed
from vision.tracks.exits import MOUTH_RADII
from vision.tracks.paths import CURVED_BLOBS
from vision.tracks.track import PLAIN, Track

REBOUND_RADII = 0.14  # in and out by this much is no noise
NEAR_RADII = 0.9  # a turn further than this from the cushion, beyond the line's own error, was something else
BLOB_ERROR_PX = 0.3  # between blobs of one slow ball
BLOB_RUN = 2.0  # times the error of a fit, since one blob errs much as the last did
TAILS = 4.0  # degrees of freedom
RETURNS = 0.4  # of the way that a gentle ball had left to roll, it comes back
LAST_ROLL_S = 1.2  # a ball that stops so soon has ceased to slide
STEP_MM = 0.25
SHORTEST_STEP_S = 0.012  # a speed measured over less is mostly the error of a start time


@dataclass(frozen=True)
class Bounce:
    track: Track
    side: int
    t: float
    mm: Floats
    gap_mm: float  # from the cushion at its nearest, as measured
    rebound_mm: float
    confidence: float
    seen: bool = True  # False: it is worked out from where the ball was before and after


def find_bounces(track: Track, bed: Bed) -> list[Bounce]:
    """Every turn at a cushion, and the ball's stopping beside one, however unlikely that it touched."""
    gaps = bed.inside_by(track.mm) - bed.radius_mm
    bounces = [bounce for side in range(4) for bounce in _along_one_side(track, gaps[:, side], side, bed)]
    return sorted(bounces, key=lambda bounce: bounce.t)


def _along_one_side(track: Track, gaps: Floats, side: int, bed: Bed) -> list[Bounce]:
    least, bounces = REBOUND_RADII * bed.radius_mm, []
    noise = _blob_error_mm(track, bed)
    error = float(np.hypot(bed.errors_mm[side], noise))
    values = gaps.tolist()
    farthest, nearest = values[0], 0  # since the last turn
    for index, gap in enumerate(values):
        if gap < values[nearest] or farthest - values[nearest] < 2 * least:
            nearest, farthest = index, max(farthest, gap)
        elif gap - values[nearest] > least and np.median(gaps[index : index + 5]) - values[nearest] > least:
            t, closest = _turning_point(track.t, gaps, nearest)
            rebound = float(gaps[nearest:].max()) - values[nearest]
            if track.after and rebound < bed.radius_mm and values[-1] - values[nearest] < 2 * least:
                break
            if closest < NEAR_RADII * bed.radius_mm + 2 * error:
                sure = max(chance_below(rebound / least - 1), chance_below(-closest / error))
                mm = track.at(t) - INWARD[side] * (np.interp(t, track.t, gaps) - min(max(closest, 0), values[nearest]))
                bounces.append(Bounce(track, side, t, mm, closest, rebound, sure))
            farthest, nearest = gap, index
    if track.after and farthest - values[nearest] > 2 * least and values[-1] < min(bed.radius_mm, farthest):
        nearest += int(np.argmin(gaps[nearest:]))
        bounces.append(_stop_beside(track, gaps, side, nearest, error, noise, bed.radius_mm))
    return [bounce for bounce in bounces if not _in_a_mouth(bounce, bed)]


def _blob_error_mm(track: Track, bed: Bed) -> float:
    ball = track.after or track.before
    return bed.radius_mm * (BLOB_ERROR_PX / ball.radius_px if ball else REBOUND_RADII)


def _stop_beside(
    track: Track, gaps: Floats, side: int, nearest: int, error: float, noise: float, radius_mm: float
) -> Bounce:
    """A ball that touched came back a little, and lies short of where it would have rolled to. How far short?"""
    rest = float(np.median(gaps[max(nearest, len(gaps) - CURVED_BLOBS) :]))
    rebound = max(rest - float(np.median(gaps[max(nearest - 1, 0) : nearest + 2])), 0.0)
    short = np.arange(0, 3 * radius_mm, STEP_MM)
    back = short * RETURNS / (1 + RETURNS)
    fits = _density((rebound - back) / noise)
    if free := _free_stop(track, gaps, nearest, noise):
        fits *= _density((rest - free[0] - short) / free[1])
    on_the_line = np.exp(-(((gaps[-1] - back) / error) ** 2) / 2) / (error * np.sqrt(2 * np.pi))
    touched = float((fits * on_the_line).sum()) * STEP_MM / (1 + RETURNS)
    chance = touched / max(touched + float(fits[0]) * chance_below(gaps[-1] / error), 1e-12)
    t = min(float(track.t[nearest]), track.stop(noise))
    return Bounce(track, side, t, track.mm[nearest], float(gaps[-1]), rebound * (chance > 0.5), chance)


def _free_stop(track: Track, gaps: Floats, nearest: int, noise: float) -> tuple[float, float] | None:
    """The gap at which its last roll would have ended with no cushion there, and the error of that."""
    to_go = gaps[:nearest] - gaps[nearest]
    rolling = (track.quality[:nearest] > PLAIN) & (to_go > noise) & (track.t[:nearest] > track.t[nearest] - LAST_ROLL_S)
    t = track.t[:nearest][rolling] - track.t[nearest]
    if len(t) < 2 * CURVED_BLOBS:
        return None
    (slowing, speed, gap), doubt = np.polyfit(t, gaps[:nearest][rolling], 2, cov=True)
    if slowing <= 0:
        return None
    at_rest = (-speed / (2 * slowing)) ** np.arange(2, -1, -1)
    error = np.hypot(BLOB_RUN * np.sqrt(at_rest @ doubt @ at_rest), noise)
    return float(at_rest @ [slowing, speed, gap]), float(error)


def _density(errors: Floats) -> Floats:
    """Student's, unscaled: a blob that shade has pulled aside must not decide a call."""
    return np.asarray((1 + errors**2 / TAILS) ** (-(TAILS + 1) / 2))


def _in_a_mouth(bounce: Bounce, bed: Bed) -> bool:
    """Where the cushion's line runs across a pocket, a ball can stop on it and touch nothing."""
    return bool(bounce.rebound_mm == 0 and bed.pocket_distances(bounce.mm).min() < MOUTH_RADII * bed.radius_mm * 0.7)


def _turning_point(t: Floats, gaps: Floats, nearest: int) -> tuple[float, float]:
    """Where the way in meets the way out, between frames: the time and the gap."""
    best = float(t[nearest]), float(gaps[nearest])
    steps = np.maximum(np.diff(t), SHORTEST_STEP_S)
    for last_in in (nearest - 1, nearest):
        first_out = last_in + 1
        speed_in = (gaps[last_in - 1] - gaps[last_in]) / steps[last_in - 1] if last_in else 0.0
        more = first_out + 1 < len(t)
        speed_out = (gaps[first_out + 1] - gaps[first_out]) / steps[first_out] if more else 0.0
        speed_in, speed_out = max(speed_in, speed_out), max(speed_out, 0.6 * speed_in)
        if speed_in <= 0:
            continue
        span = t[first_out] - t[last_in]
        into = (gaps[last_in] - gaps[first_out] + speed_out * span) / (speed_in + speed_out)
        if 0 <= into <= span and gaps[last_in] - speed_in * into < best[1]:
            best = float(t[last_in] + into), float(gaps[last_in] - speed_in * into)
    return best
