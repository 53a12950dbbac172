"""The four-sided figure, straight through some lens, that best outlines a region with bites out of it."""

from collections.abc import Iterator
from itertools import combinations

import cv2
import numpy as np

from vision.arrays import Floats, Picture
from vision.table.lens import Lens

BENDS = (0.0, -0.08, -0.17, -0.28, -0.42, -0.58)  # from a plain lens to a fisheye

_POINTS = 260  # along the region's boundary
_CRACK_PX = 7  # working pixels: a cue, or the shadow under a nose
_ON_LINE_PX = 1.3  # working pixels: the boundary's own roughness
_ALONG_LINE = 0.9  # cosine between the boundary and a line that it supports
_MOST_LINES = 12  # four sides, and a player's outline
_MOST_QUADS, _RIVAL = 4, 0.4  # for one region; and the share of the best one's score that earns a look
_BEND_COST = 0.12  # share of the support that a bend of -1 must gain, as most lenses are plain
_LEAST_SIDE = 0.1  # share of each side that the boundary must follow
_LEAST_OUTLINE = 0.4  # and of all four
_LEAST_FILL = 0.55  # share of the figure that the region covers
_SHARPEST_CORNER = 0.17  # sine: 10 degrees, as in a very low view


def outlines_of(mask: Picture) -> Iterator[tuple[Floats, float]]:
    """Corners, clockwise in the mask's pixels, each with the lens's bend; the best first."""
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
    for corners_px in lens.to_px(_best_quads(ideal, lines, members)):
        inside = cv2.fillConvexPoly(np.zeros_like(mask), np.rint(corners_px).astype(np.int32), 1)
        if cv2.countNonZero(inside & mask) > _LEAST_FILL * max(cv2.countNonZero(inside), cv2.countNonZero(mask)):
            yield corners_px, lens.bend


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
    hull = cv2.convexHull(points.astype(np.float32), returnPoints=False).ravel()  # its sides span a player's bite
    starts, ends = np.append(starts, hull), np.append(ends, np.roll(hull, -1))
    normals, own_normals = _outward(points[ends] - points[starts]), _outward(tangents)
    distances = (normals @ points.T - (normals * points[starts]).sum(axis=1, keepdims=True)) / tolerance
    votes = np.maximum(1 - distances**2 / 2, 0) * (normals @ own_normals.T > _ALONG_LINE)
    free = np.ones(count)
    lines, members = [], []
    for _ in range(_MOST_LINES):
        best = int(np.argmax(votes @ free))
        weights = votes[best] * free
        if weights.sum() < 3:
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


def _best_quads(points: Floats, lines: Floats, members: Floats) -> Floats:
    """The corners of the sets of four lines that the boundary follows furthest, and strays outside least."""
    spacing = np.quantile(np.linalg.norm(np.diff(points, axis=0), axis=1), 0.4)
    by_angle = np.argsort(np.arctan2(lines[:, 1], lines[:, 0]))
    chosen = np.array(list(combinations(by_angle, 4)), int).reshape(-1, 4)
    crossings = np.cross(lines[:, None], lines[None])[np.roll(chosen, 1, axis=1), chosen]
    convex = crossings[..., 2].min(axis=1) > _SHARPEST_CORNER
    chosen, corners = chosen[convex], crossings[convex, :, :2] / crossings[convex, :, 2:]
    directions = lines[:, 1::-1] * (-1, 1)
    starts, ends = ((np.roll(corners, -end, axis=1) * directions[chosen]).sum(axis=2) for end in (0, 1))
    along = np.where(members > 0, directions @ points.T, np.inf)[chosen]
    followed = spacing * ((along > starts[..., None]) & (along < ends[..., None])).sum(axis=2)
    lengths = np.maximum(ends - starts, spacing)
    enclosed = (lines[:, :2] @ points.T + lines[:, 2:] < 3 * spacing)[chosen].all(axis=1).mean(axis=1)
    outlined = followed.sum(axis=1) / lengths.sum(axis=1)
    scores = followed.sum(axis=1) * outlined * enclosed**3
    scores *= (lengths.min(axis=1) > 4 * spacing) & (outlined > _LEAST_OUTLINE)
    scores *= (followed / lengths).min(axis=1) > _LEAST_SIDE
    best = np.argsort(-scores)[:_MOST_QUADS]
    quads: Floats = corners[best[scores[best] > _RIVAL * scores.max(initial=0)]]
    return quads
