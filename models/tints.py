"""Ways in which a camera may be wrong about colour. It is wrong in the same way about every ball on its table.

Each ball is read under every tint, and the tint that makes the best sense of the whole table counts most.
"""

from dataclasses import dataclass

import cv2
import numpy as np

from models.arrays import Floats, Image

GREY = np.tile([0.114, 0.587, 0.299], (3, 1))
ABOUT_GREY = np.array([[0, -1, 1], [1, 0, -1], [-1, 1, 0]]) / np.sqrt(3)


def colour_matrix(hue_rad: float, saturation: float) -> Floats:
    """A linear map of BGR that turns the hue and scales the saturation."""
    turn = np.eye(3) + np.sin(hue_rad) * ABOUT_GREY + (1 - np.cos(hue_rad)) * ABOUT_GREY @ ABOUT_GREY
    return np.asarray((GREY + saturation * (np.eye(3) - GREY)) @ turn)


@dataclass(frozen=True)
class Tint:
    share: float  # roughly how common it is
    cure: Floats


TINTS = {  # the true one first
    "true": Tint(0.26, np.eye(3)),
    "hue up": Tint(0.135, colour_matrix(0.1, 1)),
    "hue down": Tint(0.135, colour_matrix(-0.1, 1)),
    "vivid": Tint(0.135, colour_matrix(0, 0.75)),
    "pale": Tint(0.135, colour_matrix(0, 1.3)),
    "cold": Tint(0.1, np.diag([0.82, 1, 1.06])),
    "warm": Tint(0.1, np.diag([1.15, 1, 0.9])),
}


def cured(crops: Image) -> Image:
    """For each crop, a copy for each tint."""
    strip = crops.reshape(-1, *crops.shape[2:])
    return np.stack([cv2.transform(strip, tint.cure).reshape(crops.shape) for tint in TINTS.values()], axis=1)
