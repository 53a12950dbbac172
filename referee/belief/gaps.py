"""Strokes that no picture shows. The table tells that they were played, and roughly how they went."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from referee.belief.moves import NUDGE_RADII
from referee.geometry import Places, is_near, places_of
from referee.rules.game import AnyGame
from referee.rules.play import play
from referee.rules.state import AnyState
from referee.shots import Contact, Cushion, Event, Pot, Shot, bare_name

UNSEEN_REASON = "a shot may have gone unseen before it"
UNSEEN_STROKE = 0.01  # the camera misses a stroke
ANOTHER = 0.15  # and the next one too, in a pause of the usual length for that
MOST_STROKES = 3
PACE_SPREAD = 0.4  # of the logarithm of a pause's length, about what that many strokes usually take
MISS, POT, FOUL = 0.45, 0.45, 0.05  # how strokes go
SCRATCH = 0.04
GRAZE = 0.1  # the share of misses that leave the object ball about where it lay
SIDE_POT = 0.1  # the share of pots that are of a ball not on
MOST_GAPS = 6  # the likeliest

HIDDEN = 0.05  # a ball that is up is not seen, or one that is down seems to be
FIRST_STRAY = 0.02  # with no stroke, a ball lies away from where it stopped: it was still rolling, or hidden
NEXT_STRAY = 0.2  # and each further one


@dataclass(frozen=True, slots=True)
class Pause:
    """From the last stroke that was seen until this shot."""

    length: float | None = None  # in usual times between strokes
    blind: float = 0.0  # the share of it for which the table was out of view

    @property
    def hides_a_stroke(self) -> float:
        return max(UNSEEN_STROKE, self.blind)

    def fit(self, strokes: int) -> float:
        """Of so many unseen strokes, against one."""
        unseen = max(ANOTHER, self.blind) ** (strokes - 1)
        if self.length is None or self.length <= 0:
            return unseen
        misfit = math.log(self.length / (strokes + 1)) ** 2 - math.log(self.length / 2) ** 2
        return min(unseen * math.exp(-misfit / (2 * PACE_SPREAD**2)), 1.0)


@dataclass(frozen=True, slots=True)
class Gap:
    state: AnyState
    weight: float
    told: tuple[str, ...] = ()  # each stroke's ruling

    def points_since(self, before: AnyState) -> tuple[int, ...]:
        return tuple(now - was for now, was in zip(self.state.scores, before.scores, strict=True))

    @property
    def words(self) -> str:
        some = "A shot was not seen, and is" if len(self.told) == 1 else "Some shots were not seen, and are"
        return f"{some} taken to have gone like this: {' '.join(self.told)}"


def strays(state: AnyState, left: Places, shot: Shot) -> int:
    """How many object balls lie where none was left, beyond those that were left unplaced."""
    table = state.match.table
    if not (table and left) or state.is_break:
        return 0
    now = [point for ball, point in places_of(shot.before).items() if ball != "cue"]
    astray = sum(not is_near(point, left.values(), NUDGE_RADII * table.ball_radius_mm / 2) for point in now)
    unplaced = sum(ball not in left for ball in state.balls)
    return max(astray - unplaced - max(len(now) - len(state.balls), 0), 0)


def stray_fit(count: int) -> float:
    """How well a history with no unseen stroke explains them."""
    return FIRST_STRAY * NEXT_STRAY ** (min(count, 4) - 1) if count else 1.0


def gaps(
    game: AnyGame, state: AnyState, missing: tuple[str, ...], pause: Pause, hit: bool, scratch: bool = False
) -> list[Gap]:
    """The runs of unseen strokes that pot just the missing balls.

    `hit`: some object ball has moved or gone. `scratch`: the last of them potted the cue ball.
    """
    found: list[Gap] = []
    runs = [Gap(state, pause.hides_a_stroke)]
    for count in range(1, MOST_STROKES + 1):
        ends = [longer for run in runs for longer in _one_more(game, run, missing, hit, scratch)]
        fit = pause.fit(count)
        found += [replace(run, weight=run.weight * fit) for run in ends if not set(missing) & _on_table(run.state)]
        longer = [each for run in runs for each in _one_more(game, run, missing, hit, False)] if scratch else ends
        runs = _likeliest([run for run in longer if not run.state.over], 2 * MOST_GAPS)
        if pause.length is not None and pause.length < count + 1 and found:
            break
    return _likeliest(found, MOST_GAPS)


def _on_table(state: AnyState) -> set[str]:
    return set(state.balls).difference(each.name for each in state.placements if each.what == "ball")


def _one_more(game: AnyGame, run: Gap, missing: tuple[str, ...], hit: bool, scratch: bool) -> Iterator[Gap]:
    state = run.state
    for events, weight in _strokes(game, state, [ball for ball in missing if ball in state.balls], hit):
        events, weight = ((*events, Pot(ball="cue")), weight * SCRATCH) if scratch else (events, weight)
        step = play(game, state, Shot(events=events, source="person", lawful_break=True))
        if set(step.state.balls) >= set(state.balls) - set(missing) and (not step.state.over or step.ruling.potted):
            after = replace(step.state, lie=replace(state.lie, span=None), choices=())
            yield Gap(after, run.weight * weight, (*run.told, step.ruling.sentence))


def _strokes(
    game: AnyGame, state: AnyState, missing: list[str], hit: bool
) -> Iterator[tuple[tuple[Event, ...], float]]:
    on = game.on(state)
    yield (), FOUL
    yield _potting(on[0]), MISS if hit else MISS * GRAZE
    if not hit:
        return
    # A ball that is spotted again leaves no sign, so any that is on may have dropped.
    aimed = list({bare_name(ball): ball for ball in (*on, *(ball for ball in missing if ball in on))}.values())
    for ball in aimed:
        yield _potting(ball, ball), POT * (1.0 if ball in missing else 1 / len(aimed))
    for ball in missing:
        if ball not in on:
            yield _potting(on[0], ball), POT * SIDE_POT
    if len(missing) > 1:
        first = next((ball for ball in missing if ball in on), on[0])
        yield _potting(first, *missing), POT * (1.0 if state.is_break else SIDE_POT ** (len(missing) - 1))


def _potting(first: str, *balls: str) -> tuple[Event, ...]:
    return Contact(balls=("cue", first)), Cushion(ball="cue"), *(Pot(ball=ball) for ball in balls)


def _likeliest(runs: list[Gap], most: int) -> list[Gap]:
    """Runs that leave the game standing alike count as one."""
    alike: dict[object, Gap] = {}
    for run in sorted(runs, key=lambda run: -run.weight):
        state = run.state
        key = state.player, state.winner, state.balls, state.scores, state.hand, repr(state.own)
        alike[key] = replace(alike[key], weight=alike[key].weight + run.weight) if key in alike else run
    return sorted(alike.values(), key=lambda run: -run.weight)[:most]
