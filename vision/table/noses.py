"""The cushions' noses: going outward, the shadow under each gives way to its lit top.

That line is faint, and a near cushion has none. All four cushions are equally wide, though, so they vote on the width.
"""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats, Picture
from vision.table.cloth_edge import CUSHION_MM
from vision.table.outline import EdgePoints, Outline
from vision.table.strips import STATIONS, Strip

_WIDTHS_MM = np.arange(26.0, 84.0)  # a table taken for another size makes its cushions seem wider or narrower
_WIDTH_SPREAD_MM = 16.0
_CLIMBS_MM = np.arange(-2.0, 14.0)  # how much higher the rail is than the nose
_USUAL_CLIMB_MM, _CLIMB_SPREAD_MM = 4.0, 5.0
_ROUNDED = 0.65  # of that climb shows on a near cushion, whose rounded nose is seen at its highest
_ALIKE_MM, _ALIKE_PX = 3.0, 0.7  # how far one table's cushions seem to differ in width
_FAINTEST = 0.012  # rise in log brightness: less is noise, even along a whole cushion
_CLEAR = 0.05  # and beyond this a nose is no surer


@dataclass(frozen=True)
class Cushions:
    widths_mm: Floats  # as each side's seems in the plane of the noses
    noses: list[EdgePoints]  # of the sides on which one shows


def find_cushions(picture: Picture, outline: Outline, edged: list[bool]) -> Cushions:
    """`outline` takes the cushions to be of usual width. `edged` tells which sides rest on the cloth's outer edge."""
    strips = [_strip(picture, outline, side, edged[side]) for side in range(4)]
    rises = [strip.brightening() for strip in strips]
    candidates = [_candidates(strip, rise) for strip, rise in zip(strips, rises, strict=True)]

    widths, climbs = (grid.ravel() for grid in np.meshgrid(_WIDTHS_MM, _CLIMBS_MM))
    leans = np.clip(outline.lean, -4, 4)
    expected = np.maximum(widths + climbs * np.where(leans < 0, _ROUNDED * leans, leans)[:, None], 0)
    votes = [_votes(*candidates[side], expected[side], strips[side].pixel_mm) for side in range(4)]
    total = sum(vote.max(axis=0) for vote, counts in zip(votes, edged, strict=True) if counts) + 0.05
    unusual = ((widths - CUSHION_MM) / _WIDTH_SPREAD_MM) ** 2 + ((climbs - _USUAL_CLIMB_MM) / _CLIMB_SPREAD_MM) ** 2 / 4
    best = int(np.argmax(total * np.exp(-unusual / 4)))

    noses = []
    for strip, rise, (seeming_mm, heights), vote in zip(strips, rises, candidates, votes, strict=True):
        support = vote[:, best] if edged[strip.side] else np.tanh(heights / _CLEAR)
        choice = int(np.argmax(support))
        if support[choice] > 0.15:
            within_mm = 2 + 1.5 * strip.pixel_mm
            nose = strip.peaks(rise, CUSHION_MM - seeming_mm[choice], within_mm, 0.4 * heights[choice])
            if len(nose.points_px) >= STATIONS / 3:
                noses.append(replace(nose, out_mm=0.0))
    return Cushions(expected[:, best], noses)


def _strip(picture: Picture, outline: Outline, side: int, edged: bool) -> Strip:
    pixel_mm = float(outline.pixel_mm[side])
    widest_mm = _WIDTHS_MM[-1] + _CLIMBS_MM[-1] * float(np.clip(outline.lean[side], 0, 4))
    return Strip.cut(picture, outline, side, (CUSHION_MM - widest_mm - 3 * pixel_mm, CUSHION_MM * (2 - edged)), 110)


def _candidates(strip: Strip, rise: Floats) -> tuple[Floats, Floats]:
    """The cushion widths at which the brightness rises all along the side, and by how much; then one dummy."""
    profile = np.sort(rise, axis=0)[STATIONS // 3 : -STATIONS // 4].mean(axis=0)
    middle = profile[1:-1]
    columns = 1 + np.flatnonzero((middle > profile[:-2]) & (middle >= profile[2:]) & (middle > _FAINTEST))
    return np.append(CUSHION_MM - strip.out_mm[columns], 0.0), np.append(profile[columns], 0.0)


def _votes(seeming_mm: Floats, heights: Floats, expected_mm: Floats, pixel_mm: float) -> Floats:
    """For each candidate and each guess, the support: a fine side's word counts for more than a coarse one's."""
    spread_mm = _ALIKE_MM + _ALIKE_PX * pixel_mm
    strength = np.tanh(heights / _CLEAR) * (0.7 + 0.3 * heights / (heights.max() + 1e-9))
    votes: Floats = strength[:, None] * np.exp(-(((seeming_mm[:, None] - expected_mm) / spread_mm) ** 2) / 2)
    return votes
