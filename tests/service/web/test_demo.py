import json
import re
import subprocess
import sys

from playwright.sync_api import expect

from service.cli import demo, run
from tests.service.web.playing import LATE_PICTURE

TRUTH = json.loads(demo.VIDEO.with_suffix(".truth.json").read_text())


def test_with_no_terminal_it_prints_the_rulings_and_ends(capsys, monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert run(["demo"]) == 0
    rows = re.findall(r"^ *\d+ +\d+:\d\d\S* +(\w+) +(.*)$", capsys.readouterr().out, re.MULTILINE)
    printed = [(player, "foul" in rest.lower()) for player, rest in rows]
    assert printed == [(shot["ruling"]["player"], shot["ruling"]["foul"]) for shot in TRUTH["shots"]]


def test_the_pages_show_the_game_being_played(visit):
    command = [sys.executable, "-m", "service.cli", "demo", "--pages", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            page = visit(process.stdout.readline().split()[-1], allow=LATE_PICTURE)
            expect(page.locator(".side .player")).to_have_text(["Ana", "Bo"])
            expect(page.get_by_alt_text("The camera's picture")).to_be_visible()
            expect(page.get_by_role("link", name="Replay")).to_be_visible()
            page.close()
        finally:
            process.terminate()
        assert "Ana" in process.stdout.read()
