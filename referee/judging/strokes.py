"""Rules on a stroke: on each reading of it, with the benefit of any doubt to the shooter."""

import math
from dataclasses import dataclass, replace

from referee.games import Game
from referee.games.nine_ball import WAIVED_BY_PUSH_OUT
from referee.geometry import SAME_PLACE_RADII
from referee.judging.names import absent, impossible_events, told_apart
from referee.judging.play import play
from referee.judging.racking import find_game
from referee.judging.readings import Reading, read, rivals
from referee.judging.step import Step, noted, over_cause
from referee.reasons import FOULS, Reason
from referee.shots import Said, Shot, bare_name
from referee.state import State, Turn
from referee.stroke import Allowance
from referee.wording import ball_label, rule_name

REPORTED_DOUBT = "it was reported as too close to call"


@dataclass(frozen=True, slots=True)
class Tried:
    reading: Reading
    step: Step


def rule_stroke(game: Game, state: State, shot: Shot) -> Step:
    state = on_table_of(state, shot)
    start = find_game(game, state, shot)
    if not start.in_play:
        return _not_in_play(game, state, shot)
    state, shot = start.state, told_apart(game, _with_declared(start.state, shot))
    turns, conflict = possible_turns(game, state, shot)
    tried = _try_turns(game, state, shot, turns)
    step = _decide(game, shot, tried).warned(*start.warnings)
    shooter = tried[0].reading.state
    if conflict:
        step = step.conflicting(conflict)
    elif (shooter.player, shooter.on_colour) != (state.player, state.on_colour) and _was_inferred(state, shot):
        step = step.doubted(f"it fits only if the last ruling was wrong, and this was {step.ruling.player}'s turn")
    return step.impossible(_impossible(game, state, shot))


def on_table_of(state: State, shot: Shot) -> State:
    if shot.table is None or shot.table == state.match.table:
        return state
    return replace(state, match=replace(state.match, table=shot.table))


def misspoken(game: Game, state: State, said: Said) -> str | None:
    named = [said.call.ball if said.call else None, said.nominated, *said.frozen, *said.touching]
    faults = (absent(game, state, [ball]) for ball in named if ball and ball != "cue")
    return game.misfit(state, said) or next(filter(None, faults), None)


def possible_turns(game: Game, state: State, shot: Shot) -> tuple[list[Turn], str | None]:
    """Who may be playing, likeliest first; and the conflict, if the shot's own shooter is none of them."""
    turns = list(dict.fromkeys([Turn(state.player, state.on_colour), *_other_turns(game, state, shot)]))
    players = game.setup.players
    if shot.shooter is None or shot.shooter not in players:
        return turns, None
    shooter = players.index(shot.shooter)
    if own := [turn for turn in turns if turn.player == shooter]:
        return own, None
    conflict = f"{players[shooter]} played it, but by the rulings before it, it was {players[state.player]}'s turn"
    return [Turn(shooter)], None if shot.shooter_confirmed or state.is_break else conflict


def _was_inferred(state: State, shot: Shot) -> bool:
    return not (state.is_break or shot.shooter_confirmed or shot.verdict)


def _other_turns(game: Game, state: State, shot: Shot) -> list[Turn]:
    """A camera can't tell the players apart. Where the table shows that the last ruling was off, so may the turn be."""
    last, sight = state.last, state.sight
    if not (shot.by_camera and last and shot.kind == "stroke"):
        return []
    reading, turns = read(game, state, shot), list(sight.other_turns)
    if reading.missing:
        on_colour = game.setup.game == "snooker" and any(bare_name(ball) == "red" for ball in reading.missing)
        turns.append(Turn(last.player, on_colour))
    if reading.came and last.player == state.player:
        turns.append(Turn(state.next_player))
    was, now, table = sight.left.get("cue"), reading.state.sight.places.get("cue"), state.match.table
    unmoved = was and now and table and math.dist(was, now) < SAME_PLACE_RADII * table.ball_radius_mm
    if state.hand == "anywhere" and unmoved and last.struck and not last.settled:
        turns.append(Turn(last.player))
    return [turn for turn in turns if turn.player not in state.conceded]


def _with_declared(state: State, shot: Shot) -> Shot:
    if state.declared is None:
        return shot
    return shot.model_copy(
        update={name: getattr(shot, name) or getattr(state.declared, name) for name in Said.model_fields}
    )


def _impossible(game: Game, state: State, shot: Shot) -> str | None:
    if shot.shooter is not None and shot.shooter not in game.setup.players:
        return f"{shot.shooter!r} is not among the players; check the spelling"
    if shot.by_camera:
        return game.misfit(state, shot)
    if state.joined and not state.strokes:
        state = read(game, state, shot.model_copy(update={"events": ()})).state
    return impossible_events(game, state, shot) or misspoken(game, state, shot)


