"""Shots as a person would enter them."""

from referee import Match, read_setup
from referee.stats.tally import tally_match

RAIL = {"type": "cushion", "ball": "cue"}


def hit(first, *potted, **more):
    contact = {"type": "ball", "balls": ["cue", str(first)]}
    return {"events": [contact, RAIL, *({"type": "pocket", "ball": str(ball)} for ball in potted)], **more}


def pots(*balls):
    return [hit(ball, ball) for ball in balls]


MISS_ALL = {"events": [RAIL]}
NEXT_GAME = {"kind": "next_game"}
BREAK_AND_RUN = [hit(1, 1), *pots(2, 3, 4, 5, 6, 7, 8)]


def played(game, *entries, players=("Ana", "Bo"), **setup):
    match = Match(read_setup({"game": game, "players": players, **setup}))
    for entry in entries:
        match.append(entry)
    return match


def tallies(match):
    return tally_match(match.setup, match.entries)
