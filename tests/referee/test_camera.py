"""Strokes from a camera: doubts, vague names, joining late, new racks and recovery."""

import json

import pytest

from referee import Match, build_record, rule_record
from referee.geometry import snooker_spots
from referee.shots import Table
from tests.referee.notation import EIGHT_RACK, NINE_RACK, SNOOKER_TABLE, events, new_match, play, rack, seen, spread

NINE = spread(*"23456789")
ROLLED = NINE | {"cue": (1500, 1000)}
SNOOKER = {"cue": (1000, 400), "red#1": (2500, 400), "red#2": (2500, 1400), **snooker_spots(Table(**SNOOKER_TABLE))}


def rule(match, line, before, after=None, **fields):
    """Also checks that the log and the record both give the same rulings again."""
    ruling = match.append(seen(line, before, after, **fields)).ruled.ruling
    assert Match(match.setup, match.log).entries == match.entries
    record = json.loads(json.dumps(build_record(match.setup, match.entries)))
    assert rule_record(record) == record
    return ruling


def without(places, *balls):
    return {ball: mm for ball, mm in places.items() if ball not in balls}


def renamed(places, **names):
    return {names.get(f"_{ball}", ball): mm for ball, mm in places.items()}


def rival(line, weight=0.3, reason="it may have been otherwise"):
    return {"weight": weight, "reason": reason, "events": events(line)}


@pytest.fixture
def nine_ball():
    """A is on the 2, and the time for a push out is past."""
    match = new_match("9-ball")
    rule(match, "hit 1, pot 1", NINE_RACK, NINE, racked=True)
    rule(match, "hit 2, rail 2", NINE)
    rule(match, "hit 2, rail 2", NINE)
    return match


@pytest.fixture
def eight_ball():
    """A is on solids."""
    match = new_match("8-ball")
    position = {"balls": [{"ball": ball} for ball in ("1", "2", "8", "9", "10")], "groups": {"A": "solids"}}
    match.append({"kind": "position", **position})
    return match


EIGHT = spread("1", "2", "8", "9", "10")


@pytest.mark.parametrize(
    ("line", "other", "foul", "review", "turn"),
    [
        ("hit 3, rail 3", "hit 2, rail 3", False, True, "B"),
        ("hit 2, rail 2", "hit 3, rail 2", False, True, "B"),
        ("hit 3, rail 3", "hit 4, rail 3", True, False, "B"),
        ("hit 2, pot 2", "hit 2, rail cue, pot 2 5", False, False, "A"),
        ("hit 2", "hit 2, rail 2", False, True, "B"),
        ("hit 2, rail 2", "hit 2, pot 9", False, True, "B"),  # the benefit of a doubt is no foul, never a win
    ],
)
def test_a_shot_is_for_review_exactly_when_a_rival_changes_the_ruling(nine_ball, line, other, foul, review, turn):
    ruling = rule(nine_ball, line, NINE, rivals=[rival(other)], review=True)
    assert (ruling.foul, ruling.review, ruling.next_player) == (foul, review, turn)
    assert ruling.doubts == ("it may have been otherwise",) * review
    assert nine_ball.entries[-1].entry.review == review


@pytest.mark.parametrize(
    ("names", "weight", "foul", "review"),
    [
        ({"2": "4", "4": "2"}, 0.3, False, False),  # players go for the ball that is on, which settles it
        ({"2": "4", "4": "2"}, 0.03, False, True),
        ({"2": "4", "4": "2"}, 0.0001, True, False),
        ({"4": "5", "5": "4"}, 0.3, True, False),
    ],
)
def test_rival_names_count_by_their_chance_where_they_change_the_ruling(nine_ball, names, weight, foul, review):
    ruling = rule(nine_ball, "hit 4, rail 4", NINE, rivals=[{"weight": weight, "reason": "a swap", "renames": names}])
    assert (ruling.foul, ruling.review) == (foul, review)


