"""The cushions' noses: going outward, the shadow under each gives way to its lit top.

That line is faint. A near cushion hides its shadow, and shows at most a slight step from the bed, up or down.
All four cushions are equally wide, though, so they vote on the width.
"""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats, Picture
from vision.table.cloth_edge import CUSHION_MM
from vision.table.outline import STATIONS, EdgePoints, Outline
from vision.table.strips import Strip, typical

_WIDTHS_MM = np.arange(26.0, 84.0)  # a table taken for another size makes its cushions seem wider or narrower
_WIDTH_SPREAD_MM = 16.0
_CLIMBS_MM = np.arange(-2.0, 14.0)  # how much higher the rail is than the nose
_USUAL_CLIMB_MM, _CLIMB_SPREAD_MM = 4.0, 5.0
_ROUNDED = 0.65  # of that climb shows on a near cushion, whose rounded nose is seen at its highest
_ROUNDING_SPREAD_MM = 3.5  # of height: snooker cushions are square at the top, and pool cushions slope
_NEAR_LEAN = -0.35  # beyond this a cushion hides the darkest part of its shadow
_NEAR_SLACK_MM = 2.0  # the step on a near cushion is shading, which may begin a little behind the nose
_ALIKE_MM, _ALIKE_PX = 3.0, 0.7  # how far one table's cushions seem to differ in width
_FAINTEST = 0.012  # change of log brightness: less is noise, even along a whole cushion
_CLEAR = 0.05  # and beyond this a nose is no surer
_STARK, _STARK_SUPPORT, _STARK_SPREADS = 0.25, 0.4, 3.0  # the end of a deep shadow counts, even at an odd width
_EDGE_BLUR_PX, _HALO_PX = 2.0, 3.0  # a step this near the cloth's edge is part of it; a faint one, of its sharpening
_LEAST_SUPPORT = 0.15  # of 1, for a step to be taken as the nose


@dataclass(frozen=True)
class Cushions:
    widths_mm: Floats  # as each side's seems in the plane of the noses
    noses: list[EdgePoints]  # of the sides on which one shows


@dataclass(frozen=True)
class _Steps:
    """The lines along one cushion at which the brightness steps, going outward; then one dummy."""

    strip: Strip
    near: bool
    widths_mm: Floats  # that the cushion has, if each is its nose
    heights: Floats  # in log brightness; negative for a fall

    @classmethod
    def along(cls, picture: Picture, outline: Outline, side: int, edged: bool) -> "_Steps":
        lean, pixel_mm = float(outline.lean[side]), float(outline.pixel_mm[side])
        widest_mm = _WIDTHS_MM[-1] + _CLIMBS_MM[-1] * np.clip(lean, 0, 4)
        span_mm = CUSHION_MM - widest_mm - 3 * pixel_mm, CUSHION_MM * (2 - edged)
        strip, near = Strip.cut(picture, outline, side, span_mm, 110), edged and lean < _NEAR_LEAN
        profile = typical(strip.brightening()) if near else _upper(strip.brightening())
        sizes = abs(profile) if near else profile
        middle = sizes[1:-1]
        columns = 1 + np.flatnonzero((middle > sizes[:-2]) & (middle >= sizes[2:]) & (middle > _FAINTEST))
        if edged:
            columns = columns[CUSHION_MM - strip.out_mm[columns] > (_HALO_PX if near else _EDGE_BLUR_PX) * pixel_mm]
        return cls(strip, near, np.append(CUSHION_MM - strip.out_mm[columns], 0.0), np.append(profile[columns], 0.0))

    @property
    def clearness(self) -> Floats:
        return np.asarray(np.tanh(abs(self.heights) / _CLEAR))

    def votes(self, expected_mm: Floats) -> Floats:
        """For each step and each guess, the support: a fine side's word counts for more than a coarse one's."""
        spread_mm = _ALIKE_MM + _ALIKE_PX * self.strip.pixel_mm
        strength = self.clearness * (0.7 + 0.3 * abs(self.heights) / (abs(self.heights).max() + 1e-9))
        if self.near:
            spread_mm -= _ROUNDING_SPREAD_MM * self.strip.outline.lean[self.strip.side]
        misfits = ((self.widths_mm[:, None] - expected_mm) / spread_mm) ** 2 / 2
        votes: Floats = strength[:, None] * np.exp(-misfits)
        if self.near:
            return _favouring_the_first(votes)
        stark = _STARK_SUPPORT * np.tanh(self.heights / _STARK)[:, None] * np.exp(-misfits / _STARK_SPREADS**2)
        return np.asarray(np.maximum(votes, stark))

    def nose(self, choice: int) -> EdgePoints:
        """Points on one step. They come from plain brightness, as the logarithm would pull them to the dark side."""
        strip, height = self.strip, self.heights[choice]
        rise = np.sign(height) * strip.rise(strip.luma) * (np.sign(height) * strip.brightening() > 0.3 * abs(height))
        points = strip.peaks(rise, CUSHION_MM - self.widths_mm[choice], 2 + 1.5 * strip.pixel_mm, 1e-3)
        return replace(points, slack_mm=_NEAR_SLACK_MM * self.near)


def _favouring_the_first(support: Floats) -> Floats:
    """The bed is plain, so where the width cannot tell, the nose is the first step."""
    return np.concatenate([support[:1], support[1:] * (1 - np.maximum.accumulate(support, axis=0)[:-1])])


def _upper(rises: Floats) -> Floats:
    """A rise that half the stations show, as a player may hide the others."""
    profile: Floats = np.sort(rises, axis=0)[STATIONS // 2 : -STATIONS // 6].mean(axis=0)
    return profile


def find_cushions(picture: Picture, outline: Outline, edged: list[bool]) -> Cushions:
    """`outline` takes the cushions to be of usual width. `edged` tells which sides rest on the cloth's outer edge."""
    sides = [_Steps.along(picture, outline, side, edged[side]) for side in range(4)]
    widths, climbs = (grid.ravel() for grid in np.meshgrid(_WIDTHS_MM, _CLIMBS_MM))
    leans = np.clip(outline.lean, -4, 4)
    expected = np.maximum(widths + climbs * np.where(leans < 0, _ROUNDED * leans, leans)[:, None], 0)
    votes = [steps.votes(guesses) for steps, guesses in zip(sides, expected, strict=True)]
    total = sum(vote.max(axis=0) for vote, counts in zip(votes, edged, strict=True) if counts) + 0.05
    unusual = ((widths - CUSHION_MM) / _WIDTH_SPREAD_MM) ** 2 + ((climbs - _USUAL_CLIMB_MM) / _CLIMB_SPREAD_MM) ** 2 / 4
    best = int(np.argmax(total * np.exp(-unusual / 4)))

    noses = []
    for steps, vote, counts in zip(sides, votes, edged, strict=True):
        support = vote[:, best] if counts else _favouring_the_first(steps.clearness)
        if support.max() > _LEAST_SUPPORT:
            nose = steps.nose(int(np.argmax(support)))
            if len(nose.points_px) >= STATIONS / 4:
                noses.append(nose)
    return Cushions(expected[:, best], noses)
