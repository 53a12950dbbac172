"""Shot records on disk."""

import json
import re
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NoReturn

from referee.errors import InputError
from service.outputs import replacing

MAX_RECORD_MB = 256  # several days of play, with every ball's path
OWNER_ONLY = 0o600  # a record may hold Kelly pool's peas

_STRING = r'"(?:[^"\\]|\\.)*+"?'
_TRAILING_COMMA = re.compile(rf"({_STRING})|,(?=\s*[\]}}])")
_PASTED = re.compile(rf"({_STRING})|//.*|^```.*|[\u00a0\u200b\ufeff\x1a]", re.MULTILINE)  # comments and odd spaces


def read_record(path: Path) -> dict[str, Any]:
    """Reads JSON as editors and shells save it: UTF-8, UTF-16 or Windows-1252, with or without a byte-order mark."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_RECORD_MB * 2**20 + 1)
    except OSError as error:
        raise InputError(f"{path} can't be read ({error.strerror}): check its name.") from None
    if not data.strip():
        raise InputError(f"{path} is empty: give a record with `game`, `players` and `shots`.")
    if len(data) > MAX_RECORD_MB * 2**20:
        raise InputError(f"{path} is larger than {MAX_RECORD_MB} MB: split it into matches.")
    try:
        record = _parse(_decode(data))
    except json.JSONDecodeError as error:
        place = f"{error.msg.removesuffix(' at')} at line {error.lineno}, column {error.colno}"
        raise InputError(f"{path} is not JSON ({place}): mend it there.") from None
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    except (ValueError, RecursionError):
        raise InputError(f"{path} is not a shot record: give a JSON file, as `cueref analyze` writes.") from None
    if not isinstance(record, dict):
        raise InputError(f"{path} is not a shot record: it must be an object with `game`, `players` and `shots`.")
    return record


def write_record(path: Path, record: Mapping[str, Any]) -> None:
    """One entry to a line, so that a long record can be searched and compared."""
    lines = []
    for key, value in record.items():
        long = isinstance(value, list) and value and isinstance(value[0], dict)
        text = "[\n  " + ",\n  ".join(map(_dumps, value)) + "\n ]" if long else _dumps(value)
        lines.append(f" {_dumps(key)}: {text}")
    with replacing(path) as target:
        if not target.exists() and record.get("game") == "kelly":
            target.touch(OWNER_ONLY)
        target.write_bytes(("{\n" + ",\n".join(lines) + "\n}\n").encode(errors="backslashreplace"))


def _dumps(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _decode(data: bytes) -> str:
    try:
        return data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data.decode("cp1252")


def _parse(text: str) -> object:
    try:
        return json.loads(text, object_pairs_hook=_once_each, parse_constant=_no_constant)
    except json.JSONDecodeError:
        for slip in (_PASTED, _TRAILING_COMMA):
            text = slip.sub(lambda found: found[1] or " ", text)
        return json.loads(text, object_pairs_hook=_once_each, parse_constant=_no_constant)


def _once_each(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        ((twice, _),) = Counter(key for key, _ in pairs).most_common(1)
        raise InputError(f"gives `{twice[:50]}` twice in one object: delete one.")
    return fields


def _no_constant(name: str) -> NoReturn:
    raise InputError(f"holds {name}, which is not a number: put a number there.")
