"""A shot as it is read against one history: which ball is which, and which are up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from referee.belief.branch import Branch
from referee.belief.naming import Naming, name_balls, told_apart
from referee.belief.sight import World
from referee.facts import cue_contacts, facts_of
from referee.geometry import places_of
from referee.reasons import FOULS, Reason
from referee.rules.game import AnyGame
from referee.rules.play import play
from referee.rules.possible import balls_in, could_be, impossible_events, misspoken, unsayable
from referee.rules.state import AnyState
from referee.rules.stroke import Allowance
from referee.shots import Ball, OffTable, Point, Pot, Said, Shot, bare_name
from referee.wording import balls_label, rule_name

SURE_NAME = 0.8  # with no record to check it against, a ball named less surely than this may be another, or chalk

_UNSEEN = {"contact": "the contact was not seen", "gap": "some frames are missing", "end": "the end was not seen"}
_UNDONE = frozenset({Reason.NO_CONTACT, Reason.NO_RAIL, Reason.SOFT_BREAK, Reason.OPENING_CUSHION, Reason.PIN_SNOOKER})
UNWATCHED = _UNDONE | {Reason.WRONG_BALL, Reason.INSIDE_KITCHEN, Reason.MISPLACED}
# The fouls that each unseen part could explain. Once the end is seen, so is what dropped and what fell.
_EXCUSES = {"contact": UNWATCHED, "gap": UNWATCHED, "end": _UNDONE | {Reason.NO_SCORE}}


@dataclass(frozen=True, slots=True)
class Reading:
    world: World  # with the balls and their places as this reading has them
    shot: Shot  # with the game's own names
    allowance: Allowance = field(default_factory=Allowance)  # for the parts that were not seen
    names: Mapping[str, str] = field(default_factory=dict)  # the game's name for each that was reported
    weight: float = 1.0
    reason: str = ""  # why it may be the truth, where it is not the plainest
    came: tuple[str, ...] = ()  # on the table, against the record
    missing: tuple[str, ...] = ()  # on the record, but not on the table
    doubts: tuple[str, ...] = ()  # that no rival can settle

    @property
    def state(self) -> AnyState:
        return self.world.state

    def on(self, state: AnyState) -> "Reading":
        return replace(self, world=World(state, self.world.sight))

    @property
    def notes(self) -> list[str]:
        changes = {"found": self.came, "no sign of": self.missing}
        told = "; ".join(f"{what} {balls_label(balls)}" for what, balls in changes.items() if balls)
        return [f"The game now follows the table, which differed from the record: {told}."] if told else []


def as_declared(game: AnyGame, state: AnyState, shot: Shot) -> Shot:
    """With what was said before it, and with balls that go by one name told apart."""
    if said := state.declared:
        shot = shot.model_copy(update={name: getattr(shot, name) or getattr(said, name) for name in Said.model_fields})
    return told_apart(game, shot)


def read(game: AnyGame, world: World, shot: Shot) -> Reading:
    """The shot as reported, on the table as it shows it."""
    state, involved = world.state, balls_in(game, shot.events)
    laid: dict[str, Point | None] = {ball.ball: ball.mm for ball in shot.before or () if ball.ball != "cue"}
    later = [ball.ball for ball in shot.after or () if ball.ball in state.balls and "#" not in ball.ball]
    naming = name_balls(game, state, {name: laid.get(name) for name in (*deciding(shot), *laid, *involved, *later)})
    strangers = {name: f"unknown#{name}" for name in (*laid, *involved) if name not in naming.names}
    names = naming.names | strangers
    reading = Reading(world, shot.renamed(names), names=names)
    return _with_doubts(_on_its_table(game, reading, shot, naming), bool(strangers.keys() & deciding(shot)))


def deciding(shot: Shot) -> list[str]:
    """The ball hit first, and those that left the table."""
    first = next((hit.balls for hit in cue_contacts(shot.events)), ())
    gone = [event.ball for event in shot.events if isinstance(event, Pot | OffTable) and event.ball]
    return [ball for ball in dict.fromkeys((*first, *gone)) if ball != "cue"]


def vague_kinds(game: AnyGame, names: Mapping[str, str]) -> dict[str, tuple[str, ...]]:
    """What each ball that was reported with a vague name could be."""
    return {
        ball: could_be(game, name)
        for name, ball in names.items()
        if ball in game.rack and bare_name(name) != bare_name(ball)
    }


def _on_its_table(game: AnyGame, reading: Reading, reported: Shot, naming: Naming) -> Reading:
    state, sight, shot = reading.state, reading.world.sight, reading.shot
    joining = sight.joined and not state.strokes
    up = _balls_up(game, state, reported, naming, joining)
    came = () if joining else game.in_order(up - set(state.balls))
    missing = () if joining else game.in_order(set(state.balls) - up)
    shaky = {naming.names.get(ball.ball) for ball in reported.before or () if joining and _is_shaky(ball)}
    lie = replace(
        state.lie,
        places=state.lie.places if shot.before is None else places_of(shot.before),
        pins=shot.pins_before or state.lie.pins,
        head_known=shot.head_known,
    )
    sight = replace(
        sight,
        guessed=(sight.guessed | naming.guessed).intersection(vague_kinds(game, naming.names)),
        unproven=sight.unproven | {*came, *up.intersection(shaky)},
        aliases=frozenset(),
    )
    return replace(
        reading, world=World(replace(state, balls=game.in_order(up), lie=lie), sight), came=came, missing=missing
    )


def _balls_up(game: AnyGame, state: AnyState, shot: Shot, naming: Naming, joining: bool) -> set[str]:
    has_layout = any(ball.ball != "cue" for ball in shot.before or ())
    if has_layout and not state.is_break and (shot.by_camera or joining):
        up = set(naming.names.values())
    else:
        up = {*state.balls, *(naming.names[name] for name in balls_in(game, shot.events) if name in naming.names)}
    return up | game.needed(replace(state, balls=game.in_order(up)))


def _is_shaky(ball: Ball) -> bool:
    return bare_name(ball.ball) == "unknown" or (ball.confidence is not None and ball.confidence < SURE_NAME)


def _with_doubts(reading: Reading, stranger_decides: bool) -> Reading:
    doubts = [_UNSEEN[part] for part in reading.shot.unseen]
    excused = frozenset(reason for part in reading.shot.unseen for reason in _EXCUSES[part])
    if stranger_decides:
        doubts.append("a ball that fits none in the game was hit or potted")
        excused |= UNWATCHED
    return replace(reading, allowance=Allowance(excused), doubts=tuple(doubts)) if doubts else reading


def impossible(game: AnyGame, world: World, shot: Shot) -> str | None:
    """Why a stroke can't have happened. A camera may be wrong about the balls, so only what was said counts for it."""
    state = world.state
    if shot.shooter is not None and game.setup.number(shot.shooter) is None:
        return f"{shot.shooter!r} is not among the players; check the spelling"
    if shot.by_camera:
        return unsayable(game, state, shot)
    if world.sight.joined and not state.strokes:
        state = read(game, world, shot.model_copy(update={"events": ()})).state
    return impossible_events(game, state, shot) or misspoken(game, state, shot)


