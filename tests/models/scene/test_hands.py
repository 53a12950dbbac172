"""The drill of strokes and handlings, with a rendered player and with cut-outs."""

import cv2
import numpy as np
import pytest

from models.errors import ModelError
from models.scene.clips import ClipSpec, scripted
from models.scene.cutouts import cut_out
from models.scene.film import pictures

CLOTH, SKIN = (200, 120, 20), (120, 150, 230)


@pytest.fixture(scope="module")
def stills(tmp_path_factory):
    """Five pictures of one table. The third has an arm with its shadow, and a ball."""
    folder = tmp_path_factory.mktemp("stills")
    for name in ("images", "labels"):
        (folder / name).mkdir()
    for number in range(5):
        picture = np.full((200, 200, 3), CLOTH, np.uint8)
        if number == 2:
            cv2.line(picture, (20, 120), (140, 120), [0.7 * level for level in CLOTH], 12)
            cv2.line(picture, (20, 100), (140, 100), SKIN, 16)
            cv2.circle(picture, (60, 80), 10, (255, 255, 255), -1)
        cv2.imwrite(str(folder / "images" / f"club-{number}.jpg"), picture)
        (folder / "labels" / f"club-{number}.txt").write_text("0 0.3 0.4 0.1 0.1\n")
    rows = "".join(f"club-2,{shows},140,100,20,100,10\n" for shows in ("hand", "cue"))
    (folder / "people.csv").write_text("picture,shows,x,y,back_x,back_y,ball_radius_px\n" + rows)
    return folder


def test_a_cutout_brings_its_arm_and_its_shadow_but_no_cloth_and_no_ball(stills):
    picture = np.full((200, 200, 3), 100, np.uint8)
    cut_out(stills, stills / "people.csv")[0].paste(picture, 100 + 160j, 10j)  # pointing down the picture
    assert picture[100, 100].tolist() == pytest.approx(SKIN, abs=12)
    assert 65 < picture[100, 80].min() == picture[100, 80].max() < 85
    assert picture[80, 120].tolist() == picture[10, 190].tolist() == [100] * 3


def test_a_picture_that_is_missing_is_named(tmp_path):
    with pytest.raises(ModelError, match="a-blue-high-0010"):
        cut_out(tmp_path)


@pytest.mark.parametrize("pasted", [False, True])
def test_the_drill_has_strokes_and_handlings_and_shows_who_made_each(stills, pasted):
    cutouts = tuple(cut_out(stills, stills / "people.csv")) if pasted else ()
    script, _ = scripted(ClipSpec("hands", "over", 3, (320, 180), 60, cutouts=cutouts))
    assert {shot.kind for shot in script.shots} == {"stroke", "handling"}
    empty, *during = (each.astype(int) for each in pictures(script, [0, *(shot.start for shot in script.shots)]))
    assert all((np.abs(each - empty).max(axis=2) > 30).sum() > 100 for each in during)
