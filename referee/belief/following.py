"""What the referee believes of a match, entry by entry. It is a value: each entry gives a new one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from statistics import median
from typing import Self, TypeVar

from referee.belief.branching import branches
from referee.belief.clothes import Colour
from referee.belief.gaps import Pause
from referee.belief.hindsight import later_rivals, unseen_pots
from referee.belief.histories import FAINTEST, NEARLY_CERTAIN, PLAYED_AS_ONE, STILL_LIKELY, History, narrowed, tallied
from referee.belief.kept import as_ruled
from referee.belief.racking import find_game, is_table_reset, on_table_of
from referee.belief.sight import Sight, World
from referee.belief.strokes import Evidence
from referee.belief.verdicts import Opened, rule_open
from referee.entries import Entry
from referee.reasons import Reason
from referee.revisions import second_thought
from referee.rules.course import new_match
from referee.rules.game import AnyGame
from referee.rules.state import AnyState
from referee.rulings import Question, Ruling, SecondThought
from referee.shots import Cushion, Rival, Shot

OPEN_STROKES = 8  # a ruling is final after this many more; play has long had its say by then
MOST_OPEN = 40  # entries, where handling or a person's entries come with few strokes between
PACE_STROKES = 9  # the usual time between strokes is the median of this many

_Told = TypeVar("_Told", Shot, Rival)


def _bar(opened: Opened, newest: Opened) -> float:
    return PLAYED_AS_ONE if opened.stroke < newest.stroke else NEARLY_CERTAIN


def _with_cushion(account: _Told) -> _Told:
    return account.model_copy(update={"events": (*(account.events or ()), Cushion(ball="cue"))})


@dataclass(frozen=True, slots=True)
class Closed:
    """What the rulings that are final have left open for a person."""

    unsettled: frozenset[int] = frozenset()  # games with a question
    provisional: frozenset[int] = frozenset()  # games whose result rests on one
    question: Question | None = None  # the newest

    def including(self, ruling: Ruling) -> "Closed":
        if not (ruling.question or ruling.provisional):
            return self
        number = {ruling.game_number}
        unsettled = self.unsettled | number if ruling.provisional or not ruling.advised else self.unsettled
        provisional = self.provisional | number if ruling.provisional else self.provisional
        return Closed(unsettled, provisional, ruling.question or self.question)


@dataclass(frozen=True, slots=True)
class Belief:
    game: AnyGame
    histories: tuple[History, ...]  # the one that the referee goes by comes first
    opened: tuple[Opened, ...] = ()
    rulings: Mapping[int, Ruling] = field(default_factory=dict)  # of the open entries
    closed: Closed = Closed()
    second_thought: SecondThought | None = None
    starts: tuple[float, ...] = ()  # of the last camera strokes
    # For hindsight: the belief before the last camera stroke, and the entries from that one on.
    earlier: "Belief | None" = None
    since: tuple[Opened, ...] = ()

    @classmethod
    def new(cls, game: AnyGame) -> Self:
        return cls(game, (History(World(new_match(game), Sight())),))

    @property
    def state(self) -> AnyState:
        return self.histories[0].world.state

    @property
    def refusal(self) -> str | None:
        """Why the newest entry can't have happened."""
        return self.histories[0].passages[-1].branch.step.refusal

    def outstanding(self) -> Closed:
        """As things would stand if nothing more were seen."""
        closed = self.closed
        for ruling in self.rulings.values():
            closed = closed.including(ruling)
        return closed

    def after(self, id: int, entry: Entry | None) -> "Belief":
        """`entry` is None if it was struck out."""
        after, is_stroke = self._after(id, entry), entry is not None and entry.kind == "stroke"
        text = second_thought(self.rulings, after.rulings)
        thought = SecondThought(id=id, text=text) if text else None if is_stroke else self.second_thought
        return after if thought is after.second_thought else replace(after, second_thought=thought)

    def _after(self, id: int, entry: Entry | None) -> "Belief":
        stroke = self.opened[-1].stroke if self.opened else 0
        if not (isinstance(entry, Shot) and entry.by_camera and entry.kind == "stroke"):
            return self._closing(len(self.opened) + 1 - MOST_OPEN)._with(Opened(id, entry, stroke))
        wiser = self._with_hindsight(entry)
        old = sum(each.stroke <= stroke - OPEN_STROKES for each in wiser.opened)
        earlier = replace(wiser._closing(old), earlier=None, since=())
        after = replace(earlier, earlier=earlier)._with(Opened(id, entry, stroke + 1))
        return replace(after, rulings={**wiser.rulings, **after.rulings})

    def certain_foul(self, id: int, rolling: Shot) -> Reason | None:
        """A foul that the rest of a stroke can't undo. A cushion may yet come, and a break has its own rules."""
        rivals = tuple(rival if rival.events is None else _with_cushion(rival) for rival in rolling.rivals)
        after = self._after(id, _with_cushion(rolling).model_copy(update={"rivals": rivals}))
        ruling, tally = after.rulings[id], tallied(after.histories, -1)
        if ruling.review or ruling.is_break:
            return None
        shares = {
            reason: sum(share for share, branch in tally.values() if reason in branch.step.ruling.fouls)
            for reason in ruling.fouls
            if reason in (Reason.WRONG_BALL, Reason.SCRATCH)
        }
        return next((reason for reason, share in shares.items() if share >= NEARLY_CERTAIN), None)

    def as_ruled(self, entry: Entry | None, ruling: Ruling) -> "Belief":
        """With a ruling that stands, whatever would be believed today. Those before it are then final."""
        world = as_ruled(self.game, self.histories[0].world, entry, ruling)
        return Belief(self.game, (History(world),), closed=self.outstanding().including(ruling))

    def _with(self, entry: Opened, evidence: Evidence | None = None) -> "Belief":
        game, shot, starts, clothes = self.game, entry.entry, self.starts, None
        if isinstance(shot, Shot):
            evidence = replace(evidence or Evidence(shot), pause=self._pause(shot))
            if shot.by_camera and shot.kind == "stroke":
                clothes, starts = shot.clothes, starts if shot.start is None else (*starts[-PACE_STROKES:], shot.start)
        longer = self._longer(shot, evidence, clothes)
        called = {id for id, ruling in self.rulings.items() if ruling.foul and not ruling.review}
        bars = [STILL_LIKELY if each.id in called else _bar(each, entry) for each in (*self.opened, entry)]
        histories, opened = narrowed(longer, bars), (*self.opened, entry)
        rulings = rule_open(game, histories, opened, self.closed.unsettled, called)
        since = (*self.since, entry) if self.earlier else ()
        return replace(self, histories=histories, opened=opened, rulings=rulings, starts=starts, since=since)

    def _longer(self, entry: Entry | None, evidence: Evidence | None, clothes: Colour | None) -> list[History]:
        longer, best = list[History](), 0.0
        for history in sorted(self.histories, key=lambda each: -each.weight):
            own = evidence and replace(evidence, least=FAINTEST * best / history.weight)
            found = branches(self.game, history.world, history.wardrobe or {}, entry, own)
            longer += [history.then(self.game, branch, clothes) for branch in found]
            best = max(each.weight for each in longer)
        return longer

    def _pause(self, shot: Shot) -> Pause:
        if shot.start is None or not self.starts or (wait := shot.start - self.starts[-1]) <= 0:
            return Pause()
        waits = [later - start for start, later in zip(self.starts, self.starts[1:], strict=False) if later > start]
        return Pause(wait / median(waits) if len(waits) > 2 else None, min(shot.blind_s / wait, 1.0))

    def _with_hindsight(self, later: Shot) -> "Belief":
        """Weighs the last stroke, and what followed it, again with what this one's table shows."""
        last = self.since[0].entry if self.earlier else None
        if self.earlier is None or not isinstance(last, Shot) or self.game.solo or self.state.match.paused:
            return self
        rivals, given_up = self._hindsight(last, later)
        if not (rivals or given_up):
            return self
        belief = replace(self.earlier, earlier=self.earlier)
        for each in self.since:
            shot, racked = each.entry, given_up and each is self.since[-1]
            evidence = (
                Evidence(shot, rivals if shot is last else (), racked_next=racked) if isinstance(shot, Shot) else None
            )
            belief = belief._with(each, evidence)
        return belief

    def _hindsight(self, last: Shot, later: Shot) -> tuple[tuple[Rival, ...], bool]:
        """The last stroke's new rivals, and whether its game has been given up."""
        world = on_table_of(self.histories[0].world, later)
        start = find_game(self.game, world, later)
        if start.given_up:
            return unseen_pots(last), True
        if (start.in_play and start.world.state.is_break) or is_table_reset(self.game, world, later):
            return (), False
        handlings = [each.entry for each in self.since[1:] if isinstance(each.entry, Shot)]
        return later_rivals(last, self.rulings[self.since[0].id].spot, handlings, later), False

    def _closing(self, count: int) -> "Belief":
        """With the rulings on the oldest entries final, and only the histories that agree with them."""
        if (
            self.earlier is None
            and len(self.histories) == 1
            and not any(each.branch.passing for each in self.histories[0].passages)
        ):
            count = len(self.opened)
        if count <= 0:
            return self
        closed, shown = self.closed, self.histories[0].passages[:count]
        for each in self.opened[:count]:
            closed = closed.including(self.rulings[each.id])
        histories = tuple(
            replace(history, passages=history.passages[count:])
            for history in self.histories
            if not any(own.gist.differs(final.gist) for own, final in zip(history.passages, shown, strict=False))
        )
        opened = self.opened[count:]
        rulings = {each.id: self.rulings[each.id] for each in opened}
        return Belief(self.game, histories, opened, rulings, closed, starts=self.starts)
