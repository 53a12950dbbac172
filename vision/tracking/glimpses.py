"""Finds what may be a moving ball in one frame: a novel disc, or a streak one ball wide."""

import math
from dataclasses import dataclass

import numpy as np

from vision.arrays import Bytes, Flags, Floats, Indices
from vision.compiled import compiled
from vision.tracking.backdrop import Backdrop
from vision.tracking.canvas import TILE
from vision.tracking.colour import NOISE_LEVELS

MOST_GLIMPSES = 48  # twice the balls of snooker
LOUDEST_LEVELS = 70  # above this, more contrast makes nothing more like a ball
EDGE_SHARE = 0.42  # of a blob's contrast: where it ends
BURIED = 0.8  # crowded on so many sides, it is a button or a knuckle
LARGEST_BLOB_BALLS = 7.0  # in ball areas: a break's streak is shorter
CLEAN = 0.75  # the quality of a well-shaped blob with nothing beside it

Clutter = tuple[Bytes, Bytes, Bytes]  # what is foreign, the open cloth, and the resting pieces
_RAYS = np.exp(2j * np.pi * np.arange(16) / 16)


@dataclass(frozen=True)
class Glimpses:
    places: Floats  # on the canvas
    mm: Floats
    quality: Floats  # 1 for a lone, round ball; negative for what is more likely part of a player
    colour: Floats  # its difference from the cloth, with the thinning of motion blur undone

    def where(self, keep: Flags) -> "Glimpses":
        return Glimpses(self.places[keep], self.mm[keep], self.quality[keep], self.colour[keep])


NO_GLIMPSES = Glimpses(np.zeros((0, 2)), np.zeros((0, 2)), np.zeros(0), np.zeros((0, 3)))


class GlimpseFinder:
    def __init__(self, backdrop: Backdrop) -> None:
        self._backdrop = backdrop
        self._response = np.zeros(backdrop.novelty.shape, np.float32)
        self._visited = np.zeros(backdrop.novelty.shape, np.uint8)

    def find(self, occupied: Bytes, intact: Floats) -> Glimpses:
        """`occupied` marks the resting balls, beside which a ball is in the open; no other is on the `intact` discs."""
        scene, canvas = self._backdrop, self._backdrop.canvas
        peaks = _find_peaks(scene.novelty, _outside_players(scene.lit, scene.full), canvas.tile_radius, self._response)
        peaks = peaks[np.argsort(-peaks[:, 3])[: 2 * MOST_GLIMPSES]]
        clutter = (scene.foreign, canvas.open_cloth, occupied)
        rows = _describe(peaks, scene.novelty, clutter, scene.picture, scene.cloth, intact, self._visited)
        rows = rows[np.argsort(-rows[:, 2])[:MOST_GLIMPSES]]
        places = rows[:, :2].copy()  # the compiled loops take contiguous arrays
        return Glimpses(places, canvas.to_mm(places), rows[:, 2].copy(), rows[:, 3:])


@compiled
def _outside_players(lit: Flags, full: Flags) -> Flags:
    """The lit tiles, less those in the middle of something far larger than a ball."""
    outside = lit.copy()
    for row in range(1, lit.shape[0] - 1):
        for column in range(1, lit.shape[1] - 1):
            if full[row, column]:
                outside[row, column] = full[row - 1 : row + 2, column - 1 : column + 2].sum() < 6
    return outside


@compiled
def _respond(novelty: Bytes, top: int, left: int, radius: float, response: Floats) -> None:
    """Over one tile: how much more novel a ball-sized square is than the frame around it."""
    core, inner, outer = int(0.5 * radius), int(0.85 * radius), int(1.6 * radius + 0.5)
    side = TILE + 2 * outer
    sums = np.zeros((side + 1, side + 1), np.intp)
    for row in range(side):
        line, total = novelty[min(max(top - outer + row, 0), novelty.shape[0] - 1)], 0
        for column in range(side):
            total += min(line[min(max(left - outer + column, 0), len(line) - 1)], LOUDEST_LEVELS)
            sums[row + 1, column + 1] = sums[row, column + 1] + total
    core_area, inner_area, outer_area = (2 * core + 1) ** 2, (2 * inner + 1) ** 2, (2 * outer + 1) ** 2
    for y in range(outer, outer + TILE):
        for x in range(outer, outer + TILE):
            heart = _box(sums, y, x, core) / core_area
            if heart > NOISE_LEVELS:
                body = _box(sums, y, x, inner)
                frame = (_box(sums, y, x, outer) - body) / (outer_area - inner_area)
                v, u = top + y - outer, left + x - outer
                response[v, u] = (heart + body / inner_area) / 2 - 0.8 * frame + 1e-5 * (u + v)


@compiled
def _box(sums: Indices, y: int, x: int, half: int) -> float:
    top, left, bottom, right = y - half, x - half, y + half + 1, x + half + 1
    return float(sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left])


