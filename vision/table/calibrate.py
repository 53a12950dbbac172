"""From pictures and what the user said to a calibration."""

from collections.abc import Sequence

import numpy as np

from vision.arrays import Picture
from vision.table.calibration import NOSE_HEIGHT_MM, Calibration
from vision.table.camera import fit_pose
from vision.table.given import table_at
from vision.table.search import find_table
from vision.table.spec import HEAD_DIRECTIONS, NoTable, TableSpec

_SMALLEST_PICTURE_PX = 64  # on its shorter side: a ball would be a pixel or two
_ASKEW = 0.17  # cosine: a table within 10 degrees of square to a direction has no end that way


def calibrate(pictures: Sequence[Picture], spec: TableSpec) -> Calibration:
    """Finds the table in BGR pictures of one view, or fits it to the corners that the user gave."""
    picture = _combined(pictures)
    if min(picture.shape[:2]) < _SMALLEST_PICTURE_PX:
        raise NoTable("The picture is too small to show a table: use a video of at least 640 by 360.")
    if spec.corners is not None:
        outline, errors_mm, sure = table_at(picture, np.reshape(spec.corners, (4, 2)).astype(float), spec.size_mm)
    elif found := find_table(picture, spec.size_mm):
        outline, errors_mm, sure = found.survey.outline, found.errors_mm, found.is_sure
    else:
        raise NoTable("No table was found in the picture: bring all four cushions into view, or give --corners.")
    pose = fit_pose(outline.lens.straighten(outline.corners_px), spec.size_mm, NOSE_HEIGHT_MM)
    calibration = Calibration(
        length_mm=spec.size_mm[0],
        width_mm=spec.size_mm[1],
        ball_radius_mm=spec.ball_radius_mm,
        size_wh=(picture.shape[1], picture.shape[0]),
        lens=outline.lens,
        projection=pose.projection.tolist(),
        errors_mm=errors_mm.round(1).tolist(),
        size_known=spec.table is not None,
        doubtful=not sure,
    )
    return _headed(calibration, spec.head)


def _combined(pictures: Sequence[Picture]) -> Picture:
    """The median of three pictures, which drops a flash or a passing arm; of fewer, the last."""
    if len(pictures) < 3 or len({picture.shape for picture in pictures}) > 1:
        return pictures[-1]
    first, middle, last = pictures[0], pictures[len(pictures) // 2], pictures[-1]
    median: Picture = np.maximum(np.minimum(first, middle), np.minimum(np.maximum(first, middle), last))
    return median


def _headed(calibration: Calibration, head: str | None) -> Calibration:
    """With the head where the user said; otherwise, for the time being, at the left or the top."""
    corners = calibration.corners_px
    headward = corners[:2].sum(axis=0) - corners[2:].sum(axis=0)
    headward /= np.linalg.norm(headward)
    agreement = 0.0 if head is None else float(headward @ HEAD_DIRECTIONS[head])
    known = abs(agreement) > _ASKEW
    if not known:
        agreement = -headward[np.argmax(abs(headward))]
    return (calibration if agreement > 0 else calibration.turned()).changed(head_known=known)
