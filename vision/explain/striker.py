"""Which ball the player struck, going by the motion and not by its looks."""

from vision.arrays import length, unit
from vision.explain.gait import is_held, runs_free
from vision.explain.roll import Roll

TOGETHER_FRAMES = 2
WAY_ERROR = 0.3  # in the cosine of a ball's way off


def ball_struck(rolls: list[Roll], named_cue: Roll | None, radius_mm: float, step_s: float) -> Roll | None:
    """The one that is taken for the cue ball, unless the motion speaks against it."""
    movers = sorted((roll for roll in rolls if roll.before), key=_latest_start)
    free = [roll for roll in movers if runs_free(roll, radius_mm, 2.0)]
    if not free or (named_cue and (not named_cue.before or is_held(named_cue))):
        return named_cue
    first = free[0]
    soon = _latest_start(first) + TOGETHER_FRAMES * step_s
    if not is_held(first) and (named_cue is None or _latest_start(named_cue) >= soon):
        return first
    # The frames can't tell which of two close balls moved first. But a ball is only ever sent away from its striker.
    together = [roll for roll in movers if roll.start < soon]
    if named_cue and len(together) == 2 and named_cue in together and all(roll in free for roll in together):
        other = next(roll for roll in together if roll is not named_cue)
        if _sends(named_cue, other, radius_mm) < -WAY_ERROR and _sends(other, named_cue, radius_mm) > 0:
            return other
    return named_cue


def _latest_start(roll: Roll) -> float:
    return roll.start + roll.unsure_s


def _sends(striker: Roll, struck: Roll, radius_mm: float) -> float:
    """By how much the struck ball's way lies within the thinnest cut that the striker could make, as a cosine."""
    line = struck.mm[0] - striker.mm[0]
    thinnest = min(2 * radius_mm / max(float(length(line)), 1.0), 1 - WAY_ERROR)
    return float(unit(line) @ unit(struck.departure(radius_mm))) - thinnest
