"""Balls and pins at rest, and the check on every frame that each is still there."""

import math
from dataclasses import dataclass
from typing import Literal

import cv2
import numpy as np

from models.naming import Appearance
from vision.arrays import Bytes, Flags, Floats, length
from vision.bed import Bed
from vision.compiled import compiled
from vision.observe.background import Background
from vision.observe.canvas import TILE, TableCanvas
from vision.observe.colour import NOISE_LEVELS, apart, pixel
from vision.observe.shapes import Clutter

SAME, BARE, CROWDED, EMPTY = range(4)  # the columns of a reading
SHIFT = slice(4, 6)
INTACT = 0.8  # share of its pixels unchanged: it stands as it stood
DEPARTED = 0.25  # share of its pixels that show cloth: it has moved by a third of its radius or more
OVERLAP_RADII = 1.2  # two balls can't be this close, however poorly measured
PIN_RADII = 0.8  # a pin's footprint in the picture, in ball radii
RIM_RADII = 1.3  # just clear of a ball's blurred edge
HOLE_RADII = 2.6  # from a pocket's middle: as far as its hole seems to reach
SUNK_SHARE = 0.2  # of a ball's rim on cloth: with less, it has dropped
HEAPED_SHARE = 0.45  # and with less than this it may lie on others, at the front of a full pocket
PLAIN_SCORE = 0.95  # the detector gives this to nearly every ball in the open, and to no net or leather
CAMOUFLAGED_SCORE = 0.7  # such a ball scores over 0.8, and a speck under 0.6
CLOTH_LEVELS = 10.0  # a mean colour this near the cloth's
STICKER_RADII = 0.72  # balls measure 0.8 to 1.2 of their size, and a spot sticker is half a ball wide
SHADOW_RADII = 1.6  # a ball's footprint with its shadow


@dataclass(frozen=True, eq=False)
class Piece:
    kind: Literal["ball", "pin", "fallen_pin"]
    px: Floats
    mm: Floats
    radius_px: float
    score: float  # the detector's best
    colour: Floats  # as in a blob
    appearance: Appearance | None = None  # balls only
    name: str = ""
    outline_px: float = 0.0  # the radius as measured, whatever the table's size is taken to be
    on_cloth: float = 1.0  # the share of its rim at which cloth shows
    trusted: bool = False  # seen in the open, so no knuckle or cue tip
    clear: bool = False  # and at the last look too, with nothing near enough to upset its centre
    novel: bool = False  # when it was found, the still table did not have it
    intact_t: float = 0.0  # when it was last seen standing here
    misses: int = 0  # clear looks in a row that did not find it


def is_pocketed(piece: Piece, bed: Bed) -> bool:
    """Whether it lies in a drop pocket. A ball that hangs on the lip has cloth round half of it."""
    return piece.on_cloth < SUNK_SHARE and _is_at_a_hole(piece, bed)


def _is_at_a_hole(piece: Piece, bed: Bed) -> bool:
    return bool(bed.pocket_distances(piece.mm).min() < HOLE_RADII * bed.radius_mm)


def is_bare_cloth(piece: Piece) -> bool:
    """A speck beside a shadow passes for the highlight and the shade of a ball of the cloth's own colour."""
    return piece.score < CAMOUFLAGED_SCORE and bool(length(piece.colour) < CLOTH_LEVELS)


def may_be_a_fixture(piece: Piece, bed: Bed) -> bool:
    """Whether to believe in it only if it was seen to roll there: a pale pocket, a heap of potted balls, a sticker."""
    small = piece.kind == "ball" and 0 < piece.outline_px < STICKER_RADII * piece.radius_px
    unlike_a_hanging_ball = piece.on_cloth < HEAPED_SHARE or piece.score < PLAIN_SCORE
    return small or bed.in_a_pocket(piece.mm) or (unlike_a_hanging_ball and _is_at_a_hole(piece, bed))


def discs(pieces: list[Piece], canvas: TableCanvas) -> Floats:
    """Rows of x, y and radius on the canvas."""
    rows = [
        (*canvas.from_px(piece.px), piece.radius_px / canvas.step * (1.0 if piece.kind == "ball" else PIN_RADII))
        for piece in pieces
    ]
    return np.array(rows, float).reshape(-1, 3)


def footprints(pieces: list[Piece], canvas: TableCanvas, radii: float = SHADOW_RADII) -> Bytes:
    mask = np.zeros(canvas.shape, np.uint8)
    for piece, (x, y, radius) in zip(pieces, discs(pieces, canvas), strict=True):
        stretch = 1.0 if piece.kind == "ball" else 1.5
        cv2.circle(mask, (round(x), round(y)), math.ceil(radius * radii * stretch), (1,), -1)
    return mask


def read_pieces(places: Floats, background: Background, occupied: Bytes) -> Floats:
    """For each disc, the shares unchanged, newly bare, crowded (of its rim) and empty; and its shift in radii."""
    readings = np.zeros((len(places), 6))
    read_again(readings, np.ones_like(background.lit), places, background, occupied)
    return readings


