"""Where things lie in the data folder. Every name in it is one that the service made or checked."""

from dataclasses import dataclass
from pathlib import Path

TABLE_PREFIX = "table-"  # keeps clear of the names that Windows reserves


@dataclass(frozen=True)
class Folders:
    root: Path

    @property
    def all_recordings(self) -> Path:
        return self.root.absolute() / "recordings"

    @property
    def clips(self) -> Path:
        return self.root.absolute() / "clips"

    @property
    def uploads(self) -> Path:
        return self.root.absolute() / "uploads"

    def recordings(self, table: str) -> Path:
        return self.all_recordings / f"{TABLE_PREFIX}{table}"

    def table_of(self, recordings: Path) -> str:
        return recordings.name.removeprefix(TABLE_PREFIX)

    def upload(self, video: str) -> Path:
        return self.uploads / f"{video}.video"
