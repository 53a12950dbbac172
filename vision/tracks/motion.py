"""How a ball moved: freely or under a hand."""

import numpy as np

from vision.arrays import length
from vision.bed import Bed
from vision.observe.blobs import CLEAN
from vision.tracks.track import PLAIN, STOPPED_MM, Track

HELD_S = 0.25  # covered for this long as it set off: a hand was on it, or a player was in the way
HELD_RIM = 0.4  # a bridge hand keeps further off than this
FREE_RUN_RADII = 4.0  # no knuckle looks like a lone ball for so far
KNUCKLE_BLOBS = 8  # nothing but a ball looks like one for longer
LAST_ROLL_RADII = 2.0  # by then it has ceased to slide
WAY_SHARES = (0.08, 0.28, 0.6)  # a push is at its fastest half way
TELLING_BLOBS = 3  # the fewest that tell a speed


def runs_free(track: Track, radius_mm: float, radii: float = FREE_RUN_RADII) -> bool:
    """Whether it was seen to roll, with nothing beside it."""
    clean = track.mm[track.quality > PLAIN]
    origin = track.mm[:1] if track.exit else clean[:1]
    return bool(length(clean - origin).max(initial=0) > radii * radius_mm)


def coasts(track: Track, radius_mm: float) -> bool:
    """Whether it was seen to roll clear of whatever moved it, however short a way."""
    rolling = (track.quality > PLAIN) & (track.t < track.stop(STOPPED_MM))
    return int(rolling.sum()) >= TELLING_BLOBS and bool(length(np.ptp(track.mm[rolling], axis=0)) > radius_mm / 2)


def is_held(track: Track) -> bool:
    return track.covered_s > HELD_S or track.crowded > HELD_RIM


def is_the_bridge(track: Track, cue: Track | None, step_s: float) -> bool:
    """Whether a doubtful ball that vanished as the cue ball set off, from behind it, was a knuckle or the cue's tip."""
    is_a_ball = (track.after and track.after.clear) or np.count_nonzero(track.quality > CLEAN) > KNUCKLE_BLOBS
    if cue is None or track.before is None or is_a_ball:
        return False
    behind = (track.mm[0] - cue.mm[0]) @ (cue.at(cue.start + 2 * step_s) - cue.mm[0]) < 0
    return bool(behind and track.start < cue.start + HELD_S)


def braking(track: Track, bed: Bed) -> float:
    """How many times harder than the cloth can it was slowed at the last. A cushion or a short roll tells nothing."""
    room_mm = min(bed.inside_by(track.mm[-1]).min(), track.reach_mm)
    if track.after is None or room_mm < LAST_ROLL_RADII * bed.radius_mm:
        return 1.0
    to_go = np.maximum.accumulate(length(track.mm - track.mm[-1])[::-1])
    far = min(LAST_ROLL_RADII * bed.radius_mm, track.reach_mm / 2)
    earlier, later = np.interp([far, far / 4], to_go, track.t[::-1])
    return float(far / 2 / max(later - earlier, 1e-3) ** 2 / bed.slowing_mm_s2[1])


def gathering(track: Track, radius_mm: float) -> float:
    """Its speed in the middle of its way, by that near the start. A struck ball is never faster than at first."""
    marks = min(track.reach_mm, 2 * FREE_RUN_RADII * radius_mm) * np.array(WAY_SHARES)
    run = np.maximum.accumulate(length(track.mm - track.mm[0]))
    if np.histogram(run[track.quality != 0], marks)[0].min() < 1:
        return 1.0
    early, middle = np.diff(marks) / np.maximum(np.diff(np.interp(marks, run, track.t)), 1e-3)
    return float(middle / early)