@compiled
def _find_peaks(novelty: Bytes, lit: Flags, tile_radius: Floats, response: Floats) -> Floats:
    """Rows of x, y, radius, strength: places brighter in novelty than their surroundings, at a ball's scale."""
    height, width = novelty.shape
    peaks = np.empty((1024, 4))
    count = 0
    rows, columns = np.nonzero(lit)
    for tile in range(len(rows)):
        _respond(novelty, rows[tile] * TILE, columns[tile] * TILE, tile_radius[rows[tile], columns[tile]], response)
    for tile in range(len(rows)):
        radius = tile_radius[rows[tile], columns[tile]]
        reach = max(int(0.6 * radius), 2)
        for y in range(max(rows[tile] * TILE, 1), min((rows[tile] + 1) * TILE, height - 1)):
            for x in range(max(columns[tile] * TILE, 1), min((columns[tile] + 1) * TILE, width - 1)):
                here = response[y, x]
                if here < 0.6 * NOISE_LEVELS or here < response[y, x + 1] or here < response[y, x - 1]:
                    continue
                highest = count < len(peaks)
                for v in range(max(y - reach, 0), min(y + reach + 1, height)):
                    for u in range(max(x - reach, 0), min(x + reach + 1, width)):
                        highest &= response[v, u] <= here
                    if not highest:
                        break
                if highest:
                    peaks[count, 0], peaks[count, 1], peaks[count, 2], peaks[count, 3] = x, y, radius, here
                    count += 1
    for tile in range(len(rows)):
        response[rows[tile] * TILE : (rows[tile] + 1) * TILE, columns[tile] * TILE : (columns[tile] + 1) * TILE] = 0
    return peaks[:count]


@compiled
def _disc(novelty: Bytes, picture: Floats, cloth: Floats, x: float, y: float, radius: float, edge: float) -> Floats:
    """Over a disc: mean novelty, the share above `edge`, that share's centre (x, y), and mean colour less the cloth."""
    out = np.zeros(7)
    count = 0
    for v in range(max(int(y - radius), 0), min(int(y + radius) + 2, novelty.shape[0])):
        for u in range(max(int(x - radius), 0), min(int(x + radius) + 2, novelty.shape[1])):
            if (u - x) ** 2 + (v - y) ** 2 <= radius * radius:
                count += 1
                out[0] += novelty[v, u]
                if novelty[v, u] > edge:
                    out[1] += 1
                    out[2] += u
                    out[3] += v
                for plane in range(3):
                    out[4 + plane] += picture[v, u, plane] - cloth[v, u, plane]
    above = max(out[1], 1.0)
    for slot in range(7):
        out[slot] /= above if slot in (2, 3) else max(count, 1)
    return out


@compiled
def _blob(novelty: Bytes, x: int, y: int, edge: float, most: int, visited: Bytes) -> Floats:
    """The blob around a pixel: area (-1 if over `most`), centre, spread along and across it, and its direction."""
    queue = np.empty((most + 8, 2), np.int32)
    queue[0, 0], queue[0, 1], visited[y, x] = x, y, 1
    head, tail = 0, 1
    mass = sx = sy = sxx = sxy = syy = 0.0
    while head < tail < most:
        u, v = queue[head, 0], queue[head, 1]
        head += 1
        weight = min(novelty[v, u] / edge - 0.7, 1.0)
        mass, sx, sy = mass + weight, sx + weight * u, sy + weight * v
        sxx, sxy, syy = sxx + weight * u * u, sxy + weight * u * v, syy + weight * v * v
        for nu, nv in ((u + 1, v + 0), (u - 1, v + 0), (u + 0, v + 1), (u + 0, v - 1)):
            within = 0 <= nv < novelty.shape[0] and 0 <= nu < novelty.shape[1]
            if within and not visited[nv, nu] and novelty[nv, nu] > edge:
                queue[tail, 0], queue[tail, 1], visited[nv, nu] = nu, nv, 1
                tail += 1
    for index in range(tail):
        visited[queue[index, 1], queue[index, 0]] = 0
    out = np.zeros(6)
    out[0] = -1.0
    if tail < most and mass > 1:
        sx, sy = sx / mass, sy / mass
        sxx, sxy, syy = sxx / mass - sx * sx, sxy / mass - sx * sy, syy / mass - sy * sy
        mean, lean = (sxx + syy) / 2, math.hypot((sxx - syy) / 2, sxy)
        out[0], out[1], out[2], out[3] = tail, sx, sy, math.sqrt(mean + lean)
        out[4], out[5] = math.sqrt(max(mean - lean, 0.0)), math.atan2(2 * sxy, sxx - syy) / 2
    return out


