"""Child processes that start the same way on every system, and end with the service."""

import logging
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from typing import Any, NoReturn, Protocol

LOG_FORMAT = "%(asctime)s %(levelname)s %(message)s"


class Pipe(Protocol):
    def send(self, obj: Any) -> None: ...
    def recv(self) -> Any: ...
    def poll(self, timeout: float) -> bool: ...
    def close(self) -> None: ...


class Child:
    """Runs `job(pipe, *arguments)` in a new process."""

    def __init__(self, job: Callable[..., None], *arguments: object) -> None:
        context = multiprocessing.get_context("spawn")
        self.pipe: Pipe
        self.pipe, far_end = context.Pipe()
        self._process = context.Process(target=_run, args=(job, far_end, *arguments), daemon=True)
        self._process.start()
        far_end.close()
        self.pid = self._process.pid

    def kill(self) -> None:
        self._process.kill()

    def close(self) -> None:
        self.kill()
        self._process.join()
        self.pipe.close()


def leave() -> NoReturn:
    """Ends this process at once, whatever its other threads are stuck in."""
    os._exit(1)


def _run(job: Callable[..., None], *arguments: object) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the service, which then ends its children
    logging.basicConfig(format=LOG_FORMAT)
    for library in ("OPENBLAS", "OMP"):  # idle maths threads spin, and take the other tables' core
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    threading.Thread(target=_leave_with_parent, daemon=True).start()
    job(*arguments)


def _leave_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        leave()
