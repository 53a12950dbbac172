"""From a rough outline to the nose lines, with the evidence that they are a table's."""

from dataclasses import dataclass, replace

import numpy as np

from vision.arrays import Floats, Picture
from vision.table import cloth_edge
from vision.table.noses import find_cushions
from vision.table.outline import STATIONS, EdgePoints, Outline, fitted

_WIDTH_SLACK_MM = 3.0  # one cushion against the other three
_USUAL_WIDTH_SLACK_MM = 8.0  # and against the usual width, when no nose shows at all
_CLIMB_SLACK_MM = 2.5  # in the rail's height over the nose, which a slanting view turns into width
_NOSE_ERROR_MM, _NOSE_ERROR_PX = 1.0, 0.5  # a nose is rounded, and blur moves a thin shadow's edge
_NOSE_HEIGHT_ERROR_MM = 2.0  # tables differ, and a slanting view turns height into distance
_UNSEEN_ERROR_MM, _UNSEEN_ERROR_PX = 10.0, 3.0  # a side that rests on clicks alone
_STRAIGHT_MM, _STRAIGHT_PX = 1.5, 0.35  # a cushion is straighter than a sleeve or a curtain
_THIN_SUPPORT, _THIN_FACTOR = 0.5, 3.0  # a side seen for less than this share is extended by guesswork


@dataclass(frozen=True)
class Survey:
    outline: Outline
    edge_shares: Floats  # of each side, where the cloth's outer edge was found
    nose_shares: Floats  # and where the nose was
    errors_mm: Floats


def survey(picture: Picture, rough: Outline, found: list[EdgePoints]) -> Survey:
    """`found` is what `cloth_edge.search` made of the rough outline."""
    outline, _ = cloth_edge.fit(picture, rough, found)
    outline, edges = cloth_edge.fit(picture, outline, cloth_edge.trace(picture, outline))
    cushions = find_cushions(picture, outline, [len(edge.points_px) > 0 for edge in edges])

    slack_mm = np.hypot(_WIDTH_SLACK_MM if cushions.noses else _USUAL_WIDTH_SLACK_MM, _CLIMB_SLACK_MM * outline.lean)
    edges = [replace(e, out_mm=cushions.widths_mm[e.side], slack_mm=slack_mm[e.side]) for e in edges]
    outline, misses_px = fitted(outline, edges + cushions.noses, (picture.shape[1], picture.shape[0]))

    pixel_mm, errors_mm = outline.pixel_mm, unseen_errors_mm(outline)
    shares = np.zeros((2, 4))
    for index, (edge, misses) in enumerate(zip(edges + cushions.noses, misses_px, strict=True)):
        if len(misses):
            scatter_px = np.hypot(_NOSE_ERROR_PX, np.quantile(abs(misses), 0.7))
            errors_mm[edge.side] = np.hypot(_NOSE_ERROR_MM + edge.slack_mm, scatter_px * pixel_mm[edge.side])
            straight = abs(misses) < _STRAIGHT_PX + _STRAIGHT_MM / edge.mm_per_px
            shares[index // 4, edge.side] = straight.sum() / STATIONS
    errors_mm[(shares.max(axis=0) > 0) & (shares.max(axis=0) < _THIN_SUPPORT)] *= _THIN_FACTOR
    return Survey(outline, shares[0], shares[1], np.hypot(errors_mm, _NOSE_HEIGHT_ERROR_MM * outline.lean))


def unseen_errors_mm(outline: Outline) -> Floats:
    return np.asarray(np.hypot(_UNSEEN_ERROR_MM, _UNSEEN_ERROR_PX * outline.pixel_mm))
