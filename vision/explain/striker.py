"""Which ball the player struck, going by the motion and not by its looks."""

from vision.arrays import length, unit
from vision.explain.roll import Roll
from vision.explain.strokes import is_held, runs_free

TOGETHER_FRAMES = 2
WAY_ERROR = 0.3  # in the cosine of a ball's way off


def ball_struck(rolls: list[Roll], named_cue: Roll | None, radius_mm: float, step_s: float) -> Roll | None:
    """The one that is taken for the cue ball, unless the motion speaks against it."""
    movers = sorted((roll for roll in rolls if roll.before), key=_latest_start)
    free = [roll for roll in movers if runs_free(roll, radius_mm, 2.0)]
    if not free or is_held(free[0]):
        return named_cue
    if named_cue is None:
        return free[0]
    if not named_cue.before or is_held(named_cue):
        return named_cue
    soon = _latest_start(free[0]) + TOGETHER_FRAMES * step_s
    if _latest_start(named_cue) >= soon:
        return free[0]
    # The frames can't tell which of two close balls moved first. But a ball is only ever sent away from its striker.
    others = [roll for roll in movers if roll is not named_cue and roll.start < soon]
    if len(others) == 1 and others[0] in free and named_cue in free and not is_held(others[0]):
        as_named, reverse = _sends(named_cue, others[0], radius_mm), _sends(others[0], named_cue, radius_mm)
        if as_named < -WAY_ERROR and reverse > 0:
            return others[0]
    return named_cue


def _latest_start(roll: Roll) -> float:
    return roll.start + roll.unsure_s


def _sends(striker: Roll, struck: Roll, radius_mm: float) -> float:
    """By how much the struck ball's way lies within the thinnest cut that the striker could make, as a cosine."""
    line = struck.mm[0] - striker.mm[0]
    thinnest = min(2 * radius_mm / max(float(length(line)), 1.0), 1 - WAY_ERROR)
    return float(unit(line) @ unit(struck.departure(radius_mm))) - thinnest