@pytest.mark.parametrize(("line", "other", "review"), [("hit 3", "hit 2", True), ("hit 2", "hit 3", False)])
def test_a_faint_rival_excuses_a_foul_but_does_not_trouble_a_legal_shot(nine_ball, line, other, review):
    ruling = rule(nine_ball, f"{line}, rail cue", NINE, rivals=[rival(f"{other}, rail cue", weight=0.05)])
    assert (ruling.foul, ruling.review) == (False, review)


def test_a_doubt_never_loses_the_game(eight_ball):
    ruling = rule(eight_ball, "hit 1, pot 8", EIGHT, rivals=[rival("hit 1, pot 2")])
    assert (ruling.over, ruling.review) == (False, True)


def test_a_verdict_picks_the_rival_that_fits_it(nine_ball):
    rule(nine_ball, "hit 2, rail 2", NINE, rivals=[rival("hit 2, pot cue")])
    ruling = nine_ball.append({"kind": "correction", "id": 3, "verdict": "foul"}).ruled.ruling
    assert (ruling.fouls, ruling.review) == (("scratch",), False)


@pytest.mark.parametrize(
    ("line", "part", "foul"),
    [
        ("nothing", "contact", False),
        ("hit 5, rail 5", "gap", False),
        ("hit 2", "end", False),
        ("hit 2, pot 2", "end", False),
        ("hit 5, rail 5", "end", True),
        ("pot cue", "contact", True),
    ],
)
def test_an_unseen_part_gives_review_and_excuses_what_it_could_hide(nine_ball, line, part, foul):
    ruling = rule(nine_ball, line, NINE, without(ROLLED, *line.partition("pot")[2].split()), unseen=[part])
    assert (ruling.foul, ruling.review) == (foul, True)


@pytest.mark.parametrize(
    ("line", "part", "foul"),
    [("hit red", "contact", True), ("nothing", "gap", True), ("hit red", "end", False), ("pot red", "contact", False)],
)
def test_a_skittles_shot_seen_to_score_nothing_is_a_foul_whatever_it_hit(line, part, foul):
    table = {"cue": (1500, 300), "red": (900, 900), "yellow": (2000, 200)}
    match = new_match("skittles")
    rule(match, "hit red, fell blue by red", table)
    ruling = rule(match, line, table, table | {"cue": (2000, 900)}, unseen=[part], stroke_chance=0.99)
    assert (ruling.foul, ruling.review) == (foul, True)


def test_a_detector_with_no_positions_is_taken_at_its_word_that_nothing_was_hit(nine_ball):
    ruling = nine_ball.append({"source": "camera", "events": []}).ruled.ruling
    assert (ruling.fouls, ruling.review) == (("no_contact",), False)


def test_a_detectors_bare_doubt_is_kept(nine_ball):
    assert rule(nine_ball, "hit 2, rail 2", NINE, review=True).review


def test_a_suspicion_is_flagged_and_never_called(nine_ball):
    ruling = rule(nine_ball, "hit 2, pot 2", NINE, suspicions=["double_hit"])
    assert not ruling.foul
    assert "double hit" in ruling.warnings[0]


def test_a_foul_that_may_be_a_push_out_stands_but_is_for_review():
    match = new_match("9-ball")
    rule(match, "hit 1, pot 1", NINE_RACK, NINE, racked=True)
    assert rule(match, "rail cue", NINE, ROLLED).doubts == ("it may have been a push out",)
    assert match.view().ball_in_hand == "anywhere"


@pytest.mark.parametrize(("verdict", "foul"), [("foul", True), ("legal", False)])
def test_an_advisory_foul_waits_for_a_person(nine_ball, verdict, foul):
    ruling = rule(nine_ball, "hit 2", NINE, advisory=["no_rail"])
    assert (ruling.foul, ruling.review, ruling.advised, nine_ball.advised) == (False, True, ("no_rail",), (3,))
    assert nine_ball.append({"kind": "correction", "id": 3, "verdict": verdict}).ruled.ruling.foul == foul
    assert nine_ball.advised == ()


def test_a_foul_that_is_not_advisory_stands_at_once(nine_ball):
    assert rule(nine_ball, "hit 3", NINE, advisory=["no_rail"]).foul


