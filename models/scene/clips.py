"""Games and drills in random venues, each from one seed."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from random import Random

from models.scene import gestures
from models.scene.cutouts import Cutout
from models.scene.drawing.venue import Venue, random_cloth, random_venue
from models.scene.drawing.views import random_view
from models.scene.exact import exact_shots
from models.scene.play.close_calls import CLOSE_CALLS, play_close_call
from models.scene.play.evenings import Evening
from models.scene.play.games import GAMES, TrueGame, new_game
from models.scene.play.hands import Hands
from models.scene.play.layouts import anywhere_in, at, markings
from models.scene.play.matches import PAUSE_S, StagedMatch
from models.scene.play.practice import practise
from models.scene.recording import Recording, as_a_camera_encodes, record
from models.scene.script import Script
from models.scene.table import ENGLISH_TABLE, TABLES, TableShape
from models.scene.truth import Json

KINDS = (*GAMES, "close-calls", "handling", "hands", "practice")
OWN_SCHEMES = {"snooker": "snooker", "skittles": "skittles", "blackball": "english"}


@dataclass(frozen=True)
class ClipSpec:
    kind: str
    view: str
    seed: int
    size_wh: tuple[int, int]
    seconds: float  # no shot begins after this
    barrel: float | None = None  # None: by chance
    evening: bool = False  # rack after rack, with the players in the room throughout
    lapses: float | None = None  # how careless of the rules an evening's players are, from 0 to 1; None: by chance
    cutouts: tuple[Cutout, ...] = ()  # the players of `hands`, in place of a rendered one


def marked(venue: Venue, game: TrueGame) -> Venue:
    return replace(venue, marks=(*venue.marks, *markings(venue.table, game.opening_area)))


def scripted(clip: ClipSpec) -> tuple[Script, list[str]]:
    """What happens in a clip, and the options to analyse it with."""
    rng = Random(f"{clip.kind} {clip.view} {clip.seed}")
    size, table = _table_for(clip.kind, rng)
    game = new_game(clip.kind if clip.kind in GAMES else "9-ball", table, rng)
    cloth = random_cloth(rng, "green") if clip.kind == "snooker" else None
    pool_scheme = rng.choice(["classic", "classic", "tv", "black_ended"])
    venue = marked(random_venue(rng, table, cloth), game)
    camera = random_view(table, clip.view, clip.size_wh, rng, clip.barrel)
    script = Script(venue, camera, OWN_SCHEMES.get(game.name, pool_scheme), rng)
    if clip.kind == "close-calls":
        _drill(script, clip.seconds)
        return script, ["--table", size]
    if clip.kind == "hands":
        Hands(script, clip.cutouts).play_out(clip.seconds)
        return script, ["--table", size]
    if clip.kind == "practice":
        practise(script, clip.seconds)
        return script, ["--table", size, "--game", "practice"]
    if clip.evening and clip.kind in GAMES:
        Evening(script, game, clip.lapses).play_out(clip.seconds)
        return script, ["--table", size, *game.options()]
    match = StagedMatch(script, game)
    if clip.kind == "handling":
        _fidget(match)
    else:
        match.set_up()
    match.play_out(clip.seconds)
    return script, ["--table", size, *game.options()]


def exact_clip(clip: ClipSpec) -> Json:
    """A clip's options, and its shots as a faultless camera would report them. No frame is drawn."""
    script, args = scripted(clip)
    return {"args": args, "shots": exact_shots(script)}


def write_clip(path: Path, clip: ClipSpec) -> Json:
    script, args = scripted(clip)
    script.wait(1.0)
    rng = script.rng
    recording = Recording(
        rng.choice([25, 30, 30]), 1 / rng.choice([60, 120, 250]), rng.uniform(0.5, 3), rng.randint(19, 26)
    )
    return record(script, path, clip.view, args, as_a_camera_encodes(recording) if clip.evening else recording)


def _table_for(kind: str, rng: Random) -> tuple[str, TableShape]:
    if kind == "blackball":
        return f"{ENGLISH_TABLE.length:.0f}x{ENGLISH_TABLE.width:.0f}", ENGLISH_TABLE
    size = "12ft" if kind == "snooker" else rng.choice(["7ft", "8ft", "9ft"])
    return size, TABLES[size]


def _drill(script: Script, seconds: float) -> None:
    names: list[str] = []
    while script.now < seconds:
        names = names or script.rng.sample(list(CLOSE_CALLS), len(CLOSE_CALLS))
        with suppress(LookupError):  # a ball left from an earlier drill may be in the way
            play_close_call(script, names.pop())


def _fidget(match: StagedMatch) -> None:
    """Racking, ball in hand, a hidden ball and chalk on the cloth, which are no fouls, and a touch, which is one."""
    script, table, rng = match.script, match.table, match.rng
    script.wait(PAUSE_S)
    gestures.carry(script, match.game.rack(rng))
    gestures.carry(script, {"cue": anywhere_in(table, "kitchen", rng)})
    script.wait(PAUSE_S)
    match.play("break")
    gestures.hide(script, rng.choice(match.balls), rng.uniform(1, 3))
    match.play("miss")
    gestures.leave_chalk(script, match.free_place(lambda: at(table, rng.random(), rng.random())))
    match.play("touch")
