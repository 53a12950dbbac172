"""Which handling is lawful, which is a touch foul, and which is a question."""

import pytest

from referee import Match, build_record, rule_record
from referee.belief.following import Belief
from referee.games import game_for
from tests.referee.notation import NINE_RACK, new_match, play, seen, spread

TABLE = spread(*"23456789")


def after(line):
    """A match in which A has just played this."""
    match = new_match("9-ball")
    match.append(seen("hit 1, pot 1", NINE_RACK, TABLE, racked=True, start=0, end=5))
    match.append(seen(line, TABLE, start=10, end=15))
    return match


def handle(match, moves, confidence=0.9, **fields):
    """`moves` gives each ball's shift along the table; None lifts it off, and a ball that is off is put down."""
    before = {ball.ball: ball.mm for ball in match.view().balls if ball.mm}
    moved = {ball: before.get(ball, (1905, 635)) for ball in moves}
    moved = {ball: None if moves[ball] is None else (x + moves[ball], y) for ball, (x, y) in moved.items()}
    events = [{"type": "touch", "ball": ball, "confidence": confidence} for ball in moves]
    now = {ball: mm for ball, mm in (before | moved).items() if mm}
    ruled = match.append(seen("handle", before, now, events=events, **{"start": 20, "end": 21} | fields)).ruled
    assert Match(match.setup, match.log).entries == match.entries
    record = build_record(match.setup, match.entries)
    assert rule_record(record) == record
    return ruled


def verdict(ruled):
    return ruled.entry.kind, ruled.ruling.reasons[0], ruled.ruling.review


LAWFUL, FOUL = ("handling", "lawful_handling", False), ("touch", "touch", False)
DOUBTFUL, ASKED = ("handling", "doubtful_handling", True), ("handling", "foul_missed", True)


@pytest.mark.parametrize(
    ("line", "moves", "fields", "wanted"),
    [
        ("hit 2, rail 2", {"5": 36}, {}, FOUL),
        ("hit 2, rail 2", {"cue": 20}, {}, FOUL),
        ("hit 2, rail 2", {"5": 4}, {}, LAWFUL),  # too little to tell from noise
        ("hit 2, rail 2", {"5": None}, {}, LAWFUL),  # it may only be hidden
        ("hit 2, rail 2", {"1": 0}, {}, LAWFUL),  # a potted ball, seen in a hand
        ("hit 2, rail 2", {"5": 400}, {}, DOUBTFUL),
        ("hit 2, rail 2", {"5": 36}, {"confidence": 0.5}, DOUBTFUL),
        ("hit 2, rail 2", {"5": 36}, {"start": 15.1}, DOUBTFUL),
        ("hit 2, rail 2", {"5": 36}, {"advisory": ["touch"]}, DOUBTFUL),
        ("hit 2, rail 2", {"3": 30, "4": 30, "5": 30}, {}, DOUBTFUL),
        ("hit 2, rail 2", {"cue": 500}, {}, ASKED),
        ("hit 2, rail 2", {"cue": 500}, {"start": 10}, LAWFUL),  # placed for the stroke, and reported after it
        ("hit 3, rail 3", {"cue": 500}, {}, LAWFUL),
        ("hit 3, rail 3", {"cue": 500, "5": 36}, {}, FOUL),
        ("hit 2, pot 9 cue", {"cue": -900, "9": 0}, {}, LAWFUL),
        ("hit 2, pot 9", {"3": 36}, {}, LAWFUL),  # between racks
    ],
)
def test_handling(line, moves, fields, wanted):
    assert verdict(handle(after(line), moves, **fields)) == wanted


def test_a_touch_is_the_foul_of_the_player_at_the_table():
    ruling = handle(after("hit 2, rail 2"), {"5": 36}).ruling
    assert (ruling.player, ruling.next_player, ruling.ball_in_hand) == ("B", "A", "anywhere")


def test_racking_is_lawful():
    shot = seen("handle touch 1", NINE_RACK, NINE_RACK | {"1": (1880, 635)})
    assert verdict(new_match("9-ball").append(shot).ruled) == LAWFUL


def test_putting_a_touched_ball_back_is_no_second_foul():
    match = after("hit 2, rail 2")
    handle(match, {"5": 20})
    assert verdict(handle(match, {"5": -20})) == LAWFUL
    assert verdict(handle(match, {"6": 20})) == DOUBTFUL


def test_a_spotted_ball_is_no_longer_pending_and_may_be_adjusted():
    match = after("hit 2, pot 9 cue")
    assert match.view().spot == ("9",)
    handle(match, {"9": 0})
    assert match.view().spot == ()
    assert verdict(handle(match, {"9": 20})) == LAWFUL