def test_an_unread_number_is_known_from_where_the_ball_lay(nine_ball):
    ruling = rule(nine_ball, "hit solid#2, rail cue", renamed(NINE, _2="solid#1", _3="solid#2"))
    assert (ruling.fouls, ruling.review) == (("wrong_ball",), False)


def test_an_unread_number_that_could_be_the_ball_on_is_taken_for_it(nine_ball):
    table = without(NINE, "2", "3") | {"solid#1": (100, 1100), "unknown#1": (200, 1100)}
    ruling = rule(nine_ball, "hit solid#1, pot solid#1", table)
    assert (ruling.foul, ruling.review, ruling.potted) == (False, False, ("2",))


def test_in_8_ball_a_group_is_name_enough(eight_ball):
    table = {"cue": (50, 50), "solid#1": (100, 1100), "solid#2": (200, 1100), "8": (300, 1100)}
    table |= {"stripe#1": (400, 1100), "stripe#2": (500, 1100)}
    ruling = rule(eight_ball, "hit stripe#1, rail cue", table)
    assert (ruling.fouls, ruling.review, ruling.warnings) == (("wrong_ball",), False, ())


def test_chalk_taken_for_a_ball_changes_nothing(nine_ball):
    ruling = rule(nine_ball, "hit 2, rail 2", NINE | {"unknown#1": (90, 90)})
    assert (ruling.review, ruling.warnings, len(nine_ball.view().balls)) == (False, (), 9)


def test_a_ball_of_no_known_name_never_makes_a_confident_foul(nine_ball):
    ruling = rule(nine_ball, "hit 14, rail 14", NINE | {"14": (90, 90)})
    assert (ruling.foul, ruling.review) == (False, True)


def test_a_misnamed_front_ball_is_no_foul_on_the_break():
    ruling = rule(new_match("9-ball"), "hit 5, rail 5", renamed(NINE_RACK, _1="5", _5="1"), racked=True)
    assert (ruling.foul, ruling.review) == (False, False)


def test_a_colour_in_the_pack_of_reds_is_no_foul_on_the_break():
    rows = [" ".join(f"red#{row * (row - 1) // 2 + at}" for at in range(1, row + 1)) for row in range(1, 6)]
    places = SNOOKER | rack(*rows, table=SNOOKER_TABLE) | {"pink": (2620, 889), "cue": (700, 1000)}
    places |= {"brown": places["red#11"], "red#11": places["brown"]}
    assert not rule(new_match("snooker"), "hit brown", places, table=SNOOKER_TABLE, racked=True).foul
    assert rule(new_match("snooker"), "hit pink", places, table=SNOOKER_TABLE, racked=True).foul


def test_a_ball_that_changes_its_name_where_it_lies_makes_no_confident_foul(nine_ball):
    ruling = rule(nine_ball, "hit 4, rail 4", renamed(NINE, _2="4", _4="2"))
    assert (ruling.foul, nine_ball.view().on) == (False, ("2",))


def test_a_guess_at_an_unread_ball_never_ends_the_game():
    table = renamed(NINE_RACK, _9="unknown#1", _8="unknown#2")
    ruling = rule(new_match("9-ball"), "hit 1, pot unknown#1", table, racked=True)
    assert (ruling.over, ruling.review) == (False, True)


def test_a_video_may_start_mid_rack():
    match = new_match("9-ball")
    ruling = rule(match, "hit 6, pot 6", spread("6", "7", "9"))
    assert (ruling.foul, ruling.review, ruling.is_break) == (False, False, False)
    assert "break was not seen" in ruling.warnings[0]
    assert match.view().on == ("7",)


@pytest.mark.parametrize(("confidence", "foul"), [(0.5, False), (0.99, True)])
def test_a_game_joined_late_rests_no_foul_on_a_doubtful_low_ball(confidence, foul):
    shot = seen("hit 6, pot 6", spread("2", "6", "9"))
    before = tuple(ball.model_copy(update={"confidence": confidence}) for ball in shot.before)
    ruling = new_match("9-ball").append(shot.model_copy(update={"before": before})).ruled.ruling
    assert (ruling.foul, ruling.review) == (foul, False)


