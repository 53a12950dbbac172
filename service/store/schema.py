"""The database's schema, as migrations. Released ones never change: add another."""

import sqlite3

from referee.errors import InputError

MIGRATIONS = (
    """
    CREATE TABLE documents (
        kind TEXT NOT NULL, id TEXT NOT NULL, body TEXT NOT NULL, PRIMARY KEY (kind, id)
    );
    CREATE TABLE matches (
        id TEXT PRIMARY KEY, table_id TEXT, started REAL NOT NULL, body TEXT NOT NULL
    );
    CREATE INDEX matches_by_table ON matches (table_id, started);
    CREATE TABLE entries (
        match_id TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        position INTEGER NOT NULL, written REAL NOT NULL, source TEXT NOT NULL, body TEXT NOT NULL,
        PRIMARY KEY (match_id, position)
    );
    CREATE TABLE paths (
        match_id TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        shot INTEGER NOT NULL, body TEXT NOT NULL, PRIMARY KEY (match_id, shot)
    );
    CREATE TABLE disputes (
        match_id TEXT NOT NULL REFERENCES matches (id) ON DELETE CASCADE,
        shot INTEGER NOT NULL, since REAL NOT NULL, until REAL NOT NULL, PRIMARY KEY (match_id, shot)
    );
    CREATE TABLE replies (
        key TEXT PRIMARY KEY, request TEXT NOT NULL, written REAL NOT NULL, body TEXT NOT NULL
    );
    """,
)


def migrate(connection: sqlite3.Connection, migrations: tuple[str, ...] = MIGRATIONS) -> None:
    """Bring the database up to date. Each step is applied whole or not at all."""
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > len(migrations):
        raise InputError("This data folder was written by a newer cueref: upgrade cueref, or choose another --data.")
    for number, script in enumerate(migrations[version:], start=version + 1):
        try:
            connection.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version = {number}; COMMIT;")
        except sqlite3.Error:
            connection.rollback()
            raise
