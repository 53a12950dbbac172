"""Every way in which one history may go on with an entry."""

import math
from collections.abc import Iterator
from dataclasses import replace

from referee.belief.alone import alone
from referee.belief.branch import Branch
from referee.belief.clothes import Wardrobe
from referee.belief.handling import handling_branches
from referee.belief.moves import STILL_RADII, is_settling
from referee.belief.racking import is_false_start, on_table_of, paused
from referee.belief.sight import World
from referee.belief.spoken import hear, struck_out
from referee.belief.strokes import Evidence, stroke_branches, table_fit
from referee.belief.unseen import handling_or_gap
from referee.entries import Concession, Entry, SetShooter
from referee.facts import facts_of
from referee.geometry import places_of
from referee.rules.game import AnyGame
from referee.rules.possible import balls_in
from referee.rules.spoken import rule_spoken
from referee.shots import Cushion, Explanation, Shot, Touch

IMPOSSIBLE = 0.01  # a person enters what can't have happened in this history
CONTRADICTED = 0.02  # a person names another player than this history has at the table

# Where the camera gives no chance of its own, that a cue ball which hit nothing was moved by hand.
HANDLED_TO_A_CUSHION, HANDLED_SHORT = 0.01, 0.3
LEAST_DOUBT = 0.005  # of a lone cue ball's run, whatever the camera says
LEAST_IN_HAND = 0.01  # with ball in hand, players also place it with the tip of the cue
WORTH_A_BRANCH = 0.02
NOTHING_MOVED = 0.9  # a stroke that left the cue ball where it lay was none
IMAGINED = 0.04  # however unlikely a hand is in some history, the camera's own mistakes are this likely
HANDLING_LEAD = 0.5  # in usual times between strokes: a handling comes this much before the next

CONCEDED = 0.1  # a game is given up, or ends unseen, after any one shot that a new rack follows
AT_THE_TABLE_WINS, ON_THE_LAST_BALL_WINS, LEADER_WINS = 0.7, 0.95, 0.95


def branches(
    game: AnyGame, world: World, wardrobe: Wardrobe, entry: Entry | None, evidence: Evidence | None
) -> list[Branch]:
    """`entry` is None if it was struck out. A shot comes with its evidence."""
    if entry is None:
        return [struck_out(game, world)]
    if evidence is None:
        found = [hear(game, world, entry)]
        if isinstance(entry, SetShooter) and found[0].step.state.player != world.state.player:
            found = [found[0].times(CONTRADICTED)]
    elif evidence.shot.by_camera and world.state.match.paused:
        found = [paused(game, world, evidence.shot)]
    elif game.solo:
        found = [alone(game, on_table_of(world, evidence.shot), evidence.shot)]
    else:
        either = _stroke_or_hand(game, on_table_of(world, evidence.shot), wardrobe, evidence)
        found = [ending for each in either for ending in _conceded_or_not(game, each, evidence)]
    return [each.times(IMPOSSIBLE) if each.step.refusal else each for each in found]


def _stroke_or_hand(game: AnyGame, world: World, wardrobe: Wardrobe, evidence: Evidence) -> Iterator[Branch]:
    shot, pause = evidence.shot, evidence.pause
    struck = shot.kind == "stroke"
    if struck:
        reported = stroke_branches(game, world, wardrobe, evidence)
    else:
        reported = handling_or_gap(
            game, world, shot, replace(pause, length=pause.length and pause.length + HANDLING_LEAD)
        )
    doubt = (
        0.0
        if world.state.over and not any(each.step.ruling.in_play for each in reported)
        else _other_kind_chance(game, world, shot)
    )
    yield from (each.times(1 - doubt) if doubt else each for each in reported)
    if not doubt:
        return
    if struck:
        touches = tuple(
            Touch(ball=ball, t=shot.start, confidence=0.5) for ball in ("cue", *balls_in(game, shot.events))
        )
        other, reason = Explanation(kind="handling", events=touches), "the cue ball may have been moved by hand"
        found = handling_branches(game, world, shot.model_copy(update=dict(other) | {"shooter": None, "rivals": ()}))
        doubt *= max(IMAGINED / sum(each.weight for each in found), 1) * table_fit(game, world, shot)
    else:
        other, reason = Explanation(kind="stroke", events=()), "it may have been a soft stroke that hit nothing"
        found = stroke_branches(game, world, wardrobe, replace(evidence, shot=shot.model_copy(update=dict(other))))
    for each in found:
        if each.step.ruling.in_play != struck:
            step = (
                each.step.amended(sentence="That is not taken for a shot, and no foul is called.")
                if struck
                else each.step
            )
            yield replace(each.times(doubt, reason), step=step, explanation=other)