def _not_in_play(game: Game, state: State, shot: Shot) -> Step:
    sight = state.sight
    idle = replace(state, sight=replace(sight, idle_strokes=sight.idle_strokes + 1))
    step = noted(game, idle, Reason.NOT_IN_PLAY, f"No {game.unit} is under way, so this shot does not count.")
    if not shot.by_camera:
        return step.impossible(over_cause(game, state))
    still_up = game.decider not in state.balls and any(ball.ball == game.decider for ball in shot.before or ())
    if game.decider and state.over and still_up and not (sight.handled or sight.idle_strokes):
        return step.doubted(f"{ball_label(game.decider)} is still on the table, so the game may not be over")
    return step


def _harm(game: Game, tried: Tried) -> tuple[bool, bool, int]:
    """To the shooter; the least is best."""
    state, ruling, setup = tried.step.state, tried.step.ruling, game.setup
    lost = state.winner is not None and setup.side(state.winner) != game.side(tried.reading.state)
    return lost and setup.game != "snooker", ruling.foul, ruling.penalty


def _try_turns(game: Game, state: State, shot: Shot, turns: list[Turn]) -> list[Tried]:
    """The readings for the first turn in which the shot can be lawful; with none, for the likeliest turn."""
    results = []
    for turn in turns:
        results.append(_try_readings(game, state.handed_to(turn), shot))
        if not all(any(_harm(game, each)) for each in results[-1]):
            return results[-1]
    return results[0]


def _try_readings(game: Game, state: State, shot: Shot) -> list[Tried]:
    def attempt(reading: Reading) -> Tried:
        return Tried(reading, play(game, reading.state, reading.shot, reading.allowance))

    main = attempt(read(game, state, shot))
    return [main, *map(attempt, rivals(game, state, shot, main.reading, any(_harm(game, main))))]


def _gist(step: Step) -> tuple[object, ...]:
    """What players would call a different ruling."""
    state, ruling = step.state, step.ruling
    turn = ruling.next_player, state.hand, state.choices, sorted(ruling.spot)
    return ruling.foul, turn, state.scores, state.groups, state.dead, state.over, state.winner


def _decide(game: Game, shot: Shot, tried: list[Tried]) -> Step:
    """Between readings that do the shooter no harm, the likeliest stands."""
    fitting = [each for each in tried if shot.verdict == ("foul" if each.step.ruling.foul else "legal")]
    chosen = (
        fitting[0] if fitting and shot.verdict == "foul" else min(fitting or tried, key=lambda one: _harm(game, one))
    )
    reading, step = chosen.reading, chosen.step
    if shot.verdict:
        step = step if fitting else overruled(game, reading)
        return step.warned(*reading.notes)
    others = [each for each in tried if _gist(each.step) != _gist(tried[0].step)]
    doubts = [each.reading.reason for each in others] + list(tried[0].reading.doubts)
    if reading.state.may_push_out and step.ruling.foul and shot.source != "person" and not shot.push_out:
        doubts += ["it may have been a push out"] * WAIVED_BY_PUSH_OUT.issuperset(step.ruling.fouls)
    step = advised(game, reading, step).doubted(*doubts)
    if shot.review and not (step.ruling.review or shot.rivals):
        step = step.doubted(REPORTED_DOUBT)
    turns = [Turn(each.step.state.player, each.step.state.on_colour) for each in (tried[0], *others)]
    if shot.unseen:
        turns += [Turn(reading.state.player), Turn(reading.state.next_player)]
    sight = replace(step.state.sight, other_turns=tuple(turns) if step.ruling.review else ())
    return replace(step, state=replace(step.state, sight=sight)).warned(*reading.notes)


def overruled(game: Game, reading: Reading) -> Step:
    """As a person's verdict has it. An unseen part no longer excuses what they call a foul."""
    allowance = Allowance(condemned=True) if reading.shot.verdict == "foul" else Allowance(FOULS)
    return play(game, reading.state, reading.shot, allowance)


def advised(game: Game, reading: Reading, step: Step) -> Step:
    """An advisory foul is set aside until a person confirms it. Going over 126 is arithmetic, and needs nobody."""
    fouls = step.ruling.fouls
    if not fouls or Reason.OVER_TARGET in fouls or not set(fouls) <= set(reading.shot.advisory):
        return step
    allowance = replace(reading.allowance, excused=reading.allowance.excused | set(reading.shot.advisory))
    lawful = play(game, reading.state, reading.shot, allowance)
    lawful = replace(lawful, state=lawful.state.asked())
    return lawful.amended(advised=fouls).doubted(f"a person is to confirm the foul: {rule_name(fouls[0]).lower()}")