@compiled
def _crowding(novelty: Bytes, clutter: Clutter, x: float, y: float, radius: float, edge: float) -> float:
    """The share of directions in which something else stands right beside this place."""
    foreign, open_cloth, occupied = clutter
    blocked = 0
    for ray in range(len(_RAYS)):
        hits = 0
        for reach in (1.45 * radius, 2.0 * radius):
            u, v = int(x + reach * _RAYS[ray].real + 0.5), int(y + reach * _RAYS[ray].imag + 0.5)
            if 0 <= v < novelty.shape[0] and 0 <= u < novelty.shape[1]:
                hits += novelty[v, u] > edge or (foreign[v, u] > 0 and open_cloth[v, u] > occupied[v, u])
        blocked += hits == 2
    return blocked / len(_RAYS)


@compiled
def _is_pair(novelty: Bytes, picture: Floats, cloth: Floats, blob: Floats, radius: float, edge: float) -> bool:
    """Whether a long blob is two balls side by side: it has a waist, or its ends differ in colour."""
    reach = math.sqrt(max(blob[3] ** 2 - blob[4] ** 2, 0.0))
    if reach < 0.5 * radius:
        return False
    dx, dy = reach * math.cos(blob[5]), reach * math.sin(blob[5])
    a = _disc(novelty, picture, cloth, blob[1] + dx, blob[2] + dy, 0.8 * radius, edge)
    b = _disc(novelty, picture, cloth, blob[1] - dx, blob[2] - dy, 0.8 * radius, edge)
    waist = _disc(novelty, picture, cloth, blob[1], blob[2], 0.8 * radius, edge)
    ab = aa = bb = 0.0
    for plane in range(4, 7):
        ab, aa, bb = ab + a[plane] * b[plane], aa + a[plane] ** 2, bb + b[plane] ** 2
    return bool(min(a[1], b[1]) > 0.6 and (waist[0] < 0.93 * (a[0] + b[0]) / 2 or ab < 0.75 * math.sqrt(aa * bb)))


@compiled
def _is_on(x: float, y: float, discs: Floats, radii: float) -> bool:
    on = False
    for disc in range(len(discs)):
        on |= math.hypot(discs[disc, 0] - x, discs[disc, 1] - y) < radii * discs[disc, 2]
    return on


@compiled
def _describe(
    peaks: Floats, novelty: Bytes, clutter: Clutter, picture: Floats, cloth: Floats, intact: Floats, visited: Bytes
) -> Floats:
    """Rows of x, y, quality and colour for the peaks that are not a ball already described."""
    rows = np.empty((len(peaks), 6))
    count = 0
    for peak in range(len(peaks)):
        x, y, radius = peaks[peak, 0], peaks[peak, 1], peaks[peak, 2]
        ball_area = math.pi * radius * radius
        if _is_on(x, y, intact, 1.2) or _crowding(novelty, clutter, x, y, radius, 1.5 * NOISE_LEVELS) > BURIED:
            continue
        contrast = _disc(novelty, picture, cloth, x, y, 0.75 * radius, 0.0)[0]
        edge = max(EDGE_SHARE * min(contrast, 1.4 * LOUDEST_LEVELS), 0.75 * NOISE_LEVELS)
        blob = _blob(novelty, int(x), int(y), edge, int(LARGEST_BLOB_BALLS * ball_area), visited)
        width = 2 * blob[4] / radius  # 1 for a disc
        alone = blob[0] > 0.3 * ball_area and width < 1.4 and not _is_pair(novelty, picture, cloth, blob, radius, edge)
        if alone:
            x, y = blob[1], blob[2]
        elif blob[0] < 0 or blob[0] > 0.3 * ball_area:
            centred = _disc(novelty, picture, cloth, x, y, 1.05 * radius, edge)
            x, y = centred[2], centred[3]
        else:
            continue
        body = _disc(novelty, picture, cloth, x, y, 0.8 * radius, edge)
        if alone:
            streak = max(blob[3] / max(blob[4], 1e-3) - 1, 0.0)
            crowding = max(_crowding(novelty, clutter, x, y, radius, edge) - min(0.25 * streak, 0.3), 0.0)
            quality = 1 - 2.5 * max(abs(width - 1) - 0.2, 0.0) - 1.5 * crowding - 0.08 * streak
        else:
            quality = (0.4 if blob[0] < 0 else 0.7) - 1.6 * _crowding(novelty, clutter, x, y, radius, edge)
        quality -= 1.5 * max(0.75 - body[1], 0.0) + 0.5 * max(1 - contrast / (2 * NOISE_LEVELS), 0.0)
        fresh = quality > -0.35 and not _is_on(x, y, intact, 1.2)
        for other in range(count):
            fresh &= math.hypot(rows[other, 0] - x, rows[other, 1] - y) > 1.2 * radius
        if fresh:
            rows[count, 0], rows[count, 1], rows[count, 2] = x, y, quality
            for plane in range(3):
                rows[count, 3 + plane] = body[4 + plane] * (max(blob[0] / ball_area, 1.0) ** 0.7 if alone else 1.0)
            count += 1
    return rows[:count]
