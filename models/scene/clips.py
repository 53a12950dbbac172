"""Whole games in random venues, each from one seed."""

from dataclasses import replace
from pathlib import Path
from random import Random

from models.scene.games import EightBall, Game, Kelly, NineBall, Skittles, Snooker
from models.scene.layouts import markings
from models.scene.matches import Match
from models.scene.recording import Recording, record
from models.scene.script import Script
from models.scene.table import TABLES, Table
from models.scene.truth import Json
from models.scene.venue import Venue, random_cloth, random_venue
from models.scene.views import random_view

GAMES = ("9-ball", "8-ball", "snooker", "skittles", "kelly")
PLAYERS = ("Ana", "Bo", "Cy")


def new_game(name: str, table: Table, rng: Random) -> Game:
    if name == "kelly":
        return Kelly(table, PLAYERS, rng.sample(range(2, 16), len(PLAYERS)))
    kinds: tuple[type[Game], ...] = (NineBall, EightBall, Snooker, Skittles)
    return next(kind for kind in kinds if kind.name == name)(table, PLAYERS[:2])


def marked(venue: Venue, game: Game) -> Venue:
    return replace(venue, marks=(*venue.marks, *markings(venue.table, with_d=game.opening_area == "D")))


def write_game(path: Path, name: str, view: str, seed: int, size_wh: tuple[int, int], most_shots: int) -> Json:
    rng = Random(f"{name} {view} {seed}")
    size = "12ft" if name == "snooker" else rng.choice(["7ft", "8ft", "9ft"])
    table, game = TABLES[size], new_game(name, TABLES[size], rng)
    cloth = random_cloth(rng, "green") if name == "snooker" else None
    scheme = name if name in ("snooker", "skittles") else rng.choice(["classic", "classic", "tv", "black_ended"])
    venue = marked(random_venue(rng, table, cloth), game)
    match = Match(Script(venue, random_view(table, view, size_wh, rng), scheme, rng), game)
    match.set_up()
    match.play_out(most_shots)
    match.script.wait(1.0)
    recording = Recording(
        rng.choice([25, 30, 30]), 1 / rng.choice([60, 120, 250]), rng.uniform(0.5, 3), rng.randint(19, 26)
    )
    return record(match.script, path, view, ["--table", size, *game.options()], recording)
