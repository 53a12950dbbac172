import errno

import pytest

from referee.errors import InputError
from service.outputs import check_writable, replacing


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    path = tmp_path / "out.json"
    path.write_text("old")
    with pytest.raises(InputError, match="No space left"), replacing(path) as temporary:
        temporary.write_text("half")
        raise OSError(errno.ENOSPC, "No space left on device")
    with pytest.raises(KeyboardInterrupt), replacing(path) as temporary:
        temporary.write_text("half")
        raise KeyboardInterrupt
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("out.json", "old")]


def test_a_finished_write_takes_the_files_place(tmp_path):
    path = tmp_path / ("n" * 240 + ".json")
    check_writable(path)
    assert list(tmp_path.iterdir()) == []
    with replacing(path) as temporary:
        temporary.write_text("new")
        assert not path.exists()
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "new")]


def test_an_input_under_another_name_is_not_overwritten(tmp_path):
    video = tmp_path / "match.mp4"
    video.write_bytes(b"precious")
    (tmp_path / "link.mp4").hardlink_to(video)
    with pytest.raises(InputError, match="named twice"):
        check_writable(tmp_path / "link.mp4", [video])