def read_again(readings: Floats, tiles: Flags, places: Floats, background: Background, occupied: Bytes) -> None:
    """Brings up to date the readings of the discs that touch these tiles."""
    clutter = (background.foreign, background.canvas.open_cloth, occupied)
    _read(readings, tiles, places, (background.picture, background.still, background.cloth), clutter)


def cloth_around(place: Floats, background: Background) -> float:
    rim = place[0] + 1j * place[1] + RIM_RADII * place[2] * np.exp(2j * np.pi * np.arange(24) / 24)
    height, width = background.foreign.shape
    x, y = rim.real.round().clip(0, width - 1).astype(int), rim.imag.round().clip(0, height - 1).astype(int)
    return float(1 - background.foreign[y, x].mean())


def colour_at(place: Floats, background: Background) -> Floats:
    x, y, reach = round(place[0]), round(place[1]), max(round(0.65 * place[2]), 1)
    box = np.s_[:, max(y - reach, 0) : y + reach + 1, max(x - reach, 0) : x + reach + 1]
    patch = (background.picture[box] - background.cloth[box]).reshape(3, -1)
    return np.asarray(patch.sum(axis=1) / max(patch.shape[1], 1), float)


@compiled
def _touches(tiles: Flags, x: float, y: float, reach: float) -> bool:
    touches = False
    for row in range(max(int(y - reach) // TILE, 0), min(int(y + reach) // TILE + 1, tiles.shape[0])):
        for column in range(max(int(x - reach) // TILE, 0), min(int(x + reach) // TILE + 1, tiles.shape[1])):
            touches |= tiles[row, column]
    return touches


@compiled
def _read(
    readings: Floats, tiles: Flags, places: Floats, pictures: tuple[Floats, Floats, Floats], clutter: Clutter
) -> None:
    (picture, still, cloth), (foreign, open_cloth, occupied) = pictures, clutter
    height, width = foreign.shape
    for index in range(len(places)):
        x, y, radius = places[index, 0], places[index, 1], places[index, 2]
        if not _touches(tiles, x, y, 2 * radius + 1):
            continue
        area = empty = telling = same = bare = rim = crowded = 0
        for v in range(max(int(y - 2 * radius), 0), min(int(y + 2 * radius) + 1, height)):
            for u in range(max(int(x - 2 * radius), 0), min(int(x + 2 * radius) + 1, width)):
                reach = ((u - x) ** 2 + (v - y) ** 2) / (radius * radius)
                if reach < 0.9:
                    now, then, under = pixel(picture, v, u), pixel(still, v, u), pixel(cloth, v, u)
                    contrast, novelty = apart(then, under, under), apart(now, under, under)
                    area += 1
                    empty += novelty < 1.5 * NOISE_LEVELS
                    if contrast > 1.5 * NOISE_LEVELS:
                        change = apart(now, then, under)
                        telling += 1
                        same += change < max(NOISE_LEVELS, 0.4 * contrast)
                        bare += novelty < min(0.45 * change, 2.5 * NOISE_LEVELS)
                elif 1.7 < reach < 4 and open_cloth[v, u] and not occupied[v, u]:
                    rim += 1
                    crowded += foreign[v, u]
        readings[index, SAME] = same / telling if telling else 1.0
        readings[index, BARE] = bare / max(telling, 8)
        readings[index, CROWDED] = crowded / max(rim, radius * radius * 3)
        readings[index, EMPTY] = empty / max(area, 1)
        readings[index, 4], readings[index, 5] = _shift(picture, still, x, y, radius)


@compiled
def _shift(picture: Floats, still: Floats, x: float, y: float, radius: float) -> tuple[float, float]:
    """The small movement of a disc, in radii, that best explains how it changed (Lucas and Kanade's method)."""
    xx = yy = 1e-3
    xy = xt = yt = 0.0
    for v in range(max(int(y - 1.1 * radius), 1), min(int(y + 1.1 * radius) + 2, still.shape[1] - 1)):
        for u in range(max(int(x - 1.1 * radius), 1), min(int(x + 1.1 * radius) + 2, still.shape[2] - 1)):
            if (u - x) ** 2 + (v - y) ** 2 < 1.2 * radius * radius:
                for plane in range(3):
                    dx = (still[plane, v, u + 1] - still[plane, v, u - 1]) / 2
                    dy = (still[plane, v + 1, u] - still[plane, v - 1, u]) / 2
                    dt = still[plane, v, u] - picture[plane, v, u]
                    xx, xy, yy, xt, yt = xx + dx * dx, xy + dx * dy, yy + dy * dy, xt + dx * dt, yt + dy * dt
    scale = (xx * yy - xy * xy + 1e-6) * radius
    return (yy * xt - xy * yt) / scale, (xx * yt - xy * xt) / scale
