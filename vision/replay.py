"""Saves what was observed in a video, and explains it again with no video.

The file is gzipped JSON, one value to a line: a header, and then each `ViewStart`, `Episode` and `ViewEnd` in turn.
"""

import base64
import gzip
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import fields, is_dataclass, replace
from itertools import zip_longest
from pathlib import Path
from typing import Any

import numpy as np
from pydantic import BaseModel

from models.appearance import Appearance, BallView
from referee.errors import InputError
from referee.shots import Shot
from vision.explain.loop import KnownTable, advance
from vision.lessons import Lessons
from vision.observations import ShotSeen, as_amended
from vision.observe.blobs import Blobs
from vision.observe.cover import Cover
from vision.observe.episode import Episode, Moment, Observed, ViewEnd, ViewStart
from vision.observe.pieces import Piece
from vision.settings import WatchSettings
from vision.table import Calibration
from vision.tracks.names import TableNames

FORMAT = 1
_TYPES = (ViewStart, Episode, ViewEnd, Moment, Blobs, Cover, Piece, Appearance, BallView, Calibration, Lessons)
_BY_NAME = {kind.__name__: kind for kind in _TYPES}


@contextmanager
def saving(path: Path, settings: WatchSettings) -> Iterator[Callable[[Observed], None]]:
    """Gives the `on_observed` of `watch_video` or a `TableWatcher`."""
    with gzip.open(path, "wt", encoding="utf-8", compresslevel=1) as file:
        print(json.dumps({"format": FORMAT, "balls": settings.balls, "highest": settings.highest}), file=file)
        moments: list[Moment] = []

        def save(observed: Observed) -> None:
            nonlocal moments
            shared = 0
            if isinstance(observed, Episode):  # a second look at an episode repeats most of the first one's moments
                same = (old is new for old, new in zip(moments, observed.moments, strict=False))
                shared, moments = next((i for i, kept in enumerate(same) if not kept), 0), observed.moments
                observed = replace(observed, moments=moments[shared:])
            print(json.dumps([shared, observed], default=_encoded), file=file)

        yield save


def load(path: Path) -> tuple[KnownTable, list[Observed]]:
    """The table as it was known at the start, and all that was observed. Raises InputError."""
    try:
        with gzip.open(path, "rt", encoding="utf-8") as file:
            header = json.loads(file.readline())
            if header["format"] != FORMAT:
                raise InputError(f"{path.name} is in format {header['format']}, and this cueref reads {FORMAT}.")
            return KnownTable(TableNames(header["balls"], header["highest"])), list(_read(file))
    except InputError:
        raise
    except (OSError, EOFError, zlib.error, ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path.name} can't be read as saved observations ({error}): save them again.") from error


def replay(table: KnownTable, observations: list[Observed]) -> list[Shot]:
    """The shots, as they stand in the end."""
    return as_amended(reports(table, observations))


def reports(table: KnownTable, observations: list[Observed]) -> list[ShotSeen]:
    return [seen for _, _, shots, _ in steps(table, observations) for seen in shots]


def steps(
    table: KnownTable, observations: list[Observed]
) -> Iterator[tuple[KnownTable, Observed, list[ShotSeen], KnownTable]]:
    """Each turn of the loop. The looks are those that were taken, so changed code settles where the old did."""
    for observed, following in zip_longest(observations, observations[1:]):
        shots, after = advance(table, observed)
        if isinstance(observed, Episode):
            goes_on = isinstance(following, Episode) and following.moments[0].t == observed.moments[0].t
            if goes_on and after.waiting is None:
                continue
            if isinstance(following, Episode) and not goes_on and after.waiting:
                shots, after = advance(table, replace(observed, final=True))
        yield table, observed, shots, after
        table = after


def _read(lines: Iterable[str]) -> Iterator[Observed]:
    moments: list[Moment] = []
    for line in lines:
        shared, observed = json.loads(line, object_hook=_decoded)
        if isinstance(observed, Episode):
            moments = moments[:shared] + observed.moments
            observed = replace(observed, moments=moments)
        yield observed


def _encoded(value: object) -> object:
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.tobytes()).decode()
        return {"type": "array", "dtype": value.dtype.str, "shape": value.shape, "data": data}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, BaseModel):
        return {"type": type(value).__name__, **value.model_dump()}
    assert is_dataclass(value)
    return {"type": type(value).__name__} | {field.name: getattr(value, field.name) for field in fields(value)}


def _decoded(values: dict[str, Any]) -> object:
    kind = values.pop("type", None)
    if kind == "array":
        return np.frombuffer(bytearray(base64.b64decode(values["data"])), values["dtype"]).reshape(values["shape"])
    if kind == "Appearance":
        return Appearance(tuple(values["views"]))
    return _BY_NAME[kind](**values) if kind else values
