"""Hands each table's public messages to whoever listens."""

import logging
import time
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]
Listener = Callable[[str, Message], None]

log = logging.getLogger(__name__)


class Feed:
    def __init__(self) -> None:
        self._listeners: list[Listener] = []

    def listen(self, listener: Listener) -> Callable[[], None]:
        """It gets a table's id and a message, in order, and must not block. Call what is returned to stop."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def send(self, table: str, type: str, **fields: object) -> None:
        made = message(type, **fields)
        for listener in self._listeners.copy():
            try:
                listener(table, made)
            except Exception:
                log.exception("A listener failed.")


def message(type: str, **fields: object) -> Message:
    return {"type": type, "now": round(time.time(), 3), **fields}
