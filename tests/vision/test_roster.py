import pytest

from tests.models.test_naming import seen
from tests.vision.explain.made_up import piece
from vision.roster import Roster


@pytest.mark.parametrize(
    ("look", "doubted"), [("yellow", False), ({"white": 0.6, "yellow stripe": 0.2, "yellow": 0.1}, True)]
)
def test_hitting_the_9_first_is_doubted_when_the_1_does_not_look_like_a_solid(look, doubted):
    looks = ["white", look, "blue", "red", "purple", "orange", "green", "maroon", "black", "yellow stripe"]
    balls = [piece((100.0 * index, 500)) for index in range(len(looks))]
    for ball, each in zip(balls, looks, strict=True):
        ball.appearance = seen(each)
    roster = Roster("pool", None, 9)
    roster.name_pieces(balls)
    names = [ball.name for ball in balls]
    assert names == ["cue", *"123456789"]
    assert any(rival.renames == {"9": "1", "1": "9"} for rival in roster.rivals(names, "9")) == doubted
    assert not roster.rivals(names, "1")
