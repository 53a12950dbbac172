"""Large, smooth parts of a picture: one of them may be the cloth.

Smoothness asks nothing of the colour, survives vignetting, and stops at the rail even when the floor matches the cloth.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.table.arrays import Floats, Picture

WORKING_AREA_PX = 400 * 225  # enough for a table that fills a twentieth of the picture

_STEEPEST = (0.035, 0.016, 0.07)  # change of log colour per working pixel within cloth: usual, pale rails, harsh light
_BLACK_LEVEL = 25.0  # grey levels added before the logarithm, so that noise in the dark is not an edge
_DARKEST_CLOTH = 22.0  # grey levels in its strongest channel
_SMALLEST_TABLE = 0.015  # share of the picture
_SMALLEST_PIECE = 0.002  # share of the picture: cloth that a cue or a player cuts off from the rest
_SAME_CLOTH = 0.22  # log colour between two such pieces
_REGIONS_TRIED = 4
_LOG = np.log(np.arange(256, dtype=np.float32) + np.float32(_BLACK_LEVEL))


def shrunk(picture: Picture, area_px: float) -> Picture:
    """The picture with at most about this many pixels."""
    height, width = picture.shape[:2]
    scale = np.sqrt(area_px / (width * height))
    if scale >= 1:
        return picture
    size_wh = max(round(width * scale), 1), max(round(height * scale), 1)
    while picture.shape[1] >= 2 * size_wh[0] and picture.shape[0] >= 2 * size_wh[1]:
        picture = cv2.resize(picture, (picture.shape[1] // 2, picture.shape[0] // 2))  # far quicker than INTER_AREA
    return cv2.resize(picture, size_wh, interpolation=cv2.INTER_AREA)


def smooth_regions(small: Picture) -> Iterator[Picture]:
    """Masks, the likeliest cloth first."""
    colours = cv2.LUT(cv2.medianBlur(small, 5), _LOG)
    slopes = cv2.magnitude(*(cv2.Sobel(colours, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)))
    steepness = cv2.transform(slopes, np.array([[0.25, 0.45, 0.3]]))
    for steepest in _STEEPEST:
        smooth = cv2.morphologyEx((steepness < steepest).astype(np.uint8), cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
        yield from _regions(smooth, colours)


def _regions(smooth: Picture, colours: Picture) -> Iterator[Picture]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(smooth, connectivity=4)
    shares = stats[:, cv2.CC_STAT_AREA] / smooth.size
    pieces = [int(label) for label in np.flatnonzero(shares >= _SMALLEST_PIECE) if label]
    sparse_labels, sparse_colours = labels[::2, ::2].ravel(), colours[::2, ::2].reshape(-1, 3)
    sums = [np.bincount(sparse_labels, channel, len(shares)) for channel in sparse_colours.T]
    means: Floats = np.stack(sums, axis=1) / np.maximum(np.bincount(sparse_labels, minlength=len(shares)), 1)[:, None]
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    on_rim = np.bincount(rim, minlength=len(shares)) / len(rim)
    seeds = [p for p in pieces if shares[p] >= _SMALLEST_TABLE and means[p].max() > _LOG[int(_DARKEST_CLOTH)]]
    seeds.sort(key=lambda piece: -shares[piece] / (1 + 30 * on_rim[piece]))  # floors run out of the picture
    for seed in seeds[:_REGIONS_TRIED]:
        alike = [p for p in pieces if p != seed and not on_rim[p] and abs(means[p] - means[seed]).max() < _SAME_CLOTH]
        for members in [[seed, *alike], [seed]] if alike else [[seed]]:
            chosen = np.zeros(len(shares), np.uint8)
            chosen[members] = 1
            yield chosen[labels]