def test_8_ball_joined_on_the_8_can_be_won():
    assert rule(new_match("8-ball"), "hit 8, pot 8", spread("8", "9", "10")).winner == "A"


def test_the_groups_of_a_game_joined_late_go_by_the_ball_played_and_not_by_a_fluke():
    match = new_match("8-ball")
    rule(match, "hit 1, pot 9", EIGHT)
    assert (match.view().players[0].group, match.view().turn) == ("solids", "B")


@pytest.mark.parametrize(("line", "points"), [("hit blue, pot blue", 5), ("hit red#2, pot red#2", 1)])
def test_snooker_joined_mid_break_takes_the_ball_played_as_on(line, points):
    assert rule(new_match("snooker"), line, SNOOKER, table=SNOOKER_TABLE).points == points


def test_skittles_joined_late_has_no_opening_shot():
    table = {"cue": (1500, 300), "red": (900, 900), "yellow": (2000, 200)}
    assert rule(new_match("skittles"), "hit yellow, pot yellow", table).points == 2


def test_a_rack_is_known_even_if_the_camera_did_not_say_so():
    assert rule(new_match("8-ball"), "hit 1, pot 8", EIGHT_RACK).spot == ("8",)


def test_a_new_rack_starts_the_next_game_and_knocking_about_does_not(nine_ball):
    rule(nine_ball, "hit 2, pot 9", NINE)
    idle = rule(nine_ball, "rail cue", without(NINE, "9"))
    assert (idle.foul, idle.in_play, idle.review) == (False, False, False)
    ruling = rule(nine_ball, "hit 1, rail 1", NINE_RACK, racked=True)
    assert (ruling.game_number, ruling.player, ruling.is_break) == (2, "B", True)


def test_a_new_rack_ends_a_game_whose_end_was_missed(nine_ball):
    ruling = rule(nine_ball, "hit 1, rail 1", NINE_RACK, racked=True)
    assert (ruling.game_number, ruling.player, ruling.foul) == (2, "B", False)
    view = nine_ball.view()
    assert (view.provisional_games, view.question.text) == ((1,), "Who won game 1?")
    nine_ball.append(view.question.answers[-1].item)
    assert "before game 1 had a result" in nine_ball.entries[-1].ruling.warnings[0]
    assert [player.games for player in nine_ball.view().players] == [0, 0]


def test_a_warm_up_does_not_cost_the_first_player_the_break():
    match = new_match("9-ball")
    for _ in range(3):
        rule(match, "hit 2, rail 2", NINE)
    ruling = rule(match, "hit 1, rail 1", NINE_RACK, racked=True)
    assert (ruling.game_number, ruling.player) == (1, "A")


def test_a_pack_that_the_break_left_whole_is_no_new_rack():
    match = new_match("9-ball")
    rule(match, "rail cue", NINE_RACK, NINE_RACK | {"cue": (900, 100)}, racked=True, stroke_chance=0.999)
    ruling = rule(match, "hit 1, rail 1", NINE_RACK | {"cue": (1500, 600)}, racked=True)
    assert (ruling.player, ruling.is_break, ruling.warnings) == ("B", False, ())


def test_a_game_whose_break_was_missed_is_joined_at_the_second_stroke():
    match = new_match("9-ball")
    rule(match, "hit 9, pot 9", spread("9"))
    assert not rule(match, "hit 2, rail 2", NINE).in_play
    assert rule(match, "hit 2, rail 2", NINE).game_number == 2


def test_a_new_game_of_skittles_starts_when_the_balls_are_on_their_spots():
    match, start = new_match("skittles"), {"cue": (400, 635), "red": (2200, 635), "yellow": (520, 500)}
    match.append({"kind": "position", "scores": {"A": 123}})
    assert rule(match, "rail cue, hit red, pot red", start).winner == "A"
    assert not rule(match, "hit red", start | {"red": (900, 900)}).in_play
    assert rule(match, "hit red", start).game_number == 2


