"""Colours as vectors from black, so that shade only shortens them. Distances are in 8-bit video levels."""

import math

import numpy as np

from vision.arrays import Bytes, Floats
from vision.compiled import compiled

BLACK = np.array([10.0, 128.0, 128.0], np.float32)  # just under video black, so that no vector is empty
CHROMA_GAIN = 1.5  # U and V span fewer levels than Y does
NOISE_LEVELS = 10.0  # differences under this are sensor noise and compression
DARKER_WEIGHT = 0.55  # plain darkening is more often a shadow than a ball
TINT_SHARE = 0.11  # how far the cloth's hue wanders, as a share of its brightness
DEEPEST_SHADE = 0.5
BRIGHTEST_GLARE = 1.35


def as_vectors(planes: Bytes) -> Floats:
    scale = np.array([1.0, CHROMA_GAIN, CHROMA_GAIN], np.float32)
    return np.ascontiguousarray((planes.transpose(1, 2, 0).astype(np.float32) - BLACK) * scale)


@compiled
def apart(a: Floats, b: Floats, cloth: Floats, y: int, x: int) -> float:
    """How unlike pictures a and b are at one pixel, making light of a shadow on the cloth."""
    e0, e1, e2 = a[y, x, 0] - b[y, x, 0], a[y, x, 1] - b[y, x, 1], a[y, x, 2] - b[y, x, 2]
    c0, c1, c2 = cloth[y, x, 0], cloth[y, x, 1], cloth[y, x, 2]
    squared = e0 * e0 + e1 * e1 + e2 * e2
    along = e0 * c0 + e1 * c1 + e2 * c2
    if along < 0:
        squared -= (1 - DARKER_WEIGHT**2) * along * along / (c0 * c0 + c1 * c1 + c2 * c2)
    return math.sqrt(max(squared, 0.0))


@compiled
def shade_of_cloth(p0: float, p1: float, p2: float, cloth: Floats, y: int, x: int) -> float:
    """How brightly lit the cloth would be to show this colour; 0 if it is another colour."""
    c0, c1, c2 = cloth[y, x, 0], cloth[y, x, 1], cloth[y, x, 2]
    size = c0 * c0 + c1 * c1 + c2 * c2
    shade = (p0 * c0 + p1 * c1 + p2 * c2) / size
    off_hue = p0 * p0 + p1 * p1 + p2 * p2 - shade * shade * size
    return float(shade) if off_hue < NOISE_LEVELS**2 + TINT_SHARE**2 * size else 0.0


@compiled
def mark_foreign(picture: Floats, cloth: Floats, foreign: Bytes, top: int, left: int, bottom: int, right: int) -> None:
    """Mark the pixels in a box that are neither cloth nor a shadow on it."""
    for y in range(top, bottom):
        for x in range(left, right):
            shade = shade_of_cloth(picture[y, x, 0], picture[y, x, 1], picture[y, x, 2], cloth, y, x)
            foreign[y, x] = not DEEPEST_SHADE < shade < BRIGHTEST_GLARE
