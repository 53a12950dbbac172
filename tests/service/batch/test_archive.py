from dataclasses import replace

from service.analysis_options import AnalysisOptions
from service.batch.archive import Archive


def test_a_record_counts_as_done_only_for_the_same_video_and_options(tmp_path):
    (tmp_path / "a.mp4").write_bytes(b"first")
    archive = Archive(tmp_path, tmp_path / "records", AnalysisOptions(game="9-ball"))
    assert archive.finished_record("a.mp4") is None
    archive.save("a.mp4", {"shots": []}, archive.fingerprint("a.mp4"))
    assert archive.finished_record("a.mp4")["shots"] == []
    assert replace(archive, options=AnalysisOptions(game="8-ball")).finished_record("a.mp4") is None
    (tmp_path / "a.mp4").write_bytes(b"grown since")
    assert archive.finished_record("a.mp4") is None
    archive.save("a.mp4", {"shots": []}, archive.fingerprint("a.mp4"))
    archive.record_path("a.mp4").write_text('{"shots": [')
    assert archive.finished_record("a.mp4") is None