def test_a_win_is_taken_back_when_the_9_is_still_there(nine_ball):
    rule(nine_ball, "hit 2, pot 9", NINE)
    ruling = rule(nine_ball, "hit 2, rail 2", NINE)
    assert (ruling.in_play, ruling.player, ruling.game_number) == (True, "B", 1)
    assert [player.games for player in nine_ball.view().players] == [0, 0]
    assert nine_ball.view().second_thought


def test_the_next_matchs_break_does_not_unsettle_a_match_that_was_won():
    match = new_match("9-ball", race_to=1)
    rule(match, "hit 1, pot 9", NINE_RACK, spread(*"12345678"), racked=True)
    rule(match, "hit 1, rail 1", NINE_RACK, racked=True)
    assert (match.view().match_winner, match.view().provisional) == ("A", False)


def test_a_cameras_shot_is_never_refused():
    match = new_match("9-ball", race_to=1)
    assert rule(match, "push_out, hit 1, pot 9 9 77", NINE_RACK, racked=True, shooter="Z").conflict
    assert not rule(match, "hit 1, rail 1", NINE_RACK, racked=True).in_play


def test_a_ball_that_has_gone_unseen_is_dropped_and_the_ruling_says_so(nine_ball):
    rule(nine_ball, "hit 2, pot 2", without(NINE, "7"))
    assert "7" in [ball.ball for ball in nine_ball.view().balls]  # it may be hidden
    assert not rule(nine_ball, "hit 3, pot 3", without(NINE, "2", "7")).review
    assert "no sign of the 7" in nine_ball.entries[-2].ruling.warnings[0]
    assert "7" not in [ball.ball for ball in nine_ball.view().balls]


def test_a_missing_ball_on_that_the_player_passes_over_is_down(nine_ball):
    ruling = rule(nine_ball, "hit 3, rail 3", without(NINE, "2"))
    assert (ruling.foul, nine_ball.view().on) == (False, ("3",))


def test_a_ball_wrongly_taken_as_potted_comes_back(nine_ball):
    rule(nine_ball, "hit 2, pot 2", NINE)
    ruling = rule(nine_ball, "hit 2, rail 2", NINE)
    assert (ruling.foul, ruling.player, nine_ball.entries[-2].ruling.potted) == (False, "B", ())
    assert nine_ball.view().second_thought.text == "On second thoughts: A potted nothing, so B is to play."
    assert rule(nine_ball, "hit 3, rail 3", NINE).foul


def test_a_second_thought_is_listed_among_the_changes_and_is_no_step_to_undo(nine_ball):
    rule(nine_ball, "hit 2, pot 2", NINE)
    rule(nine_ball, "hit 2, rail 2", NINE)
    (change,) = nine_ball.takebacks.amendments
    assert (change.deed, change.position, change.ids, change.by) == ("second_thought", 4, (3,), None)
    assert change.text.startswith(
        "A second thought on shot 4: A potted nothing, so B is to play. (It was: A potted the 2"
    )
    assert (nine_ball.takebacks.undo.label, nine_ball.takebacks.undo_edit) == ("shot 5", None)


@pytest.mark.parametrize(("blind_s", "player"), [(0, "A"), (18, "B")])
def test_a_cue_ball_that_has_moved_while_the_camera_was_blind_was_struck(nine_ball, blind_s, player):
    rule(nine_ball, "hit 2, rail 2", NINE, start=100, end=103)
    rule(nine_ball, "hit 2, rail 2", NINE, start=110, end=113)
    ruling = rule(nine_ball, "hit 2, rail 2", ROLLED, start=130, end=133, blind_s=blind_s)
    assert (ruling.player, ruling.foul) == (player, False)


def test_a_phantom_low_ball_never_makes_a_confident_foul(nine_ball):
    for _ in range(3):
        ruling = rule(nine_ball, "hit 2, rail 2", NINE | {"1": (90, 90)})
        assert (ruling.foul, nine_ball.view().on) == (False, ("2",))


def test_the_ball_that_ends_the_game_is_never_dropped(nine_ball):
    rule(nine_ball, "hit 2, rail 2", without(NINE, "9"))
    assert nine_ball.view().balls[-1].ball == "9"


