"""Where one `cueref analyze` spends its processor time. It takes that command's arguments, and prints JSON."""

import io
import json
import os
import sys
import time
from collections import Counter
from contextlib import redirect_stdout
from pkgutil import resolve_name
from typing import Any

from service.cli import ONE_THREAD, run
from service.cli.loading import loading

LOADING, DECODING, THE_REST = "Loading libraries and compiled loops", "Decoding", "The rest"
OBSERVER = "vision.observe.observer:Observer"
STAGES = {
    LOADING: ["numba.core.dispatcher:Dispatcher.compile", "vision.observe.detection:PieceDetector.__init__"],
    DECODING: [],
    "Finding the table, and checking the view": [
        "vision.finder:TableFinder.search",
        "vision.finder:TableFinder.look_again",
        "vision.table:ViewCheck.check",
    ],
    "Following the frames": [f"{OBSERVER}.feed", f"{OBSERVER}.passes_over"],
    "Looks, with the networks": [f"{OBSERVER}.__init__", f"{OBSERVER}.look", f"{OBSERVER}.settle"],
    "Tracking and explaining": ["vision.play:Play._advance"],
    "Ruling": ["service.analysis:as_announced", "service.analysis:rule_shots"],
    THE_REST: ["vision.watcher:TableWatcher.feed"],
}
COUNTS = {
    "Frames decoded": "vision.watcher:TableWatcher.feed",
    "Frames worked on": f"{OBSERVER}.feed",
    "Looks taken": f"{OBSERVER}.look",
}


class Stopwatch:
    """Gives the main thread's time to the innermost stage that is running."""

    def __init__(self) -> None:
        self.seconds = dict.fromkeys(STAGES, 0.0)
        self.calls = Counter[str]()
        self._running, self._since = [THE_REST, LOADING], 0.0

    def enter(self, stage: str) -> None:
        self._lap()
        self._running.append(stage)

    def leave(self) -> None:
        self._lap()
        self._running.pop()

    def time(self, stage: str, target: str) -> None:
        cut = max(target.rfind("."), target.rfind(":"))
        owner, function = resolve_name(target[:cut]), resolve_name(target)

        def timed(*arguments: Any, **named: Any) -> Any:
            self.calls[target] += 1
            self.enter(stage)
            try:
                return function(*arguments, **named)
            finally:
                self.leave()

        setattr(owner, target[cut + 1 :], timed)

    def _lap(self) -> None:
        now = time.thread_time()
        self.seconds[self._running[-1]] += now - self._since
        self._since = now


def main() -> None:
    os.environ.update(ONE_THREAD)
    watch = Stopwatch()
    with loading():
        resolve_name("models.runtimes").THREADS = 1  # so that all the time on other threads is decoding's
        for stage, targets in STAGES.items():
            for target in targets:
                watch.time(stage, target)
    watch.leave()
    with redirect_stdout(io.StringIO()):
        status = run(["analyze", "--jobs", "1", *sys.argv[1:]])
    watch.leave()
    watch.seconds[DECODING] = time.process_time() - time.thread_time()
    figures = {stage: f"{seconds:.1f} s" for stage, seconds in watch.seconds.items()}
    figures["In all"] = f"{sum(watch.seconds.values()):.1f} s"
    print(json.dumps(figures | {name: f"{watch.calls[target]:,}" for name, target in COUNTS.items()}))
    sys.exit(status)


if __name__ == "__main__":
    main()
