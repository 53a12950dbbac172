"""Finds the balls and pins in play, in a picture whose scale is unknown."""

import numpy as np

from models.arrays import Image
from models.detector import SURE_SCORE, Detection, Detector
from vision.stills.cloth import ClothPatch, median_radius, stands_clear, vote
from vision.stills.sizes import of_one_size

SMALLEST_RADIUS_PX = 5.5  # the first size tried; it also finds balls of 3.5, below which nothing can be named
WIDEST_VIEW_RADII = 300.0  # a picture shows at most two snooker tables' length
NARROWEST_VIEW_RADII = 2.5  # and at least one whole ball
SIZE_STEP = 2.0  # one look covers 0.6 to 1.6 of its size, so looks this far apart overlap
USUAL_SIZES = (0.6, 1.6)  # of the median radius
POSSIBLE_SIZES = (0.3, 3.5)  # from a camera at the rail, near balls are this much larger than far ones
PIN_SCORE = 0.3  # from overhead a standing pin is a small disc, and about one in six scores under a half
CERTAIN_SCORE = 0.9  # what a ball of an unusual size must score


def find_in_play(detector: Detector, bgr: Image) -> list[Detection]:
    """Look at every size to learn the balls' own, then look again at that size."""
    looks = [_sure(detector, bgr, radius) for radius in _sizes_to_try(detector, bgr)]
    clear = [_clear_balls(bgr, look) for look in looks]
    if not any(clear):
        return []
    cloth = max((ClothPatch(bgr, balls) for balls in clear if balls), key=lambda cloth: cloth.merit)
    on_cloth = [[d for d in look if cloth.holds(d)] for look in clear]
    balls = max(on_cloth, key=lambda look: sum(map(vote, look)))
    if not balls:
        return []
    radius = median_radius(balls)
    found = _sure(detector, bgr, radius) if detector.needs_ball_size else looks[0]
    return _in_play(_with_near_and_far(found, clear, radius, cloth), cloth, radius, max(bgr.shape[:2]))


def _in_play(found: list[Detection], cloth: ClothPatch, radius_px: float, side_px: int) -> list[Detection]:
    found = [d for d in found if cloth.holds(d) and not cloth.pockets(d, radius_px)]
    kept = of_one_size([d for d in found if d.kind == "ball"], side_px)
    return [d for d in found if d.kind != "ball" or d in kept]


def _with_near_and_far(
    usual: list[Detection], looks: list[list[Detection]], radius_px: float, cloth: ClothPatch
) -> list[Detection]:
    """Adds the balls that perspective makes too large or too small for a look at the usual size."""
    found = list(usual)
    for extra in sorted((d for look in looks for d in look), key=lambda d: -d.score):
        size = extra.radius_px / radius_px
        unusual = POSSIBLE_SIZES[0] < size < POSSIBLE_SIZES[1] and not USUAL_SIZES[0] < size < USUAL_SIZES[1]
        placed = size < 1 or cloth.holds(extra, past_radii=-1)  # a pocket is large too, but at the cloth's edge
        if extra.score >= CERTAIN_SCORE and unusual and placed and not _overlaps(extra, found):
            found.append(extra)
    return found


def _sizes_to_try(detector: Detector, bgr: Image) -> list[float]:
    sizes = [max(SMALLEST_RADIUS_PX, max(bgr.shape[:2]) / WIDEST_VIEW_RADII)]
    while detector.needs_ball_size and sizes[-1] * SIZE_STEP < min(bgr.shape[:2]) / NARROWEST_VIEW_RADII:
        sizes.append(sizes[-1] * SIZE_STEP)
    return sizes


def _sure(detector: Detector, bgr: Image, radius_px: float) -> list[Detection]:
    return [d for d in detector.find(bgr, radius_px) if d.score >= (SURE_SCORE if d.kind == "ball" else PIN_SCORE)]


def _clear_balls(bgr: Image, look: list[Detection]) -> list[Detection]:
    return [d for d in look if d.kind == "ball" and stands_clear(bgr, d)]


def _overlaps(thing: Detection, others: list[Detection]) -> bool:
    return any(np.hypot(thing.x - d.x, thing.y - d.y) < max(thing.radius_px, d.radius_px) for d in others)
