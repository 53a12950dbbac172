"""Decides which recordings go."""

import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from service.live.config import Retention
from service.live.folders import Folders
from service.live.recording.segments import LONGEST_SEGMENT_S, segments

KEY_FRAME_S = 10.0  # a clip starts at the key frame before its shot, at most this much earlier
CLIP_LIFE_S = 3600.0  # a clip is only a copy, and can be cut again
CLIPS_BYTES = 500e6
DAY_S = 86_400.0

Spans = list[tuple[float, float]]


@dataclass(frozen=True, order=True)
class _Kept:
    disputed: bool
    end: float
    path: Path
    size: int


def prune(folders: Folders, limits: Retention, disputes: Callable[[Path], Spans]) -> int:
    """Deletes the oldest first. Disputed shots go only for lack of disk, and last. Returns the bytes that remain."""
    now = time.time()

    def disk_is_low() -> bool:
        return shutil.disk_usage(folders.root).free < limits.min_free_gb * 1e9

    _prune_clips(folders.clips, now, disk_is_low())
    kept, total = [], 0
    for folder in folders.all_recordings.glob("*/"):
        spans, found = disputes(folder), segments(folder)
        for segment in found:
            with suppress(OSError):
                size = segment.path.stat().st_size
                total += size
                disputed = any(segment.start <= until and since - KEY_FRAME_S <= segment.end for since, until in spans)
                if segment is not found[-1] or now - segment.start > LONGEST_SEGMENT_S:  # not the one being written
                    kept.append(_Kept(disputed, segment.end, segment.path, size))
    for file in sorted(kept):
        unwanted = not file.disputed and (total > limits.max_gb * 1e9 or now - file.end > limits.max_days * DAY_S)
        if not unwanted and not disk_is_low():
            break
        with suppress(OSError):  # Windows refuses while a clip is cut from it
            file.path.unlink()
            total -= file.size
    return total


def _prune_clips(folder: Path, now: float, disk_is_low: bool) -> None:
    total = 0
    with suppress(OSError):
        for stat, path in sorted(((path.stat(), path) for path in folder.glob("*.*")), key=lambda f: -f[0].st_mtime):
            total += stat.st_size
            in_use = now - stat.st_mtime < LONGEST_SEGMENT_S
            if not in_use and (disk_is_low or total > CLIPS_BYTES or now - stat.st_mtime > CLIP_LIFE_S):
                path.unlink()
