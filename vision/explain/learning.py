"""Reads the lessons of one stroke from its fitted paths."""

import numpy as np

from vision.arrays import unit
from vision.bed import INWARD, Bed
from vision.explain.assembly import StrokeHypothesis
from vision.explain.turns import sharp_turns
from vision.lessons import Lessons, view_of
from vision.tracks.motion import TELLING_BLOBS
from vision.tracks.paths import Leg

MOST_BALLS = 4
ROLLING_S = 0.8  # no slide lasts this long, and a shorter roll hardly shows its slowing
AT_A_POCKET_RADII = 4.5  # along the cushion: beyond the widest jaws


def lessons_of(stroke: StrokeHypothesis) -> Lessons:
    """From the first few balls to move: in a break, the rest are too crowded."""
    bed, turns, slowings, arrivals = Bed.of(stroke.calibration), [], [], []
    for track in stroke.tracks[:MOST_BALLS]:
        legs = [leg for leg in track.legs(bed.radius_mm) if leg.blobs >= TELLING_BLOBS]
        slowings += [slowing for leg in legs if leg.end - leg.start > ROLLING_S and (slowing := _slowing(leg)) > 0]
        for cushion, mm in ((turn.side, turn.mm) for turn in sharp_turns(stroke, track, bed)):
            at_side, radii = bed.along_to_a_pocket(mm, np.array(cushion))
            if radii > AT_A_POCKET_RADII:
                share = mm[1] / bed.width_mm if cushion < 2 else mm[0] / bed.length_mm
                turns.append((cushion, round(share, 2), round(bed.inside_by(mm)[cushion] - bed.radius_mm, 1)))
            elif track.after:
                arrivals.append((bool(at_side), round(float(radii), 2), False))
        if track.exit and track.exit.pocket is not None:
            arrivals += _way_in(legs, bed)
    return Lessons(view=view_of(stroke.calibration), turns=turns, slowings_mm_s2=slowings, arrivals=arrivals)


def _slowing(leg: Leg) -> float:
    return round((leg.speed(leg.start) - leg.speed(leg.end)) / (leg.end - leg.start), 1)


def _way_in(legs: list[Leg], bed: Bed) -> list[tuple[bool, float, bool]]:
    """Where the last leg of a potted ball, carried on, comes within a radius of a cushion's line."""
    if not legs:
        return []
    mm, way = legs[-1].at(legs[-1].start), unit(legs[-1].velocity(legs[-1].start))
    ranges = (bed.inside_by(mm) - bed.radius_mm) / np.maximum(-way @ INWARD.T, 1e-6)
    at_side, radii = bed.along_to_a_pocket(mm + way * ranges.min(), ranges.argmin())
    return [(bool(at_side), round(float(radii), 2), True)] if radii < AT_A_POCKET_RADII else []
