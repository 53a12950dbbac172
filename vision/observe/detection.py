"""A look at the still table with the networks."""

from dataclasses import dataclass, replace
from pathlib import Path

import cv2
import numpy as np

from models.appearance import DISC, Appearance, crop
from models.detector import Detection, Detector
from models.exposure import brightened, exposure_gain
from models.naming import BallReader, name_pins
from models.score_map import ScoreMap
from vision.arrays import Bytes, Floats, distance, length
from vision.observe.canvas import TableCanvas
from vision.observe.centres import are_painted, fit_outlines
from vision.observe.pieces import PLAIN_SCORE, Piece
from vision.video.frame import Frame

LOWEST_SCORE = 0.25  # weaker detections are not worth a second thought
SIZE_RANGE = (0.6, 1.55)  # of the size that a ball has in that place
ECLIPSE_RADII = 0.7  # nearer in the picture, the ball behind would hardly show
SQUEEZE_RADII = 0.45  # in the picture: two balls' centres are never measured this much too close
PIN_MIDDLE_MM = 40.0  # the height of a standing pin's middle
PIN_LYING_MM = 10.0
SHADOW_RADII = 3.0  # from a pin to the middle of its shadow, in ball radii
SAME_PLACE_RADII = 0.15  # within the scatter of two looks
SAME_LOOK_LEVELS = 3.0  # on average over a ball's face: sensor noise


@dataclass(frozen=True)
class BallReading:
    px: Floats
    crop: Bytes
    appearance: Appearance

    def holds_for(self, ball: Piece, crop: Bytes) -> bool:
        """Whether this is the same ball, lying and lit as it was."""
        there = distance(self.px, ball.px) < SAME_PLACE_RADII * ball.radius_px
        return there and bool(cv2.absdiff(self.crop, crop)[DISC].mean() < SAME_LOOK_LEVELS)


class PieceDetector:
    """It keeps what the networks last said, and asks them again only about what has changed."""

    def __init__(self, model: Path | None, with_pins: bool) -> None:
        self._detector = Detector(model, with_pins=with_pins)
        self._reader = BallReader(model)
        self._model = model
        self._with_pins = with_pins
        self._scores, self._readings = ScoreMap(), list[BallReading]()

    def look(self, frame: Frame, canvas: TableCanvas) -> list[Piece]:
        """Everything on the table that may be a ball or a pin."""
        picture = frame.bgr(box=canvas.bed_box)
        gain = exposure_gain(picture)
        found = self._detector.find(brightened(picture, gain), canvas.ball_radius_px, self._scores)
        detections = [d for d in found if d.score >= LOWEST_SCORE]
        pins = [d for d in detections if d.kind != "ball"] if self._with_pins else []
        balls = _balls([d for d in detections if d.kind == "ball"], picture, canvas)
        left, top = canvas.bed_box[:2]
        crops = [crop(picture, ball.px[0] - left, ball.px[1] - top, ball.radius_px) for ball in balls]
        self._readings = self._read(balls, crops, gain)
        read = [replace(ball, appearance=each.appearance) for ball, each in zip(balls, self._readings, strict=True)]
        return read + self._pins(pins, picture, canvas)

    def _read(self, balls: list[Piece], crops: list[Bytes], gain: float) -> list[BallReading]:
        known = [
            next((reading for reading in self._readings if reading.holds_for(ball, crop)), None)
            for ball, crop in zip(balls, crops, strict=True)
        ]
        unknown = [crop for crop, reading in zip(crops, known, strict=True) if reading is None]
        looks = iter(self._reader.read_crops(np.stack(unknown), gain) if unknown else [])
        return [
            reading or BallReading(ball.px, crop, next(looks))
            for ball, crop, reading in zip(balls, crops, known, strict=True)
        ]

    def _pins(self, detections: list[Detection], picture: Bytes, canvas: TableCanvas) -> list[Piece]:
        pins, detections = [], without_shadows(detections, picture, canvas.ball_radius_px)
        for detection, name in zip(
            detections, name_pins(picture, detections, self._model) if detections else [], strict=True
        ):
            px = np.array([detection.x, detection.y]) + canvas.bed_box[:2]
            mm = canvas.calibration.to_mm(px[None], PIN_MIDDLE_MM if detection.kind == "pin" else PIN_LYING_MM)
            if canvas.bed.holds(mm)[0]:
                radius = float(canvas.calibration.ball_radius_px(mm)[0])
                pins.append(Piece(detection.kind, px, mm[0], radius, detection.score, np.zeros(3), name=name))
        return pins


def without_shadows(pins: list[Detection], picture: Bytes, radius_px: float) -> list[Detection]:
    """Pins stand far apart, so of two that stand side by side, the one that is more like the cloth is a shadow."""
    if not pins:
        return []
    cloth = np.median(picture[::16, ::16].reshape(-1, 3), axis=0)
    places = np.array([(pin.x, pin.y) for pin in pins])
    contrasts = np.array(
        [length(cv2.getRectSubPix(picture, (3, 3), xy).mean(axis=(0, 1)) - cloth) for xy in places.tolist()]
    )
    standing = np.array([pin.kind == "pin" for pin in pins])
    beside = (length(places[:, None] - places) < SHADOW_RADII * radius_px) & standing
    outshone = (beside & (contrasts > contrasts[:, None])).any(axis=1)
    return [pin for pin, weaker in zip(pins, outshone, strict=True) if pin.score >= PLAIN_SCORE or not weaker]


def _balls(detections: list[Detection], picture: Bytes, canvas: TableCanvas) -> list[Piece]:
    calibration, corner, radius_mm = canvas.calibration, canvas.bed_box[:2], canvas.bed.radius_mm
    if not detections:
        return []
    rows = np.array([(d.x, d.y, d.radius_px, d.score) for d in sorted(detections, key=lambda d: -d.score)])
    mm = calibration.to_mm(rows[:, :2] + corner, radius_mm)
    rows, mm = rows[on_the_bed := canvas.bed.holds(mm)], mm[on_the_bed]
    expected = calibration.ball_radius_px(mm) if len(mm) else np.zeros(0)
    is_sized = (SIZE_RANGE[0] * expected < rows[:, 2]) & (rows[:, 2] < SIZE_RANGE[1] * expected)
    kept = np.flatnonzero(is_sized & ~are_painted(picture, rows[:, :2], expected)).tolist()
    if not kept:
        return []
    centres, outlines = fit_outlines(picture, rows[kept, :2], expected[kept])
    px = centres + corner
    balls: list[Piece] = []
    for index, place_px, place_mm, outline in zip(kept, px, calibration.to_mm(px, radius_mm), outlines, strict=True):
        radius, score = float(expected[index]), float(rows[index, 3])
        ball = Piece("ball", place_px, place_mm, radius, score, np.zeros(3), outline_px=float(outline))
        if all(_has_room(ball, other, radius_mm) for other in balls):
            balls.append(ball)
    return balls


def _has_room(ball: Piece, other: Piece, radius_mm: float) -> bool:
    seen_radii = distance(ball.px, other.px) / ball.radius_px
    return seen_radii > ECLIPSE_RADII and seen_radii * (2 * radius_mm / distance(ball.mm, other.mm) - 1) < SQUEEZE_RADII
