"""Fits the weights of the signs that tell a stroke from a hand, by logistic regression on labelled renders."""

import argparse
import json
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks.accuracy_labels import Labels
from benchmarks.accuracy_replays import replayed
from vision.arrays import Floats
from vision.explain.signs import Signs, signs_of
from vision.explain.strokes import WEIGHTS_FILE, readings
from vision.observe.episode import Episode
from vision.replay import load, steps
from vision.tracks.following import TrackSet, follow

EARLY_S = 1.5  # a stroke that a player hides can seem to begin this much too soon
# First guesses, in log odds. They stand for signs that renders seldom show, and keep like signs from cancelling.
FOR = ("shaft", "address", "held, body", "nudges", "sends", "untouched", "opens the view")
AGAINST = ("hand", "held, hand", "alone, held", "alone, gone", "alone, joined", "alone, escorted")
IMPOSSIBLE = ("alone, stopped", "others rolling", "sweeping", "racking")
GUESSES = dict.fromkeys(FOR, 3.0) | dict.fromkeys(AGAINST, -4.0) | dict.fromkeys(IMPOSSIBLE, -8.0)
SPREAD = 1.0  # of a weight about its guess
# Renders nearly always show the cue and the cue ball. A real camera does not, so some examples are repeated without.
CUE_HIDDEN_ONE_IN, BALL_HIDDEN_ONE_IN = 12, 20
NEWTON_STEPS = 50  # each moves a weight by 1 at most, and none has further than 10 to go

Example = tuple[Signs, bool]


def examples(labels_file: Path, observed: Path) -> list[Example]:
    labels, saved = Labels.model_validate_json(labels_file.read_bytes()), observed / labels_file.name.split(".")[0]
    saved = saved.with_suffix(".observed")
    if not saved.exists():
        replayed(labels_file.with_name(labels.video), labels.options(False), saved)
    spans = [(shot.start, shot.end or shot.start) for shot in labels.shots if shot.kind == "stroke"]
    return [example for scene in with_cue_balls_unseen(list(_scenes(saved))) for example in _tried(scene, spans)]


def with_cue_balls_unseen(scenes: list[TrackSet]) -> list[TrackSet]:
    some = scenes[BALL_HIDDEN_ONE_IN // 2 :: BALL_HIDDEN_ONE_IN]
    return scenes + [replace(scene, tracks=[t for t in scene.tracks if t.name != "cue"]) for scene in some]


def _tried(scene: TrackSet, spans: list[tuple[float, float]]) -> Iterator[Example]:
    """The readings as far as the true one, as no later one is asked about."""
    for stroke in readings(scene):
        is_true = any(start - EARLY_S < stroke.start < end for start, end in spans)
        yield signs_of(stroke), is_true
        if is_true:
            break


def _scenes(saved: Path) -> Iterator[TrackSet]:
    """At each look that settled an episode."""
    for table, observed, _, after in steps(*load(saved)):
        if isinstance(observed, Episode) and after.waiting is None and any(observed.left_t):
            yield table.names.named_tracks(follow(observed.knowing(table.pieces, table.lessons)))[0]


def fitted(found: list[Example]) -> dict[str, float]:
    blinded = [(signs | {"shaft": 0.0, "address": 0.0}, truth) for signs, truth in found[::CUE_HIDDEN_ONE_IN]]
    found = found + blinded
    names = sorted({name for signs, _ in found for name in signs}.union(GUESSES))
    rows = np.array([[signs.get(name, 0.0) for name in names] for signs, _ in found])
    truths = np.array([is_stroke for _, is_stroke in found])
    weights = guesses = np.array([GUESSES.get(name, 0.0) for name in names])
    for _ in range(NEWTON_STEPS):
        chances = _chances(rows @ weights)
        curvature = (rows.T * chances * (1 - chances)) @ rows + np.eye(len(names)) / SPREAD**2
        step = np.linalg.solve(curvature, rows.T @ (truths - chances) - (weights - guesses) / SPREAD**2)
        weights = weights + step / max(np.abs(step).max(), 1)  # a long step overshoots
    return dict(zip(names, weights.round(2).tolist(), strict=True))


def _chances(log_odds: Floats) -> Floats:
    return np.asarray((1 + np.tanh(log_odds / 2)) / 2)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.fit_signs", description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", help="of clips from `python -m models.scene`")
    parser.add_argument("--observed", type=Path, required=True, help="where observations are kept, by folder")
    parser.add_argument("--write", action="store_true", help="ship the weights")
    options = parser.parse_args()
    files = [file for folder in options.folders for file in sorted(folder.glob("*.truth.json"))]
    with ProcessPoolExecutor() as pool:
        by_clip = pool.map(examples, files, [options.observed / file.parent.name for file in files])
        found = [example for each in by_clip for example in each]
    if not found:
        parser.error("Nothing moved in these folders' clips, or they have no NAME.truth.json.")
    text = json.dumps(fitted(found), indent=2) + "\n"
    print(f"{text}From {len(found)} readings, {sum(is_stroke for _, is_stroke in found)} of them strokes.")
    if options.write:
        WEIGHTS_FILE.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
