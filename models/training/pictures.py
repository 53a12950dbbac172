"""Labelled pictures, and what an existing detector can add to their labels."""

from dataclasses import dataclass, field, replace

import numpy as np

from models.arrays import Floats, Image
from models.detector import Detector

IGNORED = -1  # the kind of a thing that the detector may find or not
SAME_THING_RADII = 0.7  # a detection this near a label is of that label's thing
MISSED_LABEL_SCORE = 0.9  # a detection so sure, with no label, is usually a ball that the labeller missed
EASY_SCORE = 0.8  # a labelled thing that scores less still has something to teach


@dataclass(frozen=True)
class Picture:
    bgr: Image
    things: Floats  # rows of x, y, radius and the index of the kind
    looks: tuple[tuple[str, ...], ...]  # for each thing, the looks that its label allows; none where it has no name
    ball_radius_px: float
    exact: bool  # rendered; drawn boxes are a pixel or two off
    traps: Floats = field(default_factory=lambda: np.empty((0, 2)))  # places where an earlier detector went wrong

    def radii_to(self, places: Floats) -> Floats:
        """From each thing to each of these rows of x and y, in the thing's own radii."""
        return np.asarray(np.linalg.norm(self.things[:, None, :2] - places[:, :2], axis=2) / self.things[:, 2:3])


def review(picture: Picture, detector: Detector) -> Picture:
    """Note where the detector goes wrong; and for drawn labels, tighten the loose ones and excuse the missing ones."""
    detections = detector.find(picture.bgr, picture.ball_radius_px)
    found = np.array([(d.x, d.y, d.radius_px, d.score) for d in detections]).reshape(-1, 4)
    things = picture.things.copy()
    apart = picture.radii_to(found)
    unclaimed, scores = np.ones(len(found), bool), np.zeros(len(things))
    for thing, detection in sorted(np.argwhere(apart < SAME_THING_RADII).tolist(), key=lambda pair: apart[tuple(pair)]):
        if unclaimed[detection] and not scores[thing]:
            unclaimed[detection], scores[thing] = False, found[detection, 3]
            if not picture.exact and scores[thing] >= EASY_SCORE:
                things[thing, :3] = found[detection, :3]
    strays = found[unclaimed]
    excused = (strays[:, 3] >= MISSED_LABEL_SCORE) & (not picture.exact)
    hard = things[(scores < EASY_SCORE) & (things[:, 3] != IGNORED)]
    return replace(
        picture,
        things=np.vstack([things, np.column_stack([strays[excused, :3], np.full(excused.sum(), IGNORED)])]),
        looks=picture.looks + ((),) * int(excused.sum()),
        traps=np.vstack([strays[~excused, :2], hard[:, :2]]),
    )
