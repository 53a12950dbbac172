"""What the referee says about an entry."""

from enum import StrEnum
from typing import Literal

from referee.entries import Choice, Entry, LogItem, Zone
from referee.setup import Preset
from referee.shots import Fact, Point


class Reason(StrEnum):
    # Fouls.
    NO_CONTACT = "no_contact"
    WRONG_BALL = "wrong_ball"
    NO_RAIL = "no_rail"
    SCRATCH = "scratch"
    OFF_TABLE = "off_table"
    TOUCH = "touch"
    PUSH = "push"
    DOUBLE_HIT = "double_hit"
    BALLS_MOVING = "balls_moving"
    MISPLACED = "misplaced"
    INSIDE_KITCHEN = "inside_kitchen"
    SOFT_BREAK = "soft_break"
    WRONG_POT = "wrong_pot"
    NOT_NOMINATED = "not_nominated"
    REDS_TWICE = "reds_twice"
    OPENING_CUSHION = "opening_cushion"
    CUE_PIN = "cue_pin"
    BLACK_PIN = "black_pin"
    NO_SCORE = "no_score"
    PIN_SNOOKER = "pin_snooker"
    OVER_TARGET = "over_target"
    CALLED = "called"

    # What a stroke led to.
    POT = "pot"
    NO_POT = "no_pot"
    SCORE = "score"
    NOT_AS_CALLED = "not_as_called"
    SAFETY = "safety"
    PUSH_OUT = "push_out"
    GROUPS_SET = "groups_set"
    ILLEGAL_BREAK = "illegal_break"
    EIGHT_ON_BREAK = "eight_on_break"
    EIGHT_POTTED = "eight_potted"
    EIGHT_EARLY = "eight_early"
    EIGHT_ON_FOUL = "eight_on_foul"
    EIGHT_NOT_AS_CALLED = "eight_not_as_called"
    NINE_POTTED = "nine_potted"
    THREE_FOULS = "three_fouls"
    FREE_BALL = "free_ball"
    LAST_BLACK = "last_black"
    RESPOTTED_BLACK = "respotted_black"
    VISIT_WIPED = "visit_wiped"
    ON_TARGET = "on_target"
    OWN_BALL = "own_ball"
    KILLED = "killed"
    ALL_DEAD = "all_dead"
    TABLE_CLEARED = "table_cleared"

    # Entries that are not strokes in play.
    LAWFUL_HANDLING = "lawful_handling"
    DOUBTFUL_HANDLING = "doubtful_handling"
    NOT_IN_PLAY = "not_in_play"
    DECISION = "decision"
    DECLARATION = "declaration"
    CONCESSION = "concession"
    NEW_GAME = "new_game"
    LAG = "lag"
    PEAS = "peas"
    POSITION = "position"
    VOID = "void"


class Placement(Fact):
    """Where to put a ball, or stand a pin."""

    name: str
    what: Literal["ball", "pin"] = "ball"
    where: str  # "on the foot spot"
    mm: Point | None = None  # None: no positions are known


class Ruling(Fact):
    """Safe to show in public: it holds no living player's pea."""

    player: str
    foul: bool
    next_player: str | None  # None once the game is over
    ball_in_hand: Zone | None
    spot: tuple[str, ...]
    scores: dict[str, int]
    winner: str | None
    over: bool

    preset: Preset
    rule: str  # the name of the rule that decided it
    sentence: str
    reasons: tuple[Reason, ...]  # the deciding one first
    fouls: tuple[Reason, ...] = ()  # those of the reasons that are fouls
    game_number: int = 1
    in_play: bool = False  # a stroke or a touch that counts in the game
    is_break: bool = False
    potted: tuple[str, ...] = ()  # object balls, by the names that the referee took them to have
    points: int = 0  # scored by the player
    penalty: int = 0  # given to the opponent
    killed: tuple[str, ...] = ()
    choices: tuple[Choice, ...] = ()  # open to the next player
    placements: tuple[Placement, ...] = ()
    review: bool = False
    doubts: tuple[str, ...] = ()  # why it is for review
    warnings: tuple[str, ...] = ()  # never fouls: a bad rack, two fouls, a suspected push, a recovery
    conflict: str | None = None  # how the entry fails to fit what came before it
    match_winner: str | None = None


class Ruled(Fact):
    """An entry with its ruling. A shot has its `shooter`, `review` and `kind` as the referee found them."""

    id: int  # its place in the log, which never changes
    entry: Entry
    ruling: Ruling
    void: bool = False


class Revision(Fact):
    """How one entry's ruling changed. `before` is None for a new entry, and `after` for an undone one."""

    id: int
    before: Ruling | None
    after: Ruling | None
    text: str


class Change(Fact):
    """What one item of the log did."""

    logged: LogItem  # store this: it has the shooter filled in
    ruled: Ruled | None  # the entry added or corrected; None for an undo or a redo
    revisions: tuple[Revision, ...]
