"""What the bare cloth looks like everywhere, under the balls and the player too."""

import cv2
import numpy as np

from vision.arrays import Bytes, Floats
from vision.tracking.colour import mark_foreign

SHRINK = 4  # the cloth's colour changes slowly
BLUR_RADII = (7.0, 2.5, 1.5)  # coarse to fine, so that uneven light is followed and a ball is not


def estimate_cloth(picture: Floats, usable: Bytes, ball_radius: float) -> Floats:
    """`usable` marks the pixels that may be cloth; `ball_radius` is in the picture's pixels."""
    height, width = usable.shape
    size = (width // SHRINK, height // SHRINK)
    small = np.asarray(cv2.resize(picture, size, interpolation=cv2.INTER_AREA), np.float32)
    inside = cv2.resize(usable * np.uint8(255), size, interpolation=cv2.INTER_AREA) > 250
    cloth = np.empty_like(small)
    cloth[:] = np.median(small[inside] if inside.any() else small.reshape(-1, 3), axis=0) + np.float32(0.01)
    foreign = np.zeros(inside.shape, np.uint8)
    for radii in BLUR_RADII:
        mark_foreign(small, cloth, foreign, 0, 0, size[1], size[0])
        weight = (inside & (cv2.dilate(foreign, np.ones((3, 3), np.uint8)) == 0)).astype(np.float32)[..., None]
        reach = 2 * round(radii * ball_radius / SHRINK) + 1
        total: Floats = np.dstack([small * weight, weight])
        for _ in range(2):
            total = np.asarray(cv2.blur(total, (reach, reach)), np.float32)
        trust = np.float32(0.01)  # where no cloth shows, the coarser estimate stands
        cloth = (total[..., :3] + trust * cloth) / (total[..., 3:] + trust)
    return np.asarray(cv2.resize(cloth, (width, height), interpolation=cv2.INTER_LINEAR), np.float32)
