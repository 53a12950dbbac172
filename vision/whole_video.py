"""Watches a recording from start to end; a long one in stretches, side by side."""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import pairwise

from referee.errors import InputError
from referee.shots import Shot
from vision.memory import give_back_memory
from vision.observations import Notice, ShotSeen, as_amended
from vision.observe.episode import Observed
from vision.settings import WatchSettings
from vision.stretch_workers import StretchWorker
from vision.stretches import Stretch, watch_stretch
from vision.table import Calibration
from vision.video.file import VideoFile
from vision.watcher import TableWatcher

SHORTEST_STRETCH_S = 180.0  # a shorter one would not repay its process's start, and its lead
OPENING_S = 60.0  # the longest that the other watchers wait for the first to learn which end is the head
LISTEN_EVERY_S = 1.0  # often enough for a progress bar


@dataclass(frozen=True)
class Watched:
    shots: list[Shot]
    notices: list[Notice]
    calibration: Calibration
    reports: list[ShotSeen]  # as a live table would have had them: first reports and amendments, in order


def watch_video(
    video: VideoFile,
    settings: WatchSettings,
    on_progress: Callable[[float], None] | None = None,
    on_observed: Callable[[Observed], None] | None = None,
    jobs: int = 1,
) -> Watched:
    """Every shot in a recording. `on_progress` is given the seconds watched. `jobs` is the most processes to use."""
    count = 1 if on_observed else max(min(jobs, int(video.duration_s / SHORTEST_STRETCH_S)), 1)
    joins_s = [*(video.duration_s * index / count for index in range(1, count)), math.inf]
    with ExitStack() as stack:
        workers = [StretchWorker(video, settings, span_s) for span_s in pairwise(joins_s)]
        for worker in workers:
            stack.callback(worker.stop)
        watching = _Watching(video, settings, workers, on_progress or (lambda _: None))
        whole = watching.whole(TableWatcher(settings, on_observed=on_observed), joins_s[0])
    give_back_memory()
    if whole.profile.calibration is None:
        raise InputError(watching.refusal)
    observations = whole.observations()
    reports = [seen for seen in observations if isinstance(seen, ShotSeen)]
    notices = [notice for notice in observations if isinstance(notice, Notice)]
    return Watched(as_amended(reports), notices, whole.profile.calibration, reports)


@dataclass
class _Watching:
    video: VideoFile
    settings: WatchSettings
    workers: list[StretchWorker]
    on_progress: Callable[[float], None]
    refusal: str = ""
    own_s: float = 0.0  # how far the first watcher has come

    def whole(self, watcher: TableWatcher, end_s: float) -> Stretch:
        whole = watch_stretch(self.video, watcher, 0.0, end_s, lambda t: self._after_frame(watcher, t))
        self.refusal = watcher.refusal
        for worker in self.workers:
            if whole.end_s < worker.span_s[1]:
                whole = whole.then(self._following(whole, worker))
        return whole

    def _after_frame(self, watcher: TableWatcher, t: float) -> None:
        if t // LISTEN_EVERY_S > self.own_s // LISTEN_EVERY_S:
            is_known = t > OPENING_S or (watcher.calibration is not None and watcher.calibration.head_known)
            for worker in self.workers if is_known else ():
                worker.start(watcher.profile)
                worker.listen()
        self.own_s = t
        self._report()

    def _following(self, earlier: Stretch, worker: StretchWorker) -> Stretch:
        """Watched again here if its process died, or took the table to lie otherwise, as after a camera is moved."""
        while worker.listen(LISTEN_EVERY_S):
            self._report()
        if worker.stretch and earlier.meets(worker.stretch):
            return worker.stretch
        watcher = TableWatcher(self.settings, earlier.profile)
        return watch_stretch(self.video, watcher, earlier.end_s, worker.span_s[1], lambda _: self._report())

    def _report(self) -> None:
        self.on_progress(self.own_s + sum(worker.reached_s - worker.span_s[0] for worker in self.workers))
