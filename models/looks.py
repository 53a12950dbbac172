"""What a ball or pin can look like, and which name each look has in each colour scheme.

The reader network answers with looks, not names: purple is the 4 in one set and the 5 in another.
The order of `LOOKS` is the order of its outputs, so a change here needs a new network format.
"""

from dataclasses import dataclass

POOL_HUES = ("yellow", "blue", "red", "purple", "lilac", "pink", "orange", "green", "maroon", "tan")
BLACK_ENDED_HUES = ("yellow", "blue", "red", "pink", "lilac", "green", "tan")
PLAIN_NAMES = ("cue", "red", "yellow", "green", "brown", "blue", "pink", "black")
PIN_COLOURS = ("brown", "blue", "red", "black")

POOL_LOOKS = (
    "white",
    "black",
    *POOL_HUES,
    *(f"{hue} stripe" for hue in POOL_HUES),
    *(f"{hue} black-ended" for hue in BLACK_ENDED_HUES),
)
LOOKS = (*POOL_LOOKS, *(f"plain {name}" for name in PLAIN_NAMES), *(f"{colour} pin" for colour in PIN_COLOURS))

# The caller always knows which family it is looking at, so each family's odds add up to one.
POOL = slice(0, len(POOL_LOOKS))
PLAIN = slice(POOL.stop, POOL.stop + len(PLAIN_NAMES))
PINS = slice(PLAIN.stop, len(LOOKS))
FAMILIES = (POOL, PLAIN, PINS)


@dataclass(frozen=True)
class Scheme:
    share: float  # roughly how common it is
    looks: dict[str, str]  # by the ball's name
    repeated: frozenset[str] = frozenset()  # names that many balls bear


def _pool(share: float, four: str, five: str, seven: str, ends: str = "stripe") -> Scheme:
    solids = ["yellow", "blue", "red", four, five, "green", seven]
    numbered = [*solids, "black", *(f"{hue} {ends}" for hue in solids)]
    return Scheme(share, {"cue": "white"} | {str(number): look for number, look in enumerate(numbered, 1)})


def _plain(*names: str, repeated: tuple[str, ...] = ()) -> dict[str, Scheme]:
    return {"plain": Scheme(1.0, {name: f"plain {name}" for name in names}, frozenset(repeated))}


BALL_SETS: dict[str, dict[str, Scheme]] = {
    "pool": {
        "classic": _pool(0.38, "purple", "orange", "maroon"),
        "classic, tan 7": _pool(0.17, "purple", "orange", "tan"),
        "tv": _pool(0.26, "pink", "orange", "tan"),
        "tv, maroon 7": _pool(0.03, "pink", "orange", "maroon"),
        "tv, purple 5": _pool(0.02, "pink", "lilac", "tan"),
        "black-ended": _pool(0.14, "pink", "lilac", "tan", ends="black-ended"),
    },
    "snooker": _plain(*PLAIN_NAMES, repeated=("red",)),
    "english": _plain("cue", "red", "yellow", "black", repeated=("red", "yellow")),
    "skittles": _plain("cue", "red", "yellow"),
}


def group_of(name: str) -> str | None:
    if not name.isdigit() or name == "8":
        return None
    return "solid" if int(name) < 8 else "stripe"


def paint_of(name: str) -> str:
    """The name under which a ball's colour is kept: a stripe has the colour of the solid eight below it."""
    return str(int(name) - 8) if group_of(name) == "stripe" else name


def can_repeat(ball_set: str, name: str) -> bool:
    """Whether several balls on one table can be given this name, as reds and "unknown" can."""
    scheme = next(iter(BALL_SETS[ball_set].values()))
    return name in scheme.repeated or name not in scheme.looks
