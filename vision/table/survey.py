"""From a rough outline to the nose lines, with the evidence that they are a table's."""

from dataclasses import dataclass, replace

import cv2
import numpy as np

from vision.table import cloth_edge
from vision.table.arrays import Floats, Picture
from vision.table.noses import find_cushions
from vision.table.outline import EdgePoints, Outline, fitted
from vision.table.strips import STATIONS

_EDGED = 0.3  # share of a side on which the cloth's edge must show, to be used
_WIDTH_SLACK_MM = 3.0  # one cushion against the other three
_USUAL_WIDTH_SLACK_MM = 8.0  # and against the usual width, when no nose shows at all
_CLIMB_SLACK_MM = 2.5  # in the rail's height over the nose, which a slanting view turns into width
_NOSE_ERROR_MM, _NOSE_ERROR_PX = 1.0, 0.5  # a nose is rounded, and blur moves a thin shadow's edge
_UNSEEN_ERROR_MM, _UNSEEN_ERROR_PX = 10.0, 3.0  # a side that rests on clicks alone
_POCKET_CONTRAST = 0.25  # change of colour, as a share of the cushion's, that makes a plain side pocket
_LIKE_CLOTH = 0.5


@dataclass(frozen=True)
class Survey:
    outline: Outline
    edge_shares: Floats  # of each side, where the cloth's outer edge was found
    nose_shares: Floats  # and where the nose was
    errors_mm: Floats


def survey(picture: Picture, rough: Outline, found: list[EdgePoints]) -> Survey:
    """`found` is what `cloth_edge.search` made of the rough outline."""
    size_wh = picture.shape[1], picture.shape[0]
    outline, _ = cloth_edge.fit(rough, _long_enough(found), size_wh)
    outline, edges = cloth_edge.fit(outline, _long_enough(cloth_edge.trace(picture, outline)), size_wh)
    edges = _long_enough(edges)
    edge_shares = _shares(edges)
    cushions = find_cushions(picture, outline, (edge_shares > 0).tolist())

    slack_mm = np.hypot(_WIDTH_SLACK_MM if cushions.noses else _USUAL_WIDTH_SLACK_MM, _CLIMB_SLACK_MM * outline.lean)
    edges = [replace(e, out_mm=cushions.widths_mm[e.side], slack_mm=slack_mm[e.side]) for e in edges]
    outline, misses_px = fitted(outline, edges + cushions.noses, size_wh)

    nose_shares, pixel_mm = _shares(cushions.noses), outline.pixel_mm
    errors_mm = unseen_errors_mm(outline)
    for edge, misses in zip(edges + cushions.noses, misses_px, strict=True):
        if len(misses):
            scatter_px = np.hypot(_NOSE_ERROR_PX, np.quantile(abs(misses), 0.7))
            errors_mm[edge.side] = np.hypot(_NOSE_ERROR_MM + edge.slack_mm, scatter_px * pixel_mm[edge.side])
    return Survey(outline, edge_shares, nose_shares, errors_mm)


def unseen_errors_mm(outline: Outline) -> Floats:
    return np.hypot(_UNSEEN_ERROR_MM, _UNSEEN_ERROR_PX * outline.pixel_mm)


def side_pockets(picture: Picture, outline: Outline) -> Floats:
    """For each side, 0 to 1: how plainly its cushion is broken at the middle, and only there."""
    along = 0.5 + np.linspace(-0.07, 0.07, 29)
    out_mm = cloth_edge.CUSHION_MM * np.linspace(0.3, 1.4, 8)
    evidence = []
    for side in range(4):
        colours = _sample(picture, outline.on_side(side, along[:, None], out_mm[None]))
        before, middle, after = colours[:4].mean(axis=0), colours[10:19], colours[-4:].mean(axis=0)
        broken = np.minimum(*(np.linalg.norm(middle - end, axis=2).mean(axis=1) for end in (before, after))).max()
        uneven = np.linalg.norm(before - after, axis=1).mean()
        evidence.append((broken - uneven) / (np.linalg.norm(before, axis=1).max() + 10))
    return np.clip(np.array(evidence) / _POCKET_CONTRAST, 0, 1)


def bare_share(picture: Picture, outline: Outline) -> float:
    """The share of the bed that is cloth of one colour."""
    shares = np.stack(np.meshgrid(np.linspace(0.04, 0.96, 24), np.linspace(0.08, 0.92, 12)), axis=2)
    colours = _sample(picture, outline.to_px(shares * outline.size_mm))
    return float((cloth_edge.cloth_likeness(colours, np.median(colours, axis=(0, 1))) > _LIKE_CLOTH).mean())


def _sample(picture: Picture, grid_px: Floats) -> Floats:
    samples = cv2.remap(picture, grid_px.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return samples.astype(np.float32)


def _long_enough(edges: list[EdgePoints]) -> list[EdgePoints]:
    """The edges, with those that show too little emptied."""
    return [
        edge
        if len(edge.points_px) >= _EDGED * STATIONS
        else replace(edge, points_px=edge.points_px[:0], mm_per_px=edge.mm_per_px[:0])
        for edge in edges
    ]


def _shares(edges: list[EdgePoints]) -> Floats:
    shares = np.zeros(4)
    for edge in edges:
        shares[edge.side] = len(edge.points_px) / STATIONS
    return shares
