import csv
import io
import re

import pytest
from playwright.sync_api import expect

from models.scene.clips import ClipSpec, exact_clip
from referee import rule_record
from tests.browsing import PHONE
from tests.service.web.playing import detect, fits_the_screen, in_dialog, match_state, press
from tests.serving import enter, hit, start_match

CONSOLE = "/tables/1/console"


def test_a_club_saves_its_own_rules_and_plays_a_race_of_5_to_3(club, visit):
    club.ok("DELETE", "/tables/1/match")
    page = visit(club.url + CONSOLE, PHONE)
    meaning = page.locator(".meaning")
    page.get_by_role("radio", name="Snooker").check()
    expect(meaning).to_contain_text("very foul costs 4")

    page.get_by_role("radio", name="9-ball").check()
    page.get_by_text("Change the rules").click()
    page.get_by_label("Three fouls").uncheck()
    press(page, "Save under a name")
    page.get_by_label("Their name").fill("<b>Tuesday</b>")
    in_dialog(page, "Save them")

    page.reload()
    page.get_by_role("radio", name="9-ball").check()
    page.get_by_role("radio", name="<b>Tuesday</b>").check()
    page.get_by_label("Race to").fill("5")
    page.get_by_label("Player 2's race").fill("3")
    assert fits_the_screen(page)
    press(page, "Start the match")
    expect(page.locator("#score")).to_contain_text("Race to 5–3")
    assert match_state(club)["options"]["three_fouls"] is False


def test_a_league_match_in_points_keeps_its_scoresheet(club, visit):
    club.ok("DELETE", "/tables/1/match")
    page = visit(club.url + CONSOLE, PHONE)
    page.get_by_role("radio", name="9-ball").check()
    page.get_by_role("radio", name="APA").check()
    page.get_by_label("Player 1's skill level").select_option(label="Level 1")
    page.get_by_label("Player 2's skill level").select_option(label="Level 4")
    press(page, "Start the match")
    expect(page.locator("#score")).to_contain_text("Race to 14–31 points")
    for name in (
        "Potted the 1 ball",
        "Potted the 9 ball",
        "Next rack",
        "No pot",
        "Last shot was defensive",
        "Time-out",
    ):
        press(page, name)
    expect(page.locator(".sheet-line").last).to_contain_text("1 time-out")
    expect(page.locator(".side .points")).to_have_text(["3", "0"])

    match = club.ok("GET", "/matches/1")["id"]
    page.goto(f"{club.url}/review/{match}")
    page.get_by_label("Your name").fill("Jo")
    page.get_by_label("Why").fill("<i>Sleeve</i>")
    press(page, "Overrule: foul")
    page.get_by_role("link", name="Report").click()
    expect(page.locator("tbody tr").first.locator("td")).to_have_text(["Player 1", *"13321010"])
    expect(page.locator("#entries")).to_contain_text(re.compile("overruled.*Jo.*<i>Sleeve</i>"))
    assert fits_the_screen(page)


def test_the_console_offers_what_the_game_says(club, visit):
    start_match(club, "blackball")
    page = visit(club.url + CONSOLE, PHONE)
    press(page, "No pot")
    press(page, "Cue ball potted")
    expect(page.locator("#next")).to_contain_text("Free shot")
    expect(page.locator("#next")).to_contain_text("baulk")

    start_match(club, "10-ball")
    press(page, "Potted the 1 ball")
    press(page, "Call")
    in_dialog(page, "foot left pocket")
    press(page, "Potted the 7 ball")
    expect(page.get_by_role("button", name="Hand it back")).to_be_visible()


