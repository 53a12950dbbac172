"""Spoils one thing in each of many racks, and counts how often the game is right again within two shots.

python -m benchmarks.recovery [--racks 1000] [--write]
"""

import argparse
import random
import statistics
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from benchmarks.figures import machine, markdown_table, write_figures
from benchmarks.racks import Played, TrueEvening, evenings
from referee.belief.following import OPEN_STROKES, Belief
from referee.facts import facts_of
from referee.games import game_for
from referee.rulings import Ruling
from referee.shots import Pot, bare_name

SHARES = {"8-ball": 25, "9-ball": 25, "10-ball": 15, "blackball": 15, "kelly": 10, "snooker": 5, "skittles": 5}  # in %
WITHIN = 2  # shots
WATCHED = 5  # shots after a fault, for a false foul or a question; the rulings are long since settled by then
BLIND_S = 20.0
PHANTOM_CHANCE = 0.9  # what the camera gives its phantom
LONG_FRAME, COMPARED = 40, 10  # strokes
LEAST_RECOVERED = 0.95


class Spoilt(NamedTuple):
    """What is seen in place of the entries from one index up to another."""

    start: int
    seen: list[Played]
    end: int
    blind_s: float = 0.0

    def followed_by(self, played: list[Played]) -> Iterator[Played]:
        """A camera knows that it was blind, and says so up to the next stroke."""
        yield from self.seen
        blind_s = self.blind_s
        for each in played:
            yield replace(each, shot=each.shot.model_copy(update={"blind_s": blind_s})) if blind_s else each
            blind_s *= each.shot.kind != "stroke"


def dropped(played: list[Played], at: int, rng: random.Random) -> Spoilt | None:
    return Spoilt(at, [], at + 1)


def phantom(played: list[Played], at: int, rng: random.Random) -> Spoilt | None:
    """A cue ball that is placed by hand, or only aimed at, is taken for a stroke that hit nothing."""
    shot, last = played[at].shot, played[at - 1]
    placed = last.truth is None and {getattr(event, "ball", None) for event in last.shot.events} == {"cue"}
    start = ((last.shot.end or 0) + (shot.start or 0)) / 2
    unreal = last.shot if placed else shot.model_copy(update={"after": shot.before, "start": start, "end": start + 1})
    told = {"kind": "stroke", "events": (), "stroke_chance": PHANTOM_CHANCE, "pins_after": unreal.pins_before}
    return Spoilt(at - placed, [Played(unreal.model_copy(update=told))], at)


def misnamed(played: list[Played], at: int, rng: random.Random) -> Spoilt | None:
    """The ball hit first changes names with another, and the camera has no doubt of it."""
    shot = played[at].shot
    first = next(iter(facts_of(shot.events).first), "cue")
    others = [ball.ball for ball in shot.before or () if bare_name(ball.ball) not in ("cue", bare_name(first))]
    if first == "cue" or not others:
        return None
    other = rng.choice(others)
    return Spoilt(at, [replace(played[at], shot=shot.renamed({first: other, other: first}))], at + 1)


def missed_pot(played: list[Played], at: int, rng: random.Random) -> Spoilt | None:
    shot = played[at].shot
    pots = [event for event in shot.events if isinstance(event, Pot) and event.ball != "cue"]
    if not pots:
        return None
    pot = rng.choice(pots)
    events = tuple(event for event in shot.events if event is not pot)
    return Spoilt(at, [replace(played[at], shot=shot.model_copy(update={"events": events}))], at + 1)


def blinded(played: list[Played], at: int, rng: random.Random) -> Spoilt | None:
    start = (played[at].shot.start or 0) - rng.uniform(0, BLIND_S)
    unseen = [
        index
        for index, each in enumerate(played)
        if (each.shot.end or 0) >= start and (each.shot.start or 0) <= start + BLIND_S
    ]
    return Spoilt(unseen[0], [], unseen[-1] + 1, BLIND_S) if unseen[0] else None


