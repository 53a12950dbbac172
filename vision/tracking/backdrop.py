"""The still table, and how each frame differs from it.

A pixel is novel when it looks like neither the still table nor bare cloth. So resting balls, marks and pockets are
not novel, and neither is the place that a ball or a player has left. Only tiles that changed are worked on.
"""

import math

import cv2
import numpy as np

from vision.arrays import Bytes, Flags, Floats
from vision.compiled import compiled
from vision.tracking.canvas import TILE, Canvas
from vision.tracking.cloth import estimate_cloth
from vision.tracking.colour import BLACK, CHROMA_GAIN, NOISE_LEVELS, apart, as_vectors, mark_foreign, shade_of_cloth

CHANGE_LEVELS = 13  # summed over Y, U and V: a pixel has changed
CHANGED_PIXELS = 4  # a tile has changed
OUTDATED_SHARE = 0.3  # of the table: more than a player covers
DAZZLE = 1.4  # times as bright, or as dark
INTRUDER_BALL_AREAS = 2.5  # a hand is larger than this, a ball with its shadow smaller


class Backdrop:
    def __init__(self, canvas: Canvas, planes: Bytes, occupied: Bytes) -> None:
        """`occupied` marks the balls and pins, some of which may be close to the cloth in colour."""
        self.canvas = canvas
        self._ball_radius = canvas.ball_radius_px / canvas.step
        self.picture = as_vectors(planes)  # the latest frame, with the light evened out
        self.still = self.picture.copy()
        self.cloth = estimate_cloth(self.picture, canvas.open_cloth & ~occupied, self._ball_radius)
        self.novelty = np.zeros(canvas.shape, np.uint8)
        self.foreign = np.zeros(canvas.shape, np.uint8)
        self._seen = planes.copy()
        self._watched = canvas.per_tile(canvas.watched) > 0
        self._light = np.zeros(self._watched.shape, np.float32)
        self._exposure = self._usual_exposure = 1.0
        self.stale = self._watched.copy()  # tiles to work on even if the frame leaves them alone
        self.changed = np.zeros_like(self._watched)
        self.lit = np.zeros_like(self._watched)  # tiles that hold novel pixels
        self.full = np.zeros_like(self._watched)  # and those that hold little else

    def update(self, planes: Bytes) -> int:
        """Take in a frame. Returns how many pixels changed."""
        count = _find_changes(planes, self._seen, self._watched, self.changed)
        work = self.changed | self.stale
        self.stale[:] = False
        if work.any():
            _measure_light(planes, self.cloth, self.canvas.open_cloth, work, self._light)
            measured = np.sort(self._light[self._light > 0][::5])
            self._exposure = float(measured[len(measured) // 2]) if measured.size else 1.0
            _even_out(planes, self._seen, work, self._light, self._exposure, self.picture)
            _compare(
                self.picture,
                self.still,
                self.cloth,
                self.canvas.watched,
                work,
                self.novelty,
                self.foreign,
                self.lit,
                self.full,
            )
        return count

    def accept(self, mask: Bytes) -> None:
        """From now on, what these pixels show is part of the still table."""
        self._replace(mask, self.picture)

    def clear(self, mask: Bytes) -> None:
        """From now on, these pixels of the still table are bare cloth."""
        self._replace(mask, self.cloth)

    def relearn_cloth(self, occupied: Bytes) -> None:
        self.cloth = estimate_cloth(self.picture, self.canvas.open_cloth & ~occupied, self._ball_radius)
        self.stale |= self.lit

    @property
    def is_outdated(self) -> bool:
        """Whether so much is novel that the light's colour may have changed."""
        return bool(np.count_nonzero(self.lit) > OUTDATED_SHARE * np.count_nonzero(self._watched))

    @property
    def is_dazzled(self) -> bool:
        """Whether the exposure is far from the usual one."""
        return bool(abs(math.log(self._exposure / self._usual_exposure)) > math.log(DAZZLE))

    def adapt(self) -> None:
        """Take the present exposure as the usual one."""
        self._usual_exposure = self._exposure

    def intruders(self, occupied: Bytes) -> Bytes:
        """Hands, arms, bodies and cues over the cloth: whatever is large, and neither cloth nor a known ball."""
        strange = self.foreign & self.canvas.open_cloth & ~occupied
        _, labels, stats, _ = cv2.connectedComponentsWithStats(strange)
        large = stats[:, cv2.CC_STAT_AREA] > INTRUDER_BALL_AREAS * np.pi * self._ball_radius**2
        large[0] = False
        return np.asarray(large.astype(np.uint8)[labels])

    def _replace(self, mask: Bytes, source: Floats) -> None:
        x, y, width, height = cv2.boundingRect(mask)
        box = np.s_[y : y + height, x : x + width]
        if width:
            cv2.copyTo(source[box], mask[box], self.still[box])
            self.stale[y // TILE : (y + height) // TILE + 1, x // TILE : (x + width) // TILE + 1] = True


@compiled
def _find_changes(planes: Bytes, seen: Bytes, watched: Flags, changed: Flags) -> int:
    width = planes.shape[2]
    counts = np.zeros(width, np.uint8)
    total = 0
    for row in range(watched.shape[0]):
        counts[:] = 0
        for y in range(row * TILE, (row + 1) * TILE):
            a0, a1, a2, b0, b1, b2 = planes[0, y], planes[1, y], planes[2, y], seen[0, y], seen[1, y], seen[2, y]
            for x in range(width):
                luma = abs(np.int32(a0[x]) - np.int32(b0[x]))
                chroma = abs(np.int32(a1[x]) - np.int32(b1[x])) + abs(np.int32(a2[x]) - np.int32(b2[x]))
                counts[x] += np.uint8(luma + chroma > CHANGE_LEVELS)
        for column in range(watched.shape[1]):
            count = 0
            for x in range(column * TILE, (column + 1) * TILE):
                count += counts[x]
            changed[row, column] = watched[row, column] and count >= CHANGED_PIXELS
            total += count * changed[row, column]
    return total


@compiled
def _measure_light(planes: Bytes, cloth: Floats, open_cloth: Bytes, work: Flags, light: Floats) -> None:
    """How brightly each tile's cloth is lit; 0 where too little of it shows."""
    for row in range(work.shape[0]):
        for column in range(work.shape[1]):
            if not work[row, column]:
                continue
            total, count = 0.0, 0
            for y in range(row * TILE + 1, (row + 1) * TILE, 3):
                for x in range(column * TILE + 1, (column + 1) * TILE, 3):
                    u, v = (planes[1, y, x] - BLACK[1]) * CHROMA_GAIN, (planes[2, y, x] - BLACK[2]) * CHROMA_GAIN
                    shade = shade_of_cloth(planes[0, y, x] - BLACK[0], u, v, cloth, y, x)
                    if open_cloth[y, x] and 0.45 < shade < 2.0:
                        total += shade
                        count += 1
            light[row, column] = total / count if count > 12 else 0.0


@compiled
def _even_out(planes: Bytes, seen: Bytes, work: Flags, light: Floats, overall: float, picture: Floats) -> None:
    """Undo flicker, exposure and broad shadows, by the median light of the tiles around."""
    around = np.empty(25, np.float32)
    rows, columns = work.shape
    for row in range(rows):
        for column in range(columns):
            if not work[row, column]:
                continue
            count = 0
            for r in range(max(row - 1, 0), min(row + 2, rows)):
                for c in range(max(column - 2, 0), min(column + 3, columns)):
                    if light[r, c] > 0:
                        slot = count
                        while slot and around[slot - 1] > light[r, c]:
                            around[slot] = around[slot - 1]
                            slot -= 1
                        around[slot] = light[r, c]
                        count += 1
            gain = 1 / (around[count // 2] if count >= 4 else overall)
            for y in range(row * TILE, (row + 1) * TILE):
                for x in range(column * TILE, (column + 1) * TILE):
                    for plane in range(3):
                        seen[plane, y, x] = planes[plane, y, x]
                        scale = gain * CHROMA_GAIN if plane else gain
                        picture[y, x, plane] = (planes[plane, y, x] - BLACK[plane]) * scale


@compiled
def _compare(
    picture: Floats,
    still: Floats,
    cloth: Floats,
    watched: Bytes,
    work: Flags,
    novelty: Bytes,
    foreign: Bytes,
    lit: Flags,
    full: Flags,
) -> None:
    for row in range(work.shape[0]):
        for column in range(work.shape[1]):
            if not work[row, column]:
                continue
            top, left, count = row * TILE, column * TILE, 0
            mark_foreign(picture, cloth, foreign, top, left, top + TILE, left + TILE)
            for y in range(top, top + TILE):
                for x in range(left, left + TILE):
                    level = min(apart(picture, still, cloth, y, x), 255.0)
                    if level > NOISE_LEVELS / 2:
                        level = min(level, apart(picture, cloth, cloth, y, x))
                    novelty[y, x] = np.uint8(level) * watched[y, x]
                    count += novelty[y, x] > NOISE_LEVELS
            lit[row, column], full[row, column] = count >= CHANGED_PIXELS, count > 0.9 * TILE * TILE
