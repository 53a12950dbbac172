import time
from types import SimpleNamespace

import pytest

from service.live.config import Retention
from service.live.folders import Folders
from service.live.recording.retention import DAY_S, prune
from service.live.recording.segments import segment_path

GB = 1e-9  # of one byte


@pytest.fixture
def keeps(tmp_path):
    """Prunes five segments of 100 bytes, 5 to 1 days old, the oldest disputed. Returns the ages of those kept."""
    folders, now = Folders(tmp_path), time.time()
    folders.recordings("1").mkdir(parents=True)
    paths = {days: segment_path(folders.recordings("1"), now - days * DAY_S) for days in (5, 4, 3, 2, 1)}
    for path in paths.values():
        path.write_bytes(bytes(100))

    def keeps(**limits):
        dispute = now - 5 * DAY_S + 10
        prune(folders, Retention(**{"min_free_gb": 0} | limits), lambda folder: [(dispute, dispute + 5)])
        return [days for days, path in paths.items() if path.exists()]

    return keeps


def test_by_age(keeps):
    assert keeps() == [5, 4, 3, 2, 1]
    assert keeps(max_days=2.5) == [5, 2, 1]


def test_by_size(keeps):
    assert keeps(max_gb=350 * GB) == [5, 2, 1]
    assert keeps(max_gb=0) == [5]


def test_on_a_full_disk_old_recordings_go_first_and_disputed_ones_last(keeps, tmp_path, monkeypatch):
    def disk_usage(_):
        return SimpleNamespace(free=500 - sum(path.stat().st_size for path in tmp_path.rglob("*.ts")))

    monkeypatch.setattr("shutil.disk_usage", disk_usage)
    assert keeps(min_free_gb=150 * GB) == [5, 2, 1]
    assert keeps(min_free_gb=350 * GB) == [5]
    assert keeps(min_free_gb=450 * GB) == []
