"""Render fresh clips with their truth: python -m models.scene FOLDER."""

from pathlib import Path
from typing import Annotated

import typer

from models.errors import ModelError
from models.scene.clips import KINDS, ClipSpec, write_clip
from models.scene.cutouts import cut_out
from models.scene.drawing.views import VIEWS


def _chosen(text: str, known: tuple[str, ...]) -> list[str]:
    names = [name.strip() for name in text.split(",")]
    if unknown := [name for name in names if name not in known]:
        raise typer.BadParameter(f"{unknown[0]!r} is not one of {', '.join(known)}.")
    return names


def main(
    folder: Annotated[Path, typer.Argument(file_okay=False)],
    seed: Annotated[int, typer.Option(help="The first clip's seed; each further clip takes the next.")] = 1,
    clips: Annotated[int, typer.Option(min=1)] = len(KINDS),
    kinds: Annotated[str, typer.Option(help="Taken in turn.")] = ",".join(KINDS),
    views: Annotated[str, typer.Option(help=f"Of {', '.join(VIEWS)}; taken in turn.")] = "over,end,offset,side",
    seconds: Annotated[float, typer.Option(min=1, max=3600, help="No shot begins after this time.")] = 30,
    height: Annotated[int, typer.Option(min=180, max=2160, help="Of the 16:9 picture, in pixels.")] = 720,
    barrel: Annotated[float | None, typer.Option(min=0, max=1, help="Lens distortion; 0.5 is strong.")] = None,
    evenings: Annotated[bool, typer.Option("--evenings", help="Rack after rack, with players who walk about.")] = False,
    lapses: Annotated[float | None, typer.Option(min=0, max=1, help="How careless of the rules they are.")] = None,
    people: Annotated[Path | None, typer.Option(help="Stills from which to cut the players of `hands`.")] = None,
) -> None:
    """Render games and drills in random venues, each with a truth file."""
    kind_names, view_names = _chosen(kinds, KINDS), _chosen(views, VIEWS)
    size_wh = (round(height * 8 / 9) * 2, height // 2 * 2)
    try:
        cutouts = tuple(cut_out(people)) if people else ()
    except ModelError as error:
        raise typer.BadParameter(str(error)) from error
    folder.mkdir(parents=True, exist_ok=True)
    for index in range(clips):
        kind, view = kind_names[index % len(kind_names)], view_names[index % len(view_names)]
        path = folder / f"{kind}-{view}-{seed + index}.mp4"
        clip = ClipSpec(kind, view, seed + index, size_wh, seconds, barrel, evenings, lapses, cutouts)
        labels = write_clip(path, clip)
        typer.echo(f"{path}: {len(labels['shots'])} shots")


if __name__ == "__main__":
    typer.run(main)
