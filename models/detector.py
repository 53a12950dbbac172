"""Find balls and pins in a picture in which the size of a ball is known."""

import ast
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.errors import ModelError
from models.network import DETECTOR_FILE, WEIGHTS, Network, open_network
from models.score_map import ScoreMap

Kind = Literal["ball", "pin", "fallen_pin"]
KINDS: tuple[Kind, ...] = ("ball", "pin", "fallen_pin")

WORKING_RADIUS_PX = 7.0  # pictures are scaled to this ball size: enough to split a rack, and cheap
LOWEST_SCORE = 0.15  # weaker answers are noise
SURE_SCORE = 0.5  # from here up, a detection is more likely a ball than not
SAME_OBJECT_RADII = 0.6  # two balls seen from low down overlap, but their centres stay further apart than this
PINS_IN_PLAY_ODDS = 20.0  # in training, balls far outnumber pins; in skittles they don't
MARGIN_PX = 8  # the network's coarsest stride, and the border that lets it see a ball at the edge
STOCK_SIZE_PX = 640  # what ultralytics trains at unless told otherwise
STOCK_STRIDE_PX = 32
STOCK_LARGEST_RADIUS_PX = 12.0  # a detector trained on whole tables has seen no larger ball, so small crops stop here
STOCK_GREY = 114
BALL_WORDS = re.compile(r"ball|^\d+$|^cue$|solid|stripe|white|red|yellow|green|brown|blue|pink|black|orange|purple")
OTHER_WORDS = re.compile(r"baseball|stick|table|pocket|rack")


@dataclass(frozen=True)
class Detection:
    """For a pin, `x` and `y` are the middle of its body, and `radius_px` is about half its length."""

    x: float
    y: float
    radius_px: float
    score: float
    kind: Kind = "ball"


