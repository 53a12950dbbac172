import json
import shutil
from pathlib import Path

import sample_videos
from benchmarks.recovery_filmed import main

VIDEO = Path(sample_videos.__file__).with_name("9-ball.mp4")


def test_each_fault_is_tried_on_a_filmed_rack_and_wrong_labels_fail_it(tmp_path, capsys):
    shutil.copy(VIDEO, tmp_path)
    labels = json.loads(VIDEO.with_suffix(".truth.json").read_bytes())

    def tries_and_recoveries():
        (tmp_path / "9-ball.truth.json").write_text(json.dumps(labels))
        status = main([str(tmp_path), "--observed", str(tmp_path / "observed"), "--places", "1"])
        return status, *map(int, capsys.readouterr().out.splitlines()[-1].split("|")[2:4])

    for shot in labels["shots"]:
        shot["rack"] = 0
    _, tries, recovered = tries_and_recoveries()
    assert tries == 5 and recovered > 0
    for shot in labels["shots"]:
        shot["ruling"]["player"] = "Nobody"
    assert tries_and_recoveries() == (1, 5, 0)
