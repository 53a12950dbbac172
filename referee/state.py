"""The whole state of a match between two entries. It holds the peas, so it is never shown."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from referee.entries import Choice, Group, Zone
from referee.rulings import Placement
from referee.shots import Pin, Point, Said, Table

Places = Mapping[str, Point]


@dataclass(frozen=True, slots=True)
class Turn:
    player: int
    on_colour: bool = False


@dataclass(frozen=True, slots=True)
class Standing:
    """What outlasts a game. Players are numbered as the set-up lists them."""

    games: tuple[int, ...]  # won, by side
    order: tuple[int, ...]
    breaker: int = 0
    game_number: int = 1
    begun: bool = False  # a stroke has been played
    winner: int | None = None
    peas: tuple[int, ...] | None = field(default=None, repr=False)
    draws: int = 0  # of peas, so that each seeded draw differs
    table: Table | None = None
    ball_spots: Places = field(default_factory=dict)  # as a person set them
    pin_spots: Places = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Sight:
    """What is known of where things lie, and how far the camera is to be believed."""

    places: Places = field(default_factory=dict)
    left: Places = field(default_factory=dict)  # as the last stroke left the balls
    pins: tuple[Pin, ...] = ()
    ball_spots: Places = field(default_factory=dict)  # as they stood at the opening shot
    pin_spots: Places = field(default_factory=dict)
    head_known: bool = True
    span: tuple[float, float] | None = None  # when the last stroke began and ended
    guessed: frozenset[str] = frozenset()  # balls that the referee named, because the camera could not
    unproven: frozenset[str] = frozenset()  # balls that turned up against the record, and have not been played at
    other_turns: tuple[Turn, ...] = ()  # who may be at the table, if the last ruling was wrong
    movable: frozenset[str] = frozenset()  # balls that may be handled until the next stroke
    handled: bool = False  # since the last stroke
    idle_strokes: int = 0  # in a row, outside any game


@dataclass(frozen=True, slots=True)
class Last:
    """The last stroke or touch in play."""

    player: int
    foul: bool
    struck: bool
    settled: bool = False  # a person has given, or has been asked for, a verdict


@dataclass(frozen=True, slots=True)
class State:
    match: Standing
    player: int
    balls: tuple[str, ...]  # object balls in play, those still to be spotted included
    scores: tuple[int, ...]  # by side
    fouls: tuple[int, ...]  # in a row, by side
    hand: Zone | None
    sight: Sight = Sight()
    is_break: bool = True
    joined: bool = False  # the game was under way when it was first seen
    turns_sure: bool = True  # no shot of this game may have been given to the wrong player
    strokes: int = 0
    last: Last | None = None
    placements: tuple[Placement, ...] = ()
    choices: tuple[Choice, ...] = ()
    declared: Said | None = None
    visit_points: int = 0
    groups: tuple[Group, ...] = ()  # by side; none on an open table
    may_push_out: bool = False
    on_colour: bool = False
    free_ball: bool | None = False  # None: the positions can't tell
    before_foul: "State | None" = None  # snooker: for having the balls put back
    dead: frozenset[int] = frozenset()
    conceded: frozenset[int] = frozenset()
    over: bool = False
    winner: int | None = None

    @property
    def turn(self) -> Turn:
        return Turn(self.player, self.on_colour)

    @property
    def next_player(self) -> int:
        """Who follows the player at the table."""
        order = self.match.order
        after = order.index(self.player) + 1
        return next(player for player in order[after:] + order[:after] if player not in self.conceded)

    @property
    def measured(self) -> Table | None:
        """The table, when its head end is known and some balls are placed on it."""
        return self.match.table if self.sight.head_known and self.sight.places else None

    def asked(self) -> "State":
        """With the last ruling put to a person, so that nobody is asked twice."""
        return replace(self, last=self.last and replace(self.last, settled=True))

    def handed_to(self, turn: Turn) -> "State":
        """With another player at the table, outside the run of play."""
        if turn.player == self.player:
            return replace(self, on_colour=turn.on_colour)
        match = replace(self.match, breaker=turn.player) if self.is_break else self.match
        changed = replace(self, match=match, player=turn.player, on_colour=turn.on_colour, visit_points=0)
        return replace(changed, choices=(), free_ball=False, before_foul=None)


def with_item(figures: tuple[int, ...], index: int, value: int) -> tuple[int, ...]:
    return (*figures[:index], value, *figures[index + 1 :])
