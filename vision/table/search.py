"""Finds the table in a picture, unaided or near corners that the user gave."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from referee.errors import InputError
from vision.arrays import Floats, Picture
from vision.table import cloth_edge
from vision.table.calibration import NOSE_HEIGHT_MM
from vision.table.camera import clockwise
from vision.table.cloth_edge import Sighting, face_shown
from vision.table.lens import Lens
from vision.table.merit import checked_by_pockets, merit, side_pockets
from vision.table.outline import Outline
from vision.table.quad import BENDS, outline_of
from vision.table.regions import WORKING_AREA_PX, cloth_regions, shrunk
from vision.table.survey import Survey, straightened, survey, unseen_errors_mm

_REGION_DOUBT_MM, _REGION_DOUBT_PX = 55.0, 2.0  # a region ends at the nose or at the rail; working pixels
_MOST_SURVEYS = 4  # keeps a refusal cheap
_SAME_OUTLINE_PX = 2.0  # working pixels
_POCKETS_WEIGHT = 13.0  # what one plain side pocket is worth against a pose's cost
_ODDEST_POSE = 45.0  # cost: room for a picture stretched from 16:9 to square
_COARSEST_PIXEL_MM = 70.0  # a ball is no longer seen
_LEAST_EVIDENCE = 0.12  # for the cloth's edge, of about 1
_LEAST_EDGE = 0.5  # share of the outline on which the cloth's edge must show, to give the lens
_HOPELESS_MERIT, _LEAST_MERIT, _SURE_MERIT = 2.5, 4.2, 6.3  # of 11: past mending, a table, and no need to look further
_CLEARLY_BETTER = 0.25  # merit
_SURE_NOSE = 0.5  # share of a side
_MOST_RIVALS = 3
_CLICK_DOUBT_MM, _CLICK_DOUBT_PX = 25.0, 4.0  # how far the picture may move a side that the user gave
_WRONG_WAY_ROUND = 20.0  # cost by which a pose must be better to show that a long side was given first
_MOST_SQUASH, _MOST_SKEW = 0.75, 0.6  # natural log, and cosine: no camera or stretched picture gives more


def find_table(picture: Picture, size_mm: tuple[float, float]) -> Survey | None:
    best, best_merit = None, _LEAST_MERIT
    for rough, doubt_mm in islice(_rough_outlines(picture, size_mm), _MOST_SURVEYS):
        examined = _examine(picture, rough, doubt_mm)
        if examined is not None and examined[0] > best_merit:
            best_merit, best = examined
            if best_merit >= _SURE_MERIT:
                break
    return best


def table_at(picture: Picture, corners_px: Floats, size_mm: tuple[float, float]) -> Survey:
    """The table at the user's corners, with the lens and the last few millimetres from the picture where it agrees."""
    size_wh = picture.shape[1], picture.shape[0]
    given = _checked(Outline(clockwise(corners_px), Lens.centred(size_wh), size_mm), size_wh)
    doubt_mm = _CLICK_DOUBT_MM + _CLICK_DOUBT_PX * given.pixel_mm
    starts = [Outline(given.corners_px, Lens.centred(size_wh, bend), size_mm) for bend in BENDS]
    sightings = [(start, cloth_edge.search(picture, start, 2 * doubt_mm)) for start in starts if _plausible(start)]
    start, sighting = max(sightings, key=lambda pair: pair[1].evidence, default=(given, None))
    if sighting and sighting.evidence >= _LEAST_EVIDENCE and (examined := _best_survey(picture, start, sighting)):
        found = examined[1]
        sides = np.arange(4)
        ends_mm = [found.outline.outside_mm(np.roll(given.corners_px, -end, axis=0), sides) for end in (0, 1)]
        half_drop_mm = NOSE_HEIGHT_MM * found.outline.lean / 2  # the user may have meant the cloth under the nose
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


def _rough_outlines(picture: Picture, size_mm: tuple[float, float]) -> Iterator[tuple[Outline, Floats]]:
    """Outlines that could be a table's, each with how far its sides may be from the noses."""
    small = shrunk(picture, WORKING_AREA_PX)
    size_wh = picture.shape[1], picture.shape[0]
    scale = np.divide(size_wh, small.shape[1::-1])
    tried: list[Floats] = []
    for mask in cloth_regions(small):
        quad = outline_of(mask)
        if quad is None or any(abs(quad[0] - other).max() < _SAME_OUTLINE_PX for other in tried):
            continue
        tried.append(quad[0])
        rough = Outline((quad[0] + 0.5) * scale - 0.5, Lens.centred(size_wh, quad[1]), size_mm)
        rough = min(rough, rough.quarter_turned(), key=lambda outline: outline.pose.cost)
        if _plausible(rough):
            yield rough, _REGION_DOUBT_MM + _REGION_DOUBT_PX * scale[0] * rough.pixel_mm


def _examine(picture: Picture, rough: Outline, doubt_mm: Floats) -> tuple[float, Survey] | None:
    sighting = cloth_edge.search(picture, rough, doubt_mm)
    if sighting.evidence < _LEAST_EVIDENCE or not _plausible(outline := straightened(picture, rough, sighting.edges)):
        return None
    # Seen square on, a low end view and a high side view have the same outline: only the side pockets differ.
    (pockets, _), turned = side_pockets(picture, outline), outline.quarter_turned()
    if turned.pose.cost - outline.pose.cost < _POCKETS_WEIGHT * (pockets[::2].sum() - pockets[1::2].sum()):
        outline = turned
    return _best_survey(picture, outline, cloth_edge.search(picture, outline, _REGION_DOUBT_MM + outline.pixel_mm))


def _best_survey(picture: Picture, outline: Outline, sighting: Sighting) -> tuple[float, Survey] | None:
    """The survey of the likeliest edges, and its merit. Where no nose bears an edge out, its rivals are tried too."""
    edges = sighting.edges
    best = survey(picture, outline, edges)
    if not _plausible(best.outline):
        return None
    best_merit = merit(picture, best)
    if best_merit > _HOPELESS_MERIT:
        doubtful = (best.nose_shares < _SURE_NOSE) | (face_shown(best.outline.lean) < 0.5)
        for rival in islice((rival for rival in sighting.rivals if doubtful[rival.side]), _MOST_RIVALS):
            trial = [rival if edge.side == rival.side else edge for edge in edges]
            found = survey(picture, outline, trial)
            if _plausible(found.outline) and (found_merit := merit(picture, found)) > best_merit + _CLEARLY_BETTER:
                edges, best, best_merit = trial, found, found_merit
    return best_merit, checked_by_pockets(picture, best)


def _plausible(outline: Outline) -> bool:
    return outline.pose.cost < _ODDEST_POSE and outline.pixel_mm.max() < _COARSEST_PIXEL_MM
