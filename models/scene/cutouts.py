"""Real arms and cues, cut from a fixed camera's pictures with their shadows, to be pasted over renders.

`cutouts.csv` is model-labelled. It gives a cue's tip or the middle of a grip, and a point further back along it.
"""

import csv
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from models.errors import ModelError
from models.scene.vectors import Floats, Picture

LABELS = Path(__file__).with_suffix(".csv")
NEIGHBOURS = 7  # pictures each side, whose median is the empty table
CHANGED_LEVELS = (22, 48)  # from what no shadow explains, to what is plainly something else
DARKEST_SHADOW = 0.55  # of the empty table's brightness
SHAFT_RADII = 0.55  # each side of a cue's line
SHADOW_RADII = 4  # further from the player, darker cloth is only the camera's exposure

Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Cutout:
    """Places are complex numbers, in pixels."""

    shows: str  # cue or hand
    layer: Floats  # BGR times its opacity, and the share of what is behind that it hides
    anchor: complex
    ahead: complex  # the way that it points, a ball's radius long

    def paste(self, picture: Picture, at: complex, ahead: complex, slide_radii: float = 0.0) -> None:
        """With the anchor at a place, and a cue slid along its line through the bridge."""
        turn, places = ahead / self.ahead, (at, at + slide_radii * ahead)
        for layer, place in zip(self._body_and_shaft if slide_radii else [self.layer], places, strict=False):
            shift = place - turn * self.anchor
            matrix = np.array([[turn.real, -turn.imag, shift.real], [turn.imag, turn.real, shift.imag]])
            _lay_over(picture, layer, matrix)

    @cached_property
    def _body_and_shaft(self) -> list[Floats]:
        rows, columns = np.indices(self.layer.shape[:2])
        shaft = (np.abs(((columns + 1j * rows - self.anchor) / self.ahead).imag) < SHAFT_RADII)[..., None]
        return [self.layer * ~shaft, self.layer * shaft]


def _lay_over(picture: Picture, layer: Floats, matrix: Floats) -> None:
    height, width = layer.shape[:2]
    corners = np.array([[0, 0, 1], [width, 0, 1], [0, height, 1], [width, height, 1]]) @ matrix.T
    low, high = (np.clip(end, 0, picture.shape[1::-1]).astype(int) for end in (corners.min(0), corners.max(0)))
    if (high > low).all():
        warped = cv2.warpAffine(layer, matrix - np.outer(low, (0, 0, 1)), tuple((high - low).tolist()))
        behind = picture[low[1] : high[1], low[0] : high[0]]
        shown = warped[..., 3] > 0
        over = warped[shown]
        behind[shown] = np.minimum(behind[shown] * (1 - over[:, 3:]) + over[:, :3], 255)


def cut_out(stills: Path, labels: Path = LABELS) -> list[Cutout]:
    """`stills` has `images` and the balls' `labels`, in the YOLO layout."""
    files = sorted((stills / "images").glob("*.jpg"))
    with labels.open(encoding="utf-8") as file:
        return [_cutout(files, stills, row) for row in csv.DictReader(file)]


def _cutout(files: list[Path], stills: Path, row: dict[str, str]) -> Cutout:
    path = stills / "images" / f"{row['picture']}.jpg"
    if path not in files:
        raise ModelError(f"There is no {path}; name the `train` folder of the data set that the model card credits.")
    index, venue = files.index(path), path.stem.rpartition("-")[0]
    near = [file for file in files[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1] if file.stem.startswith(venue)]
    picture, empty = _read(path), np.median([_read(file) for file in near], axis=0)
    anchor, back = complex(float(row["x"]), float(row["y"])), complex(float(row["back_x"]), float(row["back_y"]))
    radius = float(row["ball_radius_px"])
    shade = np.clip((picture * empty).sum(axis=2) / ((empty**2).sum(axis=2) + 1), DARKEST_SHADOW, 1)
    opacity = np.interp(np.abs(picture - shade[..., None] * empty).max(axis=2), CHANGED_LEVELS, (0, 1))
    balls = _balls(stills / "labels" / f"{path.stem}.txt", opacity.shape, radius)
    body = _joined_to(opacity * ~balls > 1 / 2, np.linspace(anchor, back))
    reach = 2 * round(SHADOW_RADII * radius) + 1
    beside = cv2.blur(cv2.dilate(body.astype(np.float32), np.ones((reach, reach))), (reach, reach)) * ~balls
    opacity = opacity * cv2.dilate(body.astype(np.float32), np.ones((3, 3))) * ~balls
    hides = 1 - (1 - opacity) * (1 - (1 - shade) * beside)
    left, top, width, height = cv2.boundingRect((beside > 0).astype(np.uint8))
    layer = np.dstack([picture * opacity[..., None], hides])[top : top + height, left : left + width]
    ahead = (anchor - back) / abs(anchor - back) * radius
    return Cutout(row["shows"], layer.astype(np.float32), anchor - complex(left, top), ahead)


def _read(path: Path) -> Floats:
    return np.asarray(cv2.imread(str(path)), np.float32)


def _balls(labels: Path, shape: tuple[int, ...], radius: float) -> Flags:
    mask = np.zeros(shape, np.uint8)
    for _, x, y, *_ in np.loadtxt(labels, ndmin=2).tolist():
        cv2.circle(mask, (round(x * shape[1]), round(y * shape[0])), round(1.25 * radius), (1,), -1)
    return mask > 0


def _joined_to(changed: Flags, line: NDArray[np.complexfloating]) -> Flags:
    """The shapes that a line crosses, without the specks of a patterned floor."""
    solid = cv2.morphologyEx(changed.astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
    _, shapes = cv2.connectedComponents(cv2.morphologyEx(solid, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)))
    return np.isin(shapes, shapes[line.imag.astype(int), line.real.astype(int)]) & (shapes > 0)
