"""The queries. Bodies are JSON text, whose shape belongs to the caller."""

import time
from typing import NamedTuple

from service.store.database import Database

KEY_LIFE_S = 24 * 3600.0  # longer than any client keeps retrying


class StoredEntry(NamedTuple):
    source: str
    body: str


class StoredReply(NamedTuple):
    request: str
    body: str


class Store(Database):
    def document(self, kind: str, id: str) -> str | None:
        rows = self.run("SELECT body FROM documents WHERE kind = ? AND id = ?", kind, id)
        return rows[0][0] if rows else None

    def documents(self, kind: str) -> dict[str, str]:
        """All of one kind by id, oldest first."""
        return dict(self.run("SELECT id, body FROM documents WHERE kind = ? ORDER BY rowid", kind))

    def put_document(self, kind: str, id: str, body: str) -> None:
        with self.transaction():
            self.run("INSERT INTO documents VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET body = ?3", kind, id, body)

    def delete_document(self, kind: str, id: str) -> None:
        with self.transaction():
            self.run("DELETE FROM documents WHERE kind = ? AND id = ?", kind, id)

    def match(self, id: str) -> str | None:
        rows = self.run("SELECT body FROM matches WHERE id = ?", id)
        return rows[0][0] if rows else None

    def matches(self, table: str | None, limit: int, offset: int) -> list[str]:
        """Newest first."""
        rows = self.run(
            "SELECT body FROM matches WHERE ?1 IS NULL OR table_id = ?1 ORDER BY started DESC LIMIT ?2 OFFSET ?3",
            table,
            limit,
            offset,
        )
        return [body for (body,) in rows]

    def put_match(self, id: str, table: str | None, started: float, body: str) -> None:
        self.run(
            "INSERT INTO matches VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE SET body = ?4", id, table, started, body
        )

    def delete_match(self, id: str) -> None:
        self.run("DELETE FROM matches WHERE id = ?", id)

    def entries(self, match: str) -> list[StoredEntry]:
        rows = self.run("SELECT source, body FROM entries WHERE match_id = ? ORDER BY position", match)
        return [StoredEntry(*row) for row in rows]

    def add_entry(self, match: str, position: int, entry: StoredEntry) -> None:
        self.run("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", match, position, time.time(), *entry)

    def log_lengths(self) -> dict[str, int]:
        """By match. Logs only grow, so a length tells whether a match has changed."""
        return dict(self.run("SELECT id, (SELECT count(*) FROM entries WHERE match_id = id) FROM matches"))

    def paths(self, match: str, shot: int) -> str | None:
        """The balls' paths are most of a shot's size, so they are read only when asked for."""
        rows = self.run("SELECT body FROM paths WHERE match_id = ? AND shot = ?", match, shot)
        return rows[0][0] if rows else None

    def put_paths(self, match: str, shot: int, body: str) -> None:
        self.run("INSERT OR REPLACE INTO paths VALUES (?, ?, ?)", match, shot, body)

    def disputed_shots(self, match: str) -> set[int]:
        return {shot for (shot,) in self.run("SELECT shot FROM disputes WHERE match_id = ?", match)}

    def disputed_spans(self, table: str) -> list[tuple[float, float]]:
        """When this table's disputed shots were played, in Unix seconds."""
        return self.run("SELECT since, until FROM disputes JOIN matches ON id = match_id WHERE table_id = ?", table)

    def put_dispute(self, match: str, shot: int, since: float, until: float) -> None:
        self.run("INSERT OR REPLACE INTO disputes VALUES (?, ?, ?, ?)", match, shot, since, until)

    def delete_dispute(self, match: str, shot: int) -> None:
        self.run("DELETE FROM disputes WHERE match_id = ? AND shot = ?", match, shot)

    def reply(self, key: str) -> StoredReply | None:
        rows = self.run("SELECT request, body FROM replies WHERE key = ?", key)
        return StoredReply(*rows[0]) if rows else None

    def put_reply(self, key: str, reply: StoredReply) -> None:
        self.run("INSERT INTO replies VALUES (?, ?, ?, ?)", key, reply.request, time.time(), reply.body)

    def forget_old_replies(self) -> None:
        with self.transaction():
            self.run("DELETE FROM replies WHERE written < ?", time.time() - KEY_LIFE_S)
