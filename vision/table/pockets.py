"""The side pockets: they tell the long sides from the ends, and lie midway between the ends."""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats, Picture
from vision.table.calibration import table_corners
from vision.table.cloth import norm, sampled
from vision.table.cloth_edge import CUSHION_MM
from vision.table.outline import Outline

OFF_CENTRE_MM = 25.0  # a side pocket this far from the middle suggests that one end is wrong

_CONTRAST = 0.25  # change of colour, as a share of the cushion's, that makes a plain pocket
_ALONG = np.linspace(-0.12, 0.12, 81)  # shares of a side, from its middle
_OUT_MM = CUSHION_MM * np.linspace(0.3, 1.3, 7)
_CUSHION_SAMPLES = 10  # at each end of those shares: past the widest pocket
_THROAT_MM = 4.0  # above the nose, which makes a pocket seem further from the camera


@dataclass(frozen=True)
class SidePockets:
    plainness: Floats  # for each side, 0 to 1: how plainly its cushion is broken near the middle
    off_centre_mm: Floats  # and how far from the middle, clockwise

    @classmethod
    def of(cls, picture: Picture, outline: Outline) -> "SidePockets":
        plainness, off_centre_mm = np.zeros(4), np.zeros(4)
        for side in range(4):
            colours = sampled(picture, outline.on_side(side, 0.5 + _ALONG[:, None], _OUT_MM[None]))
            before, after = colours[:_CUSHION_SAMPLES].mean(axis=0), colours[-_CUSHION_SAMPLES:].mean(axis=0)
            broken = np.minimum(*(np.sort(norm(colours - end))[:, len(_OUT_MM) // 2] for end in (before, after)))
            uneven = np.sort(norm(before - after))[len(_OUT_MM) // 2]
            deepest = broken[_CUSHION_SAMPLES:-_CUSHION_SAMPLES].max()
            plainness[side] = (deepest - uneven) / (norm(before).max() + 10) / _CONTRAST
            gap = np.clip(broken - deepest / 2, 0, deepest / 4) + 1e-9
            off_centre_mm[side] = gap @ _ALONG / gap.sum() * outline.size_mm[1 - side % 2]
        away = (np.roll(outline.lean, -1) - np.roll(outline.lean, 1)) / 2
        return cls(np.clip(plainness, 0, 1), off_centre_mm - _THROAT_MM * away)

    @property
    def centred(self) -> Floats:
        """For each long side, 0 to 1: how plain its pocket is, and how near the middle."""
        nearness = 0.3 + 0.7 / (1 + (self.off_centre_mm / OFF_CENTRE_MM) ** 2)
        return np.asarray(self.plainness * nearness)[1::2]

    @property
    def footward_mm(self) -> float:
        """How far both are from the middle, towards side 2; 0 unless both are plain, and agree."""
        left, right = self.off_centre_mm[1], -self.off_centre_mm[3]
        agreed = self.plainness[1::2].min() > 0.5 and abs(left - right) < abs(left + right) / 2
        return float(left + right) / 2 if agreed else 0.0

    def centring(self, outline: Outline, end: int) -> Outline:
        """The outline with one end moved, so that the pockets are in the middle."""
        corners_mm = table_corners(*outline.size_mm)
        corners_mm[end : end + 2, 0] += 2 * self.footward_mm
        return replace(outline, corners_px=outline.to_px(corners_mm))
