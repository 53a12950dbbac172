import numpy as np
import pytest

from models.detector import Detection
from vision.observe.detection import without_shadows
from vision.observe.pieces import Piece, is_bare_cloth
from vision.observe.shadows import are_shadows

CLOTH = np.array([140, -35, -75], np.float32)
WHITE, SHADOW, BLACK = np.array([220, 0, 0]) - CLOTH, -0.45 * CLOTH, np.array([18, 0, 0]) - CLOTH


@pytest.mark.parametrize(
    ("colour", "gap_radii", "plain", "expected"),
    [(SHADOW, 1.8, False, True), (SHADOW, 4, False, False), (SHADOW, 2, True, False), (BLACK, 2, False, False)],
)
def test_darker_cloth_beside_a_ball_is_its_shadow(colour, gap_radii, plain, expected):
    cloth = np.tile(CLOTH[:, None, None], (1, 64, 64))
    discs = np.array([[20.0, 30, 6], [20 + 6 * gap_radii, 30, 6]])
    assert are_shadows(discs, np.array([WHITE, colour]), cloth, np.array([False, plain])).tolist() == [False, expected]


def test_of_two_pins_side_by_side_the_one_like_the_cloth_is_a_shadow():
    picture = np.full((200, 300, 3), (70, 130, 160), np.uint8)
    picture[97:104, 97:104], picture[117:124, 97:104], picture[97:104, 247:254] = 15, (50, 95, 115), (50, 95, 115)
    pin, shadow, alone = (
        Detection(x, y, 8, score, "pin") for x, y, score in ((100, 100, 0.5), (100, 120, 0.7), (250, 100, 0.7))
    )
    assert without_shadows([shadow, pin, alone], picture, 9.0) == [pin, alone]


@pytest.mark.parametrize(("score", "colour", "bare"), [(0.5, 2, True), (0.85, 2, False), (0.5, 30, False)])
def test_a_doubtful_ball_with_the_colour_of_the_cloth_is_a_speck(score, colour, bare):
    assert is_bare_cloth(Piece("ball", np.zeros(2), np.zeros(2), 12.0, score, np.full(3, colour))) == bare
