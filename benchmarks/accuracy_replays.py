"""A clip's record from its saved observations, so that a change after `vision.observe` is measured with no video."""

import json
from pathlib import Path
from typing import Any

from referee import Setup, build_record, rule_shots
from service.analysis import as_announced
from service.analysis_options import AnalysisOptions
from vision.observations import as_amended
from vision.observe.episode import Episode
from vision.replay import load, reports, saving
from vision.video.file import VideoFile
from vision.whole_video import Watched, watch_video


def write_record(video: Path, arguments: list[str], observed: Path, record: Path) -> None:
    setup, watched = replayed(video, arguments, observed)
    shots = rule_shots(setup, as_announced(setup, watched)) if setup else watched.shots
    record.write_text(json.dumps(build_record(setup, shots)), encoding="utf-8")


def replayed(video: Path, arguments: list[str], observed: Path) -> tuple[Setup | None, Watched]:
    """The video is watched only if nothing is saved at `observed`. Raises InputError."""
    words = [word for argument in arguments for word in argument.split("=", 1)]
    given: dict[str, Any] = {
        flag.removeprefix("--"): value for flag, value in zip(words[::2], words[1::2], strict=True)
    }
    options = AnalysisOptions.parse(**given)
    return options.setup(), _replayed(observed) if observed.exists() else _watched(video, options, observed)


def _watched(path: Path, options: AnalysisOptions, observed: Path) -> Watched:
    settings, part = options.watch_settings(), observed.with_suffix(".part")
    observed.parent.mkdir(parents=True, exist_ok=True)
    with VideoFile(path) as video, saving(part, settings) as save:
        watched = watch_video(video, settings, on_observed=save)
    part.replace(observed)
    return watched


def _replayed(observed: Path) -> Watched:
    table, observations = load(observed)
    seen = reports(table, observations)
    calibration = next(each.calibration for each in reversed(observations) if isinstance(each, Episode))
    return Watched(as_amended(seen), [], calibration, seen)
