"""From pictures and what the user said to a calibration."""

from collections.abc import Sequence

import numpy as np

from vision.table.arrays import Picture
from vision.table.calibration import Calibration
from vision.table.camera import clockwise, fit_pose
from vision.table.lens import Lens
from vision.table.spec import NoTable, TableSpec


def calibrate(pictures: Sequence[Picture], spec: TableSpec) -> Calibration:
    if spec.corners is None:
        raise NoTable("No table was found in the picture: give its corners with --corners.")
    size_wh = pictures[0].shape[1], pictures[0].shape[0]
    lens = Lens.centred(size_wh)
    pose = fit_pose(lens.straighten(clockwise(np.reshape(spec.corners, (4, 2)))), spec.size_mm)
    return Calibration(
        length_mm=spec.size_mm[0],
        width_mm=spec.size_mm[1],
        ball_radius_mm=spec.ball_radius_mm,
        size_wh=size_wh,
        lens=lens,
        projection=pose.projection.tolist(),
        error_mm=8.0,
        size_known=spec.table is not None,
    )