def played(game: AnyGame, reading: Reading, allowance: Allowance | None = None) -> Branch:
    """By the pure rules. A ball that a player went for is surely there."""
    shot, sight = reading.shot, reading.world.sight
    step = play(game, reading.state, shot, allowance or reading.allowance)
    state, settled = step.state, shot.verdict is not None
    if shot.kind == "stroke" and state.is_break:
        sight = sight.racked()
    elif shot.kind == "stroke":
        up = frozenset(state.balls).difference(step.ruling.spot)
        unproven = (sight.unproven & up).difference(facts_of(shot.events).first) if sight.unproven else sight.unproven
        sight = sight.set_to(state.lie.places, sight.guessed & up, unproven)
    return Branch(
        step, replace(sight, asked=settled, told=settled, potted=bool(step.ruling.potted)), reason=reading.reason
    )


def overruled(game: AnyGame, reading: Reading) -> Branch:
    """As a person's verdict has it. An unseen part no longer excuses what they call a foul."""
    return played(game, reading, Allowance(condemned=True) if reading.shot.verdict == "foul" else Allowance(FOULS))


def set_aside(game: AnyGame, reading: Reading, foul: Branch) -> Branch | None:
    """An advisory foul waits for a person. Going over 126 is arithmetic, and needs nobody."""
    fouls, advisory = foul.step.ruling.fouls, frozenset(reading.shot.advisory)
    if not fouls or Reason.OVER_TARGET in fouls or not advisory.issuperset(fouls):
        return None
    if Reason.NO_CONTACT in fouls:  # the hit that is granted would have scored nothing
        advisory |= {Reason.NO_SCORE}
    lawful = played(game, reading, replace(reading.allowance, excused=reading.allowance.excused | advisory))
    step = lawful.step.amended(advised=fouls).doubted(f"a person is to confirm the foul: {rule_name(fouls[0]).lower()}")
    return replace(foul, step=step, sight=replace(lawful.sight, asked=True, foul_advised=True))
