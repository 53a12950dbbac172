"""Which balls to expect on a table that holds so many. It settles doubts; a clear look outweighs it."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from models.arrays import Floats

FULL_RACK = 15
RACK_SHARES = {15: 0.62, 10: 0.06, 9: 0.32}  # of pool games, by the highest ball
CUE_SEEN = 0.95  # it may be in a pocket, a hand or out of view
ANY_ORDER = (0.15, 0.85)  # the least and most chance that a ball is seen, where balls go down in any order
LOWEST_FIRST = (0.2, 0.9)  # and where they go down lowest first, but for the break and flukes
ORDER_BLUR_BALLS = 1.0
FEWEST_REPEATED = 0.7  # reds expected, however few balls are seen
NEVER = -100.0


@dataclass(frozen=True)
class Rack:
    log_odds: Floats  # that each name is on the table; for a name that repeats, the log of how many are
    log_weight: float  # of this rack with none of its balls seen, which makes racks comparable


def racks(names: list[str], repeated: frozenset[str], balls_seen: int, highest: int | None) -> list[Rack]:
    """The racks that these names could have started from. `names` starts with the cue ball."""
    others = balls_seen - 1
    if "1" not in names:
        singles = len(names) - len(repeated) - 1
        chance = float(np.clip(others / (singles + len(repeated)), *ANY_ORDER))
        each = max(FEWEST_REPEATED, (others - chance * singles) / max(1, len(repeated)))
        chances = [each / (1 + each) if name in repeated else chance for name in names[1:]]
        return [_rack(np.array(chances), 1.0)]
    numbers = np.array([int(name) for name in names[1:]])
    shares = RACK_SHARES if highest is None else {highest: 1.0}
    return [_rack(_pool_chances(numbers, top, others), share) for top, share in shares.items()]


def _pool_chances(numbers: Floats, highest: int, left: int) -> Floats:
    if highest >= FULL_RACK:
        return np.full(len(numbers), np.clip(left / FULL_RACK, *ANY_ORDER))
    least, most = LOWEST_FIRST
    still_up = expit((numbers - (highest - left + 0.5)) / ORDER_BLUR_BALLS)
    return np.where(numbers <= highest, least + (most - least) * still_up, np.exp(NEVER))


def _rack(chances: Floats, share: float) -> Rack:
    chances = np.array([CUE_SEEN, *chances])
    return Rack(np.log(chances / (1 - chances)), float(np.log(share) + np.log1p(-chances).sum()))
