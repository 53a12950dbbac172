"""A long recording that is shared among processes gives what one process would."""

import multiprocessing
from pathlib import Path

import pytest

import sample_videos
from referee import Setup, rule_shots
from tests.tiny_videos import write_video
from vision import stretches, whole_video
from vision.settings import WatchSettings
from vision.stretch_workers import StretchWorker
from vision.video.file import VideoFile

VIDEO = Path(sample_videos.__file__).with_name("9-ball.mp4")
SETTINGS = WatchSettings(table="9ft", highest=9)


def rulings(jobs, on_progress=None):
    with VideoFile(VIDEO) as video:
        shots = whole_video.watch_video(video, SETTINGS, on_progress, jobs=jobs).shots
        assert not video.warnings
    ruled = rule_shots(Setup(game="9-ball", players=("Ana", "Bo")), shots)
    return [(round(each.entry.start, 1), each.ruling.sentence) for each in ruled if each.entry.kind == "stroke"]


@pytest.fixture(scope="module")
def alone():
    return rulings(1)


@pytest.fixture
def rewatched(monkeypatch):
    """The sample counts as long, and its short pauses as lulls. Gives the starts of what this process watches."""
    monkeypatch.setattr(whole_video, "SHORTEST_STRETCH_S", 20.0)
    monkeypatch.setattr(stretches, "LULL_S", 1.0)
    starts = []

    def watch(video, watcher, start_s, *rest):
        starts.append(start_s)
        return stretches.watch_stretch(video, watcher, start_s, *rest)

    monkeypatch.setattr(whole_video, "watch_stretch", watch)
    return starts


def test_two_processes_give_the_rulings_of_one(alone, rewatched, monkeypatch):
    then, joins = stretches.Stretch.then, []
    monkeypatch.setattr(stretches.Stretch, "then", lambda one, other: joins.append(one.end_s) or then(one, other))
    assert rulings(2) == alone
    assert rewatched == [0.0] and alone[0][0] < joins[0] < alone[-2][0]


def test_a_stretch_whose_process_dies_is_watched_again(alone, rewatched):
    def kill(_):
        for process in set(multiprocessing.active_children()) - others:
            process.kill()

    others = set(multiprocessing.active_children())
    assert rulings(2, kill) == alone
    assert len(rewatched) == 2


def test_cancelling_leaves_no_process(rewatched):
    def cancel(_):
        if set(multiprocessing.active_children()) - others:
            raise KeyboardInterrupt

    others = set(multiprocessing.active_children())
    with pytest.raises(KeyboardInterrupt):
        rulings(2, cancel)
    assert not set(multiprocessing.active_children()) - others


def test_stretches_do_not_meet_if_one_has_the_table_the_other_way_round():
    with VideoFile(VIDEO.with_name("one-shot.mp4")) as video:
        table = whole_video.watch_video(video, WatchSettings(table="7ft")).calibration
    earlier = stretches.Stretch([], [], 10.0, stretches.TableProfile(calibration=table))
    for views, meets in (([(0, table), (11, table.turned())], True), ([(0, table), (9, table.turned())], False)):
        assert earlier.meets(stretches.Stretch([], views, 20.0, earlier.profile)) == meets


def test_damage_that_only_another_process_reads_is_told_of(tmp_path):
    path = write_video(tmp_path / "clip.ts", 90)
    path.write_bytes(path.read_bytes()[:-100])
    with VideoFile(path) as video:
        worker = StretchWorker(video, SETTINGS, (2.0, float("inf")))
        worker.start(stretches.TableProfile)
        while worker.listen(1.0):
            pass
        assert "cut short" in video.warnings[-1]
