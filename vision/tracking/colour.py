"""Colours as vectors from black, so that shade only shortens them. Distances are in 8-bit video levels.

A picture is three planes of 32-bit floats, and so are the constants here: only then do the loops compile to vector code.
"""

import numpy as np

from vision.arrays import Bytes, Floats
from vision.compiled import compiled

Level = np.float32
Colour = tuple[Level, Level, Level]

BLACK_LUMA = Level(10)  # just under video black, so that no vector is empty
NO_CHROMA = Level(128)
CHROMA_GAIN = Level(1.5)  # U and V span fewer levels than Y does
NOISE_LEVELS = Level(10)  # differences under this are sensor noise and compression
DARKER_DISCOUNT = Level(0.6975)  # off the square of plain darkening, which is more often a shadow than a ball
TINT_SHARE = Level(0.11)  # how far the cloth's hue wanders, as a share of its brightness
DEEPEST_SHADE = Level(0.5)
BRIGHTEST_GLARE = Level(1.35)
ZERO = Level(0)


def as_vectors(planes: Bytes) -> Floats:
    return np.stack([planes[0] - BLACK_LUMA, *(planes[1:] - NO_CHROMA) * CHROMA_GAIN])


@compiled
def as_vector(planes: Bytes, y: int, x: int) -> Colour:
    u, v = Level(planes[1, y, x]) - NO_CHROMA, Level(planes[2, y, x]) - NO_CHROMA
    return Level(planes[0, y, x]) - BLACK_LUMA, u * CHROMA_GAIN, v * CHROMA_GAIN


@compiled
def pixel(picture: Floats, y: int, x: int) -> Colour:
    return picture[0, y, x], picture[1, y, x], picture[2, y, x]


@compiled
def _dot(a: Colour, b: Colour) -> Level:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


@compiled
def apart(a: Colour, b: Colour, cloth: Colour) -> Level:
    """How unlike two colours are, making light of a shadow on the cloth."""
    gap = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    darker = min(_dot(gap, cloth), ZERO)
    return Level(np.sqrt(max(_dot(gap, gap) - DARKER_DISCOUNT * darker * darker / _dot(cloth, cloth), ZERO)))


@compiled
def shade_of_cloth(colour: Colour, cloth: Colour) -> Level:
    """How brightly lit the cloth would be to show this colour; 0 if it is another colour."""
    size = _dot(cloth, cloth)
    shade = _dot(colour, cloth) / size
    off_hue = _dot(colour, colour) - shade * shade * size
    return shade if off_hue < NOISE_LEVELS * NOISE_LEVELS + TINT_SHARE * TINT_SHARE * size else ZERO


@compiled
def is_foreign(colour: Colour, cloth: Colour) -> bool:
    """Whether it is neither cloth nor a shadow on it."""
    shade = shade_of_cloth(colour, cloth)
    return bool((shade <= DEEPEST_SHADE) | (shade >= BRIGHTEST_GLARE))
