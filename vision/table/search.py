"""Finds the table in a picture, unaided or near corners that the user gave."""

import numpy as np

from referee.errors import InputError
from vision.table import cloth_edge
from vision.table.arrays import Floats, Picture
from vision.table.camera import clockwise
from vision.table.lens import Lens
from vision.table.outline import Outline
from vision.table.quad import BENDS, outline_of
from vision.table.regions import WORKING_AREA_PX, shrunk, smooth_regions
from vision.table.survey import Survey, bare_share, side_pockets, survey, unseen_errors_mm

_REGION_DOUBT_MM, _REGION_DOUBT_PX = 55.0, 2.0  # a region ends at the nose or at the rail; working pixels
_MOST_SURVEYS = 4  # keeps a refusal cheap
_SAME_OUTLINE_PX = 2.0  # working pixels
_POCKETS_WEIGHT = 10.0  # what one plain side pocket is worth against a pose's cost
_ODD_POSE = 18.0  # cost: beyond it, the picture is stretched or this is no table
_ODDEST_POSE = 45.0
_COARSEST_PIXEL_MM = 70.0  # a ball is no longer seen
_LEAST_EVIDENCE = 0.15  # for the cloth's edge, of about 1
_LEAST_EDGE = 0.55  # share of the outline on which the cloth's edge or a nose shows
_LEAST_BARE = 0.6  # share of the bed: a player lying on it leaves more
_LEAST_FEATURES = 1.5  # noses and side pockets: a door or a banner has none
_FEATURES_IF_ODD = 3.5
_CLICK_DOUBT_MM, _CLICK_DOUBT_PX = 25.0, 4.0  # how far the picture may move a side that the user gave
_CUSHION_HEIGHT_MM = 36.0  # the user may have meant the nose, or the cloth under it
_WRONG_WAY_ROUND = 20.0  # cost by which a pose must be better to show that a long side was given first
_MOST_SQUASH, _MOST_SKEW = 0.75, 0.6  # natural log, and cosine: no camera or stretched picture gives more


def find_table(picture: Picture, size_mm: tuple[float, float]) -> Survey | None:
    small = shrunk(picture, WORKING_AREA_PX)
    size_wh = picture.shape[1], picture.shape[0]
    scale = np.divide(size_wh, small.shape[1::-1])
    tried: list[Floats] = []
    for mask in smooth_regions(small):
        quad = outline_of(mask)
        if quad is None or any(abs(quad[0] - other).max() < _SAME_OUTLINE_PX for other in tried):
            continue
        rough = Outline((quad[0] + 0.5) * scale - 0.5, Lens.centred(size_wh, quad[1]), size_mm)
        rough = min(rough, rough.quarter_turned(), key=lambda outline: outline.pose.cost)
        if not _plausible(rough):
            continue
        tried.append(quad[0])
        if found := _examine(picture, rough, float(scale[0])):
            return found
        if len(tried) == _MOST_SURVEYS:
            break
    return None


def table_at(picture: Picture, corners_px: Floats, size_mm: tuple[float, float]) -> Survey:
    """The table at the user's corners, with the lens and the last few millimetres from the picture where it agrees."""
    size_wh = picture.shape[1], picture.shape[0]
    given = _checked(Outline(clockwise(corners_px), Lens.centred(size_wh), size_mm), size_wh)
    doubt_mm = _CLICK_DOUBT_MM + _CLICK_DOUBT_PX * given.pixel_mm
    starts = [Outline(given.corners_px, Lens.centred(size_wh, bend), size_mm) for bend in BENDS]
    searches = [(start, *cloth_edge.search(picture, start, 2 * doubt_mm)) for start in starts if _plausible(start)]
    if searches:
        start, edges, evidence = max(searches, key=lambda search: search[2])
        if evidence >= _LEAST_EVIDENCE and _plausible((found := survey(picture, start, edges)).outline):
            sides = np.arange(4)
            ends_mm = [found.outline.outside_mm(np.roll(given.corners_px, -end, axis=0), sides) for end in (0, 1)]
            half_drop_mm = _CUSHION_HEIGHT_MM * found.outline.lean / 2
            if (abs(ends_mm + half_drop_mm) <= doubt_mm + abs(half_drop_mm)).all():
                return found
            if found.edge_shares.mean() >= _LEAST_EDGE:
                given = Outline(given.corners_px, found.outline.lens, size_mm)
    return Survey(given, np.zeros(4), np.zeros(4), unseen_errors_mm(given))


def _checked(given: Outline, size_wh: tuple[int, int]) -> Outline:
    from_centre = abs(given.corners_px / size_wh - 0.5)
    if from_centre.max() > 1.5 or abs(given.corners_px.mean(axis=0) / size_wh - 0.5).max() > 0.5:
        raise InputError(f"The corners lie outside the {size_wh[0]} by {size_wh[1]} picture: give them in its pixels.")
    if given.quarter_turned().pose.cost < given.pose.cost - _WRONG_WAY_ROUND:
        given = given.quarter_turned()
    odd = abs(given.pose.squash) > _MOST_SQUASH or abs(given.pose.skew) > _MOST_SKEW
    if odd or not given.pixel_mm.max() < _COARSEST_PIXEL_MM:
        raise InputError("The corners make no table: give the pixels where the cushion noses meet, a short side first.")
    return given


def _examine(picture: Picture, rough: Outline, working_px: float) -> Survey | None:
    def surveyed(outline: Outline) -> Survey | None:
        doubt_mm = _REGION_DOUBT_MM + _REGION_DOUBT_PX * working_px * outline.pixel_mm
        edges, evidence = cloth_edge.search(picture, outline, doubt_mm)
        if evidence < _LEAST_EVIDENCE:
            return None
        result = survey(picture, outline, edges)
        return result if _plausible(result.outline) else None

    found = surveyed(rough)
    if found is None:
        return None
    # Seen square on, a low end view and a high side view have the same outline: only the side pockets differ.
    pockets = side_pockets(picture, found.outline)
    turned = found.outline.quarter_turned()
    if turned.pose.cost - found.outline.pose.cost < _POCKETS_WEIGHT * (pockets[::2].sum() - pockets[1::2].sum()):
        found = surveyed(turned)
        if found is None:
            return None
        pockets = side_pockets(picture, found.outline)
    shown = np.maximum(found.edge_shares, found.nose_shares)
    features = np.count_nonzero(found.nose_shares) + pockets[1::2].sum()
    needed = _LEAST_FEATURES if found.outline.pose.cost < _ODD_POSE else _FEATURES_IF_ODD
    if shown.min() == 0 or shown.mean() < _LEAST_EDGE or features < needed:
        return None
    return found if bare_share(picture, found.outline) >= _LEAST_BARE else None


def _plausible(outline: Outline) -> bool:
    return outline.pose.cost < _ODDEST_POSE and outline.pixel_mm.max() < _COARSEST_PIXEL_MM
