"""What Undo and Redo would do next, and the list of every change to the record."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.entries import Decision, Redo, Signed, Undo
from referee.errors import InputError
from referee.rulings import Ruled
from referee.setup import Setup
from referee.shots import Fact, Shot
from referee.slots import Slots

Deed = Literal[
    "confirm",
    "overrule",
    "foul",
    "facts",
    "shooter",
    "strike",
    "restore",
    "insert",
    "split",
    "join",
    "setup",
    "rule_again",
    "undo",
    "redo",
    "second_thought",
]

_ENTRY_NAMES = {
    "handling": "the handling",
    "touch": "the foul",
    "declaration": "the declaration",
    "concession": "the concession",
    "next_game": "the new game",
    "lag": "the lag",
    "peas": "the draw",
    "mark": "the mark",
    "free_play": "the change to what counts",
    "shooter": "the change of player",
    "position": "the position",
}
_DECISION_NAMES = {
    "play": "playing on",
    "pass": "the pass",
    "rerack": "the re-rack",
    "rebreak": "the new break",
    "miss": "the miss",
    "replace": "putting the balls back",
}


class Takeback(Fact):
    """An Undo or a Redo that is on offer."""

    label: str  # follows the button's word: "shot 12", "the overrule of shot 3"
    filmed: bool  # it is a shot that the camera saw, and nothing that a person did
    edit: bool  # it is a change to the record, and no step of the play
    item: Undo | Redo  # append this: it is refused once it would take back anything else


class Amendment(Fact):
    """A change to the record: a person's, or the referee's own second thought."""

    position: int  # in the log
    deed: Deed
    ids: tuple[int, ...]  # the entries that it is about
    text: str  # "Shot 3 overruled: no foul"
    by: str | None
    note: str | None
    undone: bool = False


@dataclass(frozen=True, slots=True)
class LogStep:
    """One thing to undo or to redo, as the slots and the set-up to go back to."""

    position: int  # of the item that first made it
    label: str
    slots: Slots
    since: int  # the log's length when the slots were taken
    setup: Setup | None = None
    filmed: bool = False
    edit: bool = False

    def offered(self, kind: type[Undo | Redo]) -> Takeback:
        return Takeback(label=self.label, filmed=self.filmed, edit=self.edit, item=kind(of=self.position))


class Takebacks:
    def __init__(self) -> None:
        self._undos: list[LogStep] = []
        self._redos: list[LogStep] = []
        self._amendments: dict[int, Amendment] = {}

    @property
    def amendments(self) -> tuple[Amendment, ...]:
        """Oldest first, those that were undone included."""
        return tuple(self._amendments.values())

    @property
    def undo(self) -> Takeback | None:
        """The last step, whoever made it."""
        return self._undos[-1].offered(Undo) if self._undos else None

    @property
    def undo_edit(self) -> Takeback | None:
        """The last change to the record, whatever has been played since."""
        return next((step.offered(Undo) for step in reversed(self._undos) if step.edit), None)

    @property
    def redo(self) -> Takeback | None:
        return self._redos[-1].offered(Redo) if self._redos else None

    def add(self, step: LogStep) -> None:
        """The camera goes on while a person thinks, and that costs them no Redo of their changes."""
        if not (step.filmed and all(each.edit for each in self._redos)):
            self._redos.clear()
        self._undos.append(step)

    def note(self, position: int, item: Signed, deed: Deed, ids: tuple[int, ...], text: str) -> None:
        self._amendments[position] = Amendment(
            position=position, deed=deed, ids=ids, text=text, by=item.by, note=item.note
        )

    def note_second_thought(self, position: int, ids: tuple[int, ...], text: str) -> None:
        self._amendments[position] = Amendment(
            position=position, deed="second_thought", ids=ids, text=text, by=None, note=None
        )

    def take(self, item: Undo | Redo) -> LogStep:
        steps, offers = (
            (self._undos, (self.undo, self.undo_edit)) if isinstance(item, Undo) else (self._redos, (self.redo,))
        )
        if not steps:
            raise InputError(f"There is nothing to {item.kind}.")
        if item.of is None:
            return steps.pop()
        if not any(offer and offer.item.of == item.of for offer in offers):
            raise InputError(f"That is no longer the step to {item.kind}: look again, then repeat this.")
        return steps.pop(next(at for at in reversed(range(len(steps))) if steps[at].position == item.of))

    def turn(self, position: int, item: Undo | Redo, step: LogStep, slots: Slots, setup: Setup | None) -> None:
        """Puts a step that was taken on the other stack, with what would bring back the state before."""
        undone = isinstance(item, Undo)
        (self._redos if undone else self._undos).append(replace(step, slots=slots, setup=setup, since=position))
        ids: tuple[int, ...] = (step.position,)
        if amendment := self._amendments.get(step.position):
            self._amendments[step.position], ids = amendment.model_copy(update={"undone": undone}), amendment.ids
        self.note(position, item, item.kind, ids, f"{'Took' if undone else 'Put'} back {step.label}")


def entry_name(ruled: Ruled) -> str:
    """Such as "shot 3" or "the pass"."""
    entry = ruled.entry
    if isinstance(entry, Shot) and ruled.number:
        return f"shot {ruled.number}"
    return _DECISION_NAMES[entry.decision] if isinstance(entry, Decision) else _ENTRY_NAMES[entry.kind]
