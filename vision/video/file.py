"""Reads a recording, in one file or in several, as frames that are decoded ahead of whoever uses them."""

import math
import os
import queue
import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from functools import partial
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Self

from referee.errors import InputError
from vision.video.clock import SAME_TIME_S
from vision.video.frame import Frame
from vision.video.part import Damage, VideoPart
from vision.video.thinning import Thinning

# Decoding goes on while the table is looked at, for as long as there is memory for the pictures that wait.
PICTURES_BYTES = 90_000_000
HELD_PICTURES = 20  # the decoder and the analysis take as much memory as this many
FEWEST_AHEAD = 2
MOST_AHEAD = 96
LONGEST_GAP_S = 3600.0  # parts whose stamps lie further apart than this are not on one clock


class VideoFile:
    """A local video: one file, or the parts of one recording, in order. Times run on from each part to the next."""

    def __init__(self, path: Path | str | Sequence[Path | str], threads: int | None = None) -> None:
        self.paths = [Path(path)] if isinstance(path, str | os.PathLike) else [Path(each) for each in path]
        self._parts = [VideoPart(each, threads) for each in self.paths]
        first = self._parts[0]
        self.step_s, self.size_wh = first.step_s, first.size_wh
        for part in self._parts:
            _check_same_camera(first, part)
        self._starts_s = [*accumulate((_spacing_s(*pair) for pair in pairwise(self._parts)), initial=0.0)]
        self.duration_s = self._starts_s[-1] + self._parts[-1].duration_s  # 0: the file doesn't say
        self._readers: list[_ReadAhead] = []

    @property
    def parts(self) -> list[tuple[VideoPart, tuple[float, float]]]:
        """Each with the times from which, and until which, it is on show."""
        return list(zip(self._parts, pairwise([*self._starts_s, math.inf]), strict=True))

    @property
    def warnings(self) -> list[str]:
        """The damage that `frames()` has met. Its times are those of the file that it names."""
        alone = len(self._parts) == 1
        return [f"{'The video' if alone else p.path.name} {fault}." for p in self._parts for fault in p.faults]

    def add_damage(self, others: Sequence[Damage]) -> None:
        """What another reader of the same files has met in each."""
        for part, other in zip(self._parts, others, strict=True):
            part.damage.pictures_s |= other.pictures_s
            part.damage.last_s = other.last_s or part.damage.last_s

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for reader in self._readers.copy():
            reader.stop()

    def frames(
        self, start_s: float = 0.0, end_s: float = math.inf, thinning: Thinning | None = None
    ) -> Generator[Frame, None, None]:
        """The frames on show from `start_s` to `end_s`, in order. Every call reads the file anew."""
        room = PICTURES_BYTES // (self.size_wh[0] * self.size_wh[1] * 3 // 2) - HELD_PICTURES
        depth = min(max(room, FEWEST_AHEAD), MOST_AHEAD)
        reader = _ReadAhead(self._between(start_s, end_s, thinning), depth, thinning)
        self._readers.append(reader)
        try:
            yield from reader
        finally:
            reader.stop()
            self._readers.remove(reader)

    def frame_at(self, t: float) -> Frame:
        """The frame on show at `t`: the last one that is not later."""
        with closing(self._between(t, math.inf)) as frames:
            return next(frames)

    def _between(self, start_s: float, end_s: float, thinning: Thinning | None = None) -> Generator[Frame, None, None]:
        after_loss = False
        for part, (from_s, until_s) in self.parts:
            if from_s > end_s + SAME_TIME_S:
                return
            if until_s <= start_s + SAME_TIME_S:
                continue
            step_at = partial(_step_in_part, thinning, from_s) if thinning else None
            with closing(part.between(start_s - from_s, end_s - from_s, step_at)) as frames:
                for frame in frames:
                    frame.t += from_s
                    frame.damaged |= after_loss
                    after_loss = False
                    yield frame
            after_loss = part.cut_off


def _step_in_part(thinning: Thinning, from_s: float, t: float) -> float:
    return thinning.step_at(from_s + t)


def _check_same_camera(first: VideoPart, part: VideoPart) -> None:
    if part.size_wh != first.size_wh:
        sizes = (" by ".join(map(str, each.size_wh)) for each in (part, first))
        raise InputError(
            f"{part.path} is {next(sizes)} pixels and {first.path} is {next(sizes)}, "
            "so they are not parts of one recording: analyze each by itself."
        )


def _spacing_s(part: VideoPart, following: VideoPart) -> float:
    """From a part's first picture to the next part's. If their stamps carry on, those tell of what is missing."""
    last_s = deque(part.between(part.duration_s), maxlen=1)[0].t  # headers round the length, or overstate it
    stamped_s = following.origin_s - part.origin_s
    return stamped_s if last_s < stamped_s < last_s + LONGEST_GAP_S else last_s + part.step_s


class _ReadAhead:
    """Runs a generator of frames on a thread, a bounded number ahead."""

    def __init__(self, frames: Generator[Frame, None, None], depth: int, thinning: Thinning | None) -> None:
        self._thinning = thinning or Thinning()
        self._queue: queue.Queue[Frame | Exception | None] = queue.Queue(depth)
        self._stopped = False
        self._thread = threading.Thread(target=self._fill, args=(frames,), name="decode", daemon=True)
        self._thread.start()

    def _fill(self, frames: Generator[Frame, None, None]) -> None:
        ending: Exception | None = None
        try:
            with closing(frames):
                for frame in frames:
                    self._thinning.handed(frame.t)
                    self._queue.put(frame)
                    if self._stopped:
                        break
        except Exception as error:
            ending = error
        self._queue.put(ending)

    def __iter__(self) -> Iterator[Frame]:
        while not self._stopped and (item := self._queue.get()) is not None:
            if isinstance(item, Exception):
                raise item
            yield item

    def stop(self) -> None:
        self._stopped = True
        self._thinning.end()
        with suppress(queue.Empty):
            while True:
                self._queue.get_nowait()  # leaves room for the one frame and the ending that may still come
        if self._thread is not threading.current_thread():
            self._thread.join()
