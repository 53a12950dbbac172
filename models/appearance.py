"""What is known of one ball's look, from one picture or from many."""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from pathlib import Path

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.detector import rescale
from models.errors import ModelError
from models.exposure import exposure_gain
from models.looks import FAMILIES, LOOKS, PLAIN, POOL
from models.network import READER_FILE, WEIGHTS, open_network
from models.tints import TINTS, cured

CROP_PX = 24
CROP_RADIUS_PX = 9.0  # of the ball in a crop: the corners show the cloth, whose colour the ball reflects
PAINT_RADII = 0.75  # further out, the cloth bleeds into a ball's colour
PAINT_SHARE = 0.4  # the most colourful part of the disc is paint; the rest may be a number, an end or a highlight
LIGHTNESS_WEIGHT = 0.5  # lightness varies over a table far more than hue does
PAINT_SPREAD = 9.0  # Lab units by which one ball's colour varies from place to place
BELIEVED_LOG_ODDS = 8.0  # beyond it the reader is surer than it is right, but its ranking still tells
RIM_DOUBT = 0.05  # a rim of colour round a black end says that the ball is a stripe, but hardly which
DISTINCT_VIEWS = 5  # kept for each ball; a stripe shows its ends in one of them, nearly always
SAME_VIEW = 1.0  # readings whose log odds all differ by less are of a ball that has not turned
REMEMBERED_READINGS = 30.0  # older ones fade, so that a mix-up of two balls heals
STRONGEST_EVIDENCE = 9.0  # log odds; errors repeat from view to view, so certainty stops here

_BLACK_ENDED = np.array([look.endswith("black-ended") for look in LOOKS])
DISC = np.hypot(*(np.indices((CROP_PX, CROP_PX)) - (CROP_PX - 1) / 2)) < PAINT_RADII * CROP_RADIUS_PX


@dataclass(frozen=True, eq=False)
class BallView:
    log_odds: Floats  # a row for each tint, a column for each look
    paint: Floats  # Lab
    weight: float = 1.0  # the number of readings in it

    def merged(self, other: "BallView") -> "BallView":
        share = other.weight / (self.weight + other.weight)
        return BallView(
            self.log_odds + share * (other.log_odds - self.log_odds),
            self.paint + share * (other.paint - self.paint),
            self.weight + other.weight,
        )

    def gap(self, other: "BallView") -> float:
        return float(np.abs(self.log_odds - other.log_odds)[0, : PLAIN.stop].max())


@dataclass(frozen=True, eq=False)
class Appearance:
    """Evidence about one ball. `old + new` piles it up, in bounded space.

    Readings of a ball at rest repeat each other, so they count as one view. That lets one sight of a stripe's end
    outweigh a minute of seeing only its colour.
    """

    views: tuple[BallView, ...]

    def __add__(self, other: "Appearance") -> "Appearance":
        fade = min(1.0, REMEMBERED_READINGS / sum(view.weight for view in self.views + other.views))
        views = [BallView(view.log_odds, view.paint, view.weight * fade) for view in self.views + other.views]
        while len(views) > 1:
            costs = {(a, b): a.gap(b) for a, b in combinations(views, 2)}
            if min(costs.values()) > SAME_VIEW:
                if len(views) <= DISTINCT_VIEWS:
                    break
                costs = {(a, b): gap * min(a.weight, b.weight, 1.0) for (a, b), gap in costs.items()}
            first, second = min(costs, key=costs.__getitem__)
            views = [*(view for view in views if view not in (first, second)), first.merged(second)]
        return Appearance(tuple(views))

    def known_as(self, looks: set[str]) -> "Appearance":
        """This ball, once a person has said that it has one of these looks."""
        log_odds = [0.0 if look in looks else -2 * STRONGEST_EVIDENCE for look in LOOKS]
        return Appearance((BallView(np.tile(log_odds, (len(TINTS), 1)), self.paint, REMEMBERED_READINGS),))

    def leaning_to(self, look: str, log_odds: float) -> "Appearance":
        """With evidence that is not in any picture."""
        lean = log_odds * (np.array(LOOKS) == look) / np.sqrt(len(self.views))
        return Appearance(tuple(BallView(view.log_odds + lean, view.paint, view.weight) for view in self.views))

    @property
    def odds(self) -> Floats:
        """The probability of each look, within its family, if the camera's colours are true."""
        return np.asarray(self.tinted_odds[0])

    @cached_property
    def tinted_odds(self) -> Floats:
        """The same for each tint."""
        trust = np.array([view.weight / (view.weight + 1) for view in self.views])
        trust /= trust.max()
        piled = np.tensordot(trust, [view.log_odds for view in self.views], 1) / np.sqrt(trust.sum())
        for family in FAMILIES:
            piled[:, family] -= piled[:, family].max(axis=1, keepdims=True)
        return _within_families(np.exp(np.maximum(piled, -STRONGEST_EVIDENCE)))

    @cached_property
    def paint(self) -> Floats:
        """The ball's main colour as this camera shows it, in Lab."""
        paints, weights = [view.paint for view in self.views], [view.weight for view in self.views]
        return np.asarray(np.average(paints, axis=0, weights=weights))


