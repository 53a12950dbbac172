"""Find and name the balls in one still picture, with no calibration and perhaps only part of a table in view."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.detector import SURE_SCORE, Detection, Detector, rescale
from models.looks import can_repeat
from models.naming import BallNamer, BallReader, name_pins

SMALLEST_RADIUS_PX = 5.5  # the first size tried; it also finds balls of 3.5, below which nothing can be named
WIDEST_VIEW_RADII = 300.0  # a picture shows at most two snooker tables' length
NARROWEST_VIEW_RADII = 2.5  # and at least one whole ball
SIZE_STEP = 2.0  # one look covers 0.6 to 1.6 of its size, so looks this far apart overlap
USUAL_SIZES = (0.6, 1.6)  # of the median radius
POSSIBLE_SIZES = (0.3, 3.5)  # from a camera at the rail, near balls are this much larger than far ones
CERTAIN_SCORE = 0.9  # what a ball of an unusual size must score
RING_RADII = (1.7, 2.3)  # where the cloth shows round a ball, clear of its shadow
CLEAR_SHARE = 0.6  # of that ring; a ball at the corner of a rack has more
CLOTH_MAP_RADIUS_PX = 3.0  # the cloth's outline needs no more detail
CLOTH_TOLERANCE = 16.0  # Lab units between two places on one cloth
VIVID_TOLERANCE = 0.3  # more for each unit of chroma: a vivid cloth changes colour from the lamp to the shade
DOUBLED_LIGHTNESS = 14.0  # counts as this many Lab units: shade is still cloth, but black is not grey cloth
BLACK_LIGHTNESS = 10.0  # Lab units; below it, ratios are noise
PAST_CLOTH_RADII = 1.5  # a ball under the near cushion, or at the far one, stands this far out of the cloth's outline
POCKET_REACH_RADII = 2.5  # the outline spans the pockets' mouths, so a potted ball can lie this far inside it
TOUCHING_RADII = 2.4
RIM_RADII = 1.35  # just outside a ball
LEAST_CLOTH_SHARE = 0.15  # of that rim; a ball in a pocket's jaws has more

_CIRCLE = np.array([(np.cos(angle), np.sin(angle)) for angle in np.arange(16) * np.pi / 8])
_RING = np.vstack([radius * _CIRCLE for radius in RING_RADII])
_RIM = RIM_RADII * _CIRCLE


@dataclass(frozen=True)
class Seen:
    """A ball or a pin. `confidence` is in its name."""

    name: str
    confidence: float
    detection: Detection


@dataclass(frozen=True)
class StillLayout:
    balls: list[Seen]
    pins: list[Seen]


class StillReader:
    def __init__(self, ball_set: str, highest: int | None = None, model: Path | None = None) -> None:
        self._detector, self._reader = Detector(model, with_pins=ball_set == "skittles"), BallReader(model)
        self._namer = BallNamer(ball_set, highest=highest)
        self._ball_set, self._model = ball_set, model

    def read(self, bgr: Image) -> StillLayout:
        found = self._find(bgr)
        balls = [d for d in found if d.kind == "ball"]
        pins = [d for d in found if d.kind != "ball" and self._ball_set == "skittles"]
        places = np.array([(d.x, d.y, d.radius_px) for d in balls]).reshape(-1, 3)
        namings = self._namer.name(self._reader.read(bgr, places[:, :2], places[:, 2]))
        names = [naming.name for naming in namings]
        names = _numbered(names, {name for name in names if can_repeat(self._ball_set, name)})
        colours = _numbered(name_pins(bgr, pins, self._model), {"black"})
        return StillLayout(
            [Seen(name, naming.confidence, d) for name, naming, d in zip(names, namings, balls, strict=True)],
            [Seen(colour, d.score, d) for colour, d in zip(colours, pins, strict=True)],
        )

    def _find(self, bgr: Image) -> list[Detection]:
        """Look at every size to learn the balls' own, then look again at that size."""
        looks = [self._sure(bgr, radius) for radius in self._sizes_to_try(bgr)]
        clear = [[d for d in look if d.kind == "ball" and _stands_clear(bgr, d)] for look in looks]
        balls = max(clear, key=lambda look: sum(map(_weight, look)))
        if not balls:
            return []
        cloth = _Cloth(bgr, balls)
        radius = _median_radius([d for d in balls if cloth.holds(d)] or balls)
        found = self._sure(bgr, radius) if self._detector.needs_ball_size else looks[0]
        for extra in sorted((d for look in clear for d in look), key=lambda d: -d.score):
            size = extra.radius_px / radius
            unusual = POSSIBLE_SIZES[0] < size < POSSIBLE_SIZES[1] and not USUAL_SIZES[0] < size < USUAL_SIZES[1]
            placed = size < 1 or cloth.holds(extra, past_radii=-1)  # a pocket is large too, but at the cloth's edge
            if extra.score >= CERTAIN_SCORE and unusual and placed and not _overlaps(extra, found):
                found.append(extra)
        return [d for d in found if cloth.holds(d) and not cloth.pockets(d, found)]

    def _sizes_to_try(self, bgr: Image) -> list[float]:
        sizes = [max(SMALLEST_RADIUS_PX, max(bgr.shape[:2]) / WIDEST_VIEW_RADII)]
        while self._detector.needs_ball_size and sizes[-1] * SIZE_STEP < min(bgr.shape[:2]) / NARROWEST_VIEW_RADII:
            sizes.append(sizes[-1] * SIZE_STEP)
        return sizes

    def _sure(self, bgr: Image, radius_px: float) -> list[Detection]:
        return [d for d in self._detector.find(bgr, radius_px) if d.score >= SURE_SCORE]