def test_a_missed_pot_does_not_turn_the_next_shot_into_the_opponents_foul(eight_ball):
    rule(eight_ball, "hit 1, rail 1", EIGHT)
    ruling = rule(eight_ball, "hit 2, pot 2", without(EIGHT, "1"))
    assert (ruling.player, ruling.foul, ruling.review, ruling.conflict) == ("A", False, True, None)


def test_a_missed_red_does_not_make_the_colour_a_foul():
    match = new_match("snooker")
    rule(match, "hit red#1", SNOOKER, table=SNOOKER_TABLE)
    ruling = rule(match, "hit black, pot black", without(SNOOKER, "red#1"), table=SNOOKER_TABLE)
    assert (ruling.player, ruling.points, ruling.review) == ("A", 7, True)


def test_a_doubtful_foul_is_settled_when_the_opponent_takes_ball_in_hand(eight_ball):
    assert rule(eight_ball, "hit 1, pot 1", EIGHT, rivals=[rival("hit 9, pot 1")]).next_player == "A"
    ruling = rule(eight_ball, "hit 9, rail 9", without(EIGHT, "1") | {"cue": (1500, 1000)})
    assert (ruling.player, ruling.foul, ruling.review) == ("B", False, False)
    assert eight_ball.entries[-2].ruling.fouls == ("wrong_ball",)


def test_a_shot_that_was_missed_does_not_turn_the_rest_of_the_game_into_fouls(eight_ball):
    rule(eight_ball, "hit 1, rail 1", EIGHT)
    moved = EIGHT | {"cue": (1500, 1000), "9": (2300, 1100)}
    rulings = [rule(eight_ball, f"hit {ball}, rail cue", moved) for ball in ("2", "9", "1")]
    assert [(each.player, each.foul, each.review) for each in rulings] == [
        ("A", False, False),
        ("B", False, False),
        ("A", False, False),
    ]
    assert rule(eight_ball, "hit 1, rail 1", moved).foul


def test_a_player_who_keeps_to_their_own_group_is_taken_to_be_at_the_table(eight_ball):
    rule(eight_ball, "hit 1, rail 1", EIGHT)
    moved = EIGHT | {"cue": (1500, 1000)}
    rulings = [rule(eight_ball, "hit 2, rail 2", moved) for _ in range(2)]
    assert [(ruling.player, ruling.foul) for ruling in rulings] == [("A", False)] * 2
    assert rulings[0].review


def test_an_opening_foul_in_skittles_is_not_sure_when_the_start_was_only_guessed():
    ruling = rule(new_match("skittles"), "hit yellow, pot yellow", {"cue": (400, 635), "red": (900, 900)})
    assert (ruling.foul, ruling.review) == (False, True)


@pytest.mark.parametrize("doubted", [False, True])
def test_a_third_foul_in_doubt_loses_nothing(nine_ball, doubted):
    for n in range(4):
        rule(nine_ball, "hit 2", NINE | {"cue": (400, 700 + 100 * n)})
    ruling = rule(nine_ball, "hit 2", ROLLED, rivals=[rival("hit 2, rail 2")] * doubted)
    assert (ruling.winner, ruling.review) == (None if doubted else "B", doubted)


@pytest.mark.parametrize(
    ("line", "fields", "foul"),
    [
        ("hit 3", {}, "wrong_ball"),
        ("hit 2, pot cue", {}, "scratch"),
        ("hit 2", {}, None),
        ("hit 3", {"rivals": [rival("hit 2", 0.05)]}, None),
        ("hit 3", {"advisory": ["wrong_ball"]}, None),
    ],
)
def test_a_foul_that_nothing_can_undo_is_known_while_the_balls_roll(nine_ball, line, fields, foul):
    before = nine_ball.view()
    assert nine_ball.foul_so_far(seen(line, NINE, **fields).model_copy(update={"after": None})) == foul
    assert nine_ball.view() == before


