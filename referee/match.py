"""A match: an append-only log, and the rulings that follow from it."""

from bisect import bisect_left
from collections.abc import Iterable, Mapping
from fractions import Fraction
from itertools import repeat

from referee.belief.following import Belief
from referee.editing import Editor, PersonsEdit
from referee.entries import Correction, Edit, Entry, Insert, LogItem, NewSetup, Redo, Undo
from referee.errors import InputError
from referee.facts import facts_of
from referee.games import game_for
from referee.limits import check_size
from referee.new_setup import with_new_names
from referee.numbering import Numbers
from referee.reading import read_item, stored_setup
from referee.reasons import Reason
from referee.revisions import result_of, rethought, revisions
from referee.rules.course import next_game
from referee.rules.possible import could_be
from referee.rules.showing import show
from referee.rulings import Change, Ruled, Ruling
from referee.setup import Setup
from referee.shots import Fact, Shot
from referee.slots import Slot, Slots, as_announced, as_reported, corrected, with_shooter
from referee.takebacks import LogStep, Takebacks, entry_name
from referee.view import Action, MatchView
from referee.wording import listed, sentence

_QUIET = (Reason.LAWFUL_HANDLING, Reason.NOT_IN_PLAY)

Rulings = Mapping[int, Ruling]  # by entry


