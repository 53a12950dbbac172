"""Large, smooth parts of a picture: one of them may be the cloth.

Smoothness asks nothing of the colour, survives vignetting, and stops at the rail even when the floor matches the cloth.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from vision.arrays import Floats, Picture

WORKING_AREA_PX = 400 * 225  # enough for a table that fills a twentieth of the picture

_STEEPEST = (0.035, 0.016, 0.07)  # change of log colour per working pixel within cloth: usual, pale rails, harsh light
_BLACK_LEVEL = 25.0  # grey levels added before the logarithm, so that noise in the dark is not an edge
_DARKEST_CLOTH = 22.0  # grey levels in its strongest channel
_SMALLEST_TABLE = 0.015  # share of the picture
_SMALLEST_PIECE = 0.002  # share of the picture: cloth that a cue or a player cuts off from the rest
_SAME_CLOTH = 0.22  # log colour between two such pieces
_LARGE_PIECE = 0.1  # of the main piece, when hue alone links them
_LEAST_SATURATION = 50  # of 255
_HUE_REACH = 16  # of 256: lamps of two kinds shift a cloth's hue this much
_PALEST, _DEEPEST_SHADOW = 0.45, 0.3  # of the seed's saturation, and of its brightness
_REGIONS_TRIED = 3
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


def cloth_regions(small: Picture) -> Iterator[Picture]:
    """Masks, the likeliest cloth first."""
    plain = cv2.medianBlur(small, 5)
    colours = cv2.LUT(plain, _LOG)
    slopes = cv2.magnitude(*(cv2.Sobel(colours, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (0, 1)))
    steepness = cv2.transform(slopes, np.array([[0.25, 0.45, 0.3]]))
    for steepest in _STEEPEST:
        for seed, pieces in _smooth_regions(_opened((steepness < steepest).astype(np.uint8)), colours):
            if steepest == _STEEPEST[0] and (grown := _of_one_hue(plain, seed)) is not None:
                yield grown
            if pieces is not None:
                yield pieces
            yield seed


def _smooth_regions(smooth: Picture, colours: Picture) -> Iterator[tuple[Picture, Picture | None]]:
    """Each large region; and the same with the other pieces of its colour, if there are any."""
    labels, shares, on_rim = _components(smooth)
    pieces = [int(label) for label in np.flatnonzero(shares >= _SMALLEST_PIECE)]
    sparse_labels, sparse_colours = labels[::2, ::2].ravel(), colours[::2, ::2].reshape(-1, 3)
    sums = [np.bincount(sparse_labels, channel, len(shares)) for channel in sparse_colours.T]
    means: Floats = np.stack(sums, axis=1) / np.maximum(np.bincount(sparse_labels, minlength=len(shares)), 1)[:, None]
    seeds = [p for p in pieces if shares[p] >= _SMALLEST_TABLE and means[p].max() > _LOG[int(_DARKEST_CLOTH)]]
    lit = np.exp(means.max(axis=1)) - _BLACK_LEVEL
    seeds.sort(key=lambda p: -shares[p] * lit[p] / (1 + 30 * on_rim[p]))  # tables are lit; floors leave the picture
    for seed in seeds[:_REGIONS_TRIED]:
        alike = [p for p in pieces if p != seed and not on_rim[p] and abs(means[p] - means[seed]).max() < _SAME_CLOTH]
        yield _mask(labels, [seed]), _mask(labels, [seed, *alike]) if alike else None


def _of_one_hue(picture: Picture, seed: Picture) -> Picture | None:
    """The seed, grown over shadows and cushions; None if it is too grey for hue to tell."""
    colour = np.array([[cv2.mean(picture, seed)[:3]]], np.uint8)
    hue, saturation, value = cv2.cvtColor(colour, cv2.COLOR_BGR2HSV_FULL)[0, 0].tolist()
    if saturation < _LEAST_SATURATION:
        return None
    hsv = cv2.cvtColor(picture, cv2.COLOR_BGR2HSV_FULL)
    hsv[..., 0] += np.uint8((128 - hue) % 256)  # wraps round, so that red is like any other hue
    lowest = 128 - _HUE_REACH, _PALEST * saturation, _DEEPEST_SHADOW * value
    labels, shares, on_rim = _components(
        _opened(cv2.inRange(hsv, np.array(lowest), np.array([128.0 + _HUE_REACH, 255, 255])))
    )
    overlaps = np.bincount(labels[seed > 0], minlength=len(shares))
    overlaps[0] = 0
    if not overlaps.any():
        return None
    main = int(np.argmax(overlaps))
    cut_off = np.flatnonzero((shares > _LARGE_PIECE * shares[main]) & (on_rim == 0))
    return _mask(labels, [main, *cut_off])


def _components(mask: Picture) -> tuple[Picture, Floats, Floats]:
    """The label of each pixel; and each label's share of the picture, and of the picture's rim."""
    count, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    shares = stats[:, cv2.CC_STAT_AREA] / mask.size
    shares[0] = 0
    rim = np.concatenate([labels[0], labels[-1], labels[:, 0], labels[:, -1]])
    return labels, shares, np.bincount(rim, minlength=count) / len(rim)


def _mask(labels: Picture, members: list[int]) -> Picture:
    chosen = np.zeros(labels.max() + 1, np.uint8)
    chosen[members] = 1
    return chosen.take(labels)


def _opened(mask: Picture) -> Picture:
    """With thin leaks cut."""
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, np.ones((3, 3), np.uint8))
