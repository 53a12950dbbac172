"""Things that are not balls, laid over a training tile.

Rendered arms are smooth. Real ones have gloves, watches and printed sleeves, and some tables have a projector.
"""

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.training.pictures import IGNORED

FINE = 4  # fractional bits in OpenCV's drawing coordinates


def with_limb(rng: np.random.Generator, tile: Image, things: Floats, cloth: Image) -> tuple[Image, Floats]:
    """An arm with a few fingers, cut out of `cloth`: any busy piece of a real picture."""
    side = len(tile)
    hand, angle, width = rng.uniform(0.15, 0.85, 2) * side, rng.uniform(0, 2 * np.pi), int(rng.integers(10, 30))
    if rng.random() < 0.4:  # a dark glove
        cloth = cv2.convertScaleAbs(cloth, alpha=rng.uniform(0.1, 0.4), beta=rng.uniform(0, 30))
    mask = np.zeros((side, side), np.uint8)
    cv2.line(mask, _fine(hand), _fine(hand - 2 * side * _heading(angle)), (255,), width, cv2.LINE_AA, FINE)
    for _ in range(rng.integers(5)):
        tip = hand + (width / 2 + rng.uniform(4, 20)) * _heading(angle + rng.normal(0, 0.6))
        if rng.random() < 0.5:
            skin = np.array([110, 140, 205]) * rng.uniform(0.5, 1.3) + rng.normal(0, 10, 3)
            cloth = cloth.copy()
            cv2.line(cloth, _fine((hand + tip) / 2), _fine(tip), skin.tolist(), 9, cv2.LINE_AA, FINE)
        cv2.line(mask, _fine(hand), _fine(tip), (255,), int(rng.integers(3, 9)), cv2.LINE_AA, FINE)
    cover = cv2.blur(mask, (3, 3)).astype(np.float32) / 255
    columns, rows = np.clip(things[:, :2].round().astype(int), 0, side - 1).T
    things = things.copy()
    things[cover[rows, columns] > 0, 3] = IGNORED
    return cv2.blendLinear(cloth, tile, cover, 1 - cover), things


def with_rings(rng: np.random.Generator, tile: Image) -> Image:
    """Projected or printed rings of about a ball's size, some with an aiming line."""
    layer = np.zeros_like(tile)
    colour, thickness = rng.uniform(20, 170, 3).tolist(), int(rng.integers(1, 3))
    for _ in range(rng.integers(1, 3)):
        centre, radius, direction = rng.uniform(0, len(tile), 2), rng.uniform(4.5, 14), _heading(rng.uniform(0, 7))
        cv2.circle(layer, _fine(centre), round(radius * 2**FINE), colour, thickness, cv2.LINE_AA, FINE)
        if rng.random() < 0.6:
            cv2.line(layer, _fine(centre), _fine(centre + len(tile) * direction), colour, thickness, cv2.LINE_AA, FINE)
    layer = cv2.GaussianBlur(layer, (3, 3), rng.uniform(0.3, 0.9))
    return cv2.add(tile, layer) if rng.random() < 0.8 else cv2.subtract(tile, layer)


def _heading(angle: float) -> Floats:
    return np.array([np.cos(angle), np.sin(angle)])


def _fine(point: Floats) -> tuple[int, int]:
    return round(point[0] * 2**FINE), round(point[1] * 2**FINE)
