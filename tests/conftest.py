"""Fixtures that start the real service. All that a test starts share one data folder, unless it names another."""

import pytest

from tests.serving import InProcess, Launched


@pytest.fixture
def serve(tmp_path):
    """`serve(**settings)` starts a service in this process. The settings are those of `Config`."""
    started = []

    def serve(**settings):
        usual = {"data": tmp_path / "data", "port": 0, "recordings": {"min_free_gb": 0}}
        started.append(InProcess(**usual | settings))
        return started[-1]

    yield serve
    for api in started:
        api.stop()


@pytest.fixture
def api(serve):
    """A service with one table, "1", which has no camera."""
    return serve()


@pytest.fixture
def launch(tmp_path):
    """`launch(*arguments)` starts `cueref serve` as a process of its own."""
    started = []

    def launch(*arguments, port=0, data=tmp_path / "data"):
        log = tmp_path / f"serve-{len(started)}.log"
        started.append(Launched(log, "--data", data, "--port", port, *arguments))
        return started[-1]

    yield launch
    for api in started:
        api.stop()
