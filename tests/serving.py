"""The real service on a loopback port, in this process or in one of its own, and a client for it."""

from contextlib import ExitStack

from benchmarks.live_client import Api, Launched, eventually

__all__ = ["InProcess", "Launched", "enter", "eventually", "hit", "refused", "start_match"]


class InProcess(Api):
    def __init__(self, **settings):
        from service.api.running import serving
        from service.live.config import Config

        self._stack = ExitStack()
        running = self._stack.enter_context(serving(Config(**settings)))
        self.service, self.access = running.service, running.access
        super().__init__(running.url)

    def stop(self):
        self.close()
        self._stack.close()


def hit(first, *potted):
    """A stroke that hits this ball first, reaches a cushion, and pots these."""
    pots = [{"type": "pocket", "ball": ball, "pocket": "foot-left"} for ball in potted]
    return {"events": [{"type": "ball", "balls": ["cue", first]}, {"type": "cushion", "ball": first}, *pots]}


def start_match(api, game="9-ball", players=("Ana", "Bo"), **more):
    return api.ok("POST", "/tables/1/match", json={"game": game, "players": players, **more})["id"]


def enter(api, *entries, match="1"):
    """The outcome of the last one."""
    return [api.ok("POST", f"/matches/{match}/entries", json=entry) for entry in entries][-1]


def refused(response, status):
    """The sentence that says why."""
    assert response.status_code == status, response.text
    return response.json()["detail"]
