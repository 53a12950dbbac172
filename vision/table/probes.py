"""Short runs of pixels across the cushions, and the camera movement that their slipping shows."""

from dataclasses import dataclass

import cv2
import numpy as np

from vision.arrays import Flags, Floats, Picture, unit
from vision.table.calibration import Calibration
from vision.table.outline import OUTWARD

PER_SIDE = 14
SAMPLES = 24  # in a probe

_STEP_MM = 4.0  # between samples, or a pixel if that is more
_MIDDLE_MM = 35.0  # outside the nose: a probe spans the nose, the cushion and the start of the rail
_SEARCH_STEPS = 44  # either way: the largest bump that can be followed
_MATCHED = 0.75  # correlation: low, as a moved probe shows another piece of the rail
_AGREE_STEPS = 0.8  # a probe's slip against the fitted movement
_GUESSES = 120
_WARP_SHARE = 0.15  # of the slip: how far a turning camera's picture may depart from a shift, a turn and a zoom


@dataclass(frozen=True)
class Movement:
    agreeing: Flags  # for each probe
    slips: Floats  # for each probe, in steps: as the movement has it
    corners_px: Floats


class Probes:
    def __init__(self, calibration: Calibration) -> None:
        self._calibration = calibration
        corners = calibration.corners_mm
        shares = np.linspace(0.08, 0.92, PER_SIDE)[:, None]
        on_noses = corners[:, None] + shares * (np.roll(corners, -1, axis=0) - corners)[:, None]
        middles = (on_noses + _MIDDLE_MM * OUTWARD[:, None]).reshape(-1, 2)
        outward = np.repeat(OUTWARD, PER_SIDE, axis=0)
        self._centres, out, ahead = (
            calibration.to_px(middles + step, calibration.nose_height_mm)
            for step in (0, _STEP_MM * outward, outward[:, ::-1] * (1, -1))
        )
        along = unit(ahead - self._centres)
        normals = along[:, ::-1] * (1, -1)
        lengths = abs(((out - self._centres) * normals).sum(axis=1, keepdims=True))
        self._steps = normals * np.maximum(lengths, 1.0)
        self._along = along
        self._near, self._wide = self._pixels(SAMPLES), self._pixels(SAMPLES + 2 * _SEARCH_STEPS)

    def read(self, luma: Picture) -> Picture:
        return cv2.remap(luma, self._near, None, cv2.INTER_NEAREST)

    def movement(self, luma: Picture, references: Floats) -> Movement:
        """The shift, turn and zoom that most probes agree on, given their standardised first readings."""
        slips, matched = self._slips(luma, references)
        lens = self._calibration.lens
        points = lens.straighten(self._centres)
        normals = unit(lens.straighten(self._centres + self._along) - points)[:, ::-1] * (1, -1)
        step_sizes = ((lens.straighten(self._centres + self._steps) - points) * normals).sum(axis=1)
        design = np.einsum("pkc,pc->pk", _flows(points), normals) / step_sizes[:, None]
        agreeing, amounts = _consensus(design, slips, matched, float(np.median(abs(step_sizes))))
        corners = lens.straighten(self._calibration.corners_px)
        return Movement(agreeing, design @ amounts, lens.to_px(corners + amounts @ _flows(corners)))

    def _pixels(self, count: int) -> Picture:
        offsets = np.arange(count) - count // 2
        points = self._centres[:, None] + offsets[:, None] * self._steps[:, None]
        pixels: Picture = np.clip(np.rint(points), 0, np.subtract(self._calibration.size_wh, 1)).astype(np.int16)
        return pixels

    def _slips(self, luma: Picture, references: Floats) -> tuple[Floats, Flags]:
        wide = cv2.remap(luma, self._wide, None, cv2.INTER_NEAREST).astype(np.float32)
        windows = np.lib.stride_tricks.sliding_window_view(wide, SAMPLES, axis=1)
        scores = np.einsum("pws,ps->pw", standardised(windows)[0], references)
        best = np.clip(np.argmax(scores, axis=1), 1, scores.shape[1] - 2)
        before, peak, after = (scores[np.arange(len(best)), best + shift] for shift in (-1, 0, 1))
        fraction = np.clip((after - before) / np.maximum(2 * (2 * peak - before - after), 1e-6), -1, 1)
        return best + fraction - _SEARCH_STEPS, peak > _MATCHED


def standardised(readings: Floats) -> tuple[Floats, Floats]:
    """Each reading with no mean and unit length, whatever the exposure; and its contrast, in grey levels."""
    centred = readings - readings.mean(axis=-1, keepdims=True)
    lengths = np.sqrt(np.einsum("...s,...s", centred, centred))
    return centred / (lengths[..., None] + 1e-3), lengths / np.sqrt(SAMPLES)


def _flows(points: Floats) -> Floats:
    """For each point, how it moves under two shifts, a zoom and a turn, then under the four other projective warps."""
    x, y = points.T
    one, zero = np.ones_like(x), np.zeros_like(x)
    flows = [(one, zero), (zero, one), (x, y), (-y, x), (x, -y), (y, x), (x * x, x * y), (x * y, y * y)]
    return np.array(flows).transpose(2, 0, 1)


def _consensus(design: Floats, slips: Floats, matched: Flags, step_size: float) -> tuple[Flags, Floats]:
    """The probes that agree, and the amount of each flow."""
    if matched.sum() < 4:
        return np.zeros_like(matched), np.zeros(design.shape[1])
    picks = np.random.default_rng(0).choice(np.flatnonzero(matched), (_GUESSES, 5))
    rigid = design[picks, :4] * step_size
    normal = rigid.transpose(0, 2, 1)
    guesses = np.linalg.solve(normal @ rigid + 1e-4 * np.eye(4), normal @ slips[picks, None])[..., 0] * step_size
    guessed = guesses @ design[:, :4].T
    warp_steps = _WARP_SHARE * abs(guessed).mean(axis=1)
    votes = np.maximum(1 - ((guessed - slips) / (_AGREE_STEPS + warp_steps[:, None] / 2)) ** 2, 0) * matched
    best = int(np.argmax(votes.sum(axis=1) / (1 + warp_steps / 20)))
    agreeing = votes[best] > 0
    spreads_steps = np.repeat([_SEARCH_STEPS, 0.05 + 2 * warp_steps[best]], 4)
    prior = np.diag((0.25 / (spreads_steps * step_size)) ** 2)  # a slip is good to a quarter of a step
    for _ in range(3):
        rows = design[agreeing]
        amounts = np.linalg.solve(rows.T @ rows + prior, rows.T @ slips[agreeing])
        agreeing = matched & (abs(design @ amounts - slips) < _AGREE_STEPS)
    return agreeing, amounts
