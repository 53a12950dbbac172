"""How like a table a surveyed outline is."""

from dataclasses import replace

import cv2
import numpy as np

from vision.arrays import Floats, Picture
from vision.table.cloth_edge import CUSHION_MM, cloth_likeness, face_shown
from vision.table.outline import Outline
from vision.table.survey import Survey

_LEAST_SIDE = 0.2  # share of each side on which the cloth's edge or a nose must show
_LEAST_BARE = 0.5  # share of the bed: a player lying on it leaves more
_LIKE_CLOTH = 0.5
_VIGNETTING = 1.5  # lamps light the middle of a table this much better than its corners, or more
_COST_OF_A_FEATURE = 12.0  # the oddness of pose that one more whole edge, nose or side pocket makes up for
_LEAST_FEATURES = 1.2  # noses and side pockets, below which the rest counts for less
_DYED = 80.0  # grey levels between the strongest and the weakest channel
_HIDDEN_NOSE = 0.2  # what a line on a near cushion counts for: a glint on a rail looks the same
_POCKET_CONTRAST = 0.25  # change of colour, as a share of the cushion's, that makes a plain side pocket
_POCKET_ALONG = np.linspace(-0.08, 0.08, 65)  # shares of a side, from its middle
_CUSHION_SAMPLES = 12  # at each end of those: past the widest pocket
_OFF_CENTRE_MM = 25.0  # a side pocket this far from the middle suggests that one end is wrong


def merit(picture: Picture, found: Survey) -> float:
    """Up to 11, for four straight edges and dyed cloth; and for what a banner lacks: four noses, two side pockets."""
    outline = found.outline
    bare, cloth = _bed(picture, outline)
    if np.maximum(found.edge_shares, found.nose_shares).min() < _LEAST_SIDE or bare < _LEAST_BARE:
        return 0.0
    plainness, off_centre_mm = side_pockets(picture, outline)
    pockets = plainness * (0.3 + 0.7 / (1 + (off_centre_mm / _OFF_CENTRE_MM) ** 2))
    noses = found.nose_shares * np.maximum(face_shown(outline.lean), _HIDDEN_NOSE)
    features = noses.sum() + pockets[1::2].sum()
    dyed = min(np.ptp(cloth) / _DYED, 1)
    total = found.edge_shares.sum() + features + dyed - outline.pose.cost / _COST_OF_A_FEATURE
    return float(total * min(features / _LEAST_FEATURES, 1))


def checked_by_pockets(picture: Picture, found: Survey) -> Survey:
    """With larger errors if both side pockets are off the middle: an end that showed no nose is then misplaced."""
    plainness, off_centre_mm = side_pockets(picture, found.outline)
    left, right = off_centre_mm[1], -off_centre_mm[3]
    agreed_mm = min(abs(left), abs(right))
    if plainness[1::2].min() < 1 or left * right < 0 or agreed_mm < _OFF_CENTRE_MM:
        return found
    unproven = (found.nose_shares * face_shown(found.outline.lean) < _LEAST_SIDE) & (np.arange(4) % 2 == 0)
    return replace(found, errors_mm=np.maximum(found.errors_mm, 2 * agreed_mm * unproven))


def side_pockets(picture: Picture, outline: Outline) -> tuple[Floats, Floats]:
    """For each side: how plainly, 0 to 1, its cushion is broken near the middle; and how far from the middle."""
    out_mm = CUSHION_MM * np.linspace(0.3, 1.3, 7)
    plainness, off_centre_mm = np.zeros(4), np.zeros(4)
    for side in range(4):
        colours = _sample(picture, outline.on_side(side, 0.5 + _POCKET_ALONG[:, None], out_mm[None]))
        before, after = colours[:_CUSHION_SAMPLES].mean(axis=0), colours[-_CUSHION_SAMPLES:].mean(axis=0)
        broken = np.minimum(*(np.median(np.linalg.norm(colours - end, axis=2), axis=1) for end in (before, after)))
        uneven = np.median(np.linalg.norm(before - after, axis=1))
        deepest = broken[_CUSHION_SAMPLES:-_CUSHION_SAMPLES].max()
        plainness[side] = (deepest - uneven) / (np.linalg.norm(before, axis=1).max() + 10) / _POCKET_CONTRAST
        gap = np.clip(broken - deepest / 2, 0, deepest / 4) + 1e-9
        off_centre_mm[side] = gap @ _POCKET_ALONG / gap.sum() * outline.size_mm[1 - side % 2]
    return np.clip(plainness, 0, 1), off_centre_mm


def _bed(picture: Picture, outline: Outline) -> tuple[float, Floats]:
    """The share of the bed that is cloth of one colour, and that colour."""
    shares = np.stack(np.meshgrid(np.linspace(0.04, 0.96, 24), np.linspace(0.08, 0.92, 12)), axis=2)
    colours = _sample(picture, outline.to_px(shares * outline.size_mm))
    cloth = np.median(colours, axis=(0, 1))
    exposure = np.clip(colours.sum(axis=2, keepdims=True) / (cloth.sum() + 1), 1 / _VIGNETTING, _VIGNETTING)
    return float((cloth_likeness(colours / exposure, cloth) > _LIKE_CLOTH).mean()), cloth


def _sample(picture: Picture, grid_px: Floats) -> Floats:
    samples = cv2.remap(picture, grid_px.astype(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return samples.astype(np.float32)
