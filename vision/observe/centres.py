"""A resting ball's centre to a fraction of a pixel, from its outline; and whether it is round at all."""

import cv2
import numpy as np

from vision.arrays import Bytes, Flags, Floats, length

RAYS = 32
SEARCH_RADII = np.linspace(0.6, 1.4, 17)
LARGEST_SHIFT_RADII = 0.35  # a fit further than this from the detector's centre has caught something else
SCATTER_RADII = 0.07  # edge points further than this from the circle are shadows, stripes or neighbours
FACE_RADII = 0.7  # well inside a blurred edge
FLAT_SHARE = 0.017  # the spread of brightness over a face, by its strongest colour: evenly lit balls have twice this
BURNT_LEVEL = 235  # above this, a camera flattens real balls too
PALE_SHARE = 0.6  # its weakest colour by its strongest: a white ball may have been burnt out, and dimmed afterwards
WHITE_SHARE, DARK_LEVEL = 0.8, 120  # the same share for a white one, and its least level
DRAWN_LEVELS = 2.0  # the spread over a drawn disc: of 700 white and dark balls, the flattest had 2.4, when dimmed
AROUND_RADII = (1.25, 1.6)  # where a ball's shadow shows
UNSHADED_SHARE = 0.95

_ANGLES = np.linspace(0, 2 * np.pi, RAYS, endpoint=False)
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])
_DESIGN = np.column_stack([_DIRECTIONS, np.ones(RAYS)])


def fit_outlines(picture: Bytes, centres: Floats, radii: Floats) -> tuple[Floats, Floats]:
    """The centre and radius of the circle that best follows each ball's edge; the guess itself if none does."""
    reaches = (radii[:, None] * SEARCH_RADII)[:, None, :, None]
    grid = (centres[:, None, None] + _DIRECTIONS[:, None] * reaches).astype(np.float32).reshape(len(radii), -1, 2)
    sampled = cv2.remap(picture, grid[..., 0], grid[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    rays = sampled.reshape(len(radii), RAYS, -1, 3).transpose(3, 0, 1, 2).astype(float, order="C")
    # Hue tells a ball from its shadow; brightness is needed for black and white balls.
    hue = rays / (_size(rays) + 30)
    strength = _size(rays[..., 2:] - rays[..., :-2]) / 255 + 1.5 * _size(hue[..., 2:] - hue[..., :-2])
    steps = SEARCH_RADII[1:-1]
    fits = np.tile([0.0, 0.0, 1.0], (len(radii), 1))
    for window in (0.25, 0.16, 0.12):
        near = strength * np.exp(-0.5 * ((steps - (fits @ _DESIGN.T)[..., None]) / window) ** 2)
        weights = np.square(np.square(near)) + 1e-18
        edges = weights @ steps / weights.sum(axis=2)
        for _ in range(2):
            trust = 1 / (1 + ((edges - fits @ _DESIGN.T) / (SCATTER_RADII + window / 3)) ** 2) ** 2
            weighted = _DESIGN.T * trust[:, None]
            fits = np.linalg.solve(weighted @ _DESIGN, weighted @ edges[..., None])[..., 0]
    fits[length(fits[:, :2]) > LARGEST_SHIFT_RADII] = 0.0, 0.0, 1.0
    return centres + fits[:, :2] * radii[:, None], fits[:, 2] * radii


def _size(colours: Floats) -> Floats:
    """With the channels on the first axis."""
    return np.asarray(np.sqrt((colours * colours).sum(axis=0)))


def are_painted(picture: Bytes, centres: Floats, radii: Floats) -> Flags:
    """Which have neither a highlight nor a shaded side, as discs that are projected or drawn on the picture.

    A camera can flatten a white or a black ball too. So such a disc must also cast no shadow, and a white ball must
    show that the camera does see shade.
    """
    rows = [_face(picture, centre, radius) for centre, radius in zip(centres, radii, strict=True)]
    weakest, strongest, spread, darkest = np.array(rows).reshape(-1, 4).T
    is_flat, is_white = spread < FLAT_SHARE * strongest, (weakest > WHITE_SHARE * strongest) & (weakest > DARK_LEVEL)
    is_telling = (strongest < BURNT_LEVEL) & (weakest < PALE_SHARE * strongest)
    shades_white = (is_white & (spread > FLAT_SHARE * BURNT_LEVEL)).any()
    is_drawn = shades_white & (spread < DRAWN_LEVELS) & (darkest > UNSHADED_SHARE)
    return np.asarray((is_flat & is_telling) | is_drawn)


def _face(picture: Bytes, centre: Floats, radius: float) -> tuple[float, float, float, float]:
    """Its weakest and strongest colour, the spread of its brightness, and the darkest side round it by the usual."""
    reach = int(AROUND_RADII[1] * radius)
    patch = np.asarray(cv2.getRectSubPix(picture, (2 * reach + 1,) * 2, centre.tolist()), float)
    ranges, light = np.hypot(*np.indices(patch.shape[:2]) - reach), patch.mean(axis=2)
    face, around = ranges <= int(FACE_RADII * radius), np.sort(light[(ranges > AROUND_RADII[0] * radius)])
    weakest, _, strongest = np.sort(patch[face].mean(axis=0))
    return weakest, strongest, light[face].std(), around[len(around) // 10] / max(around[len(around) // 2], 1)
