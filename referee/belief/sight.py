"""What is remembered of the table besides the rules' state, and how far the camera is to be believed."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from referee.geometry import Places
from referee.rules.state import AnyState


@dataclass(frozen=True, slots=True)
class Sight:
    left: Places = field(default_factory=dict)  # as the last stroke left the balls
    guessed: frozenset[str] = frozenset()  # balls that the referee named, because the camera could not
    unproven: frozenset[str] = frozenset()  # balls that turned up against the record, and have not been played at
    aliases: frozenset[tuple[str, str]] = frozenset()  # a name that the camera last gave, and the ball that had it
    joined: bool = False  # the game was under way when it was first seen

    # Since the last stroke in play.
    movable: frozenset[str] = frozenset()  # balls that may be handled
    handled: bool = False
    reracked: bool = False  # a game was given up with no result, so either player may break
    meddled: bool = False  # balls were moved that no rule lets a hand move
    rack_seen: bool = False  # the last handling left the balls racked
    idle_strokes: int = 0  # in a row, outside any game
    asked: bool = False  # a person has given, or has been asked for, a verdict
    told: bool = False  # a person has given one, or has said whose turn it is
    cue_taken: bool = False  # a hand was seen to carry the cue ball off
    potted: bool = False  # by the last stroke, so its player may think the turn still theirs
    foul_weighed: bool = False  # it was lawful here, and a foul in another history
    foul_advised: bool = False  # it was a foul that waits for a person

    def racked(self) -> Self:
        return type(self)()

    def set_to(self, places: Places, guessed: frozenset[str], unproven: frozenset[str] = frozenset()) -> Self:
        """With the table as a stroke has left it, or as a person says that it is."""
        return type(self)(places, guessed, unproven, self.aliases, self.joined)


@dataclass(frozen=True, slots=True)
class World:
    """The game and the table, in one history."""

    state: AnyState
    sight: Sight

    def seeing(self, **changes: Any) -> "World":
        return World(self.state, replace(self.sight, **changes))
