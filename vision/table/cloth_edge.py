"""The cloth's outer edge, where the cushions meet the wooden rails: the table's plainest four lines."""

from dataclasses import replace

import numpy as np

from vision.table.arrays import Floats, Picture
from vision.table.outline import EdgePoints, Outline, fitted
from vision.table.strips import ALONG, STATIONS, Strip, shifted

CUSHION_MM = 50.0  # from the nose to the rail: 2 inches on most tables

_COLUMNS = 110
_SHADOW_MM = 25.0  # the dark band under a nose, seen from straight above
_FACE_MM = 36.0  # the height of a cushion's face, which widens that band on the far side
_HUE_SPREAD = 0.25  # radians in BGR: sheen changes a cushion's colour this much
_LIT = (0.3, 0.6)  # of the bed's brightness: from surely not lit cloth to surely so
_GLARING = (1.5, 2.0)  # and from surely cloth to surely something paler
_CLEAR_EDGE = 0.3  # change of colour, as a share of the cloth's, beyond which an edge is no surer
_FAINTEST_EDGE = 0.05  # the same share
_ON_EDGE_PX = 1.2  # a point this near the fitted line supports it


def cloth_likeness(colours: Floats, cloth: Floats) -> Floats:
    """1 for lit cloth of this colour, 0 for anything else."""
    cloth_norm, norm = (np.sqrt(np.einsum("...c,...c", v, v)) + 1e-3 for v in (cloth, colours))
    along = np.einsum("...c,...c", colours, cloth) / cloth_norm
    hue = np.exp(-(norm**2 - along**2) / (_HUE_SPREAD * norm) ** 2)
    likeness: Floats = hue * np.interp(along / cloth_norm, [*_LIT, *_GLARING], [0, 1, 1, 0])
    return likeness


def search(picture: Picture, rough: Outline, doubt_mm: Floats) -> tuple[list[EdgePoints], float]:
    """Points on the edge, and the mean evidence for them, where each rough side may be `doubt_mm` from its nose."""
    edges, total = [], 0.0
    for side in range(4):
        dark_mm = _SHADOW_MM + _FACE_MM * float(np.clip(rough.lean[side], 0, 5))
        doubt = float(doubt_mm[side])
        span_mm = -doubt - dark_mm - 20, doubt + 1.5 * dark_mm + 2 * CUSHION_MM
        strip = Strip.cut(picture, rough, side, span_mm, _COLUMNS)
        cloth = _bed_colours(strip)
        change, likeness = _change(strip, cloth), cloth_likeness(strip.colours, cloth)
        # A nose's shadow is an edge too, but more cloth follows it.
        gap = strip.columns(1.5 * strip.pixel_mm)
        inside = _mean_over(likeness, -gap - strip.columns(CUSHION_MM / 3), -gap)
        outside = _mean_over(likeness, gap, gap + strip.columns(dark_mm + CUSHION_MM / 2))
        evidence = np.tanh(change / _CLEAR_EDGE) * inside * (1.15 - outside) ** 2 * strip.seen
        course_mm, strength = _best_course(strip, evidence, doubt)
        edges.append(strip.peaks(change, course_mm, 2 * strip.step_mm + strip.pixel_mm, _FAINTEST_EDGE))
        total += strength
    return edges, total / 4


def trace(picture: Picture, outline: Outline) -> list[EdgePoints]:
    """Points on the edge, more finely, when the outline is already within a few pixels."""
    edges = []
    for side in range(4):
        reach_mm = 6 + 4 * float(outline.pixel_mm[side])
        strip = Strip.cut(picture, outline, side, (CUSHION_MM - 2 * reach_mm, CUSHION_MM + reach_mm), 48)
        change = _change(strip, _bed_colours(strip))
        edges.append(strip.peaks(change, CUSHION_MM, reach_mm * 0.6, _FAINTEST_EDGE))
    return edges


def fit(outline: Outline, edges: list[EdgePoints], size_wh: tuple[int, int]) -> tuple[Outline, list[EdgePoints]]:
    """The outline that has usual cushions inside these edges, and the points that agree with it."""
    edges = [replace(edge, out_mm=CUSHION_MM) for edge in edges]
    outline, misses_px = fitted(outline, edges, size_wh)
    agreeing = [abs(misses) < _ON_EDGE_PX + 2 / edge.mm_per_px for edge, misses in zip(edges, misses_px, strict=True)]
    return outline, [
        replace(edge, points_px=edge.points_px[keep], mm_per_px=edge.mm_per_px[keep])
        for edge, keep in zip(edges, agreeing, strict=True)
    ]


def _bed_colours(strip: Strip) -> Floats:
    """The cloth's colour at each station; a running median passes over balls and arms."""
    inner = strip.colours[:, : strip.colours.shape[1] // 8].mean(axis=1)
    neighbours = abs(np.arange(STATIONS)[:, None] + np.arange(-6, 7))
    neighbours = STATIONS - 1 - abs(STATIONS - 1 - neighbours)
    colours: Floats = np.sort(inner[neighbours], axis=1)[:, 6:7]
    return colours


def _change(strip: Strip, cloth: Floats) -> Floats:
    rise = strip.rise(strip.colours)
    change: Floats = np.sqrt(np.einsum("...c,...c", rise, rise)) / (np.linalg.norm(cloth, axis=2) + 10)
    return change


def _mean_over(values: Floats, first: int, last: int) -> Floats:
    """For each column, the mean of those from `first` to `last` outward of it."""
    pad = max(abs(first), abs(last)) + 1
    sums = np.cumsum(np.pad(values, ((0, 0), (pad, pad)), mode="edge"), axis=1)
    return (shifted(sums, last) - shifted(sums, first - 1))[:, pad:-pad] / (last - first + 1)


def _best_course(strip: Strip, evidence: Floats, doubt_mm: float) -> tuple[Floats, float]:
    """The gently sloping, gently bowed line along the strip with the most evidence."""
    across = 2 * ALONG - 1
    limit = strip.columns(doubt_mm / 2)
    amounts = np.unique(np.rint(np.linspace(-limit, limit, 13)))
    slopes, bows = (grid.reshape(-1, 1) for grid in np.meshgrid(amounts, amounts))
    courses = np.rint(slopes * across + bows * (across**2 - 1 / 3)).astype(int)
    pad = int(abs(courses).max())
    padded = np.pad(evidence.astype(np.float32), ((0, 0), (pad, pad)))
    windows = np.lib.stride_tricks.sliding_window_view(padded, evidence.shape[1], axis=1)
    totals = windows[np.arange(STATIONS), courses + pad].mean(axis=1)
    course, column = np.unravel_index(np.argmax(totals), totals.shape)
    return strip.out_mm[column] + courses[course] * strip.step_mm, float(totals[course, column])
