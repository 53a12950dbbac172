"""Writes the figures on whole clips into docs/accuracy.md. It judges nothing: `benchmarks.accuracy` does."""

import argparse
import sys
from collections.abc import Callable, Mapping
from pathlib import Path

from benchmarks import accuracy_chances
from benchmarks.accuracy_marks import Marks
from benchmarks.accuracy_runs import WORK, AccuracyRun
from benchmarks.figures import DOCS, markdown_table, write_figures

ROWS = (
    *("found", "shot", "faulty_shot", "contact", "pins", "ruling", "rack", "foul_recall", "called", "false_foul"),
    *("phantom", "silent", "caught", "review", "asked"),
    *("ball_recall", "ball_precision", "ball_name", "ball_misnamed", "ball_mm"),
)
USUAL_SECTIONS = ("real", "rendered", "field")
COPIES = ("darkened", "uneven")
PLOT = "images/chances.svg"

Columns = Mapping[str, AccuracyRun]

SECTIONS: dict[str, Callable[[Path], Columns]] = {
    "real": lambda footage: {
        "Overhead and end views": AccuracyRun(footage / "real", "over,end"),
        "Low corner views": AccuracyRun(footage / "real", "corner"),
    },
    "rendered": lambda footage: {
        "Whole evenings": AccuracyRun(footage / "evenings"),
        "Games": AccuracyRun(footage / "rendered"),
        "Of those, close calls": AccuracyRun(footage / "rendered", only="close-calls"),
    },
    "field": lambda footage: {"Awkward tables": AccuracyRun(footage / "field")},
    "copies": lambda footage: {copy: AccuracyRun(footage / "real", "over,end", copy=copy) for copy in COPIES},
    "corner-copies": lambda footage: {
        copy: AccuracyRun(footage / "real", "corner", copy=copy, given_corners=True) for copy in COPIES
    },
    "own-renders": lambda footage: {
        "Overhead and end views": AccuracyRun(footage / "fresh", "over,end,offset"),
        "Side, corner and low views": AccuracyRun(footage / "fresh", "side,corner,low"),
    },
    "hands": lambda footage: {
        "A rendered player": AccuracyRun(footage / "drawn"),
        "Real arms, pasted": AccuracyRun(footage / "pasted"),
    },
    "chances": lambda footage: {
        "Real footage": AccuracyRun(footage / "real"),
        "Whole evenings": AccuracyRun(footage / "evenings"),
        "Own renders": AccuracyRun(footage / "fresh"),
    },
}


def table(columns: Mapping[str, Marks]) -> str:
    figures = [marks.figures() for marks in columns.values()]
    rows = [
        [f"`{name}`", *(column[name].text if name in column else "-" for column in figures)]
        for name in ROWS
        if any(name in column for column in figures)
    ]
    return markdown_table(["Figure", *columns], [["Clips", *(marks.clips for marks in columns.values())], *rows])


def write_chances(columns: Mapping[str, Marks]) -> None:
    answers = {heading: marks.chances for heading, marks in columns.items()}
    (DOCS / PLOT).write_text(accuracy_chances.plot(answers), encoding="utf-8", newline="\n")
    picture = f"![How often the answers were right, against the chance that was stated]({PLOT})"
    write_figures("accuracy", "chances", f"{picture}\n\n{accuracy_chances.table(answers)}")


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy_page", description=__doc__)
    parser.add_argument("footage", type=Path, help="holds the labelled folders: real, evenings, rendered and field")
    parser.add_argument("--sections", nargs="+", choices=SECTIONS, default=USUAL_SECTIONS)
    parser.add_argument("--records", type=Path, default=WORK, help="keeps the records, in folders of the same names")
    parser.add_argument("--reuse", action="store_true", help="mark the records that are there, and make the rest")
    parser.add_argument("--jobs", type=int, default=1, help="clips to analyse at once")
    options = parser.parse_args(arguments)
    sections = {name: SECTIONS[name](options.footage) for name in options.sections}
    if empty := [run.name for columns in sections.values() for run in columns.values() if not run.clips()]:
        print(f"{options.footage} has no labelled clip for `{empty[0]}`: check the folder.", file=sys.stderr)
        return 2
    for name, columns in sections.items():
        marks = {
            # A run on some of a folder's clips follows the run on all of them.
            heading: run.mark(options.records / run.folder.name, options.reuse or bool(run.only), options.jobs)
            for heading, run in columns.items()
        }
        if name == "chances":
            write_chances(marks)
        else:
            write_figures("accuracy", name, table(marks))
    return 0


if __name__ == "__main__":
    sys.exit(main())
