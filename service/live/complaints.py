"""Turns a failed validation into one sentence. It never quotes the value, which may be a password or a pea."""

from collections.abc import Mapping, Sequence
from typing import Any

LONGEST_NAME = 60  # of a field that the user made up


def first_complaint(errors: Sequence[Mapping[str, Any]]) -> str:
    error = errors[0]
    parts = (f"[{part}]" if isinstance(part, int) else f".{part[:LONGEST_NAME]}" for part in error["loc"])
    where = "".join(parts).lstrip(".")
    if error["type"] == "extra_forbidden":
        return f"there is no setting {where}: check its spelling."
    if error["type"] == "json_invalid":
        return "the body is not valid JSON: check its quotes and commas."
    what = error["msg"].removeprefix("Value error, ").rstrip(".")
    what = what[0].lower() + what[1:]
    return f"{where} is wrong: {what}." if where else f"{what}."
