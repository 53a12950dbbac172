"""`cueref stats`: players' statistics and earned cards, from shot records."""

from pathlib import Path
from typing import Annotated

import typer

from service.cli.break_and_run import Json


def register(app: typer.Typer) -> None:
    app.command()(stats)


def stats(
    records: Annotated[
        list[Path], typer.Argument(metavar="RECORD...", help="From `analyze --game` or `rule`.", show_default=False)
    ],
    json: Json = None,
    cards: Annotated[
        Path | None,
        typer.Option("--cards", metavar="OUT", help="Write the earned Break & Run cards, as .csv or .json."),
    ] = None,
) -> None:
    """Print each player's statistics over some matches."""
    from service.cards.recorded import report

    report(records, json, cards)