FAULTS: dict[str, Callable[[list[Played], int, random.Random], Spoilt | None]] = {
    "A shot is dropped": dropped,
    "A phantom is added": phantom,
    "A ball is misnamed": misnamed,
    "A pot is missed": missed_pot,
    "The camera is blind for 20 s": blinded,
}


@dataclass
class Followed:
    """An evening with nothing spoilt."""

    evening: TrueEvening
    beliefs: list[Belief] = field(default_factory=list)  # before each entry
    rulings: dict[int, Ruling] = field(default_factory=dict)  # as they stand at the end
    ms: dict[int, float] = field(default_factory=dict)
    false_fouls: int = 0


def follow(evening: TrueEvening) -> Followed:
    followed, belief = Followed(evening), Belief.new(game_for(evening.setup))
    for id, each in enumerate(evening.played):
        followed.beliefs.append(belief)
        started = time.process_time()
        belief = belief.after(id, each.shot)
        followed.ms[id] = 1000 * (time.process_time() - started)
        followed.rulings |= belief.rulings
        followed.false_fouls += is_false_foul(belief.rulings[id], each)
    return followed


def is_false_foul(ruling: Ruling, played: Played) -> bool:
    return ruling.foul and not ruling.review and not (played.truth and played.truth["foul"])


def is_right(ruling: Ruling, truth: dict[str, object], names: tuple[str, ...]) -> bool:
    return all(getattr(ruling, name) == truth[name] for name in names if name in truth)


def trial(followed: Followed, spoilt: Spoilt, show: bool) -> Counter[str] | None:
    """None if the evening ends before it can be told."""
    played, (start, seen, end, _) = followed.evening.played, spoilt
    later = [at for at in range(end, len(played)) if played[at].truth][:WATCHED]
    if len(later) < WITHIN:
        return None
    belief, marks, due = followed.beliefs[start], Counter(racks=1), later[WITHIN - 1]
    entries = [*played[:start], *spoilt.followed_by(played[end : later[-1] + 1])]
    for id in range(start, len(entries)):
        belief = belief.after(id, entries[id].shot)
        marks["false_foul"] |= any(is_false_foul(ruling, entries[at]) for at, ruling in belief.rulings.items())
        if id - start - len(seen) == due - end:
            marks["asked"] = any(ruling.question for at, ruling in belief.rulings.items() if at >= start - 1)
            marks["recovered"] = is_in_step(followed, start, due, belief, id) and not marks["asked"]
    if show and (marks["false_foul"] or not marks["recovered"]):
        print(f"{followed.evening.name} entries {start} to {end}: {dict(marks)}")
    return marks


def is_in_step(followed: Followed, start: int, due: int, belief: Belief, id: int) -> bool:
    """With the true player, the next one, the points, and the games won since the fault."""
    played, by_name = followed.evening.played, followed.evening.setup.by_name
    games = Counter(each.truth.get("winner") for each in played[start : due + 1] if each.truth)
    games.update(by_name(followed.beliefs[start].state.match.games))
    right = is_right(belief.rulings[id], played[due].truth or {}, ("player", "next_player", "scores"))
    return right and all(won == games[name] for name, won in by_name(belief.state.match.games).items())


def spoil(followed: Followed, fault: str, rack: int, show: bool, attempt: int = 0) -> Counter[str] | None:
    played, rng = (
        followed.evening.played,
        random.Random(f"{followed.evening.name}, rack {rack}: {fault}" * (attempt + 1)),
    )
    places = [at for at, each in enumerate(played) if at and each.rack == rack and each.shot.kind == "stroke"]
    found = (FAULTS[fault](played, at, rng) for at in rng.sample(places, len(places)))
    trials = (trial(followed, spoilt, show) for spoilt in found if spoilt)
    return next(filter(None, trials), None)


