"""Balls and pins at rest, and the check on every frame that each is still there."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from models.naming import Appearance
from vision.arrays import Bytes, Floats
from vision.compiled import compiled
from vision.tracking.backdrop import Backdrop
from vision.tracking.canvas import Canvas
from vision.tracking.colour import NOISE_LEVELS, apart

SAME, BARE, CROWDED = range(3)  # the columns of a reading
INTACT = 0.8  # share of its pixels unchanged: it stands as it stood
DEPARTED = 0.25  # share of its pixels that show cloth: it has moved by a third of its radius or more
PIN_RADII = 0.8  # a pin's footprint in the picture, in ball radii
SHADOW_RADII = 1.6  # a ball's footprint with its shadow


@dataclass(eq=False)
class Piece:
    kind: Literal["ball", "pin", "fallen_pin"]
    px: Floats
    mm: Floats
    radius_px: float
    score: float  # the detector's best
    colour: Floats  # as in a glimpse
    appearance: Appearance | None = None  # balls only
    name: str = ""
    outline_px: float = 0.0  # the radius as measured, whatever the table's size is taken to be
    trusted: bool = False  # seen in the open, so no knuckle or cue tip
    novel: bool = False  # when it was found, the still table did not have it
    intact_t: float = 0.0  # when it was last seen standing here
    shift_mm: float = 0.0  # between the last two looks, if too small to be sure of
    misses: int = 0  # clear looks in a row that did not find it


def discs(pieces: list[Piece], canvas: Canvas) -> Floats:
    """Rows of x, y and radius on the canvas."""
    rows = [
        (*canvas.from_px(piece.px), piece.radius_px / canvas.step * (1.0 if piece.kind == "ball" else PIN_RADII))
        for piece in pieces
    ]
    return np.array(rows, float).reshape(-1, 3)


def footprints(pieces: list[Piece], canvas: Canvas, radii: float = SHADOW_RADII) -> Bytes:
    mask = np.zeros(canvas.shape, np.uint8)
    for piece, (x, y, radius) in zip(pieces, discs(pieces, canvas), strict=True):
        stretch = 1.0 if piece.kind == "ball" else 1.5
        cv2.circle(mask, (round(x), round(y)), math.ceil(radius * radii * stretch), (1,), -1)
    return mask


def read_pieces(places: Floats, backdrop: Backdrop, occupied: Bytes) -> Floats:
    """For each disc: the share that is unchanged, the share that shows cloth, and how much of its rim is crowded."""
    clutter = (backdrop.foreign, backdrop.canvas.open_cloth, occupied)
    return _read(places, backdrop.picture, backdrop.still, backdrop.cloth, *clutter)


def colour_at(place: Floats, backdrop: Backdrop) -> Floats:
    x, y, reach = round(place[0]), round(place[1]), max(round(0.65 * place[2]), 1)
    box = np.s_[max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
    patch = (backdrop.picture[box] - backdrop.cloth[box]).reshape(-1, 3)
    return np.asarray(patch.sum(axis=0) / max(len(patch), 1), float)


@compiled
def _read(
    places: Floats, picture: Floats, still: Floats, cloth: Floats, foreign: Bytes, open_cloth: Bytes, occupied: Bytes
) -> Floats:
    readings = np.zeros((len(places), 3))
    height, width = foreign.shape
    for index in range(len(places)):
        x, y, radius = places[index, 0], places[index, 1], places[index, 2]
        telling = same = bare = rim = crowded = 0
        for v in range(max(int(y - 2 * radius), 0), min(int(y + 2 * radius) + 1, height)):
            for u in range(max(int(x - 2 * radius), 0), min(int(x + 2 * radius) + 1, width)):
                reach = ((u - x) ** 2 + (v - y) ** 2) / (radius * radius)
                if reach < 0.9:
                    contrast = apart(still, cloth, cloth, v, u)
                    if contrast > 1.5 * NOISE_LEVELS:
                        change = apart(picture, still, cloth, v, u)
                        telling += 1
                        same += change < max(NOISE_LEVELS, 0.4 * contrast)
                        bare += apart(picture, cloth, cloth, v, u) < min(0.45 * change, 2.5 * NOISE_LEVELS)
                elif 1.7 < reach < 4 and open_cloth[v, u] and not occupied[v, u]:
                    rim += 1
                    crowded += foreign[v, u]
        readings[index, SAME] = same / telling if telling else 1.0
        readings[index, BARE] = bare / max(telling, 8)
        readings[index, CROWDED] = crowded / max(rim, radius * radius * 3)
    return readings
