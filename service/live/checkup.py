"""What a camera can and can't call, in plain words."""

import math
from collections.abc import Iterator
from typing import Literal

import numpy as np

from service.live.views import CameraView, View
from vision.table.calibration import Calibration

Grade = Literal["good", "fair", "poor"]

# Each pair is the least for good, and the least for fair.
BALL_PX = (18.0, 10.0)  # across: a stripe shows on the first, and only a colour on the second
FPS = (45.0, 22.0)  # a ball at 3 m/s moves about one of its widths between frames, and over two
ELEVATION_DEGREES = (40.0, 18.0)  # lower down, near balls and the cushion hide what is behind them
BRIGHTNESS = (0.15, 0.07)  # of white; darker pictures are noisy, and their long exposures smear the balls
# And the most for good, and the most for fair.
BLUR_RADII = (0.2, 0.4)  # past this a ball's outline melts into the cloth
CUSHION_ERROR_MM = (5.0, 12.0)  # a ball that stops this near a cushion can't be told from one that touched it


class Finding(View):
    grade: Grade
    text: str
    advice: str | None = None


class Checkup(View):
    verdict: Grade
    findings: tuple[Finding, ...]


def check_up(camera: CameraView, calibration: Calibration | None) -> Checkup:
    """The worst finding comes first, and is the verdict."""
    findings = sorted(_findings(camera, calibration), key=lambda finding: ("poor", "fair", "good").index(finding.grade))
    return Checkup(verdict=findings[0].grade, findings=tuple(findings))


def _findings(camera: CameraView, calibration: Calibration | None) -> Iterator[Finding]:
    if camera.status not in ("online", "ended"):
        advice = camera.message or "Choose a camera, or score by hand."
        yield Finding(grade="poor", text="There is no picture, so nothing can be called.", advice=advice)
        return
    for warning in camera.warnings:
        yield Finding(grade="fair" if warning.kind in ("slow", "recording") else "poor", text=warning.text)
    if fps := camera.fps or camera.stated_fps:
        yield _frame_rate(fps)
    if camera.brightness is not None and (grade := _grade(camera.brightness, BRIGHTNESS)) != "good":
        text = "The picture is dark, so dark balls may be mixed up and fast ones smeared."
        yield Finding(grade=grade, text=text, advice="Add light over the table.")
    if calibration is None:
        advice = "Bring all six pockets into view, or drag the corners into place."
        yield Finding(grade="poor", text="The table has not been found, so nothing can be called.", advice=advice)
    else:
        yield from _view_findings(camera, calibration)


def _frame_rate(fps: float) -> Finding:
    grade = _grade(fps, FPS)
    text = {
        "good": "the first ball hit can be called on all but the closest split hits.",
        "fair": "most contacts can be called, and fast split hits go to review.",
        "poor": "pots can be called, but many first contacts and cushions go to review.",
    }[grade]
    advice = None if grade == "good" else "Set the camera to 50 or 60 frames a second, and add light."
    return Finding(grade=grade, text=f"At {fps:.0f} frames a second, {text}", advice=advice)


def _view_findings(camera: CameraView, calibration: Calibration) -> Iterator[Finding]:
    corners_px, radius_px = calibration.corners_px, float(calibration.ball_radius_px(calibration.corners_mm).min())
    if (corners_px < 0).any() or (corners_px > calibration.size_wh).any():
        text = "A corner of the table is out of the picture, so pots there can't be seen."
        yield Finding(grade="poor", text=text, advice="Move the camera back, or zoom out.")
    yield _ball_size(2 * radius_px)
    yield _height(calibration)
    if camera.blur_px and (grade := _grade_of_fault(camera.blur_px / radius_px, BLUR_RADII)) != "good":
        text = "The picture is soft, so close calls go to review."
        yield Finding(grade=grade, text=text, advice="Clean the lens, and fix the focus on the cloth.")
    grade = _grade_of_fault(calibration.error_mm, CUSHION_ERROR_MM)
    text = f"The cushions are placed to about {calibration.error_mm:.0f} mm: a ball that stops nearer goes to review."
    yield Finding(grade=grade, text=text, advice=None if grade == "good" else "Check the corners and the table's size.")
    if not calibration.head_known:
        text = "The head end isn't known yet, so no foul rests on it."
        yield Finding(grade="fair", text=text, advice="Choose the head end, or rack the balls.")
    text = "No camera can call a double hit, a push or a touch that moves no ball."
    yield Finding(grade="good", text=text, advice="Call those yourself, with the Foul button.")


def _ball_size(across_px: float) -> Finding:
    grade = _grade(across_px, BALL_PX)
    text = {
        "good": "enough to tell the balls apart.",
        "fair": "balls of like colours may be mixed up until they roll.",
        "poor": "too few to tell the balls apart.",
    }[grade]
    advice = None if grade == "good" else "Zoom in until the table fills the picture, or raise the resolution."
    return Finding(grade=grade, text=f"The farthest ball is {across_px:.0f} pixels across: {text}", advice=advice)


def _height(calibration: Calibration) -> Finding:
    *foot_mm, height_mm = calibration.camera_mm
    reach_mm = float(np.linalg.norm(calibration.corners_mm - foot_mm, axis=1).max())
    degrees = math.degrees(math.atan2(height_mm, reach_mm))
    grade = _grade(degrees, ELEVATION_DEGREES)
    text = {
        "good": "balls seldom hide each other.",
        "fair": "a ball or a player may hide a contact, which then goes to review.",
        "poor": "balls and players will often hide the contact.",
    }[grade]
    advice = None if grade == "good" else "Mount the camera higher, and nearer the middle of the table."
    return Finding(
        grade=grade, text=f"The far corner is seen from {degrees:.0f}° above the cloth: {text}", advice=advice
    )


def _grade(value: float, least: tuple[float, float]) -> Grade:
    return "good" if value >= least[0] else "fair" if value >= least[1] else "poor"


def _grade_of_fault(value: float, most: tuple[float, float]) -> Grade:
    return _grade(-value, (-most[0], -most[1]))