class Match:
    """One match under one set-up. It is not safe to share between threads."""

    def __init__(self, setup: Setup, log: Iterable[LogItem] = (), rulings: Iterable[Rulings] | None = None) -> None:
        """`log` is an earlier match's. It is never refused: what no longer fits is marked as a conflict.

        With each item's `Change.rulings`, the match stands as it was ruled, whatever today's rules say.
        """
        log = tuple(log)
        first = next((item.was for item in log if isinstance(item, NewSetup)), None)
        self.setup = stored_setup(first) if first else setup  # as it stands now: the log may change it
        self.takebacks = Takebacks()
        self._game = game_for(self.setup)
        self._log: list[LogItem] = []
        self._slots: dict[int, Slot] = {}
        self._ruled: list[Ruled] = []
        self._beliefs = [self._first_belief()]  # before each entry, and after the last; see `_believe`
        self._numbers = Numbers()
        self._replaced: dict[int, Ruling | None] = {}  # the rulings that the item in hand has changed, as they were
        for item, kept in zip(log, repeat(None) if rulings is None else rulings, strict=rulings is not None):
            try:
                self._apply(item, False, kept)
            except InputError:
                self._log.append(item)  # an edit with nothing to act on still holds its place, and so the ids

    def _first_belief(self) -> Belief:
        return Belief.new(self._game)

    @property
    def log(self) -> tuple[LogItem, ...]:
        """Everything appended, as it should be stored. It may hold peas."""
        return tuple(self._log)

    @property
    def entries(self) -> tuple[Ruled, ...]:
        """The entries that stand, as corrected, each with its ruling."""
        return tuple(self._ruled)

    @property
    def advised(self) -> tuple[int, ...]:
        """The ids of the advisory fouls that wait for a person."""
        return tuple(ruled.id for ruled in self._ruled if ruled.ruling.advised)

    @property
    def is_in_doubt(self) -> bool:
        """Whether later play may yet change how the game stands."""
        return self._believe().earlier is not None

    def entry(self, id: int) -> Ruled:
        return self._ruled[self._index(id)]

    def peas(self) -> dict[str, int]:
        """Each player's secret number in this game. Show each only to its owner."""
        return dict(zip(self.setup.players, self._game.peas(self._believe().state), strict=False))

    def view(self) -> MatchView:
        belief = self._believe()
        last = next((each for each in reversed(self._ruled) if not (each.void or _is_quiet(each))), None)
        offers: dict[Action, object] = {"undo": self.takebacks.undo, "redo": self.takebacks.redo}
        view = show(self._game, belief.state, last, tuple(action for action, offer in offers.items() if offer))
        left = belief.outstanding()
        doubts = {
            "provisional": bool(left.provisional)
            if view.match_over
            else view.over and view.game_number in left.provisional,
            "provisional_games": tuple(sorted(left.provisional)),
            "question": left.question,
            "second_thought": belief.second_thought,
        }
        return view.model_copy(update=doubts)

    def view_before(self, id: int) -> MatchView:
        """The table as it stood then, with what could have been said or decided."""
        self._believe()
        return show(self._game, self._beliefs[self._index(id)].state, None, ())

    def append(self, item: LogItem | Mapping[str, object]) -> Change:
        """Raises InputError, and changes nothing, if a person enters what can't have happened."""
        item = item if isinstance(item, Fact) else read_item(item)
        if isinstance(shot := item.entry if isinstance(item, Correction | Insert) else item, Shot):
            check_size(shot)
        self._check_penalty(getattr(item, "penalty", None) or getattr(shot, "penalty", None))
        return self._apply(self._as_break(item) if isinstance(item, Shot) else item, True)

    def foul_so_far(self, shot: Shot) -> Reason | None:
        """Of a camera's stroke whose balls still roll: the foul that is nearly certain already. Nothing is appended."""
        return self._believe().certain_foul(len(self._log), shot)

    def restore(self, entry: Entry) -> Change:
        """Appends an entry from an earlier log. It is never refused."""
        if isinstance(entry, Shot):
            check_size(entry)
        return self._apply(entry, False)

    def _check_penalty(self, penalty: int | None) -> None:
        if penalty and penalty not in (allowed := self._game.penalties):
            costs = f"costs {listed(map(str, allowed), 'or')}" if allowed else "gives no points away"
            raise InputError(f"A foul in {self.setup.game} {costs}: change the penalty, or leave it out.")

    def _as_break(self, shot: Shot) -> Shot:
        """While a race goes on, a person's stroke after a game's end is the next break, if it can be one."""
        state, game = self._believe().state, self._game
        racing = state.over and state.match.winner is None and (self.setup.race_to or game.scoring == "match_points")
        if not racing or shot.by_camera or shot.shooter or shot.kind != "stroke":
            return shot
        hit = {ball for name in facts_of(shot.events).first for ball in could_be(game, name)}
        return shot.model_copy(update={"racked": True}) if hit.intersection(game.on(next_game(game, state))) else shot

    # Each item of the log. `kept` are the rulings that it was stored with.

    def _apply(self, item: LogItem, strict: bool, kept: Rulings | None = None) -> Change:
        if kept is None:
            self._believe()
        self._replaced, id = {}, None
        if isinstance(item, Undo | Redo):
            self._take_back(item, kept)
        elif isinstance(item, Edit):
            item, id = self._amend(item, strict, kept)
        else:
            id = self._enter(item, strict, kept)
            item = self._slots[id].entry
        self._log.append(item)
        return self._change(item, id)

    def _change(self, item: LogItem, id: int | None) -> Change:
        old = {each: was for each, was in self._replaced.items() if was}
        new = {each: self.entry(each).ruling for each in self._replaced if each in self._slots}
        changed = {each: now for each, now in new.items() if now != old.get(each)}
        others = {each: now for each, now in new.items() if each != len(self._log) - 1}
        if not isinstance(item, Edit) or (isinstance(item, Correction) and item.amends):
            self._note_second_thought(old, new)
        ruled = None if id is None else self.entry(id)
        return Change(logged=item, ruled=ruled, revisions=revisions(old, others), rulings=changed)

    def _note_second_thought(self, old: Rulings, new: Rulings) -> None:
        if ids := tuple(sorted(rethought(old, new), key=self._index)):
            name, was, now = entry_name(self.entry(ids[0])), old[ids[0]].sentence, new[ids[0]].sentence
            text = f"A second thought on {name}: {now}" + f" (It was: {was})" * (was != now)
            self.takebacks.note_second_thought(len(self._log) - 1, ids, text)

    def _enter(self, entry: Entry, strict: bool, kept: Rulings | None) -> int:
        id = len(self._log)
        if kept is None:
            self._rule(id, Slot(as_reported(entry), id), strict)
        else:
            self._keep(id, Slot(entry, id), kept[id])
            self._revise(kept, keep=True)
        self._label()
        if not _is_quiet(ruled := self._ruled[-1]):
            self.takebacks.add(LogStep(id, entry_name(ruled), {id: None}, id, filmed=_is_filmed(entry)))
        return id

    def _amend(self, item: PersonsEdit, strict: bool, kept: Rulings | None) -> tuple[PersonsEdit, int | None]:
        position, setup = len(self._log), self.setup
        plan = Editor(setup, self._ruled, self._slots, self._index, position, strict).plan(item)
        id = next(iter(plan.ids), None)
        if strict and plan.checked and id is not None and (slot := plan.slots[id]):
            _refuse(slot.entry, self._beliefs[self._index_at(slot.place)].after(id, slot.entry))
        if strict and id is not None and getattr(item, "verdict", None) == "legal":
            self._check_overrule(id, plan.slots[id])
        inverse = self._edit(plan.slots, kept, plan.setup)
        if not (isinstance(item, Correction) and item.amends):
            label, text = plan.words(self.entry)
            self.takebacks.note(position, item, plan.deed, plan.ids, text)
            if plan.setup != setup:
                self.takebacks.add(LogStep(position, label, inverse, position, plan.setup and setup, edit=True))
        return plan.item, id

    def _check_overrule(self, id: int, slot: Slot | None) -> None:
        """A foul that the score itself makes can't be waived."""
        ruling = slot and self._beliefs[self._index_at(slot.place)].after(id, slot.standing).rulings[id]
        if ruling and ruling.foul:
            raise InputError(
                f"{ruling.rule} follows from the score: correct what the shot scored, or set the position."
            )

    def _take_back(self, item: Undo | Redo, kept: Rulings | None) -> None:
        step, setup = self.takebacks.take(item), self.setup
        slots = step.slots
        if not step.edit and None in slots.values():  # the handling that followed an entry makes no sense without it
            slots = dict.fromkeys(ruled.id for ruled in self._ruled[self._index(step.position) :])
        elif item.of is not None:
            slots = self._brought_up_to_date(step)
        inverse = self._edit(slots, kept, step.setup)
        self.takebacks.turn(len(self._log), item, step, inverse, step.setup and setup)

    def _brought_up_to_date(self, step: LogStep) -> Slots:
        """With what the camera has said since, and with later entries free to be ruled again."""
        slots, setup = dict(step.slots), step.setup or self.setup
        for item in self._log[step.since :]:
            if isinstance(item, Correction) and item.amends and (slot := slots.get(item.id)):
                slots[item.id] = corrected(setup, slot, slot.entry, item)
        return self._freed((id for id in self._slots if id > step.since), setup) | slots

    def _freed(self, ids: Iterable[int], setup: Setup) -> Slots:
        slots = ((id, self._slots[id].freed(self.entry(id), self.setup)) for id in ids)
        return {id: slot.with_entry(with_new_names(slot.entry, self.setup, setup)) for id, slot in slots}

    def _edit(self, edit: Slots, kept: Rulings | None, setup: Setup | None = None) -> Slots:
        """Changes some entries, and rules again from the first of them. It gives the edit that takes this one back."""
        if setup and setup != self.setup:
            edit = self._freed(self._slots, setup) | edit
            self.setup, self._game = setup, game_for(setup)
            self._beliefs = [self._first_belief()]
        if not edit:
            return {}
        first = min(edit, key=lambda id: (edit[id] or self._slots[id]).place)
        old = self._rule_from(self._index_at((edit[first] or self._slots[first]).place), edit, kept)
        self._release({id: slot for id, slot in old.items() if id not in self._slots})
        self._label()
        return {id: old.get(id) for id in old | edit if id == first or self._slots.get(id) is not old.get(id)}

    def _rule_from(self, start: int, edit: Slots, kept: Rulings | None) -> dict[int, Slot]:
        """It gives the slots from there on, as they were."""
        before = {ruled.id: ruled.ruling for ruled in self._ruled[start:]}
        old = {id: self._slots.pop(id) for id in before}
        self._replaced |= before
        del self._ruled[start:], self._beliefs[start + 1 :]
        self._revise(self._beliefs[-1].rulings if kept is None else kept, keep=kept is not None)
        slots = [(id, slot) for id, slot in (old | edit).items() if slot]
        for id, slot in sorted(slots, key=lambda pair: pair[1].place):
            if kept is None:
                self._rule(id, slot, strict=False)
            else:
                self._keep(id, slot, kept.get(id) or before[id])
        return old

    def _release(self, removed: Mapping[int, Slot]) -> None:
        """A filmed shot's number is never given again, as its clip may have gone out under it."""
        for id, slot in removed.items():
            if not _is_filmed(slot.entry):
                self._numbers.release(id)

    def _label(self) -> None:
        """Gives the entries that were just ruled their numbers and their shooters."""
        for index in sorted(self._index(id) for id in self._replaced if id in self._slots):
            ruled = self._ruled[index]
            if (slot := self._slots[ruled.id]).is_numbered(ruled.ruling):
                number = self._numbers.of(ruled.id) or self._new_number(index, slot.entry)
                shooter = slot.shooter(ruled.ruling, self.setup)
                self._ruled[index] = ruled.model_copy(update={"number": number, "shooter": shooter})

    def _new_number(self, index: int, shot: Entry) -> str:
        is_next = shot.kind != "handling" and not any(self._numbers.of(each.id) for each in self._ruled[index + 1 :])
        earlier = (self._ruled[at].id for at in reversed(range(index)))
        return self._numbers.give(self._ruled[index].id, earlier, is_next, getattr(shot, "number", None))

    # Ruling.

    def _rule(self, id: int, slot: Slot, strict: bool) -> None:
        """Adds an entry after the last."""
        earlier = self._beliefs[-1]
        if slot.kept:
            self._beliefs.append(earlier.as_ruled(slot.standing, slot.kept))
            self._keep(id, slot, slot.kept)
            return
        belief = earlier.after(id, slot.standing)
        if strict:
            _refuse(slot.entry, belief)
        if isinstance(slot.standing, Shot) and not slot.standing.by_camera:
            slot = slot.with_entry(with_shooter(slot.entry, belief.rulings[id]))
            if len(earlier.histories) > 1:  # the shooter is now a person's word, as it will be when the log is read
                belief = earlier.after(id, slot.entry)
        self._beliefs.append(belief)
        self._revise(belief.rulings, keep=False)
        self._add(id, slot, belief.rulings[id])

    def _keep(self, id: int, slot: Slot, ruling: Ruling) -> None:
        if isinstance(slot.standing, Shot) and not slot.standing.by_camera:
            slot = slot.with_entry(with_shooter(slot.entry, ruling))
        self._add(id, slot.keeping(ruling), ruling)

    def _add(self, id: int, slot: Slot, ruling: Ruling) -> None:
        self._slots[id] = slot = slot.with_entry(as_announced(slot.entry, ruling))
        self._replaced.setdefault(id, None)
        self._ruled.append(slot.ruled(id, ruling))

    def _revise(self, rulings: Rulings, keep: bool) -> None:
        """Gives earlier entries their rulings as they now are."""
        for id, ruling in rulings.items():
            if id in self._slots and (was := self.entry(id).ruling) is not ruling and was != ruling:
                self._replaced.setdefault(id, was)
                self._slots[id] = slot = self._slots[id].keeping(ruling if keep else None)
                self._ruled[self._index(id)] = slot.ruled(id, ruling)

    def _believe(self) -> Belief:
        """A stored match is listed from its rulings alone, and followed again only when its state is needed.

        If that gives the same rulings, play goes on as if it had never stopped. If not, the stored ones stand.
        """
        if len(self._beliefs) <= len(self._ruled):
            self._beliefs = self._followed_alike() or self._followed_as_ruled()
        return self._beliefs[-1]

    def _followed_alike(self) -> list[Belief] | None:
        beliefs, rulings = self._beliefs[:1], dict[int, Ruling]()
        for ruled in self._ruled:
            beliefs.append(beliefs[-1].after(ruled.id, self._slots[ruled.id].standing))
            rulings |= beliefs[-1].rulings
        if any(_gist(ruled.ruling) != _gist(rulings[ruled.id]) for ruled in self._ruled):
            return None
        self._slots = {id: slot.keeping(None) for id, slot in self._slots.items()}
        return beliefs

    def _followed_as_ruled(self) -> list[Belief]:
        beliefs = self._beliefs[:1]
        for ruled in self._ruled:
            beliefs.append(beliefs[-1].as_ruled(self._slots[ruled.id].standing, ruled.ruling))
        return beliefs

    def _index(self, id: int) -> int:
        if id not in self._slots:
            raise InputError(f"There is no entry {id}: it may have been undone.")
        return self._index_at(self._slots[id].place)

    def _index_at(self, place: int | Fraction) -> int:
        return bisect_left(self._ruled, place, key=lambda ruled: self._slots[ruled.id].place)


def _gist(ruling: Ruling) -> object:
    return result_of(ruling), ruling.review, ruling.provisional, ruling.advised, ruling.conflict is None


def _is_quiet(ruled: Ruled) -> bool:
    """Nobody would think of it as a step of the game."""
    return isinstance(ruled.entry, Shot) and ruled.ruling.reasons[0] in _QUIET and not ruled.ruling.review


def _is_filmed(entry: Entry) -> bool:
    return isinstance(entry, Shot) and entry.by_camera


def _refuse(entry: Entry, belief: Belief) -> None:
    if belief.refusal and not _is_filmed(entry):
        raise InputError(sentence(belief.refusal))
