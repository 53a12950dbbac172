"""One SQLite connection, and transactions that announce nothing until it is on disk."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from referee.errors import InputError
from service.store.schema import migrate

SPARE_BYTES = 16 << 20  # held back for a full disk: room for the scores of some hundreds of shots
LOCK_WAIT_S = 2.0  # a service that was just killed takes a moment to let go of the file

T = TypeVar("T")

log = logging.getLogger(__name__)


class StoreError(InputError):
    """A write failed, and nothing of it was kept."""


class Database:
    """Its lock also guards the service's state in memory, which changes only inside a transaction."""

    def __init__(self, folder: Path) -> None:
        self.lock = threading.RLock()
        self._spare = folder / "spare-room"
        self._depth = 0
        self._after_commit: list[Callable[[], None]] = []
        self._after_rollback: list[Callable[[], None]] = []
        self._connection = _connect(folder)
        self.hold_spare_room()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing. A nested one is part of the outer one."""
        with self.lock:
            self._depth += 1
            try:
                if self._depth > 1:
                    yield
                    return
                with self._outermost():
                    yield
            finally:
                self._depth -= 1
            callbacks, self._after_commit = self._after_commit, []
            for callback in callbacks:
                try:
                    callback()
                except Exception:
                    log.exception("A change was saved, but announcing it failed.")

    @contextmanager
    def _outermost(self) -> Iterator[None]:
        try:
            self._connection.execute("BEGIN")
            yield
            self._connection.execute("COMMIT")
        except BaseException as error:
            self._connection.rollback()
            self._after_commit.clear()
            for callback in reversed(self._after_rollback):
                callback()
            if isinstance(error, sqlite3.OperationalError):
                self.release_spare_room()
                raise StoreError(f"That could not be saved ({error}): free some disk space and try again.") from error
            raise
        finally:
            self._after_rollback.clear()

    def write(self, action: Callable[[], T]) -> T:
        """One transaction, tried again in the spare room if the disk is full."""
        with suppress(StoreError), self.transaction():
            return action()
        with self.transaction():
            return action()

    def after_commit(self, callback: Callable[[], None]) -> None:
        self._after_commit.append(callback)

    def after_rollback(self, callback: Callable[[], None]) -> None:
        self._after_rollback.append(callback)

    def run(self, sql: str, *values: object) -> list[Any]:
        with self.lock:
            return self._connection.execute(sql, values).fetchall()

    def hold_spare_room(self) -> None:
        if not self._spare.exists():
            try:
                self._spare.write_bytes(bytes(SPARE_BYTES))
            except OSError:
                self.release_spare_room()

    def release_spare_room(self) -> None:
        with suppress(OSError):
            self._spare.unlink()

    def close(self) -> None:
        with self.lock:
            self._connection.close()


def _connect(folder: Path) -> sqlite3.Connection:
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        connection = sqlite3.connect(
            folder / "cueref.sqlite", timeout=LOCK_WAIT_S, isolation_level=None, check_same_thread=False
        )
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"The data folder {folder} can't be written ({error}): choose another --data.") from error
    try:
        # Two services on one folder would each announce their own score. The system drops this lock on a crash.
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        migrate(connection)
    except InputError:
        connection.close()
        raise
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another cueref is using {folder}: stop it, or choose another --data.") from error
        raise InputError(
            f"The database in {folder} can't be opened ({error}): restore a backup, or choose another --data."
        ) from error
    return connection
