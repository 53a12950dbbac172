"""The rules: pure Python, with no pictures, no I/O and no clock. The names below are the public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from referee.errors import InputError

if TYPE_CHECKING:
    from referee.match import Match
    from referee.reading import read_item, read_setup
    from referee.record import build_record, rule_record, rule_shots
    from referee.setup import Setup

__all__ = ["InputError", "Match", "Setup", "build_record", "read_item", "read_setup", "rule_record", "rule_shots"]

_MODULES = {
    "Match": "match",
    "Setup": "setup",
    "read_item": "reading",
    "read_setup": "reading",
    "build_record": "record",
    "rule_record": "record",
    "rule_shots": "record",
}


def __getattr__(name: str) -> Any:
    """Loads the engine on first use, so that `cueref --help` and the camera's process don't wait for it."""
    if name not in _MODULES:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    return getattr(import_module(f"referee.{_MODULES[name]}"), name)
