"""A whole stroke goes by while the camera sees nothing."""

import pytest

from models.scene.drawing.views import bumped
from models.scene.film import pictures
from tests.filming import analysed, mid_rack, play, rulable
from vision.video.frame import Frame
from vision.video.writing import write_h264

FPS = 25


@pytest.mark.parametrize("cause", ["turned away", "frames lost"])
def test_the_next_stroke_says_how_long_it_was_and_the_game_goes_on(tmp_path, cause):
    match = mid_rack()
    script, camera = match.script, match.script.camera_at(0)
    play(match, "pot")
    script.wait(1.0)
    lost_t = script.now
    play(match, "miss")
    script.wait(5.0)
    back_t = script.now
    script.wait(2.0)
    play(match, "pot", "pot")
    times = [index / FPS for index in range(round(FPS * script.now))]
    if cause == "turned away":
        script.switch_camera(bumped(camera, 60, 0), lost_t)
        script.switch_camera(camera, back_t)
    else:
        times = [t for t in times if not lost_t < t < back_t]
    write_h264(map(Frame.from_bgr, pictures(script, times), times), tmp_path / "clip.mp4", 1 / FPS)

    shots = rulable(analysed(tmp_path / "clip.mp4", tmp_path))
    assert [shot.get("blind_s", 0) for shot in shots] == [0, pytest.approx(back_t - lost_t, abs=0.5), 0]
    rulings = [(shot["ruling"]["player"], shot["ruling"]["foul"], shot["review"]) for shot in shots]
    assert rulings == [("Ana", False, False), ("Bo", False, False), ("Bo", False, False)]