class _Cloth:
    """The outline of the cloth: the patch that has the colour which most balls stand on."""

    def __init__(self, bgr: Image, balls: list[Detection]) -> None:
        self._bgr = bgr
        self._scale = min(1.0, CLOTH_MAP_RADIUS_PX / _median_radius(balls))
        colours = _colours(rescale(bgr, self._scale))
        rings = np.array([((d.x, d.y) + d.radius_px * _RING) * self._scale for d in balls]).astype(int)
        columns, rows = np.clip(rings, 0, np.array(colours.shape[1::-1]) - 1).transpose(2, 0, 1)
        weights = np.array([_weight(d) for d in balls])
        samples = colours[rows, columns]
        colour = max(np.median(samples, axis=1), key=lambda guess: weights @ _alike(samples, guess).sum(axis=1))
        self._colour = colour
        count, patches = cv2.connectedComponents(_alike(colours, colour).astype(np.uint8))
        votes = np.bincount(patches[rows, columns].ravel(), np.repeat(weights, len(_RING)), count)
        votes[0] = 0
        # An arm or a cue can cut the cloth in two, so every patch with half a sure ball's ring counts.
        chosen = np.flatnonzero(votes >= min(votes.max(), len(_RING) / 2))
        self._outline = cv2.convexHull(np.argwhere(np.isin(patches, chosen))[:, ::-1].astype(np.int32))

    def holds(self, thing: Detection, past_radii: float = PAST_CLOTH_RADII) -> bool:
        inside = cv2.pointPolygonTest(self._outline, (thing.x * self._scale, thing.y * self._scale), True)
        return inside / self._scale > -past_radii * thing.radius_px

    def pockets(self, thing: Detection, everything: list[Detection]) -> bool:
        """Whether it lies in a pocket: at the cloth's edge, and touching neither the cloth nor another ball."""
        near = sum(np.hypot(thing.x - d.x, thing.y - d.y) < TOUCHING_RADII * thing.radius_px for d in everything)
        if near > 1 or self.holds(thing, past_radii=-POCKET_REACH_RADII):
            return False
        return bool(_alike(_round(self._bgr, thing, _RIM), self._colour).mean() < LEAST_CLOTH_SHARE)


def _stands_clear(bgr: Image, ball: Detection) -> bool:
    """Whether one colour lies round it. A pocket, seen small, passes for a ball, but has cloth, rail and floor."""
    samples = _round(bgr, ball, _RING)
    return bool(max(_alike(samples, colour).mean() for colour in samples) >= CLEAR_SHARE)


def _round(bgr: Image, thing: Detection, ring: Floats) -> Floats:
    """The colours on a ring round a thing."""
    points = ((thing.x, thing.y) + thing.radius_px * ring).round().astype(int)
    columns, rows = np.clip(points, 0, np.array(bgr.shape[1::-1]) - 1).T
    return np.asarray(_colours(bgr[None, rows, columns])[0])


def _colours(bgr: Image) -> Floats:
    lab = np.asarray(cv2.cvtColor(bgr.astype(np.float32) / 255, cv2.COLOR_BGR2Lab), np.float32)
    lab[..., 0] = DOUBLED_LIGHTNESS * np.log2(lab[..., 0] + BLACK_LIGHTNESS)
    return lab


def _alike(colours: Floats, colour: Floats) -> Floats:
    tolerance = CLOTH_TOLERANCE + VIVID_TOLERANCE * np.hypot(*colour[1:])
    return np.asarray(np.linalg.norm(colours - colour, axis=-1) < tolerance, np.float32)


def _weight(detection: Detection) -> float:
    """A vote in which one certain ball outweighs a crowd of maybes."""
    return detection.score**8


def _median_radius(balls: list[Detection]) -> float:
    radii, weights = [d.radius_px for d in balls], [_weight(d) for d in balls]
    return max(1.0, float(np.quantile(radii, 0.5, weights=weights, method="inverted_cdf")))


def _overlaps(thing: Detection, others: list[Detection]) -> bool:
    return any(np.hypot(thing.x - d.x, thing.y - d.y) < max(thing.radius_px, d.radius_px) for d in others)


def _numbered(names: list[str], repeatable: set[str]) -> list[str]:
    counts: Counter[str] = Counter()
    numbered = []
    for name in names:
        counts[name] += 1
        numbered.append(f"{name}#{counts[name]}" if name in repeatable or names.count(name) > 1 else name)
    return numbered


def draw(bgr: Image, layout: StillLayout) -> Image:
    """A copy of the picture with each ball and pin ringed and named."""
    drawn = bgr.copy()
    for seen in layout.balls + layout.pins:
        x, y, radius = (round(value) for value in (seen.detection.x, seen.detection.y, 1.3 * seen.detection.radius_px))
        label = seen.name.split("#")[0] + {"ball": "", "pin": " pin", "fallen_pin": " pin, down"}[seen.detection.kind]
        size = max(0.4, radius / 30)
        thickness = max(1, round(size * 1.5))
        (width, height), _ = cv2.getTextSize(label, cv2.FONT_HERSHEY_SIMPLEX, size, thickness)
        left, bottom = x - width // 2, max(y - radius - 3, height + 1)
        cv2.circle(drawn, (x, y), radius, (255, 255, 255), thickness, cv2.LINE_AA)
        cv2.rectangle(drawn, (left - 1, bottom - height), (left + width, bottom + 2), (0, 0, 0), cv2.FILLED)
        cv2.putText(
            drawn, label, (left, bottom), cv2.FONT_HERSHEY_SIMPLEX, size, (255, 255, 255), thickness, cv2.LINE_AA
        )
    return drawn
