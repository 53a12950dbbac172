"""Processes that each watch one stretch of a long recording."""

import multiprocessing
import signal
from collections.abc import Callable
from multiprocessing.connection import Connection
from pathlib import Path

from vision.settings import TableProfile, WatchSettings
from vision.stretches import Stretch, watch_stretch
from vision.video.file import VideoFile
from vision.video.part import Damage
from vision.watcher import TableWatcher

TELL_EVERY_S = 5.0  # of the video


class StretchWorker:
    def __init__(self, video: VideoFile, settings: WatchSettings, span_s: tuple[float, float]) -> None:
        self.span_s, self._video, self._settings = span_s, video, settings
        self.reached_s = span_s[0]
        self.stretch: Stretch | None = None  # and None for good, if the process died
        self._process: multiprocessing.process.BaseProcess | None = None
        self._pipe: Connection | None = None

    def start(self, profile: Callable[[], TableProfile]) -> None:
        """It does nothing the second time."""
        if self._process:
            return
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe(duplex=False)
        task = self._video.paths, self._settings, profile(), self.span_s, theirs
        self._process = context.Process(target=_work, args=task, daemon=True)
        self._process.start()
        theirs.close()

    def listen(self, wait_s: float = 0.0) -> bool:
        """Takes in what it has said. Returns whether it is still at work."""
        try:
            while self._pipe and self._pipe.poll(wait_s):
                said, wait_s = self._pipe.recv(), 0.0
                if isinstance(said, float):
                    self.reached_s = said
                else:
                    self.stretch, damage = said
                    self._video.add_damage(damage)
        except (EOFError, OSError):
            self.stop()
        return self._pipe is not None

    def stop(self) -> None:
        if self._process and self._pipe:
            self._process.kill()
            self._process.join()
            self._pipe.close()
            self._pipe = None


def _work(
    paths: list[Path], settings: WatchSettings, profile: TableProfile, span_s: tuple[float, float], pipe: Connection
) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent stops it; if that is killed, the pipe breaks
    told_s = span_s[0]

    def tell(t: float) -> None:
        nonlocal told_s
        if t > told_s + TELL_EVERY_S:
            pipe.send(told_s := float(t))

    with VideoFile(paths, threads=1) as video:
        stretch = watch_stretch(video, TableWatcher(settings, profile), *span_s, tell)
        damage: list[Damage] = [part.damage for part, _ in video.parts]
        pipe.send((stretch, damage))
