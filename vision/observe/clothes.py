"""The colour of what the player at the table wears. One colour is all that is kept of a person.

Most of a player is beyond the cushions, so this looks at the whole picture, much reduced.
"""

from collections import deque

import cv2
import numpy as np

from vision.arrays import Bytes, Flags, Floats
from vision.compiled import compiled
from vision.video.frame import Frame

Rgb = tuple[int, int, int]

GLANCES, GLANCE_S = 8, 3.0
AIMING_S = 5.0  # newer glances may show the player already down on the shot
GLANCE_RADIUS_PX = 1.5  # of a ball; an arm is then a few pixels thick
CHANGED_LEVELS = 18
SHADOW_SHARES = (0.45, 1.25)  # of the room's brightness, where its hue stays: shadows, and a changing exposure
BRIDGE_RADII, BODY_RADII = 12.0, 55.0  # from the cue ball to the bridge hand, and to the player's waist
SKIN_HUES, SKIN_SATURATIONS = (4, 19), (45, 190)  # in OpenCV's units; most hair is of these too
DARK_LEVEL = 55
# How much of a colour must show, in balls' areas: a sleeve; more than hair or a leg; more than a head and arms.
SLEEVE_AREAS, DARK_AREAS, SKIN_AREAS = 3.0, 25.0, 45.0
SAME_COLOUR_LEVELS = 45.0
MOST_SAMPLES = 150


class Room:
    """What the camera sees with nobody in it."""

    def __init__(self, ball_radius_px: float) -> None:
        self._step = 2 * max(round(ball_radius_px / GLANCE_RADIUS_PX / 2), 1)
        self._glances: deque[tuple[float, Bytes]] = deque(maxlen=GLANCES)
        _differs(*np.zeros((2, 0, 0, 3), np.uint8))

    def glance(self, frame: Frame) -> None:
        if not self._glances or frame.t - self._glances[-1][0] >= GLANCE_S:
            self._glances.append((frame.t, frame.sampled(self._step)))

    def clothes(self, frame: Frame, ball_px: Floats, radius_px: float) -> Rgb | None:
        """Of the body that reaches to this ball; None if too little of one shows."""
        rooms = [room for t, room in self._glances if frame.t - t > AIMING_S]
        if len(rooms) < 2:
            return None
        picture = frame.sampled(self._step)
        changed = sum(~_differs(picture, room) for room in rooms) <= len(rooms) // 3
        rows, columns = np.indices(picture.shape[:2])
        radius = radius_px / self._step
        radii = np.hypot(columns - ball_px[0] / self._step, rows - ball_px[1] / self._step) / radius
        body = _reaching(np.asarray(changed), radii) & (radii < BODY_RADII)
        return _main_colour(picture[body], np.pi * radius**2)


@compiled
def _differs(picture: Bytes, room: Bytes) -> Flags:
    differs = np.empty(picture.shape[:2], np.bool_)
    for y in range(picture.shape[0]):
        for x in range(picture.shape[1]):
            both = old = new = 0.0
            for channel in range(3):
                now, was = np.float64(picture[y, x, channel]), np.float64(room[y, x, channel])
                both, old, new = both + now * was, old + was * was, new + now * now
            share = min(max(both / (old + 1), SHADOW_SHARES[0]), SHADOW_SHARES[1])
            differs[y, x] = new - 2 * share * both + share**2 * old > CHANGED_LEVELS**2
    return differs


def _reaching(changed: Flags, radii: Floats) -> Flags:
    """The largest shape that comes near the ball, without its edges and what is as thin as a cue."""
    square = np.ones((3, 3), np.uint8)
    _, labels, sizes, _ = cv2.connectedComponentsWithStats(cv2.dilate(changed.view(np.uint8), square))
    near = np.unique(labels[changed & (radii < BRIDGE_RADII)]).astype(int)
    if not len(near):
        return np.zeros_like(changed)
    shape = changed & (labels == near[sizes[near, cv2.CC_STAT_AREA].argmax()])
    return np.asarray(cv2.erode(shape.view(np.uint8), square) > 0)


def _is_skin(colours: Bytes) -> Flags:
    low, high = zip(SKIN_HUES, SKIN_SATURATIONS, (0, 255), strict=True)
    return np.asarray(cv2.inRange(cv2.cvtColor(colours[None], cv2.COLOR_BGR2HSV), np.array(low), np.array(high))[0] > 0)


def _main_colour(pixels: Bytes, ball_area: float) -> Rgb | None:
    if not len(pixels):
        return None
    samples = pixels[:: len(pixels) // MOST_SAMPLES + 1]
    skin = _is_skin(samples)
    alike = np.linalg.norm(samples[:, None].astype(int) - samples, axis=2) < SAME_COLOUR_LEVELS
    alike &= skin[:, None] == skin
    needed = np.select([skin, samples.max(axis=1) < DARK_LEVEL], [SKIN_AREAS, DARK_AREAS], SLEEVE_AREAS)
    plenty = alike.mean(axis=1) * len(pixels) / ball_area / needed
    if plenty.max() < 1:
        return None
    blue, green, red = np.median(samples[alike[plenty.argmax()]], axis=0).astype(int).tolist()
    return red, green, blue
