"""Radial lens distortion, in the division model: it suits wide lenses, and both directions have a closed form."""

from typing import NamedTuple

import numpy as np

from vision.arrays import Floats

_LEAST_DIVISOR = 0.05  # keeps points far outside the picture, where the model has no meaning, finite


class Lens(NamedTuple):
    """`bend` is negative for a barrel: at -0.1, a point `reach_px` from the centre belongs a ninth further out."""

    centre_x: float
    centre_y: float
    reach_px: float
    bend: float = 0.0

    @classmethod
    def centred(cls, size_wh: tuple[int, int], bend: float = 0.0) -> "Lens":
        width, height = size_wh
        return cls((width - 1) / 2, (height - 1) / 2, float(np.hypot(width, height)) / 2, bend)

    def straighten(self, points_px: Floats) -> Floats:
        """To the ideal picture: lines are straight there, the origin is the centre and the unit is `reach_px`."""
        points = (points_px - (self.centre_x, self.centre_y)) / self.reach_px
        squared = points[..., :1] ** 2 + points[..., 1:] ** 2
        ideal: Floats = points / np.maximum(1 + self.bend * squared, _LEAST_DIVISOR)
        return ideal

    def to_px(self, ideal: Floats) -> Floats:
        squared = ideal[..., :1] ** 2 + ideal[..., 1:] ** 2
        gain = 2 * self.reach_px / (1 + np.sqrt(np.maximum(1 - 4 * self.bend * squared, 0)))
        points: Floats = ideal * gain + (self.centre_x, self.centre_y)
        return points
