"""Finds the table in a picture, and maps between its millimetres and the picture's pixels."""

from vision.table.calibrate import calibrate
from vision.table.calibration import Calibration
from vision.table.spec import NoTable, TableSpec

__all__ = ["Calibration", "NoTable", "TableSpec", "calibrate"]
