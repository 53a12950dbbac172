"""The four-sided figure, straight through some lens, that best outlines a region with bites out of it."""

from itertools import combinations

import cv2
import numpy as np

from vision.arrays import Floats, Picture
from vision.table.lens import Lens

BENDS = (0.0, -0.08, -0.17, -0.28, -0.42)  # from a plain lens to a security camera's

_POINTS = 260  # along the region's boundary
_CRACK_PX = 7  # working pixels: a cue, or the shadow under a nose
_ON_LINE_PX = 1.3  # working pixels: the boundary's own roughness
_ALONG_LINE = 0.9  # cosine between the boundary and a line that it supports
_MOST_LINES = 9  # four sides, and a player's outline
_BEND_COST = 0.12  # share of the support that a bend of -1 must gain, as most lenses are plain
_LEAST_SIDE = 0.15  # share of each side that the boundary must follow
_LEAST_OUTLINE = 0.45  # and of all four
_LEAST_FILL = 0.55  # share of the figure that the region covers
_SHARPEST_CORNER = 0.17  # sine: 10 degrees, as in a very low view


def outline_of(mask: Picture) -> tuple[Floats, float] | None:
    """The corners, clockwise in the mask's pixels, and the lens's bend; None if the region is not four-sided."""
    points, ahead, behind = _boundary(mask)
    size_wh = mask.shape[1], mask.shape[0]
    trials = []
    for bend in BENDS:
        lens = Lens.centred(size_wh, bend)
        ideal, tangents = lens.straighten(points), lens.straighten(ahead) - lens.straighten(behind)
        stretch = 1 / (1 + bend * (((points - lens[:2]) / lens.reach_px) ** 2).sum(axis=1)) ** 2
        lines, members = _lines(ideal, tangents, _ON_LINE_PX / lens.reach_px * stretch)
        support = members[:4].sum() / len(points)
        trials.append((support * (1 + _BEND_COST * bend), lens, ideal, lines, members))
    _, lens, ideal, lines, members = max(trials, key=lambda trial: trial[0])
    corners = _best_quad(ideal, lines, members)
    if corners is None:
        return None
    corners_px = lens.to_px(corners)
    inside = cv2.fillConvexPoly(np.zeros_like(mask), np.rint(corners_px).astype(np.int32), 1)
    if cv2.countNonZero(inside & mask) < _LEAST_FILL * max(cv2.countNonZero(inside), cv2.countNonZero(mask)):
        return None
    return corners_px, lens.bend


def _boundary(mask: Picture) -> tuple[Floats, Floats, Floats]:
    """Evenly spaced points, clockwise, and each one's neighbours."""
    joined = cv2.morphologyEx(mask, cv2.MORPH_CLOSE, np.ones((_CRACK_PX, _CRACK_PX), np.uint8))
    contours, _ = cv2.findContours(joined, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
    loops = [contour[::-1, 0].astype(float) for contour in contours]
    step = max(sum(map(len, loops)) // _POINTS, 1)
    points, ahead, behind = (
        np.concatenate([np.roll(loop, shift, axis=0) for loop in loops])[::step] for shift in (0, -4, 4)
    )
    return points, ahead, behind


def _lines(points: Floats, tangents: Floats, tolerance: Floats) -> tuple[Floats, Floats]:
    """The best-supported lines, as (outward normal, offset), and how well each point supports each."""
    count = len(points)
    starts = np.tile(np.arange(0, count, 4), 3)
    ends = (starts + np.repeat([count // 30 + 1, count // 12 + 1, count // 6 + 1], len(starts) // 3)) % count
    normals, own_normals = _outward(points[ends] - points[starts]), _outward(tangents)
    distances = (normals @ points.T - (normals * points[starts]).sum(axis=1, keepdims=True)) / tolerance
    votes = np.maximum(1 - distances**2 / 2, 0) * (normals @ own_normals.T > _ALONG_LINE)
    free = np.ones(count)
    lines, members = [], []
    for _ in range(_MOST_LINES):
        best = int(np.argmax(votes @ free))
        weights = votes[best] * free
        if weights.sum() < 4:
            break
        centre = weights @ points / weights.sum()
        (xx, xy), (_, yy) = ((points - centre).T * weights) @ (points - centre)
        angle = np.arctan2(2 * xy, xx - yy) / 2
        normal = np.array([np.sin(angle), -np.cos(angle)])
        normal *= np.sign(normal @ normals[best])
        lines.append([*normal, -normal @ centre])
        members.append(weights)
        free = free * (weights == 0)
    return np.reshape(lines, (-1, 3)), np.reshape(members, (-1, count))


def _outward(directions: Floats) -> Floats:
    normals: Floats = directions[:, ::-1] * (1, -1) / (np.linalg.norm(directions, axis=1, keepdims=True) + 1e-12)
    return normals


def _best_quad(points: Floats, lines: Floats, members: Floats) -> Floats | None:
    """The four lines that the boundary follows furthest, and strays outside least."""
    spacing = np.quantile(np.linalg.norm(np.diff(points, axis=0), axis=1), 0.4)
    supporters = [points[row > 0] for row in members]
    beyond = lines[:, :2] @ points.T + lines[:, 2:]
    order = np.argsort(np.arctan2(lines[:, 1], lines[:, 0]))
    meetings = np.cross(lines[:, None], lines[None])
    best, best_score = None, 0.0
    for chosen in combinations(order, 4):
        crossings = meetings[np.roll(chosen, 1), chosen]
        if crossings[:, 2].min() < _SHARPEST_CORNER:
            continue
        corners = crossings[:, :2] / crossings[:, 2:]
        directions = lines[list(chosen), 1::-1] * (-1, 1)
        lengths = ((np.roll(corners, -1, axis=0) - corners) * directions).sum(axis=1)
        if lengths.min() <= 4 * spacing:
            continue
        along = [(supporters[line] - corners[side]) @ directions[side] for side, line in enumerate(chosen)]
        followed = spacing * np.array([((a > 0) & (a < n)).sum() for a, n in zip(along, lengths, strict=True)])
        if followed.sum() < _LEAST_OUTLINE * lengths.sum() or (followed / lengths).min() < _LEAST_SIDE:
            continue
        enclosed = beyond[list(chosen)].max(axis=0) < 3 * spacing
        score = followed.sum() ** 2 / lengths.sum() * enclosed.mean() ** 3
        if score > best_score:
            best, best_score = corners, score
    return best
