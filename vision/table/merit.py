"""How like a table a surveyed outline is."""

from dataclasses import dataclass

import numpy as np

from vision.arrays import Floats, Picture
from vision.table.calibration import NOSE_HEIGHT_MM
from vision.table.cloth import bed_colours, cloth_likeness, is_bare, sampled
from vision.table.cloth_edge import CUSHION_MM, face_shown
from vision.table.outline import Outline
from vision.table.pockets import OFF_CENTRE_MM, SidePockets
from vision.table.strips import ALONG
from vision.table.survey import Survey

_LEAST_SIDE = 0.15  # share of each side on which the cloth's edge or a nose must show
_LEAST_BARE = 0.5  # share of the bed: a player lying on it leaves more
_COST_OF_A_FEATURE = 12.0  # the oddness of pose that one more whole edge, nose or side pocket makes up for
_LEAST_FEATURES = 1.2  # noses and side pockets, below which the rest counts for less
_DYED = 80.0  # grey levels between the strongest and the weakest channel
_HIDDEN_NOSE = 0.2  # what a line on a near cushion counts for: a glint on a rail looks the same
_OFF_CENTRE_COST = 1.5  # features, when both side pockets are far off the same way
_OVERRUN_COST = 2.5  # features, for a side with cloth beyond all of it
_CLIMB_MM = 8.0  # how much higher than the nose a rail may be
_ON_BED_MM, _ON_RAIL_MM = -80.0, np.array([15.0, 25.0, 35.0])  # from the foot of a cushion, and from its back


@dataclass(frozen=True)
class Judged:
    survey: Survey
    pockets: SidePockets
    merit: float  # up to 11: four straight edges and dyed cloth; and what a banner lacks, four noses and two pockets

    @property
    def errors_mm(self) -> Floats:
        """The survey's, or more if the side pockets are off the middle: an end is then misplaced."""
        off_mm, found = abs(self.pockets.footward_mm), self.survey
        unproven = (found.nose_shares * face_shown(found.outline.lean) < _LEAST_SIDE) & (np.arange(4) % 2 == 0)
        errors_mm: Floats = np.maximum(found.errors_mm, 2 * off_mm * unproven * (off_mm > OFF_CENTRE_MM))
        return errors_mm


def judged(picture: Picture, found: Survey) -> Judged:
    outline = found.outline
    pockets, colours = SidePockets.of(picture, outline), bed_colours(picture, outline)
    cloth = np.median(colours, axis=0)
    least_side = np.maximum(found.edge_shares, found.nose_shares).min()
    if least_side < _LEAST_SIDE or is_bare(colours, cloth).mean() < _LEAST_BARE:
        return Judged(found, pockets, 0.0)
    features = found.nose_shares @ np.maximum(face_shown(outline.lean), _HIDDEN_NOSE) + pockets.centred.sum()
    faults = (
        outline.pose.cost / _COST_OF_A_FEATURE
        + _OVERRUN_COST * _overrun(picture, outline).sum()
        + _OFF_CENTRE_COST * np.interp(abs(pockets.footward_mm) / OFF_CENTRE_MM, [1, 2], [0, 1])
    )
    total = found.edge_shares.sum() + features + min(np.ptp(cloth) / _DYED, 1) - faults
    return Judged(found, pockets, float(total * min(features / _LEAST_FEATURES, 1)))


def _overrun(picture: Picture, outline: Outline) -> Floats:
    """For each side, the share on which cloth goes on where the rail should be: that side is a cue, or a nose.

    Some rails are the colour of the cloth, so it counts only what the other sides lack.
    """
    shares = np.zeros(4)
    for side, lean in enumerate(outline.lean):
        back_mm = CUSHION_MM + _CLIMB_MM * lean + 2 * outline.pixel_mm[side]
        out_mm = np.array([_ON_BED_MM - NOSE_HEIGHT_MM * max(lean, 0), *(back_mm + _ON_RAIL_MM)])
        colours = sampled(picture, outline.on_side(side, ALONG[:, None], out_mm[None]))
        shares[side] = cloth_likeness(colours[:, 1:], np.median(colours[:, 0], axis=0)).mean()
    excess: Floats = np.maximum(shares - np.sort(shares)[-2], 0)
    return excess
