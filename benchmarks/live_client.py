"""A real `cueref serve` process and a client for it, for the benchmarks and the tests."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import httpx
import psutil
from websockets.sync.client import connect

PATIENCE_S = 180.0  # a limit for a busy machine, never a measurement

T = TypeVar("T")


def eventually(look: Callable[[], T], patience_s: float = PATIENCE_S) -> T:
    """Polls until `look` returns something true, and returns that."""
    deadline = time.monotonic() + patience_s
    while not (found := look()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"What {look} looks for never came.")
        time.sleep(0.1)
    return found


class Api(httpx.Client):
    def __init__(self, url: str) -> None:
        super().__init__(base_url=f"{url}/api/v1", timeout=PATIENCE_S, trust_env=False, verify=False)
        self.url, self.port = url, int(url.rpartition(":")[2])

    def ok(self, method: str, path: str, **request: Any) -> Any:
        response = self.request(method, path, **request)
        assert response.is_success, f"{method} {path}: {response.status_code} {response.text}"
        return response.json() if response.content else None

    def state(self, table: str = "1") -> Any:
        return self.ok("GET", f"/tables/{table}")

    def camera(self, table: str = "1") -> Any:
        return self.state(table)["camera"]

    def socket_url(self, table: str = "1", query: str = "") -> str:
        return f"{self.url.replace('http', 'ws')}/api/v1/tables/{table}/ws{query}"

    @contextmanager
    def follow(self, table: str = "1", query: str = "", **options: Any) -> Iterator[Callable[..., Any]]:
        """Yields `hear(type=None)`, which returns the next message of that type."""
        url = self.socket_url(table, query)
        with connect(url, proxy=None, max_queue=None, open_timeout=PATIENCE_S, **options) as socket:

            def hear(type: str | None = None) -> Any:
                deadline = time.monotonic() + PATIENCE_S
                while True:
                    message = json.loads(socket.recv(max(deadline - time.monotonic(), 0)))
                    if type in (None, message["type"]):
                        return message

            yield hear


class Launched(Api):
    def __init__(self, log_path: Path, *arguments: object) -> None:
        self._log_path = log_path
        with log_path.open("wb") as log:
            command = [sys.executable, "-m", "service.cli", "serve", *map(str, arguments)]
            self.process = subprocess.Popen(command, stdout=log, stderr=log, stdin=subprocess.DEVNULL)
        try:
            eventually(lambda: "Ctrl+C" in self.log() or self.process.poll() is not None)
            serving = re.search(r"serving at (\S+)", self.log())
            assert serving, self.log()
        except BaseException:
            self.kill()
            raise
        super().__init__(serving[1])

    def log(self) -> str:
        return self._log_path.read_text(encoding="utf-8", errors="replace")

    def family(self) -> list[psutil.Process]:
        """The service, and every process that it has started."""
        parent = psutil.Process(self.process.pid)
        return [parent, *parent.children(recursive=True)]

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def stop(self) -> int:
        self.close()
        self.process.terminate()
        try:
            return self.process.wait(PATIENCE_S)
        finally:
            self.kill()


@contextmanager
def launched(folder: Path, *arguments: object) -> Iterator[Launched]:
    api = Launched(folder / "serve.log", "--data", folder / "data", "--port", 0, *arguments)
    try:
        yield api
    finally:
        api.stop()
