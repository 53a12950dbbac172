import pytest

from referee.break_and_run.generate import TYPICAL_CARD, generate_deck
from referee.break_and_run.odds import RackOdds
from referee.stats.chances import win_probability
from tests.referee.stats.playing import BREAK_AND_RUN, NEXT_GAME, hit, played, pots, tallies

DECK = generate_deck()
TYPICAL = RackOdds((TYPICAL_CARD, TYPICAL_CARD), DECK)


def ana(*entries, history=(), **setup):
    match = played("8-ball", *entries, **setup)
    first, second = win_probability(match.setup, match.view(), list(history), DECK).sides
    assert first.rack + second.rack == pytest.approx(1)
    return first


def test_the_break_follows_the_matchs_rule_for_the_8():
    win, spot, lose = (ana(options={"eight_on_break": option}) for option in ("win", "spot", "lose"))
    assert win.rack == pytest.approx(TYPICAL.breaking[0])
    assert win.rack > spot.rack > lose.rack == pytest.approx(win.rack - 0.01)
    assert (win.racks, win.match) == (0, None)


def test_the_rack_follows_the_table():
    assert ana(hit(1)).rack == pytest.approx(TYPICAL.shooting(1, 15, 1))
    assert ana(hit(1, 1, "cue")).rack == pytest.approx(TYPICAL.shooting(1, 14, 2))
    chances = [ana(*BREAK_AND_RUN[:shots]).rack for shots in range(1, 9)]
    assert chances == sorted(set(chances))
    assert chances[-1] == 1


def test_a_lead_survives_a_miss():
    assert ana(hit(1, 1), *pots(2, 3, 4, 5, 6, 7), hit(8)).rack == pytest.approx(
        1 - TYPICAL_CARD.run_chance(15), abs=0.02
    )


def test_the_match_follows_the_score_the_handicap_and_the_order_of_breaks():
    won = ana(*BREAK_AND_RUN, race_to=2)
    assert won.match == pytest.approx(ana(*BREAK_AND_RUN, NEXT_GAME, race_to=2).match)
    assert ana(race_to=2).match < won.match < 1
    for breaks, decider in (("winner", ana().rack), ("alternate", 1 - ana().rack)):
        assert ana(*BREAK_AND_RUN, race_to=2, handicap={"Bo": 1}, breaks=breaks).match == pytest.approx(decider)
    assert ana(race_to=3, handicap={"Ana": 2, "Bo": 2}).match == pytest.approx(ana().rack)
    assert ana(*BREAK_AND_RUN, race_to=1).match == 1
    assert ana(race_to=10_000).match is None


def test_a_record_of_wins_raises_the_estimate_for_a_player_and_their_side():
    history = tallies(played("8-ball", *BREAK_AND_RUN)) * 30
    assert ana(history=history).racks == 30
    assert ana(history=history).rack > ana().rack + 0.1
    side = ana(history=history, players=("Cy", "Bo", "Ana", "Di"), doubles=True)
    assert (side.name, side.rack) == ("Cy & Ana", pytest.approx(ana(history=history).rack))
