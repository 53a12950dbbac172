"""All stored matches. Each is in memory at most once, and only while it is in use."""

import secrets
import time
from collections import deque
from weakref import WeakValueDictionary

from referee import Match, read_item
from referee.setup import Setup
from service.live.errors import NotFound
from service.live.match import LiveMatch, MatchRecord
from service.live.views import MatchSummary
from service.store.store import Store

ID_PREFIX = "m_"  # no table's id has an underscore, so one route can take either
KEPT_OPEN = 4  # a review page asks for the same match again and again


class Matches:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._open: WeakValueDictionary[str, LiveMatch] = WeakValueDictionary()
        self._recent: deque[LiveMatch] = deque(maxlen=KEPT_OPEN)

    def create(self, setup: Setup | None, title: str, table: str | None = None, video: str | None = None) -> LiveMatch:
        id = ID_PREFIX + secrets.token_hex(6)
        record = MatchRecord(id=id, table=table, video=video, title=title, setup=setup, started=round(time.time(), 3))
        with self._store.transaction():
            self._open[id] = match = LiveMatch(self._store, record)
            self._store.after_rollback(lambda: self._forget(id))
            match.save()
        return match

    def get(self, id: str) -> LiveMatch:
        with self._store.lock:
            match = self._open.get(id) or LiveMatch(self._store, self._record(id))
            self._open[id] = match
            if match not in self._recent:
                self._recent.append(match)
            return match

    def replay(self, id: str) -> Match | None:
        """A copy for the caller alone, built without holding up the tables. None: it has no game."""
        with self._store.lock:
            setup, stored = self._record(id).setup, self._store.entries(id)
        return Match(setup, [read_item(entry.body) for entry in stored]) if setup else None

    def summaries(self, table: str | None = None, limit: int = -1, offset: int = 0) -> list[MatchSummary]:
        """Newest first."""
        return [MatchRecord.read(body).summary() for body in self._store.matches(table, limit, offset)]

    def delete(self, id: str) -> None:
        with self._store.transaction():
            self._store.delete_match(id)
            self._store.after_commit(lambda: self._forget(id))

    def _forget(self, id: str) -> None:
        self._open.pop(id, None)

    def _record(self, id: str) -> MatchRecord:
        body = self._store.match(id)
        if body is None:
            raise NotFound("There is no such match: it may have been deleted.")
        return MatchRecord.read(body)
