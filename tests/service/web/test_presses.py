"""A press does what its screen showed, once. The pages' clocks are stopped, so a slow machine changes no gap."""

import random

import pytest
from playwright.sync_api import expect

from tests.browsing import IS_FIREFOX, PHONE
from tests.service.web.playing import SERVICE_AWAY, detect, in_dialog, match_state, press
from tests.serving import enter, hit, start_match

CONSOLE = "/tables/1/console"
LOOK_MS = 500  # a person looks at a new screen this long before the next press
STEPS = 27
SCREENS = [{"width": 390, "height": 700}, {"width": 1000, "height": 640}]


def entries(club):
    return club.ok("GET", "/matches/1/shots")


def key(page, name):
    return page.locator("#controls").get_by_role("button", name=name)


def middle(page, name):
    box = key(page, name).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def touch(page, x, y):
    """Firefox can't be given a touch screen."""
    (page.mouse.click if IS_FIREFOX else page.touchscreen.tap)(x, y)


def stop_the_clock(page):
    page.clock.install(time=0)
    page.clock.pause_at(1e6)
    page.reload()


def catch_up(page, club, then_ms=LOOK_MS):
    revision = club.ok("GET", "/matches/1")["revision"]
    expect(page.locator("#console")).to_have_attribute("data-revision", str(revision))
    page.clock.run_for(then_ms)


def once(page, tap):
    """The reply to the write that a tap makes."""
    with page.expect_response(lambda response: response.request.method == "POST") as reply:
        tap()
    return reply.value


def test_a_double_tap_or_a_held_key_counts_once(club, visit):
    club.ok("PATCH", "/tables/1", json={"modes": {"fouls": {"wrong_ball": "advisory"}}})
    start_match(club)
    enter(club, hit("1", *"1234567"))
    page = visit(club.url + CONSOLE, PHONE)
    stop_the_clock(page)

    def twice(tap):
        catch_up(page, club)
        once(page, tap)
        catch_up(page, club, 200)
        tap()
        catch_up(page, club)

    twice(lambda: touch(page, *middle(page, "No pot")))
    twice(lambda: page.keyboard.press("m"))
    once(page, lambda: page.keyboard.down("m"))
    catch_up(page, club)
    page.keyboard.down("m")
    page.keyboard.up("m")
    waiting = [detect(club, hit("9"))["n"] for _ in range(2)]
    twice(lambda: touch(page, *middle(page, "It was a foul")))
    assert club.ok("GET", "/matches/1")["pending"] == waiting[1:]

    touch(page, *middle(page, "Shooter"))
    page.clock.run_for(200)
    box = page.get_by_role("dialog").get_by_role("button", name="Bo").bounding_box()
    touch(page, box["x"] + 20, box["y"] + 20)
    page.clock.run_for(LOOK_MS)
    press(page, "Close")
    page.clock.run_for(LOOK_MS)

    # A tap that comes just after another device's entry was meant for the screen before it.
    enter(club, hit("8"))
    catch_up(page, club, 100)
    touch(page, *middle(page, "No pot"))
    page.clock.run_for(LOOK_MS)
    assert once(page, lambda: press(page, "Potted the 8 ball")).ok
    assert [each["shot"]["kind"] for each in entries(club)] == ["stroke"] * (1 + 3 + 2 + 1 + 1)


def test_a_form_left_open_charges_nobody_else(club, visit):
    start_match(club, "snooker", clock={"seconds": 3600})
    enter(club, hit("red", "red"), hit("green", "green"))
    page = visit(club.url + CONSOLE, allow=["409"])

    def set_position():
        press(page, "More")
        in_dialog(page, "Set the position or the score")

    def scores():
        return [player["score"] for player in match_state(club)["players"]]

    for open_it, label in ((set_position, "Set it"), (lambda: press(page, "Enter a shot"), "Enter the shot")):
        open_it()
        before = enter(club, hit("red", "red"), hit("black", "black"))["match"]["revision"]
        expect(page.locator("#console")).to_have_attribute("data-revision", str(before))
        in_dialog(page, label)
        assert club.ok("GET", "/matches/1")["revision"] == before
    expect(page.locator("#toasts")).to_contain_text("look again")
    assert scores() == [20, 0]

    enter(club, hit("red", "cue"))
    expect(page.locator("#next")).to_contain_text("Ball in hand")
    set_position()
    placed = detect(club, {"kind": "handling", "events": [{"type": "touch", "ball": "cue"}]})
    expect(page.locator("#console")).to_have_attribute("data-revision", str(placed["match"]["revision"]))
    page.get_by_role("dialog").get_by_label("Bo").press("ControlOrMeta+a")
    page.keyboard.type("9")
    page.get_by_role("checkbox", name="red ball", checked=False).first.check()
    in_dialog(page, "Set it")
    assert (scores(), len(match_state(club)["balls"])) == ([20, 9], 22 - 3 + 1)

    asked = []
    page.on("request", lambda request: asked.append(request.url) if "/tables/" in request.url else None)
    for name in ("Extend (1)", "Reset the clock", "More"):
        press(page, name)
    in_dialog(page, "End the match")
    in_dialog(page, "End it")
    assert len(asked) == 3
    assert all("revision=" in url for url in asked)

    # Somebody else starts a match while this page's start is on its way.
    page.route("**/tables/1/match?*", lambda route: (start_match(club, players=["Cy", "Di"]), route.continue_()))
    press(page, "Start the match")
    expect(page.locator("#toasts")).to_contain_text("Somebody has started a match")
    assert club.ok("GET", "/matches/1")["players"] == ["Cy", "Di"]


