"""Tells balls from spots and sights by their size beside the other balls.

Over a flat table, the radius of a ball's picture is a linear function of its place in the picture, whatever the camera.
"""

import numpy as np

from models.detector import Detection

RADIUS_ERROR = 0.05  # share by which a sure detection's radius is off
# Radii gained over a picture's longer side, rightward and downward: about the cotangent of the camera's elevation.
USUAL_SLOPES, SLOPE_SPREADS = np.array([0.0, 0.7]), np.array([0.5, 1.2])
SMALLEST_BALL = 0.77  # of the size that the others give its place; an English cue ball has 0.94
LARGEST_BALL = 2.0  # of that size, and of the next largest
MANY_BALLS = 4  # a table seldom has so many spots, and only one ball
CLEARLY_OFF = 2.5  # standard errors


def of_one_size(balls: list[Detection], side_px: int) -> list[Detection]:
    """Without those that are too small to be of one set with the rest, or a lone one that is far too large."""
    kept = [ball for ball in balls if not _is_a_head(ball, [other for other in balls if other is not ball], side_px)]
    while len(kept) > 1:
        misfits = [_misfit(ball, [other for other in kept if other is not ball], side_px) for ball in kept]
        if max(misfits) < CLEARLY_OFF:
            break
        kept.pop(int(np.argmax(misfits)))
    return kept


def _is_a_head(thing: Detection, others: list[Detection], side_px: int) -> bool:
    """It would make every ball seem a spot."""
    if len(others) < MANY_BALLS or thing.radius_px < LARGEST_BALL * max(other.radius_px for other in others):
        return False
    return thing.radius_px > LARGEST_BALL * _expected_radius(thing, others, side_px)[0]


def _misfit(ball: Detection, others: list[Detection], side_px: int) -> float:
    """In standard errors; 0 for a size that a ball may have."""
    expected, error = _expected_radius(ball, others, side_px)
    return (expected - ball.radius_px) / error if ball.radius_px < SMALLEST_BALL * expected else 0.0


def _expected_radius(place: Detection, balls: list[Detection], side_px: int) -> tuple[float, float]:
    """The radius that these balls give to one in this place, and its standard error."""
    radii = np.array([ball.radius_px for ball in balls])
    largest = max(place.radius_px, float(np.median(radii)))
    offsets = np.array([(ball.x - place.x, ball.y - place.y) for ball in balls]) * largest / side_px
    noise = RADIUS_ERROR * float(np.median(radii))
    weights = np.array([ball.score for ball in balls]) ** 4 / noise**2
    design = np.column_stack([np.ones(len(balls)), offsets])
    covariance = np.linalg.inv((design.T * weights) @ design + np.diag([0.0, *SLOPE_SPREADS**-2]))
    radius = covariance[0] @ (design.T * weights) @ (radii - offsets @ USUAL_SLOPES)
    return float(radius), float(np.sqrt(covariance[0, 0] + noise**2))
