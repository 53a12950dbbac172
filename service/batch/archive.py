"""A folder of recordings, and the folder of their records."""

import hashlib
import json
import os
from dataclasses import dataclass, replace
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import Any

from referee.errors import InputError
from service.analysis_options import AnalysisOptions
from service.outputs import check_writable
from service.records import write_record

VIDEO_SUFFIXES = frozenset(
    {".3gp", ".asf", ".avi", ".dav", ".flv", ".h264", ".h265", ".hevc", ".m2ts", ".m4v", ".mkv", ".mov", ".mp4"}
    | {".mpeg", ".mpg", ".mts", ".mxf", ".ogv", ".ts", ".vob", ".webm", ".wmv"}
)
SUMMARY = "summary.json"


@dataclass(frozen=True)
class Archive:
    """Videos are named by their paths inside `folder`, with forward slashes on every system."""

    folder: Path
    out: Path
    options: AnalysisOptions

    def videos(self) -> list[str]:
        if not self.folder.is_dir():
            raise InputError(f"There is no folder {self.folder}: name a folder of videos, or use `cueref analyze`.")
        found = []
        for parent, folders, files in os.walk(self.folder):
            folders[:] = [name for name in folders if not name.startswith(".")]
            for name in files:
                if not name.startswith(".") and Path(name).suffix.lower() in VIDEO_SUFFIXES:
                    found.append(Path(parent, name).relative_to(self.folder).as_posix())
        if not found:
            raise InputError(f"{self.folder} holds no video: name a folder with files such as MP4, MOV, MKV or AVI.")
        return sorted(found)

    def prepare(self) -> None:
        _make_folder(self.out)
        check_writable(self.out / SUMMARY)

    def size(self, video: str) -> int:
        try:
            return (self.folder / video).stat().st_size
        except OSError:
            return 0

    def fingerprint(self, video: str) -> str:
        """Changes whenever analysing the video again could give another record."""
        model = self.options.model
        recipe = (metadata.version("cueref"), replace(self.options, model=None), _state(self.folder / video))
        return hashlib.sha256(ascii((recipe, model and _state(model))).encode()).hexdigest()[:16]

    def finished_record(self, video: str) -> dict[str, Any] | None:
        try:
            record = json.loads(self.record_path(video).read_bytes())
        except (OSError, ValueError):
            return None
        return record if isinstance(record, dict) and record.get("fingerprint") == self.fingerprint(video) else None

    def save(self, video: str, record: dict[str, Any], fingerprint: str) -> None:
        _make_folder(self.record_path(video).parent)
        write_record(self.record_path(video), record | {"fingerprint": fingerprint})

    def record_path(self, video: str) -> Path:
        return self.out / PurePosixPath(f"{video}.json")


def _state(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_size, int(status.st_mtime)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"The folder {folder} can't be made ({error.strerror}): choose another --out.") from None