def followed_evenings(racks: int, seed: int, lapses: float, kept: Path) -> Iterator[Followed]:
    for game, share in SHARES.items():
        yield from map(follow, evenings(game, racks * share // 100, seed, lapses, kept))


def recovery(followed: Iterator[Followed], show: bool) -> tuple[str, Counter[str], list[Followed]]:
    marks, faults, timed = {name: Counter[str]() for name in (*FAULTS, *SHARES)}, list(FAULTS), []
    for each in followed:
        for rack in each.evening.racks:
            fault = min(faults, key=lambda name: marks[name]["racks"])
            for name in (fault, each.evening.setup.game) if (found := spoil(each, fault, rack, show)) else ():
                marks[name].update(found)
        timed.append(replace(each, beliefs=[]))
    return *recovery_table(marks), timed


def recovery_table(marks: dict[str, Counter[str]]) -> tuple[str, Counter[str]]:
    total = Counter[str]()
    for fault in FAULTS:
        total.update(marks[fault])
    columns = ("racks", "recovered", "asked", "false_foul")
    rows = [(name, *(counts[column] for column in columns)) for name, counts in (marks | {"All": total}).items()]
    head = ("", "Racks", "Right again, with nobody asked", "Somebody was asked", "With a confident false foul")
    return markdown_table(head, rows), total


def falls_short(total: Counter[str]) -> bool:
    return bool(total["false_foul"]) or total["recovered"] < LEAST_RECOVERED * max(total["racks"], 1)


def lapses_table(followed: Iterator[Followed]) -> str:
    marks = {game: Counter[str]() for game in SHARES}
    for each in followed:
        counts, wrong = marks[each.evening.setup.game], set()
        for id, played in enumerate(each.evening.played):
            if played.truth:
                right = is_right(each.rulings[id], played.truth, ("foul", "player", "next_player", "scores", "winner"))
                counts.update(shots=1, right=right)
                wrong |= set() if right else {played.rack}
        counts.update(racks=len(each.evening.racks), whole=len(each.evening.racks) - len(wrong))
        counts.update(false_foul=each.false_fouls, asked=sum(bool(each.question) for each in each.rulings.values()))
    rows = [
        (game, f"{n['right']} of {n['shots']}", f"{n['whole']} of {n['racks']}", n["false_foul"], n["asked"])
        for game, n in marks.items()
    ]
    return markdown_table(("Game", "`ruling`", "`rack`", "`false_foul`", "Questions"), rows)


def timing(followed: list[Followed]) -> str:
    times, early, late = list[float](), list[float](), list[float]()
    for each in followed:
        for rack in each.evening.racks:
            ms = [each.ms[id] for id, played in enumerate(each.evening.played) if played.rack == rack and played.truth]
            times += ms
            if len(ms) >= LONG_FRAME:
                early, late = early + ms[OPEN_STROKES : OPEN_STROKES + COMPARED], late + ms[-COMPARED:]
    ratio = statistics.mean(late) / statistics.mean(early) if early else float("nan")
    return (
        f"Over {len(times):,} strokes, a ruling takes a median {statistics.median(times):.1f} ms of CPU time, and "
        f"{statistics.quantiles(times, n=20)[-1]:.1f} ms at the 95th percentile. In games of {LONG_FRAME} strokes or "
        f"more, the last {COMPARED} take {ratio:.2f} times as long as those after the first {OPEN_STROKES}, which have "
        f"fewer open rulings to weigh. On {machine()}."
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--racks", type=int, default=1100, help="about a tenth are too short to be told")
    parser.add_argument("--careless-racks", type=int, default=200, help="with players who don't keep to the rules")
    parser.add_argument("--seed", type=int, default=10_000, help="the first evening's")
    parser.add_argument("--kept", type=Path, default=Path("build/racks"), help="where the evenings are kept")
    parser.add_argument("--show", action="store_true", help="list the racks that went wrong")
    parser.add_argument("--write", action="store_true", help="write the figures into the docs")
    given = parser.parse_args()
    table, total, timed = recovery(followed_evenings(given.racks, given.seed, 0, given.kept), given.show)
    careless = lapses_table(followed_evenings(given.careless_racks, given.seed, 1, given.kept))
    print(table, careless, timing(timed), sep="\n\n")
    if given.write:
        write_figures("accuracy", "recovery", table)
        write_figures("accuracy", "careless", careless)
        write_figures("speed", "belief", timing(timed))
    return int(falls_short(total))


if __name__ == "__main__":
    sys.exit(main())