class Detector:
    """The shipped detector, or `model`: a `cueref train` folder, or an ultralytics detector as .onnx or .pt.

    `with_pins` says that pins are in play: one seen from above is then not taken for a small ball.
    """

    def __init__(self, model: Path | None = None, with_pins: bool = False) -> None:
        self._with_pins = with_pins
        path = model or WEIGHTS
        self._network = open_network(path / DETECTOR_FILE if path.is_dir() else path)
        self._kinds = _kinds_by_class(self._network)

    @property
    def needs_ball_size(self) -> bool:
        """False for a stock ultralytics detector, which looks at every size at once."""
        return self._network.is_native

    def find(self, bgr: Image, ball_radius_px: float, earlier: ScoreMap | None = None) -> list[Detection]:
        """Everything scoring `LOWEST_SCORE` or more, best first. Balls may be 0.6 to 1.6 of the given size.

        `earlier` is kept from one picture of a view to the next, and spares the work on what has not changed.
        """
        height, width = bgr.shape[:2]
        if not height or not width:
            return []
        picture, scale_xy, margin = self._prepare(bgr, ball_radius_px)
        if earlier and self._network.is_native:
            rows = self._candidates(earlier.updated(picture, self._network))
        else:
            rows = self._candidates(self._network.run(picture[None])[0])
        rows[:, :2] = (rows[:, :2] - margin) / scale_xy - 0.5
        rows[:, 2] /= scale_xy.mean()
        inside = np.all((rows[:, :2] > -0.5) & (rows[:, :2] < (width - 0.5, height - 0.5)), axis=1)
        return self._merge(rows[inside & (rows[:, 2] > 0)])

    def _prepare(self, bgr: Image, ball_radius_px: float) -> tuple[Image, Floats, int]:
        """The picture as the network wants it, its scale along x and y, and the border added at the top left."""
        height, width = bgr.shape[:2]
        if self._network.is_native:
            scaled = rescale(bgr, WORKING_RADIUS_PX / ball_radius_px)
            bottom, right = (MARGIN_PX + -side % MARGIN_PX for side in scaled.shape[:2])
            margin = MARGIN_PX
            padded = cv2.copyMakeBorder(scaled, margin, bottom, margin, right, cv2.BORDER_CONSTANT)
        else:
            fixed = self._network.fixed_size_hw
            rows, columns = fixed or ast.literal_eval(self._network.metadata.get("imgsz", str([STOCK_SIZE_PX] * 2)))
            scaled = rescale(bgr, min(rows / height, columns / width, STOCK_LARGEST_RADIUS_PX / ball_radius_px))
            if not fixed:
                rows, columns = (side + -side % STOCK_STRIDE_PX for side in scaled.shape[:2])
            margin = 0
            padded = np.full((rows, columns, 3), STOCK_GREY, np.uint8)
            padded[: scaled.shape[0], : scaled.shape[1]] = scaled
        return padded, np.array([scaled.shape[1] / width, scaled.shape[0] / height]), margin

    def _candidates(self, output: Floats) -> Floats:
        """Rows of x, y, radius, score and class, from either of ultralytics' two output layouts."""
        centres: Floats
        sizes: Floats
        if self._network.metadata.get("end2end") == "True" or "'nms': True" in self._network.metadata.get("args", ""):
            kept = output[output[:, 4] >= LOWEST_SCORE]
            centres, sizes = (kept[:, :2] + kept[:, 2:4]) / 2, kept[:, 2:4] - kept[:, :2]
            scores, classes = kept[:, 4], kept[:, 5]
        else:
            class_rows = slice(4, 4 + len(self._kinds))
            kept = output[:, output[class_rows].max(axis=0) >= LOWEST_SCORE].T
            centres, sizes = kept[:, :2], kept[:, 2:4]
            scores, classes = kept[:, class_rows].max(axis=1), kept[:, class_rows].argmax(axis=1)
            if self._network.is_native:
                scores, classes = self._ball_or_pin(kept[:, class_rows])
        rows = np.column_stack([centres, sizes.mean(axis=1) / 2, scores, classes]).astype(np.float64)
        return rows.compress([self._kinds[int(index)] is not None for index in classes], axis=0)

    def _ball_or_pin(self, scores: Floats) -> tuple[Floats, Floats]:
        """A score and a class for each row. A pin is no less a pin for the doubt whether it stands."""
        ball, pin = scores[:, 0], scores[:, 1:].sum(axis=1)
        is_pin = pin * (PINS_IN_PLAY_ODDS if self._with_pins else 1) > ball
        pin_score = np.minimum(pin + ball * self._with_pins, 1)
        return np.where(is_pin, pin_score, ball), np.where(is_pin, 1 + scores[:, 1:].argmax(axis=1), 0)

    def _merge(self, rows: Floats) -> list[Detection]:
        """Several cells answer for each object. Their weighted mean places it better than the best one alone."""
        rows = rows[np.argsort(-rows[:, 3], kind="stable")]
        found = []
        while len(rows):
            best = rows[0]
            apart = np.hypot(*(rows[:, :2] - best[:2]).T) / best[2]
            voters = rows[apart < SAME_OBJECT_RADII / 2]
            x, y, radius = np.average(voters[:, :3], axis=0, weights=voters[:, 3] ** 2).tolist()
            found.append(Detection(x, y, radius, float(best[3]), self._kinds[int(best[4])] or "ball"))
            rows = rows[apart >= SAME_OBJECT_RADII]
        return found


def rescale(bgr: Image, scale: float) -> Image:
    """Resize without aliasing. Halving first is several times faster than an area filter at an odd ratio."""
    size_wh = max(1, round(bgr.shape[1] * scale)), max(1, round(bgr.shape[0] * scale))
    if scale >= 0.6:
        return cv2.resize(bgr, size_wh, interpolation=cv2.INTER_LINEAR)
    doubled = rescale(bgr, 2 * scale) if scale < 0.3 else bgr
    doubled = cv2.resize(doubled, (2 * size_wh[0], 2 * size_wh[1]), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(doubled, size_wh, interpolation=cv2.INTER_AREA)


def kind_of(class_name: str) -> Kind | None:
    """What a data set means by one of its class names, or None for something else, such as a pocket."""
    name = class_name.lower()
    if re.search(r"(?<![a-z])(pin|skittle)s?(?![a-z])", name):
        return "fallen_pin" if "fall" in name or "down" in name else "pin"
    return "ball" if BALL_WORDS.search(name) and not OTHER_WORDS.search(name) else None


def _kinds_by_class(network: Network) -> list[Kind | None]:
    if network.metadata.get("task") not in ("detect", "segment"):
        raise ModelError(f"{network.path} is not an ultralytics detector; export one with `yolo export format=onnx`.")
    names = list(ast.literal_eval(network.metadata["names"]).values())
    kinds = [kind_of(name) for name in names]
    if kinds == [None]:
        return ["ball"]
    if "ball" not in kinds:
        raise ModelError(f"{network.path} has no class for balls; give a detector with a class named 'ball'.")
    return kinds
