"""Where a ball's fitted path turns sharply back from a cushion, which shows where that cushion really is."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from vision.arrays import length
from vision.bed import INWARD, Bed
from vision.explain.assembly import StrokeHypothesis
from vision.explain.cushions import NEAR_RADII, Bounce
from vision.tracks.motion import TELLING_BLOBS
from vision.tracks.track import Track

SQUARE_ON_MM_S = (120.0, 1500.0)  # into a cushion: a slower turn is blunt, and a faster ball sinks into the rubber
MISFIT_RADII = 5.0  # a rail of the cloth's colour can be taken for the bed, which puts its cushion this far out
MISFIT = 0.5  # the chance of that, against a ball that no look has found


def sharp_turns(stroke: StrokeHypothesis, track: Track, bed: Bed) -> Iterator[Bounce]:
    """Where a leg into a cushion meets the leg out of it. Away from its line, no other ball may be near."""
    legs = [leg for leg in track.legs(bed.radius_mm) if leg.blobs >= TELLING_BLOBS]
    for old, new in pairwise(legs):
        side = int(bed.inside_by(old.at(old.end)).argmin())
        closing, leaving = -old.velocity(old.end) @ INWARD[side], new.velocity(new.start) @ INWARD[side]
        is_sharp = SQUARE_ON_MM_S[0] < closing < SQUARE_ON_MM_S[1] and leaving > 0
        if not is_sharp or new.start - old.end > TELLING_BLOBS * stroke.scene.step_s:
            continue
        t = old.end + float((old.at(old.end) - new.at(old.end)) @ INWARD[side] / (closing + leaving))
        mm = old.at(t)
        gap_mm = float(bed.inside_by(mm)[side]) - bed.radius_mm
        others = [piece.mm for piece in stroke.scene.resting] + [b.at(t) for b in stroke.scene.tracks if b is not track]
        room_mm = length(np.reshape(others, (-1, 2)) - mm).min(initial=np.inf)
        if abs(gap_mm) < NEAR_RADII * bed.radius_mm:
            yield Bounce(track, side, t, mm, gap_mm, 0.0, 1.0)
        elif 0 < gap_mm < MISFIT_RADII * bed.radius_mm < room_mm:
            yield Bounce(track, side, t, mm, gap_mm, 0.0, MISFIT)