def test_standing_pins_up_is_lawful():
    match, table = new_match("skittles"), {"cue": (400, 635), "red": (2200, 635), "yellow": (520, 500)}
    match.append(seen("rail cue, hit red, fell blue by red", table))
    standing = {"events": [{"type": "touch", "pin": "blue"}], "pins_after": [{"pin": "blue", "mm": (900, 900)}]}
    assert verdict(match.append(seen("handle", table, **standing)).ruled) == LAWFUL
    assert match.view().placements == ()


def test_a_missed_foul_is_asked_about_once():
    match = after("hit 2, rail 2")
    assert "was a foul missed?" in handle(match, {"cue": 500}).ruling.doubts[0]
    assert verdict(handle(match, {"cue": 20})) == LAWFUL


def test_answering_that_it_was_a_foul_overrules_the_shot_and_not_the_handling():
    match = after("hit 2, pot 2")
    asked = handle(match, {"cue": 500})
    change = match.append({"kind": "correction", "id": asked.id, "verdict": "foul"})
    assert (change.ruled.id, change.ruled.ruling.foul, match.view().turn) == (1, True, "B")
    assert verdict(match.entry(asked.id)) == LAWFUL


def test_handling_that_was_lawful_never_becomes_a_foul_by_a_correction():
    match = after("hit 3, rail 3")
    taken = handle(match, {"cue": 30})
    match.append({"kind": "correction", "id": 1, "verdict": "legal"})
    assert not match.entry(taken.id).ruling.foul


def test_a_touch_can_be_overruled_and_a_doubtful_one_called():
    match = after("hit 2, rail 2")
    touch = handle(match, {"5": 36})
    assert verdict(match.append({"kind": "correction", "id": touch.id, "verdict": "legal"}).ruled) == LAWFUL
    doubtful = handle(match, {"6": 400})
    assert verdict(match.append({"kind": "correction", "id": doubtful.id, "verdict": "foul"}).ruled) == FOUL


def test_undo_takes_back_the_shot_and_not_just_the_handling_after_it():
    match = after("hit 3, rail 3")
    handle(match, {"cue": 500})
    play(match, "undo")
    assert [ruled.id for ruled in match.entries] == [0]


@pytest.mark.parametrize(("line", "wanted"), [("handle touch 5", FOUL), ("handle touch cue", ASKED)])
def test_handling_with_no_positions(line, wanted):
    match = new_match("9-ball")
    play(match, "hit 1, rail 1", line)
    assert verdict(match.entries[-1]) == wanted


def test_a_nudge_while_the_table_is_being_cleared_is_no_foul():
    match = after("hit 2, rail 2")
    handle(match, dict.fromkeys("346"))
    assert not handle(match, {"5": 36}, start=25, end=26).ruling.foul
    belief = Belief.new(game_for(match.setup))
    for id, entry in enumerate(match.log):
        belief = belief.after(id, entry)
    assert not any(
        history.passages[-1].branch.step.ruling.foul for history in belief.histories
    )  # nor can it become one


def test_a_ball_that_was_nudged_is_no_sign_of_a_stroke_that_was_missed():
    match = after("hit 2, rail 2")
    handle(match, {"5": 80})
    table = {ball.ball: ball.mm for ball in match.view().balls} | {"cue": (400, 400)}
    ruling = match.append(seen("hit 2, rail 2", table, start=30, end=35)).ruled.ruling
    assert (ruling.player, ruling.review) == ("A", False)


def test_learning_which_end_is_the_head_moves_no_ball():
    match = new_match("9-ball")
    match.append(seen("hit 1, pot 1", NINE_RACK, TABLE, racked=True, start=0, end=5, head_known=False))
    turned = {ball: (2540 - x, 1270 - y) for ball, (x, y) in TABLE.items()}
    ruling = match.append(seen("hit 2, pot 2", turned, start=10, end=15, head_known=True)).ruled.ruling
    assert (ruling.player, ruling.review, ruling.warnings) == ("A", False, ())


@pytest.mark.parametrize(("before", "called"), [("hit 2, rail 2", True), ("hit 3, rail 3", False)])
def test_a_cue_ball_that_surely_hit_nothing_is_called_unless_it_was_in_hand(before, called):
    stopped = TABLE | {"cue": (TABLE["cue"][0] + 90, TABLE["cue"][1])}
    ruling = after(before).append(seen("", TABLE, stopped, stroke_chance=0.999, start=20, end=21)).ruled.ruling
    assert (ruling.foul, ruling.review) == (called, not called)


def test_a_doubt_whether_it_was_a_stroke_does_not_make_a_miss_lawful():
    stopped = TABLE | {"cue": (TABLE["cue"][0] + 900, TABLE["cue"][1])}
    match = after("hit 2, rail 2")
    ruled = match.append(seen("", TABLE, stopped, stroke_chance=0.7, review=True, start=20, end=23)).ruled
    assert not ruled.ruling.in_play and ruled.ruling.review
