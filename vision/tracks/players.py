"""Reads the cover of each moment for what is hidden, for a cue that points at a ball, and for a hand on it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vision.arrays import Floats, distance, length
from vision.bed import Bed
from vision.observe.episode import Episode, Moment
from vision.tracks.track import Track

SHAFT_RADII = np.arange(-8.75, 9.0, 0.5)  # behind the ball, as far as the bridge hand; and as far ahead of it
FOLLOW_THROUGH_RADII = 1.0  # a shaft that shows further ahead than this lies across the ball, and counts against
SHAFT_RADIANS = np.radians(np.arange(-44, 45, 4))  # from the ball's line: a raised cue slants in the picture
ACROSS_RADII = np.array([-0.3, 0.0, 0.3, -0.95, 0.95])  # three places on a shaft, and one clear of each side
SWING_S = 0.35  # either side of a stroke, the cue is on its line
ADDRESS_S = 1.0  # a player aims for longer than this
ADDRESS_RADII = np.arange(1.5, 20, 0.75)  # as far as the forearm, which shows where a cue is too thin to
ARM_RADII = np.arange(1.6, 7.0, 0.75)  # from just beyond a ball's blur, which no bridge hand reaches, to the wrist
HAND_SHARES = (0.4, 0.8)  # see `hand_share`: from another ball's worth to an arm's
PUSH_RADII = 2.5  # a hand that rolls a ball stays on it for this far
LONGEST_ESCORT_S = 0.8  # a longer one tells no more
WITHDRAWAL_S = 1.5  # from a hand's leaving a ball until the ball shows clear of it
HIDING_RADII = 4.0  # a place this near a player counts as hidden
MOST_MOMENTS = 8  # of a span; the rest add nothing

_RING = np.exp(2j * np.pi * np.arange(24) / 24)
_DISC = np.concatenate([[0], 0.5 * _RING[::4], 0.9 * _RING[::2]])
_BACK = -1.3 + 1j * np.array([-1.2, -0.7, 0.7, 1.2])  # a hand or the side of a shaft is there, and a tip is not
_SHAFTS = -np.exp(1j * SHAFT_RADIANS)[:, None, None] * (SHAFT_RADII[:, None] + 1j * ACROSS_RADII)
_ADDRESSES = -np.exp(1j * SHAFT_RADIANS[5:-5])[:, None, None] * (ADDRESS_RADII[:, None] + 1j * ACROSS_RADII[:3])


def hidden(episode: Episode, moment: Moment, mm: Floats) -> Floats:
    """For each place, the share of a ball there that something would hide."""
    return np.asarray(moment.cover.at(_around(episode, mm, _DISC)).mean(axis=-1))


def hidden_since(episode: Episode, t: Floats, mm: Floats) -> Floats:
    """For a ball that stopped at each time and place, the share of it that has been hidden ever since."""
    shares = hidden(episode, episode.moments[-1], mm)
    for moment in _between(episode.moments, float(t.min()), episode.t) if shares.any() else ():
        shares = np.where(t < moment.t, np.minimum(shares, hidden(episode, moment, mm)), shares)
    return shares


def is_hidden(mm: Floats, hidden_mm: Floats, bed: Bed) -> bool:
    """Whether a place is at a player, by one look's `hidden_mm`."""
    return bool(length(hidden_mm - mm).min(initial=np.inf) < HIDING_RADII * bed.radius_mm)


def is_reached_for(episode: Episode, moment: Moment, mm: Floats) -> bool:
    """Whether a cue or an arm points at the ball here, from any side."""
    rays = np.exp(2j * np.pi * np.arange(96) / 96)[:, None] * ARM_RADII
    return bool(moment.cover.at(_around(episode, mm[None], rays)).mean(axis=-1).max() > 0.5)


def was_put_down(episode: Episode, track: Track) -> bool:
    """Whether an arm came to the place where a ball is first seen, just before."""
    moments = _between(episode.moments, track.start - WITHDRAWAL_S, track.start)
    return any(is_reached_for(episode, moment, track.mm[0]) for moment in moments)


