"""Pins of any outline that a lathe might give them, for training."""

from dataclasses import dataclass, replace
from itertools import pairwise
from random import Random

from models.scene.props import PinStyle
from models.scene.shapes import NOBODY, Rod
from models.scene.vectors import Vec, mix

TURNED_SHARE = 0.55


@dataclass(frozen=True)
class TurnedPin(PinStyle):
    outline: tuple[tuple[float, float], ...]  # from the base up: shares of the height and of the radius
    gloss: float

    def rods(self, colour: str, base: Vec, top: Vec, owner: int = NOBODY) -> list[Rod]:
        rings = [(mix(base, top, height), width * self.radius) for height, width in self.outline]
        return [
            Rod(low, high, thick, thin, self.colours[colour], self.gloss, False, owner)
            for (low, thick), (high, thin) in pairwise(rings)
        ]


def any_pin_style(rng: Random) -> PinStyle:
    usual = PinStyle.random(rng)
    if rng.random() > TURNED_SHARE:
        return replace(usual, radius=rng.uniform(8, 13))
    outline = (
        (0.08, rng.uniform(0.55, 1.0)),
        (rng.uniform(0.2, 0.45), 1.0),
        (rng.uniform(0.6, 0.76), rng.uniform(0.3, 0.65)),
        (0.9, rng.uniform(0.45, 0.85)),
    )
    return TurnedPin(rng.uniform(68, 92), rng.uniform(9, 15), "skittle", usual.colours, outline, rng.uniform(0, 0.6))
