"""What play has shown of one table: where its cushions lie, how wide its pockets take, and how its cloth slows."""

from dataclasses import replace
from typing import Self

import numpy as np
from pydantic import BaseModel, ConfigDict

from vision.bed import Bed
from vision.table import Calibration

KEPT = 120  # of each kind of sample: about three racks' worth, so that a change of cloth or weather is followed
FEWEST = 3  # samples, to tell a stray one
TURN_ERROR_RADII = 0.12  # of one turning point
BIAS_RADII = 0.08  # that all of a cushion's turning points may share, since shade pulls a blob aside
MISFIT_ERRORS = 3  # turns that agree on a line this far off show that the picture was misread
SLOWING_SPREAD = 1.2  # times faster or slower than any roll so far
MOUTH_ERROR_RADII = 0.3  # a mouth this far from the usual one must explain one more ball


class Lessons(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    view: tuple[float, ...] = ()  # the projection under which the turns were measured
    turns: tuple[tuple[int, float, float], ...] = ()  # the cushion, the share of the way along it, and the gap in mm
    slowings_mm_s2: tuple[float, ...] = ()
    arrivals: tuple[tuple[bool, float, bool], ...] = ()  # at a side pocket?, radii from its middle, dropped?

    def __add__(self, later: Self) -> "Lessons":
        turns = self.turns + later.turns if self.view == later.view else later.turns
        return Lessons(
            view=later.view,
            turns=turns[-KEPT:],
            slowings_mm_s2=(self.slowings_mm_s2 + later.slowings_mm_s2)[-KEPT:],
            arrivals=(self.arrivals + later.arrivals)[-KEPT:],
        )

    def bed(self, calibration: Calibration) -> Bed:
        """As the picture showed it, corrected by play."""
        bed = Bed.of(calibration)
        corner, side = (self._mouth(at_side, usual) for at_side, usual in enumerate(bed.mouths_radii))
        bed = replace(bed, mouths_radii=(corner, side))
        if len(self.slowings_mm_s2) >= FEWEST:
            least, most = np.quantile(self.slowings_mm_s2, [0.2, 0.8]).tolist()
            bed = replace(bed, slowing_mm_s2=(least / SLOWING_SPREAD, most * SLOWING_SPREAD))
        if self.view != view_of(calibration):
            return bed
        offsets, errors = zip(*(self._line(bed, cushion) for cushion in range(4)), strict=True)
        return replace(bed, offsets_mm=offsets, errors_mm=errors)

    def _line(self, bed: Bed, cushion: int) -> tuple[tuple[float, float], float]:
        """The offsets at its two ends, and their error. The picture's own line is the prior."""
        shares, gaps = np.array([turn[1:] for turn in self.turns if turn[0] == cushion]).reshape(-1, 2).T
        prior, noise, bias = bed.errors_mm[cushion], TURN_ERROR_RADII * bed.radius_mm, BIAS_RADII * bed.radius_mm
        if len(gaps) < FEWEST:
            return (0.0, 0.0), prior
        gaps = np.clip(gaps, np.median(gaps) - 2 * noise, np.median(gaps) + 2 * noise)  # a stray pulls no harder
        if abs(np.median(gaps)) > MISFIT_ERRORS * np.hypot(prior, noise):
            prior = float(abs(np.median(gaps)))
        design = np.column_stack([1 - shares, shares])
        weighed = design.T @ np.linalg.inv(noise**2 * np.eye(len(gaps)) + bias**2)
        doubt = np.linalg.inv(weighed @ design + np.eye(2) / prior**2)
        start, end = (doubt @ weighed @ gaps).tolist()
        return (start, end), float(np.sqrt(doubt.diagonal().max()))

    def _mouth(self, at_side: int, usual_radii: float) -> float:
        """The half width that best parts the balls that dropped from those that came back."""
        radii, dropped = np.array([each[1:] for each in self.arrivals if each[0] == at_side]).reshape(-1, 2).T
        widths = usual_radii + np.linspace(-1, 1, 21)
        wrong = ((radii < widths[:, None]) != dropped).sum(axis=1)
        return float(widths[np.argmin(wrong + np.abs(widths - usual_radii) / MOUTH_ERROR_RADII)])


NO_LESSONS = Lessons()


def view_of(calibration: Calibration) -> tuple[float, ...]:
    return tuple(value for row in calibration.projection for value in row)
