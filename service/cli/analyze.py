"""`cueref analyze`: referee a video file."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from referee.errors import InputError
from service.analysis_options import AnalysisOptions
from service.cli.loading import loading, on_compiling
from service.cli.options import NamingGames, with_analysis_options
from service.outputs import check_writable, is_stream
from service.provenance import is_of_videos, sealed, untouched_record, video_id
from service.records import write_record

if TYPE_CHECKING:
    from rich.progress import Progress

MP4_SUFFIXES = (".mp4", ".m4v", ".mov")
CORES_A_JOB = 2  # one decodes, and one analyses
MOST_JOBS, MOST_USUAL_JOBS = 64, 8  # each takes about 350 MB
JOBS_HELP = "Processes that share a long recording. Without it: one for every two cores."

Videos = Annotated[
    list[Path],
    typer.Argument(metavar="VIDEO...", help="A recording of the table, or its parts in order.", show_default=False),
]


def register(app: typer.Typer) -> None:
    app.command(cls=NamingGames)(analyze)


@with_analysis_options
def analyze(
    options: AnalysisOptions,
    videos: Videos,
    json: Annotated[Path | None, typer.Option(metavar="OUT", help="Write the record of every shot.")] = None,
    render: Annotated[Path | None, typer.Option(metavar="OUT.mp4", help="Write the video with it all drawn.")] = None,
    jobs: Annotated[int | None, typer.Option(metavar="N", min=1, max=MOST_JOBS, help=JOBS_HELP)] = None,
) -> None:
    """Find the table and every shot in a video. With --game, rule on each."""
    in_use = [*videos, options.model] if options.model else [*videos]
    for output in filter(None, (json, render)):
        check_writable(output, in_use)
        in_use.append(output)
    if render:
        check_mp4("--render", render)
    _run(videos, options, json, render, jobs)


def check_mp4(option: str, path: Path) -> None:
    if path.suffix.lower() not in MP4_SUFFIXES:
        raise InputError(f"{option} writes an MP4 file: end the name with .mp4, not {path.name}.")


def watch(videos: list[Path], options: AnalysisOptions, bars: "Progress", jobs: int | None = None) -> dict[str, Any]:
    from service.analysis import analyze_video

    jobs = jobs or min(max((os.cpu_count() or 1) // CORES_A_JOB, 1), MOST_USUAL_JOBS)
    watching = bars.add_task("Watching", total=1)
    with on_compiling(lambda share: bars.update(watching, completed=share, description="Preparing (first run only)")):
        return analyze_video(
            videos, options, lambda share: bars.update(watching, completed=share, description="Watching"), jobs
        )


def _run(
    videos: list[Path], options: AnalysisOptions, json: Path | None, render: Path | None, jobs: int | None
) -> None:
    with loading():
        import service.analysis  # noqa: F401
        from service.cli.shot_table import print_shots
        from service.progress import progress_bars

    ids = [video_id(video) for video in videos]  # taken first: a file may still be growing
    with progress_bars() as bars:
        record = watch(videos, options, bars, jobs)
        warnings = [*record["warnings"]]
        if json:
            write_record(json, sealed(record, ids), keep_old=not is_of_videos(untouched_record(json), videos))
        if render:
            from service.drawing import font_warnings, render_video

            drawing = bars.add_task("Drawing", total=1)
            render_video(
                videos,
                record["shots"],
                render,
                notices=record["notices"],
                on_progress=lambda share: bars.update(drawing, completed=share),
            )
            warnings += font_warnings(record.get("players") or ())
    if not (json and is_stream(json)):  # or the table would run into the record
        print_shots(record)
    for warning in warnings:
        print(f"Warning: {warning}", file=sys.stderr)
