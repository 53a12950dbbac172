"""The options that the commands share."""

from dataclasses import fields
from pathlib import Path
from typing import Annotated, Any

import typer

from service.analysis_options import BALL_SETS, BALLS_BY_GAME, HEADS, RULES, AnalysisOptions


def read(context: typer.Context) -> AnalysisOptions:
    """The values of a command that takes all of the options below."""
    values = {field.name: context.params[field.name] for field in fields(AnalysisOptions)}
    model = values.pop("model")
    return AnalysisOptions.parse(**values, model=Path(model).absolute() if model else None)


def _option(flag: str, metavar: str, panel: str, text: str) -> Any:
    return typer.Option(flag, metavar=metavar, rich_help_panel=panel, help=text, show_default=False)


Game = Annotated[
    str | None, _option("--game", "GAME", "The game", f"{', '.join(BALLS_BY_GAME)}. Without it: no rulings.")
]
Rules = Annotated[str | None, _option("--rules", "RULES", "The game", f"{', '.join(RULES)}. Without it: house.")]
Players = Annotated[
    str | None, _option("--players", "NAMES", "The game", "In order of play, split by commas. The first one breaks.")
]
Peas = Annotated[
    str | None, _option("--peas", "NUMBERS", "The game", "Kelly pool's secret numbers, in the players' order.")
]
TableSize = Annotated[
    str | None,
    _option(
        "--table",
        "SIZE",
        "The table",
        "7ft, 8ft, 9ft, 10ft, 12ft, or mm between the cushions, such as 1881x943. Without it, it is estimated.",
    ),
]
Balls = Annotated[
    str | None, _option("--balls", "SET", "The table", f"{', '.join(BALL_SETS)}. It follows from the game.")
]
Corners = Annotated[
    str | None,
    _option(
        "--corners",
        "X,Y,...",
        "The table",
        "The four pixels where the cushion noses meet, round the table, a short side first. "
        "Without it, they are searched for.",
    ),
]
Head = Annotated[
    str | None, _option("--head", "SIDE", "The table", f"The head (baulk) end in the picture: {', '.join(HEADS)}.")
]
Model = Annotated[
    Path | None, _option("--model", "FILE", "The table", "Your own ball detector, in place of the bundled one.")
]
