"""A lamp to one side casts a ball's shadow clear of it, where the shadow is as round as a ball, and as large."""

import numpy as np

from vision.arrays import Flags, Floats
from vision.compiled import compiled
from vision.observe.background import Background
from vision.observe.colour import shade_of_cloth

SHADE = (0.3, 0.9)  # of the cloth's brightness, in the cloth's own hue: a black ball is darker
FACE_RADII = 0.5  # a square of this reach lies well inside a disc
CAST_RADII = 3.5  # from the ball that casts it


def gleams(place: Floats, background: Background) -> bool:
    """Whether the middle of a disc has a highlight or a number, which a shadow never has."""
    x, y, reach = round(place[0]), round(place[1]), max(round(FACE_RADII * place[2]), 1)
    face = np.s_[0, max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
    return bool((background.picture[face] > SHADE[1] * background.cloth[face]).any())


@compiled
def are_shadows(discs: Floats, colours: Floats, cloth: Floats, plain: Flags) -> Flags:
    """Which discs are only darker cloth, beside one that is not. `colours` are as in blobs; the `plain` are balls."""
    shaded, beside = np.zeros(len(discs), np.bool_), np.zeros(len(discs), np.bool_)
    for index in range(len(discs)):
        x, y = (
            min(max(int(discs[index, 0]), 0), cloth.shape[2] - 1),
            min(max(int(discs[index, 1]), 0), cloth.shape[1] - 1),
        )
        bare, off = (float(cloth[0, y, x]), float(cloth[1, y, x]), float(cloth[2, y, x])), colours[index]
        shade = shade_of_cloth((bare[0] + off[0], bare[1] + off[1], bare[2] + off[2]), bare)
        shaded[index] = SHADE[0] < shade < SHADE[1] and not plain[index]
    for index in range(len(discs)):
        for other in range(len(discs)):
            gap = np.hypot(discs[index, 0] - discs[other, 0], discs[index, 1] - discs[other, 1])
            beside[index] |= shaded[index] and not shaded[other] and gap < CAST_RADII * discs[index, 2]
    return beside
