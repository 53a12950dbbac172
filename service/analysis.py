"""A video file in, a ruled record out. The command line, batches and uploads all come through here."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from referee import Match, Setup, build_record, rule_shots
from referee.entries import Correction
from referee.shots import Announced, Shot
from service.analysis_options import AnalysisOptions
from service.printable import printable
from vision.video.file import VideoFile
from vision.whole_video import Watched, watch_video

OnProgress = Callable[[float], None]  # is given the share done, from 0 to 1; raise from it to cancel
Videos = str | Path | Sequence[str | Path]  # one file, or the parts of one recording in order


def analyze(video: Videos, *, on_progress: OnProgress | None = None, **options: Any) -> dict[str, Any]:
    """The record of a video, as `cueref analyze --json` writes it. Raises InputError.

    The options are the command's own: `analyze("final.mp4", game="9-ball", players=["Ana", "Bo"], race=(5, 3))`.
    """
    return analyze_video(video, AnalysisOptions.parse(**options), on_progress)


def watch_file(
    path: Videos, options: AnalysisOptions, on_progress: OnProgress | None = None, jobs: int = 1
) -> tuple[Watched, VideoFile]:
    """The shots as they were seen, and the video, closed, for its length and its warnings."""
    with VideoFile(path) as video:

        def report(seconds: float) -> None:
            if on_progress:
                on_progress(min(seconds / video.duration_s, 1.0) if video.duration_s else 0.0)

        watched = watch_video(video, options.watch_settings(), report, jobs=jobs)
    setup = options.setup()
    return replace(watched, shots=as_announced(setup, watched)) if setup else watched, video


def analyze_video(
    path: Videos, options: AnalysisOptions, on_progress: OnProgress | None = None, jobs: int = 1
) -> dict[str, Any]:
    """The record, ready for JSON. A long video is shared among as many as `jobs` processes."""
    setup = options.setup()
    watched, video = watch_file(path, options, on_progress, jobs)
    record = build_record(setup, watched.shots if setup is None else rule_shots(setup, watched.shots))
    shots = record.pop("shots")
    return record | {
        "video": _described(video),
        "warnings": video.warnings,
        "notices": [asdict(notice) for notice in watched.notices],
        "calibration": watched.calibration.model_dump(mode="json"),
        "shots": shots,
    }


def as_announced(setup: Setup, watched: Watched) -> list[Shot]:
    """The shots as they stand in the end, each with what a live table would have said of its first report."""
    if len(watched.reports) == len(watched.shots):
        return watched.shots
    live, said, last = Match(setup), [], 0
    for seen in watched.reports:
        if seen.amends:
            live.append(Correction(id=last, entry=seen.shot, amends=True))
        elif ruled := live.append(seen.shot).ruled:
            last = ruled.id
            said.append(Announced(foul=ruled.ruling.foul, review=ruled.ruling.review))
    return [shot.model_copy(update={"announced": first}) for shot, first in zip(watched.shots, said, strict=True)]


def _described(video: VideoFile) -> dict[str, Any]:
    names = [printable(path.name) for path in video.paths]
    described = {"name": names[0], "duration_s": round(video.duration_s, 3), "size_wh": [*video.size_wh]}
    return described | {"parts": names} if len(names) > 1 else described
