"""Turns a script into pictures, redrawing only the parts that changed since the last one."""

from collections.abc import Iterable, Iterator

import cv2
import numpy as np

from models.scene.drawing.buffer import Solid, extent, shadows
from models.scene.drawing.camera import Box, Pinhole, box_around
from models.scene.script import Script
from models.scene.vectors import Picture, compiled

LENS_BLUR_PX = 0.55
BLUR_REACH_PX = 2
CELL_PX = 8  # changed areas are merged on a grid this coarse
SHUTTER_S = 1 / 120

_box_around = compiled(box_around)


def pictures(script: Script, times: Iterable[float], shutter_s: float = SHUTTER_S) -> Iterator[Picture]:
    """BGR pictures. Each is valid only until the next is asked for."""
    take: _Take | None = None
    for t in times:
        camera = script.camera_at(t)
        if take is None or take.camera != camera:
            take = _Take(script, camera)
        take.update(script.solids_at(t, shutter_s))
        yield _relit(_pasted_over(take.picture, script, t), script, t)


def _pasted_over(picture: Picture, script: Script, t: float) -> Picture:
    for start, end, paste in script.pastings:
        if start <= t < end:
            picture = picture.copy()
            paste(picture, t)
    return picture


def _relit(picture: Picture, script: Script, t: float) -> Picture:
    if not script.gains:
        return picture
    rows = np.linspace(0, 1, len(picture))
    gain = np.prod([np.broadcast_to(each(t, rows), rows.shape) for each in script.gains], axis=0, dtype=np.float32)
    return np.asarray(cv2.convertScaleAbs(picture * gain[:, None, None]), np.uint8)


class _Take:
    """The picture from one fixed camera."""

    def __init__(self, script: Script, camera: Pinhole) -> None:
        self.camera, self._light = camera, script.venue.light
        self._empty = script.venue.canvas(camera)
        self._boxes: dict[Solid, list[Box]] = {}
        self.picture: Picture = np.empty(self._empty.colours.shape, np.uint8)
        self._redraw((0, 0, *camera.size_wh))

    def update(self, solids: list[Solid]) -> None:
        old = self._boxes
        self._boxes = {solid: old[solid] if solid in old else self._reach(solid) for solid in solids}
        changed = [
            box for solid in old.keys() ^ self._boxes.keys() for box in old.get(solid) or self._boxes.get(solid, [])
        ]
        for box in self._merged(changed):
            self._redraw(box)

    def _reach(self, solid: Solid) -> list[Box]:
        """The pixels that a solid and its shadows can change."""
        cast = shadows(solid, self._light, self._empty.table)
        lines = [extent(solid)] + [(shadow.start, shadow.end, shadow.radius + shadow.softness) for shadow in cast]
        boxes = (_box_around(self.camera, *line) for line in lines)
        return [self._grown(box) for box in boxes if box[0] < box[2] and box[1] < box[3]]

    def _grown(self, box: Box) -> Box:
        (left, top, right, bottom), (width, height), by = box, self.camera.size_wh, BLUR_REACH_PX
        return max(0, left - by), max(0, top - by), min(width, right + by), min(height, bottom + by)

    def _merged(self, boxes: list[Box]) -> list[Box]:
        if not boxes:
            return []
        width, height = self.camera.size_wh
        cells = np.zeros((height // CELL_PX + 1, width // CELL_PX + 1), np.uint8)
        for left, top, right, bottom in boxes:
            cells[top // CELL_PX : (bottom - 1) // CELL_PX + 1, left // CELL_PX : (right - 1) // CELL_PX + 1] = 1
        areas = cv2.connectedComponentsWithStats(cells)[2][1:, :4] * CELL_PX
        return [(x, y, min(width, x + w), min(height, y + h)) for x, y, w, h in areas.tolist()]

    def _redraw(self, box: Box) -> None:
        left, top, right, bottom = outer = self._grown(box)
        canvas = self._empty.copy_of(outer)
        solids = [
            solid
            for solid, boxes in self._boxes.items()
            for x0, y0, x1, y1 in boxes
            if x0 < right and left < x1 and y0 < bottom and top < y1
        ]
        canvas.draw(list(dict.fromkeys(solids)), self._light)
        side = 2 * BLUR_REACH_PX + 1
        soft = cv2.GaussianBlur(cv2.convertScaleAbs(canvas.colours), (side, side), LENS_BLUR_PX)
        inner = soft[box[1] - top : box[3] - top, box[0] - left : box[2] - left]
        self.picture[box[1] : box[3], box[0] : box[2]] = inner
