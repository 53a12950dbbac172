"""The table's size, from how large its balls look."""

import numpy as np
from numpy.typing import ArrayLike

from vision.table.calibration import Calibration
from vision.table.camera import placed
from vision.table.racks import tight_pack
from vision.table.spec import LENGTHS_MM, TABLES_MM

_RADIUS_BIAS = 0.06  # share by which a detector's radii may all be off together
_RADIUS_SCATTER = 0.08  # and each by itself
_SPACING_ERROR = 0.015  # share: an even rack's spacing is a far better rule than a radius
_TOUCHING = 1.3  # measured ball widths between the centres of a rack
_NOMINAL_SPREAD = 0.015  # share by which real tables differ from their nominal size
_SNAP = 2.5  # standard errors
_RARE = {"8ft": 0.5, "10ft": 4.0}  # squared standard errors: the benefit of a doubt goes to the common sizes


def resized_for_balls(calibration: Calibration, centres_px: ArrayLike, radii_px: ArrayLike) -> Calibration:
    """The table on which balls of the set's size would look like these. A known size is left alone."""
    centres = calibration.to_mm(centres_px, calibration.ball_radius_mm)
    if calibration.size_known or not len(centres):
        return calibration
    magnified = float(np.median(np.asarray(radii_px) / calibration.ball_radius_px(centres)))
    error = float(np.hypot(_RADIUS_BIAS, _RADIUS_SCATTER / np.sqrt(len(centres))))
    ball_width_mm = 2 * calibration.ball_radius_mm
    pack, contacts_mm = tight_pack(centres, _TOUCHING * ball_width_mm * magnified)
    if pack.any():
        spacing = float(np.median(contacts_mm)) / ball_width_mm
        spacing_error = float(np.hypot(_SPACING_ERROR, contacts_mm.std() / contacts_mm.mean() / 2))
        trust = error**2 / (error**2 + spacing_error**2)
        magnified, error = magnified + trust * (spacing - magnified), spacing_error * np.sqrt(trust)
    length = float(np.clip(calibration.length_mm / max(magnified, 1e-3), *LENGTHS_MM))

    spread = np.hypot(error, _NOMINAL_SPREAD)
    misses = {name: abs(np.log(length / size[0])) / spread for name, size in TABLES_MM.items()}
    nearest = min(misses, key=lambda name: misses[name] ** 2 + _RARE.get(name, 0.0))
    length, width = TABLES_MM[nearest] if misses[nearest] < _SNAP else (round(length), round(length / 2))
    errors_mm = [round(error_mm * length / calibration.length_mm, 1) for error_mm in calibration.errors_mm]
    resized = calibration.changed(length_mm=length, width_mm=width, errors_mm=errors_mm, size_known=True)
    return placed(resized, calibration.corners_px)