def shaft_radii(episode: Episode, track: Track, toward_mm: Floats) -> float:
    """The most that showed of something thin and straight, aimed through the ball at a place, as the ball set off."""
    shafts = _SHAFTS * np.exp(1j * _bearing(episode, track.mm[0], toward_mm))
    points, longest = _around(episode, track.mm[:1], shafts)[0], 0
    for moment in _between(episode.moments, track.start - SWING_S, track.start + SWING_S):
        covered = moment.cover.at(points)
        ridge = covered[..., :3].any(axis=-1) & ~covered[..., 3:].any(axis=-1)
        longest = max(longest, (ridge @ np.where(SHAFT_RADII > -FOLLOW_THROUGH_RADII, 1, -1)).max())
    return float(longest * (SHAFT_RADII[1] - SHAFT_RADII[0]))


def address_share(episode: Episode, track: Track) -> float:
    """How much of the line behind the ball lay under a cue and its player, through the second before it set off."""
    bearing = _bearing(episode, track.mm[0], track.mm[0] + track.departure(episode.bed.radius_mm))
    points = _around(episode, track.mm[:1], _ADDRESSES * np.exp(1j * bearing))[0]
    moments = _between(episode.moments, track.start - ADDRESS_S, track.start)
    shares = [moment.cover.at(points).any(axis=-1).mean(axis=-1) for moment in moments]
    return float(np.median(shares, axis=0).max()) if shares else 0.0


def hand_share(episode: Episode, track: Track, step_s: float) -> float:
    """How much of the way from the ball's rim to a wrist was covered, as the ball set off."""
    shares = [0.0]
    for moment in _between(episode.moments, track.start - step_s, track.start + SWING_S):
        mm = track.at(moment.t)
        if distance(mm, track.mm[0]) > PUSH_RADII * episode.bed.radius_mm:
            break
        covered = moment.cover.at(_around(episode, mm[None], _RING[:, None] * ARM_RADII))[0]
        wide = covered & np.roll(covered, 1, axis=0) & np.roll(covered, -1, axis=0)
        thick = wide[:, :2].all(axis=1)  # at the rim and beyond: a blurred shaft is as wide only at the rim
        shares.append(float((covered.mean(axis=1) * thick).max()))
    return max(shares)


def body_share(episode: Episode, track: Track) -> float:
    """From 0 where no more than an arm was at the ball as it set off, to 1 where a player's body hid all around it."""
    around = _around(episode, track.mm[:1], _RING[:, None] * ARM_RADII)
    moments = _between(episode.moments, track.start - SWING_S, track.start)
    share = max((moment.cover.at(around).mean() for moment in moments), default=0.0)
    return float(np.interp(share, HAND_SHARES, (0, 1)))


def escorted_s(episode: Episode, track: Track) -> float:
    """For how long something kept up with the ball, at its back, once it had set off."""
    radius = episode.bed.radius_mm
    t = np.array([moment.t for moment in episode.moments])
    during = np.flatnonzero((t > track.start) & (t < min(track.stop(radius / 2), track.start + LONGEST_ESCORT_S)))
    if len(during) < 2:
        return 0.0
    mm = track.at(t[during])
    backs = _around(episode, mm, _BACK * np.exp(1j * _bearing(episode, track.mm[0], mm[-1])))
    followed = [episode.moments[index].cover.at(back).mean() > 0.5 for index, back in zip(during, backs, strict=True)]
    return float(np.diff(t[during]) @ followed[1:])


def _bearing(episode: Episode, mm: Floats, toward_mm: Floats) -> float:
    """In the picture."""
    ball, goal = episode.calibration.to_px(np.array([mm, toward_mm]), episode.bed.radius_mm) @ [1, 1j]
    return float(np.angle(goal - ball))


def _between(moments: Sequence[Moment], start: float, end: float) -> list[Moment]:
    during = [moment for moment in moments if start <= moment.t <= end]
    return during[:: len(during) // (MOST_MOMENTS + 1) + 1]


def _around(episode: Episode, mm: Floats, pattern: NDArray[Any]) -> Floats:
    """The pixels of a pattern, given in ball radii as complex numbers, around the ball at each place."""
    px, radii = episode.calibration.to_px(mm, episode.bed.radius_mm), episode.calibration.ball_radius_px(mm)
    points = np.multiply.outer(radii, pattern) + (px @ [1, 1j]).reshape(-1, *[1] * pattern.ndim)
    return np.stack([points.real, points.imag], axis=-1)
