"""A band of the picture along one cushion, straightened out."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Picture
from vision.table.outline import ALONG, STATIONS, EdgePoints, Outline

_SAMPLES_PER_STATION = 4  # averaged, to quieten noise
_LUMA = np.array([0.114, 0.587, 0.299], np.float32)
_BLUR_PX = 0.6  # smooths the facets that enlarging leaves


@dataclass(frozen=True)
class Strip:
    outline: Outline
    side: int
    out_mm: Floats  # of each column, evenly spaced
    colours: Floats  # station, column, BGR
    seen: Flags  # station, column: inside the picture

    @classmethod
    def cut(cls, picture: Picture, outline: Outline, side: int, span_mm: tuple[float, float], columns: int) -> "Strip":
        out_mm = np.linspace(*span_mm, columns)
        half_gap = (ALONG[1] - ALONG[0]) / 2
        posts = np.linspace(ALONG[0] - half_gap, ALONG[-1] + half_gap, STATIONS + 1)
        at_posts = outline.on_side(side, posts[:, None], out_mm[None]).astype(np.float32)
        shares = ((np.arange(_SAMPLES_PER_STATION, dtype=np.float32) + 0.5) / _SAMPLES_PER_STATION)[:, None, None, None]
        grid = at_posts[:-1] + shares * np.diff(at_posts, axis=0)
        samples = cv2.remap(picture, grid.reshape(-1, columns, 2), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        colours = samples.reshape(_SAMPLES_PER_STATION, STATIONS, columns, 3).mean(axis=0, dtype=np.float32)
        blur = max(_BLUR_PX * outline.pixel_mm[side] / (out_mm[1] - out_mm[0]), 0.7)
        colours = cv2.GaussianBlur(colours, (2 * round(2.5 * blur) + 1, 1), blur, borderType=cv2.BORDER_REPLICATE)
        x, y = grid[_SAMPLES_PER_STATION // 2].transpose(2, 0, 1)
        seen = (x >= 0) & (y >= 0) & (x <= picture.shape[1] - 1) & (y <= picture.shape[0] - 1)
        return cls(outline, side, out_mm, colours, seen)

    @property
    def step_mm(self) -> float:
        return float(self.out_mm[1] - self.out_mm[0])

    @property
    def pixel_mm(self) -> float:
        return float(self.outline.pixel_mm[self.side])

    @property
    def gap(self) -> int:
        """The columns over which an edge is blurred, on either side."""
        return self.columns(1.5 * self.pixel_mm)

    def columns(self, distance_mm: float) -> int:
        return max(round(distance_mm / self.step_mm), 1)

    def rise(self, values: Floats) -> Floats:
        """How much the values grow across about two pixels, going outward."""
        reach = self.columns(self.pixel_mm)
        return shifted(values, reach) - shifted(values, -reach)

    def brightening(self) -> Floats:
        """The `rise` of log brightness."""
        return self.rise(np.log(self.luma + 10)) * self.seen

    @property
    def luma(self) -> Floats:
        return self.colours @ _LUMA

    def peaks(self, evidence: Floats, near_mm: Floats | float, within_mm: float, least: float) -> EdgePoints:
        """At each station, the peak of the evidence near an offset, to a fraction of a column."""
        off = abs(self.out_mm - np.reshape(near_mm, (-1, 1))) / max(within_mm, 1.5 * self.step_mm)
        summits = np.zeros_like(self.seen)
        summits[:, 1:-1] = (evidence[:, 1:-1] >= evidence[:, :-2]) & (evidence[:, 1:-1] >= evidence[:, 2:])
        scores = evidence * (summits & self.seen & (off <= 1) & (evidence >= least)) / (1 + 3 * off**2)
        best, found = np.clip(np.argmax(scores, axis=1), 1, len(self.out_mm) - 2), scores.any(axis=1)
        before, peak, after = (evidence[np.arange(STATIONS), best + shift] for shift in (-1, 0, 1))
        fraction = (after - before) / np.maximum(2 * (2 * peak - before - after), 1e-9)
        return self.outline.points(self.side, self.out_mm[best] + np.clip(fraction, -1, 1) * self.step_mm).only(found)


def typical(values: Floats) -> Floats:
    """The stations' middling value in each column, which passes over balls, arms and the side pocket."""
    quarter = len(values) // 4
    middling: Floats = np.sort(values, axis=0)[quarter:-quarter].mean(axis=0)
    return middling


def shifted(values: Floats, columns: int) -> Floats:
    """Each column replaced by the one this far outward of it."""
    count = values.shape[1]
    return values[:, np.clip(np.arange(count) + columns, 0, count - 1)]
