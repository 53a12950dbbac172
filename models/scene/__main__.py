"""Render fresh whole games with their truth: python -m models.scene FOLDER."""

from pathlib import Path
from typing import Annotated

import typer

from models.scene.clips import GAMES, write_game
from models.scene.views import VIEWS


def _chosen(text: str, known: tuple[str, ...]) -> list[str]:
    names = text.split(",")
    if unknown := [name for name in names if name not in known]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(known)}.")
    return names


def main(
    folder: Path,
    seed: Annotated[int, typer.Option(help="The first clip's seed; each further clip takes the next.")] = 1,
    clips: Annotated[int, typer.Option(min=1)] = 5,
    games: Annotated[str, typer.Option(help="Taken in turn.")] = ",".join(GAMES),
    views: Annotated[str, typer.Option(help="Taken in turn.")] = "over,end,offset,side",
    shots: Annotated[int, typer.Option(min=1, help="Stop a game that nobody has won after this many.")] = 20,
    height: Annotated[int, typer.Option(min=180, max=2160, help="Of the 16:9 picture, in pixels.")] = 720,
) -> None:
    """Render whole games in random venues, each with a truth file."""
    game_names, view_names = _chosen(games, GAMES), _chosen(views, VIEWS)
    size_wh = (round(height * 8 / 9) * 2, height // 2 * 2)
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(clips):
        game, view = game_names[index % len(game_names)], view_names[index % len(view_names)]
        path = folder / f"{game}-{view}-{seed + index}.mp4"
        labels = write_game(path, game, view, seed + index, size_wh, shots)
        typer.echo(f"{path}: {len(labels['shots'])} shots")


if __name__ == "__main__":
    typer.run(main)
