"""As `benchmarks.recovery`, on the saved observations of filmed evenings, with the camera's own mistakes in them.

python -m benchmarks.recovery_filmed FOLDER --observed DIR [--write]
"""

import argparse
import sys
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import product
from pathlib import Path

from benchmarks.accuracy_labels import LabelledShot, Labels
from benchmarks.accuracy_marks import START_WITHIN_S
from benchmarks.accuracy_replays import replayed
from benchmarks.accuracy_runs import AccuracyRun
from benchmarks.figures import write_figures
from benchmarks.racks import Played, TrueEvening
from benchmarks.recovery import FAULTS, falls_short, follow, recovery_table, spoil
from referee.errors import InputError
from referee.shots import Shot


def filmed_evenings(folder: Path, observed: Path) -> Iterator[TrueEvening]:
    for labels in AccuracyRun(folder).clips():
        video = folder / labels.video
        if any(label.rack is not None for label in labels.shots):
            with suppress(InputError):  # no table was found, so there is nothing to spoil
                setup, watched = replayed(video, labels.args, observed / f"{video.stem}.observed")
                assert setup is not None
                yield TrueEvening(video.stem, setup, [_played(shot, labels) for shot in watched.shots])


def _played(shot: Shot, labels: Labels) -> Played:
    def is_it(label: LabelledShot) -> bool:
        return abs(label.start - (shot.start or 0)) <= START_WITHIN_S and (label.kind == "stroke") == is_stroke

    is_stroke = shot.kind == "stroke"
    label = next(filter(is_it, labels.shots), None)
    return Played(shot, label.ruling, label.rack) if label else Played(shot)


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="evenings, each with a NAME.truth.json")
    parser.add_argument("--observed", type=Path, required=True, help="their observations; those it lacks are saved")
    parser.add_argument("--places", type=int, default=3, help="at which each fault is tried in each rack")
    parser.add_argument("--show", action="store_true", help="list the racks that went wrong")
    parser.add_argument("--write", action="store_true", help="write the figures into the docs")
    given = parser.parse_args(arguments)
    marks = {fault: Counter[str]() for fault in FAULTS}
    for followed in map(follow, filmed_evenings(given.folder, given.observed)):
        for rack, fault, place in product(followed.evening.racks, FAULTS, range(given.places)):
            marks[fault].update(spoil(followed, fault, rack, given.show, place) or {})
    table, total = recovery_table(marks)
    print(table)
    if given.write:
        write_figures("accuracy", "recovery-filmed", table)
    return int(falls_short(total))


if __name__ == "__main__":
    sys.exit(main())