def _other_kind_chance(game: AnyGame, world: World, shot: Shot) -> float:
    if not shot.by_camera or shot.verdict or shot.confirmed or shot.shooter_confirmed:
        return 0.0
    if is_settling(world.state, shot) and not (shot.unseen or balls_in(game, shot.events)):
        return 1 - LEAST_DOUBT if shot.kind == "stroke" else 0.0
    if shot.kind == "stroke":
        return _hand_chance(shot, LEAST_IN_HAND if game.may_move_cue_ball(world.state) else LEAST_DOUBT)
    chance, lone = shot.stroke_chance or 0.0, shot.shooter is None and not balls_in(game, shot.events)
    return min(chance, 1 - LEAST_DOUBT) if lone and chance >= WORTH_A_BRANCH else 0.0


def _hand_chance(shot: Shot, least: float) -> float:
    facts, chance = facts_of(shot.events), shot.stroke_chance
    if facts.first or facts.pots or facts.off or facts.felled:
        return min(1 - chance, 1 - LEAST_DOUBT) if chance is not None and 1 - chance >= WORTH_A_BRANCH else 0.0
    if not (shot.events or shot.unseen) and _is_cue_ball_still(shot):
        return NOTHING_MOVED
    if chance is not None:
        return min(max(1 - chance, least), 1 - LEAST_DOUBT)
    if not places_of(shot.before):  # with nothing to weigh it by, a detector is taken at its word
        return 0.0
    return HANDLED_TO_A_CUSHION if any(isinstance(event, Cushion) for event in shot.events) else HANDLED_SHORT


def _is_cue_ball_still(shot: Shot) -> bool:
    start, end, table = places_of(shot.before).get("cue"), places_of(shot.after).get("cue"), shot.table
    return bool(start and end and table and math.dist(start, end) < STILL_RADII * table.ball_radius_mm)


def _conceded_or_not(game: AnyGame, branch: Branch, evidence: Evidence) -> Iterator[Branch]:
    """Players concede by racking the balls."""
    state, said = branch.step.state, evidence.shot.conceded_by
    if state.over or state.is_break or game.setup.sides != 2:
        yield branch
    elif said:
        yield _conceded(game, branch, game.setup.number(said) or 0)
    else:
        yield branch
        if evidence.racked_next and said is None and not is_false_start(branch.world):
            share = _chance_to_win(game, branch)
            yield _conceded(game, branch, state.next_player).times(CONCEDED * share, "the other player may have won")
            yield _conceded(game, branch, state.player).times(CONCEDED * (1 - share), "the other player may have won")


def _chance_to_win(game: AnyGame, branch: Branch) -> float:
    """That of the player at the table, given that the game ended here."""
    state = branch.step.state
    lead = state.scores[game.side(state)] - state.scores[1 - game.side(state)]
    if game.scoring == "points" and lead:
        return LEADER_WINS if lead > 0 else 1 - LEADER_WINS
    return ON_THE_LAST_BALL_WINS if game.on(state) == (game.decider,) else AT_THE_TABLE_WINS


def _conceded(game: AnyGame, branch: Branch, player: int) -> Branch:
    ended = rule_spoken(game, branch.step.state, Concession(player=game.setup.players[player]))
    ruling, result = branch.step.ruling, ended.ruling
    told = {
        name: getattr(result, name)
        for name in ("next_player", "ball_in_hand", "over", "winner", "match_winner", "choices")
    }
    before = f"{ruling.sentence} Then the" if ruling.in_play else "The"
    told["sentence"] = f"{before} balls are racked: {result.sentence}"
    told["reasons"] = (*ruling.reasons, *result.reasons) if ruling.in_play else result.reasons
    told |= {"summary": ""} if ruling.in_play else {"rule": result.rule}
    return replace(branch, step=replace(branch.step.amended(**told), state=ended.state), conceder=player)
