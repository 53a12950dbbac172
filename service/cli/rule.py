"""`cueref rule`: rulings on a list of shots, with no video."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import typer

from referee.errors import InputError
from service.outputs import check_writable
from service.records import read_record, write_record


def register(app: typer.Typer) -> None:
    app.command()(rule)


def rule(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A shot record: your own, or one from `analyze`.", show_default=False)
    ],
    json: Annotated[
        Path | None,
        typer.Option(
            "--json", metavar="OUT", help="Write the record, with a ruling on each entry.", show_default=False
        ),
    ] = None,
) -> None:
    """Rule on a list of shots, with no video."""
    from referee import rule_record

    if json:
        check_writable(json)  # it may be the input: everything in that is kept
    record = read_record(file)
    try:
        ruled = rule_record(record)
    except InputError as error:
        raise InputError(f"{file}: {error}") from None
    if json:
        write_record(json, ruled)
    if not (json and json.exists() and not json.is_file()):  # the record itself has gone to a pipe or the screen
        print("\n".join(_lines(ruled)))


def _lines(record: Mapping[str, Any]) -> Iterator[str]:
    rulings = [entry["ruling"] for entry in record["shots"]]
    for number, ruling in enumerate(rulings, 1):
        if ruling["review"] or ruling["reasons"] != ["lawful_handling"]:
            yield f"{number:>4}  {ruling['sentence']}"
            yield from (f"      Review: {doubt}" for doubt in ruling["doubts"])
            yield from (f"      {warning}" for warning in ruling["warnings"])
    fouls, reviews = (sum(ruling[key] for ruling in rulings) for key in ("foul", "review"))
    yield f"Entries: {len(rulings)}. Fouls: {fouls}. For review: {reviews}."
    if rulings and any(rulings[-1]["scores"].values()):
        yield f"Score: {', '.join(f'{name} {score}' for name, score in rulings[-1]['scores'].items())}."
