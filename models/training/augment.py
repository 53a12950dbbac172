"""What other cameras, lamps and encoders would do to a picture."""

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.tints import colour_matrix

LEVELS = np.linspace(0, 1, 256)


def placement(rng: np.random.Generator, source_xy: Floats, target_xy: Floats, scale: float, stretch: float) -> Floats:
    """An affine map that takes one point to another. Mostly upright, as light comes from above; sometimes any way."""
    angle = rng.normal(0, 0.12) if rng.random() < 0.6 else rng.uniform(0, 2 * np.pi)
    cos, sin, wide = np.cos(angle), np.sin(angle), np.exp(rng.normal(0, stretch))
    mirror = 1 if rng.random() < 0.5 else -1
    linear = scale * np.array([[cos, -sin], [sin, cos]]) * (mirror * wide, 1 / wide)
    return np.column_stack([linear, target_xy - linear @ source_xy])


def recolour(rng: np.random.Generator, bgr: Image, hue_rad: float, strength: float = 1.0) -> Image:
    """Turn the hue by the given angle, and draw a saturation, white balance, exposure and tone curve."""
    saturation, exposure, gamma, *balance = np.exp(strength * rng.normal(0, [0.2, 0.22, 0.18, 0.06, 0.03, 0.06]))
    mix = colour_matrix(hue_rad, saturation) * np.array(balance)[:, None] * exposure
    black = strength * rng.normal(0, 0.025)
    curve = np.clip(255 * (black + (1 - black) * LEVELS**gamma), 0, 255).astype(np.uint8)
    return cv2.LUT(cv2.transform(bgr, mix), curve)


def degrade(rng: np.random.Generator, bgr: Image) -> Image:
    """Now and then: soft focus, sharpening, a little motion, and compression or smeared colour."""
    optics, encoder = rng.random(2)
    if optics < 0.15:
        bgr = cv2.GaussianBlur(bgr, (5, 5), rng.uniform(0.5, 1.2))
    elif optics < 0.35:
        amount = rng.uniform(0.4, 1.5)
        bgr = cv2.addWeighted(bgr, 1 + amount, cv2.GaussianBlur(bgr, (5, 5), 1.2), -amount, 0)
    elif optics < 0.40:
        streak = np.zeros((5, 5), np.float32)
        x, y = (0, int(rng.integers(5)))[:: 1 if rng.random() < 0.5 else -1]
        cv2.line(streak, (x, y), (4 - x, 4 - y), (1.0,))
        bgr = cv2.filter2D(bgr, -1, streak / streak.sum())
    if encoder > 0.75:  # a small or starved picture smears the cloth's colour over a ball
        planes = cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb)
        planes[..., 1:] = cv2.GaussianBlur(planes, (0, 0), rng.uniform(1, 3))[..., 1:]
        return np.asarray(cv2.cvtColor(planes, cv2.COLOR_YCrCb2BGR))
    if encoder < 0.25:
        encoded = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))])[1]
        return np.asarray(cv2.imdecode(encoded, cv2.IMREAD_COLOR))
    return bgr
