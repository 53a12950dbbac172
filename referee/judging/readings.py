"""The ways in which a shot may be read: as it was reported, and every rival to that."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import product

from referee.games import Game
from referee.geometry import SAME_PLACE_RADII, places_of
from referee.judging.names import balls_in, could_be, name_balls
from referee.racks import apex_of
from referee.reasons import Reason
from referee.shots import Ball, Contact, OffTable, PocketName, Point, Pot, Shot, bare_name
from referee.state import State
from referee.stroke import SLACK_MM, Allowance
from referee.wording import ball_label, balls_label, listed

SURE_NAME = 0.8  # with no record to check it against, a ball named less surely than this may be another, or chalk
FAINT_WEIGHT = 0.15  # players usually play lawfully, so a rival under this can excuse a foul but not accuse

_UNSEEN = {"contact": "the contact was not seen", "gap": "some frames are missing", "end": "the end was not seen"}
_UNDONE = frozenset({Reason.NO_CONTACT, Reason.NO_RAIL, Reason.SOFT_BREAK, Reason.OPENING_CUSHION, Reason.PIN_SNOOKER})
_UNWATCHED = _UNDONE | {Reason.WRONG_BALL, Reason.INSIDE_KITCHEN, Reason.MISPLACED}
# The fouls that each unseen part could explain. Once the end is seen, so is what dropped and what fell.
_EXCUSES = {"contact": _UNWATCHED, "gap": _UNWATCHED, "end": _UNDONE | {Reason.NO_SCORE}}
_TURNED: dict[PocketName, PocketName] = {
    "head-left": "foot-right",
    "head-right": "foot-left",
    "side-left": "side-right",
}
_TURNED |= {after: before for before, after in _TURNED.items()}


@dataclass(frozen=True, slots=True)
class Reading:
    state: State  # with the balls and their places as this reading has them
    shot: Shot  # with the game's own names
    allowance: Allowance
    reason: str = ""  # why a rival may be the truth
    came: tuple[str, ...] = ()  # on the table, against the record
    missing: tuple[str, ...] = ()  # on the record, but not on the table
    doubts: tuple[str, ...] = ()  # that no rival can settle
    kinds: Mapping[str, tuple[str, ...]] | None = None  # what each ball with a vague name could be

    @property
    def notes(self) -> list[str]:
        changes = [f"found {balls_label(self.came)}"] * bool(self.came)
        changes += [f"no sign of {balls_label(self.missing)}"] * bool(self.missing)
        note = f"The game now follows the table, which differed from the record: {'; '.join(changes)}."
        return [note] if changes else []


def read(game: Game, state: State, shot: Shot) -> Reading:
    """The shot as reported, on the table as it shows it."""
    involved = balls_in(game, shot.events)
    laid: dict[str, Point | None] = {ball.ball: ball.mm for ball in shot.before or () if ball.ball != "cue"}
    later = [ball.ball for ball in shot.after or () if ball.ball in state.balls and "#" not in ball.ball]
    naming = name_balls(game, state, {name: laid.get(name) for name in (*_deciding(shot), *laid, *involved, *later)})
    seen, joining = set(naming.names.values()), state.joined and not state.strokes
    whole_view = bool(laid) and not state.is_break and (shot.by_camera or joining)
    up = seen if whole_view else {*state.balls, *(naming.names[name] for name in involved if name in naming.names)}
    up |= game.needed(replace(state, balls=game.in_order(up)))
    came = () if joining else game.in_order(up - set(state.balls))
    missing = () if joining else tuple(ball for ball in state.balls if ball not in up)
    strangers = {name: f"unknown#{name}" for name in (*laid, *involved) if name not in naming.names}
    named = shot.renamed(naming.names | strangers)
    kinds = {ball: could_be(game, name) for name, ball in naming.names.items() if bare_name(name) != bare_name(ball)}
    shaky = {naming.names.get(ball.ball) for ball in shot.before or () if joining and _is_shaky(ball)}
    sight = replace(
        state.sight,
        places=state.sight.places if shot.before is None else places_of(named.before),
        pins=shot.pins_before or state.sight.pins,
        head_known=shot.head_known,
        guessed=(state.sight.guessed | naming.guessed).intersection(kinds),
        unproven=state.sight.unproven | {*came, *up.intersection(shaky)},
    )
    doubts = [_UNSEEN[part] for part in shot.unseen]
    excused = frozenset(reason for part in shot.unseen for reason in _EXCUSES[part])
    if set(strangers) & set(_deciding(shot)):
        doubts.append("a ball that fits none in the game was hit or potted")
        excused |= _UNWATCHED
    state = replace(state, balls=game.in_order(up), sight=sight)
    return Reading(state, named, Allowance(excused), came=came, missing=missing, doubts=tuple(doubts), kinds=kinds)


def rivals(game: Game, state: State, shot: Shot, main: Reading, went_badly: bool) -> Iterator[Reading]:
    """Likeliest first. Some doubts are too faint to trouble a shot that `went_badly` for nobody."""
    weighty = (rival for rival in shot.rivals if went_badly or rival.weight >= FAINT_WEIGHT)
    for rival in sorted(weighty, key=lambda rival: -rival.weight):
        other = shot if rival.events is None else shot.model_copy(update={"events": rival.events})
        yield replace(read(game, state, other.renamed(rival.renames)), reason=rival.reason)
    yield from _other_names(game, main, went_badly)
    if not shot.by_camera:
        return
    yield from _misnamed(game, state, main) if went_badly else ()
    yield from _other_tables(game, state, main, went_badly)
    yield from _other_measures(game, main, went_badly)


def _is_shaky(ball: Ball) -> bool:
    return bare_name(ball.ball) == "unknown" or (ball.confidence is not None and ball.confidence < SURE_NAME)


def _deciding(shot: Shot) -> list[str]:
    """The ball hit first, and those that left the table."""
    first = next((event.balls for event in shot.events if isinstance(event, Contact) and "cue" in event.balls), ())
    gone = [event.ball for event in shot.events if isinstance(event, Pot | OffTable) and event.ball]
    return [ball for ball in dict.fromkeys((*first, *gone)) if ball != "cue"]


def _other_names(game: Game, main: Reading, went_badly: bool) -> Iterator[Reading]:
    state, kinds = main.state, main.kinds or {}
    unsure = state.sight.guessed | (state.sight.unproven if went_badly else set())
    for ball in filter(unsure.__contains__, _deciding(main.shot)):
        anything = state.joined or ball in state.sight.unproven
        spare = set(game.rack) - set(state.balls) if anything else set(main.missing)
        swaps = {other for other in state.sight.guessed if ball in kinds[other]}
        for other in reversed(kinds.get(ball, game.rack)):
            if bare_name(other) != bare_name(ball) and other in spare | swaps:
                yield _swapped(game, main, ball, other, "the camera is not sure which ball is which")


def _misnamed(game: Game, recorded: State, main: Reading) -> Iterator[Reading]:
    """Where a ball lay can speak against the name that the camera gave it."""
    state, table = main.state, main.state.match.table
    places = {ball: point for ball, point in state.sight.places.items() if ball in state.balls}
    deciding = [ball for ball in _deciding(main.shot) if ball in places]
    if table is None or not deciding:
        return
    if state.is_break and deciding[0] == apex_of(table, places):
        yield _swapped(game, main, deciding[0], game.on(state)[0], "the rack's front ball was hit, and may be misnamed")
    for ball, (other, point) in product(deciding, recorded.sight.places.items()):
        same_place = math.dist(point, places[ball]) < SAME_PLACE_RADII * table.ball_radius_mm
        if same_place and other in state.balls and bare_name(other) != bare_name(ball):
            reason = f"{ball_label(ball)} was taken for {ball_label(other)} after the last shot"
            yield _swapped(game, main, ball, other, reason)


def _swapped(game: Game, main: Reading, one: str, other: str, reason: str) -> Reading:
    state, names = main.state, {one: other, other: one}
    balls = {names.get(ball, ball) for ball in state.balls}
    sight = replace(
        state.sight,
        places={names.get(ball, ball): point for ball, point in state.sight.places.items()},
        guessed=frozenset(names.get(ball, ball) for ball in state.sight.guessed),
        unproven=frozenset(names.get(ball, ball) for ball in state.sight.unproven),
    )
    state = replace(state, balls=game.in_order(balls | game.needed(state)), sight=sight)
    return replace(main, state=state, shot=main.shot.renamed(names), reason=reason)


def _other_tables(game: Game, recorded: State, main: Reading, went_badly: bool) -> Iterator[Reading]:
    state, involved = main.state, set(_deciding(main.shot))
    if main.came or main.missing:
        names = dict(zip(main.came, main.missing, strict=False))
        balls = game.in_order({*recorded.balls, *(involved - set(names))})
        places = {names.get(ball, ball): point for ball, point in state.sight.places.items()}
        kept = replace(state, balls=balls, sight=replace(state.sight, places=places, unproven=recorded.sight.unproven))
        reason = f"the table and the record disagree about {balls_label((*main.came, *main.missing))}"
        yield Reading(kept, main.shot.renamed(names), main.allowance, reason, doubts=main.doubts)
    if went_badly and (phantoms := state.sight.unproven - involved):
        rest = replace(state, balls=tuple(ball for ball in state.balls if ball not in phantoms))
        rest = replace(rest, balls=game.in_order({*rest.balls, *game.needed(rest)}))
        labels = listed(dict.fromkeys(map(ball_label, game.in_order(phantoms))), "or")
        if rest.balls:
            yield replace(main, state=rest, reason=f"what was taken for {labels} may be something else", came=())


def _other_measures(game: Game, main: Reading, went_badly: bool) -> Iterator[Reading]:
    state, call = main.state, main.shot.call
    if went_badly:
        generous = replace(main.allowance, slack_mm=SLACK_MM)
        yield replace(main, allowance=generous, reason="the balls' places are too close to call from the picture")
    if state.free_ball is None and went_badly:
        yield replace(main, state=replace(state, free_ball=True), reason="it may have been a free ball")
    if call and call.pocket and not main.shot.head_known:
        turned = main.shot.model_copy(update={"call": call.model_copy(update={"pocket": _TURNED[call.pocket]})})
        yield replace(main, shot=turned, reason="the head end is not known, so the pockets may be named the wrong way")