def test_the_cameras_numbers_for_the_reds_may_change():
    match = new_match("snooker")
    rule(match, "hit red#1", SNOOKER, table=SNOOKER_TABLE)
    table = without(SNOOKER, "red#1") | {"red#31": SNOOKER["red#1"]}
    ruling = rule(match, "hit red#31, pot red#31", table, table=SNOOKER_TABLE)
    assert (ruling.points, ruling.review, ruling.warnings) == (1, False, ())


def test_a_sixteenth_red_is_still_a_red():
    reds = {f"red#{n}": (900 + 100 * n, 1500) for n in range(1, 17)}
    ruling = rule(new_match("snooker"), "hit red#16, pot red#16", SNOOKER | reds, table=SNOOKER_TABLE)
    assert (ruling.points, ruling.review) == (1, False)


def test_a_ball_that_vanishes_kills_nobody():
    match = new_match("kelly", peas=[5, 9])
    rule(match, "hit 2, rail 2", NINE)
    rule(match, "hit 2, rail 2", without(NINE, "5"))
    assert [player.pea for player in match.view().players] == [None, None]


def test_a_declaration_applies_to_the_cameras_next_stroke():
    match = new_match("9-ball")
    rule(match, "hit 1, pot 1", NINE_RACK, NINE, racked=True)
    play(match, "say push_out")
    assert rule(match, "rail cue", NINE).choices == ("play", "pass")


def test_a_ball_that_the_record_had_down_and_that_is_then_potted_was_only_hidden(nine_ball):
    rest = without(NINE, "2")
    rule(nine_ball, "hit 2, pot 2", NINE, rest)
    ruling = rule(nine_ball, "hit unknown#101, pot unknown#101", rest | {"unknown#101": (300, 300)}, rest)
    assert (ruling.foul, ruling.potted, ruling.next_player) == (False, ("2",), "A")


def test_a_table_that_differs_from_the_record_does_not_turn_a_soft_stroke_into_handling(nine_ball):
    short = without(NINE, "6", "7")
    ruling = rule(nine_ball, "", short, short | {"cue": ROLLED["cue"]}, stroke_chance=0.999)
    assert (ruling.in_play, ruling.foul) == (True, True)


@pytest.mark.parametrize("kind", ["stroke", "handling"])
def test_the_cue_balls_last_roll_is_neither_a_stroke_nor_a_touch(nine_ball, kind):
    rule(nine_ball, "hit 2, rail 2", NINE, NINE, start=10.0, end=13.0)
    crept = NINE | {"cue": (NINE["cue"][0] + 40, NINE["cue"][1])}
    line = "touch cue" if kind == "handling" else ""
    rule(nine_ball, line, NINE, crept, kind=kind, start=13.1, end=13.4, stroke_chance=0.6 if kind == "stroke" else 0.4)
    assert rule(nine_ball, "hit 2, rail 2", crept, start=25.0, end=28.0).player == "B"
    assert not any(each.ruling.foul for each in nine_ball.entries)


def test_a_win_on_a_misnamed_ball_is_taken_back_when_the_players_play_on():
    match, table = new_match("9-ball"), spread(*"12345678")  # the 9 goes by the name of the 1, which is down
    swap = {"weight": 0.25, "reason": "the 1 may be the 9", "renames": {"1": "9"}}
    rule(match, "hit 1, pot 9", NINE_RACK, table, racked=True, rivals=[rival("hit 1, pot 1", 0.03)])
    for ball in "23456":
        ruling = rule(match, f"hit {ball}, pot {ball}", table, table := without(table, ball), rivals=[swap])
    assert (ruling.in_play, ruling.foul, match.view().over) == (True, False, False)


def test_no_foul_is_certain_while_the_ball_on_may_be_the_one_that_is_down():
    match, table = new_match("9-ball"), spread(*"12345678")
    rule(match, "hit 1, pot 5", NINE_RACK, renamed(table, _5="9"), racked=True)
    table = renamed(table, _5="9")
    swap = {"weight": 0.4, "reason": "the 1 may be the 5", "renames": {"1": "5"}}
    ruling = rule(match, "hit 2, pot 2", table, without(table, "2"), rivals=[swap])
    assert ruling.review or not ruling.foul
