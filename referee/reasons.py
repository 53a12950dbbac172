"""The typed reasons for a ruling."""

from enum import StrEnum
from itertools import takewhile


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
    FOUL_MISSED = "foul_missed"
    NOT_IN_PLAY = "not_in_play"
    DECISION = "decision"
    DECLARATION = "declaration"
    CONCESSION = "concession"
    NEW_GAME = "new_game"
    LAG = "lag"
    PEAS = "peas"
    POSITION = "position"
    VOID = "void"


FOULS = frozenset(takewhile(lambda reason: reason is not Reason.POT, Reason))