@pytest.mark.parametrize(
    ("game", "terms"),
    [("10-ball", {}), ("blackball", {}), ("8-ball", {"rules": "apa"}), ("9-ball", {"rules": "apa", "race": 31})],
    ids=["10-ball", "blackball", "apa 8-ball", "apa 9-ball"],
)
def test_a_leagues_game_goes_from_the_camera_to_every_page_and_export(club, visit, game, terms):
    name = f"Ana of {game}"
    match = start_match(club, game, [name, "Bo"], **terms)
    for shot in exact_clip(ClipSpec(game, "over", 3, (640, 360), seconds=45))["shots"]:
        detect(club, {key: value for key, value in shot.items() if key != "truth"})
    strokes = [item for item in club.ok("GET", "/matches/1/shots") if item["shot"]["kind"] == "stroke"]
    assert len(strokes) >= 4 and all(item["counts"] and not item["ruling"]["conflict"] for item in strokes)
    state, last = match_state(club), strokes[-1]["told"]["text"]

    page = visit(club.url + CONSOLE, PHONE)
    expect(page.locator("#score")).to_contain_text(state["about"]["title"])
    expect(page.locator("#history")).to_contain_text(last)
    assert fits_the_screen(page)
    page.goto(f"{club.url}/tables/1/overlay")
    expect(page.locator("#board")).to_contain_text(name)
    expect(page.locator("#board .ball").first).to_be_attached()
    page.goto(f"{club.url}/review/{match}?shot={strokes[-1]['n']}")
    expect(page.get_by_text(last).first).to_be_visible()
    page.get_by_role("link", name="Report").click()
    expect(page.locator("tbody").last).to_contain_text(last)
    page.goto(f"{club.url}/players/{name}")
    expect(page.get_by_text("Pot rate").first).to_be_visible()

    record = club.ok("GET", "/matches/1/export.json")
    assert [shot["ruling"] for shot in rule_record(record)["shots"]] == [shot["ruling"] for shot in record["shots"]]
    rows = csv.DictReader(io.StringIO(club.get("/matches/1/export.csv").text))
    sentences = [item["ruling"]["sentence"] for item in strokes]
    assert [row["ruling"] for row in rows if row["kind"] == "stroke"] == sentences
    [figures] = club.ok("GET", f"/players/{name}/statistics")["games"]
    assert figures["game"] == game


def test_one_player_starts_practice_and_the_form_keeps_the_other_names(club, visit):
    club.ok("DELETE", "/tables/1/match")
    page = visit(club.url + CONSOLE, PHONE)
    page.get_by_label("Player 1", exact=True).fill("Ana")
    page.get_by_label("Player 2", exact=True).fill("Bo")
    page.get_by_label("Race to").fill("5")
    page.get_by_role("radio", name="Practice").check()
    page.get_by_role("radio", name="Snooker").check()
    expect(page.get_by_label("Player 2", exact=True)).to_have_value("Bo")
    page.get_by_role("radio", name="Practice").check()
    expect(page.get_by_label("Race to")).to_be_hidden()
    press(page, "Start the match")
    press(page, "Cue ball potted")
    expect(page.locator(".side .player")).to_have_text(["Ana"])
    expect(page.locator("#history")).to_contain_text("Ana plays on")
    state = club.ok("GET", "/matches/1")
    assert (state["last"]["ruling"]["foul"], state["state"]["turn"], state["state"]["race_to"]) == (False, "Ana", None)


def test_a_deleted_match_is_brought_back(api, visit):
    match = start_match(api)
    enter(api, hit("1", "1"))
    api.ok("DELETE", "/tables/1/match")
    page = visit(f"{api.url}/review/{match}", PHONE)
    press(page, "Match")
    press(page, "Delete")
    press(page, "Delete it")
    page.get_by_text("Recently deleted").click()
    press(page, "Bring back")
    expect(page.locator("#matches")).to_contain_text("Ana v Bo")


def test_a_second_thought_is_said_once_and_a_doubtful_win_is_provisional_until_it_is_answered(club, visit):
    def doubted(shot, rival):
        return shot | {"rivals": [{"weight": 0.45, "reason": "it may have dropped", "question": "pot"} | rival]}

    start_match(club, race=1)
    enter(club, hit("1", "1"), hit("2", "2"))
    console = visit(club.url + CONSOLE, PHONE)
    overlay = visit(club.url + "/tables/1/overlay", {"viewport": {"width": 640, "height": 360}})
    expect(overlay.locator("#board")).to_contain_text("Ana")
    detect(club, doubted(hit("3"), hit("3", "3")))
    detect(club, hit("4", "4"))
    said = match_state(club)["second_thought"]["text"]
    expect(console.locator("#second-thought")).to_have_text(said)
    expect(overlay.locator("#banner")).to_contain_text(said)
    overlay.reload()
    expect(overlay.locator("#board")).to_contain_text("Ana")
    assert overlay.locator("#banner").inner_text() == ""
    review = visit(f"{club.url}/review/{club.ok('GET', '/tables/1')['match']['id']}", PHONE)
    expect(review.locator("#history")).to_contain_text("A second thought on shot 3: Ana potted the 3")

    detect(club, doubted(hit("5", "9"), hit("5", "9", "cue")))
    expect(console.locator("#second-thought")).to_be_empty()
    expect(console.locator("#next")).to_contain_text("Ana wins the match, provisionally")
    expect(overlay.locator("#board")).to_contain_text("1 provisional")
    press(console.locator("#question"), "No")
    expect(console.locator("#next")).to_have_text("Ana wins the match")
    expect(overlay.locator("#board")).not_to_contain_text("provisional")