class BallReader:
    """The shipped reader, or the one that `cueref train` wrote with the detector `model`."""

    def __init__(self, model: Path | None = None) -> None:
        folder = WEIGHTS if model is None else model if model.is_dir() else model.parent
        self._network = open_network((folder if (folder / READER_FILE).is_file() else WEIGHTS) / READER_FILE)
        if not self._network.is_native or self._network.metadata.get("task") != "classify":
            raise ModelError(f"{self._network.path} is not a reader from `cueref train`; move it out of that folder.")

    def read(self, bgr: Image, centres: Floats, radii: Floats) -> list[Appearance]:
        if not len(centres):
            return []
        crops = np.stack([crop(bgr, x, y, radius) for (x, y), radius in zip(centres, radii, strict=True)])
        return self.read_crops(crops, exposure_gain(bgr))

    def read_crops(self, crops: Image, gain: float) -> list[Appearance]:
        """`gain` is the exposure's, for the picture that they were cut from."""
        lit = cured(np.minimum(crops * gain + 0.5, 255).astype(np.uint8))
        # A ball's mirror image is as good a picture of it, and the reader's slips in the two are not the same.
        odds = np.sqrt(self._odds(lit) * self._odds(lit[..., ::-1, :].copy()))
        return list(map(reading, odds / odds.sum(axis=-1, keepdims=True), paints(crops)))

    def _odds(self, crops: Image) -> Floats:
        return np.array([self._network.run(copies) for copies in crops], np.float64) + np.finfo(np.float32).tiny


def reading(odds: Floats, paint: Floats) -> Appearance:
    """One sight of a ball, from the reader's answer under each tint."""
    odds = odds + RIM_DOUBT * np.outer(odds @ _BLACK_ENDED, _BLACK_ENDED)
    doubt = -np.log(_within_families(odds + np.finfo(np.float32).tiny))
    return Appearance((BallView(-BELIEVED_LOG_ODDS * np.log1p(doubt / BELIEVED_LOG_ODDS), paint),))


def likeness(a: Appearance, b: Appearance) -> float:
    """The log odds that two appearances are of one ball and not of two that differ: about -8 to 5."""
    shared = [(family.stop - family.start) * float(a.odds[family] @ b.odds[family]) for family in (POOL, PLAIN)]
    return float(np.log(shared[0] + 0.02) * 0.75 + np.log(shared[1] + 0.02) * 0.25) + paint_evidence(a.paint, b.paint)


def paint_gaps(first: Floats, second: Floats) -> Floats:
    """How far apart colours are, in units of one ball's own spread."""
    return np.asarray(np.sqrt((first - second) ** 2 @ (LIGHTNESS_WEIGHT**2, 1, 1)) / PAINT_SPREAD)


def paint_gap(first: Floats, second: Floats) -> float:
    return float(paint_gaps(first, second))


def gap_evidence(gaps: Floats) -> Floats:
    """Log odds that two colours so far apart are one paint. The tail is long, as a shadow can move a colour far."""
    return np.asarray(np.maximum(-3.0, 2.0 - 2.0 * np.log1p(gaps**2 / 2)))


def paint_evidence(first: Floats, second: Floats) -> float:
    return float(gap_evidence(paint_gaps(first, second)))


def crop(bgr: Image, x: float, y: float, radius_px: float, side_px: int = CROP_PX) -> Image:
    """The square round a ball, scaled so that the ball has the reader's size."""
    scale = CROP_RADIUS_PX / max(float(radius_px), 1.0)
    sampled_px = side_px if scale > 0.7 else min(round(side_px / scale), 8 * side_px)
    scale *= sampled_px / side_px
    middle = (sampled_px - 1) / 2
    affine = np.array([[scale, 0, middle - scale * x], [0, scale, middle - scale * y]], np.float64)
    sampled = cv2.warpAffine(bgr, affine, (sampled_px, sampled_px), borderMode=cv2.BORDER_REPLICATE)
    return rescale(sampled, side_px / sampled_px)


def paint_pixels(crops: Image) -> Image:
    """For each crop, the pixels that show the ball's paint."""
    pixels = crops[:, DISC]
    order = np.argsort(np.ptp(pixels, axis=2), axis=1, kind="stable")[:, -round(PAINT_SHARE * pixels.shape[1]) :]
    return np.take_along_axis(pixels, order[..., None], axis=1)


def paints(crops: Image) -> Floats:
    colours = np.median(paint_pixels(crops), axis=1).astype(np.float32) / 255
    return np.asarray(cv2.cvtColor(colours[None], cv2.COLOR_BGR2Lab)[0], np.float64)


def _within_families(weights: Floats) -> Floats:
    return np.concatenate([weights[..., f] / weights[..., f].sum(-1, keepdims=True) for f in FAMILIES], axis=-1)