class Scorers:
    """Two people at two pages, and what the service has told them that it has taken."""

    PLAYS = ("No pot", "Cue ball potted", "Potted the red ball", "Potted the black ball")

    def __init__(self, club, pages, chance):
        self.club, self.pages, self.chance = club, pages, chance
        self.standing, self.undone, self.taken, self.refused = [], [], 0, 0
        self.caught = None
        for page in pages:
            page.route("**/*revision=*", self.hold_or_pass)
            catch_up(page, club)
        # Measured once: no key may move.
        self.places = {page: {name: middle(page, name) for name in (*self.PLAYS, "Undo", "Redo")} for page in pages}

    def choose(self, page):
        catch_up(page, self.club)
        return self.chance.choice([name for name in self.places[page] if key(page, name).is_enabled()])

    def tap(self, page, name):
        page.mouse.click(*self.places[page][name])

    def note(self, name, status, reply):
        assert status in (200, 409)
        self.taken, self.refused = self.taken + (status == 200), self.refused + (status == 409)
        if status == 200 and name == "Undo":
            self.undone.append(self.standing.pop())
        elif status == 200 and name == "Redo":
            self.standing.append(self.undone.pop())
        elif status == 200:
            self.standing.append((reply["n"], reply["match"]["last"]["ruling"]["sentence"]))
            self.undone.clear()

    def single(self, page, _other):
        name = self.choose(page)
        reply = once(page, lambda: self.tap(page, name))
        assert reply.ok
        self.note(name, reply.status, reply.json())
        return name

    def double(self, page, other):
        name = self.single(page, other)
        catch_up(page, self.club, self.chance.randint(150, 200))
        self.tap(page, name)

    def held(self, page):
        """A tap whose request has not yet reached the service."""
        name, self.caught = self.choose(page), []
        self.tap(page, name)
        while not self.caught:
            page.wait_for_timeout(10)
        return name, self.caught[0]

    def hold_or_pass(self, route):
        """One lasting route: a request that is sent just as a route is taken away can hang in the browser."""
        if self.caught == []:
            self.caught.append(route)
        else:
            route.continue_()

    def together(self, page, other):
        name, route = self.held(page)
        self.single(other, page)
        self.note(name, once(page, route.continue_).status, None)

    def reply_lost(self, page, _other):
        name, route = self.held(page)
        route.fetch()
        reply = once(page, route.abort)
        self.note(name, reply.status, reply.json())

    def reloaded(self, page, _other):
        name, route = self.held(page)
        reply = route.fetch()
        self.note(name, reply.status, reply.json())
        page.reload()


@pytest.mark.skipif(IS_FIREFOX, reason="Playwright can't hold Firefox's requests and send them on")
def test_two_pages_pressed_at_random_lose_and_double_nothing(club, visit):
    chance = random.Random(17)
    start_match(club, "snooker")
    pages = [visit(club.url + CONSOLE, {"viewport": size}, allow=["409", *SERVICE_AWAY]) for size in SCREENS]
    for page in pages:
        stop_the_clock(page)
    scorers = Scorers(club, pages, chance)
    ways = [*[scorers.single, scorers.double] * 3, scorers.together, scorers.reply_lost, scorers.reloaded]
    for way in chance.sample(ways * (STEPS // len(ways)), STEPS):
        way(*chance.sample(pages, 2))

    for page in pages:
        catch_up(page, club)
        shown = [str(player["score"]) for player in match_state(club)["players"]]
        expect(page.locator(".side .points")).to_have_text(shown)
    assert [(each["n"], each["ruling"]["sentence"]) for each in entries(club)] == scorers.standing
    assert club.ok("GET", "/matches/1")["revision"] == scorers.taken == STEPS
    assert scorers.refused == STEPS // len(ways)
    assert len(scorers.standing) < STEPS
