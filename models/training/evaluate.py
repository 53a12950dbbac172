"""Mark a trained pair of networks on pictures that they were not trained on."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from models.appearance import BallReader
from models.assignment import UNPAIRED, gainful_columns
from models.detector import KINDS, SURE_SCORE, Detector
from models.looks import LOOKS
from models.training.pictures import IGNORED, Picture

FOUND_RADII = 1.0  # a detection further than this from a label is of something else

Figures = dict[str, float]


def evaluate(model: Path, pictures: Sequence[Picture]) -> Figures:
    """Recall, precision, the median error of a centre, and the share of looks read right from one crop alone."""
    detector, reader = Detector(model), BallReader(model)
    marks: dict[str, list[float]] = {"recall": [], "precision": [], "kind": [], "look": []}
    errors = []
    for picture in pictures:
        detections = [d for d in detector.find(picture.bgr, picture.ball_radius_px) if d.score >= SURE_SCORE]
        found = np.array([(d.x, d.y, d.radius_px) for d in detections]).reshape(-1, 3)
        apart = picture.radii_to(found)
        taken = gainful_columns(FOUND_RADII - apart).tolist()
        pairs = {thing: detection for thing, detection in enumerate(taken) if detection != UNPAIRED}
        appearances = reader.read(picture.bgr, found[:, :2], found[:, 2])
        marks["precision"] += [index in pairs.values() for index in range(len(found))]
        for thing in np.flatnonzero(picture.things[:, 3] != IGNORED).tolist():
            marks["recall"].append(thing in pairs)
            if thing in pairs:
                errors.append(apart[thing, pairs[thing]])
                marks["kind"].append(KINDS.index(detections[pairs[thing]].kind) == picture.things[thing, 3])
            if thing in pairs and picture.looks[thing]:
                odds = appearances[pairs[thing]].odds
                marks["look"].append(sum(odds[LOOKS.index(look)] for look in picture.looks[thing]) > 0.5)
    figures = {name: float(np.mean(values)) for name, values in marks.items() if values}
    if errors:
        figures["centre_error_radii"] = float(np.median(errors))
    return {name: round(value, 4) for name, value in figures.items()}
