"""Plays one reading of a shot, whose balls have the game's own names."""

from dataclasses import replace

from referee.games import Game
from referee.games.base import Outcome
from referee.geometry import outside_by, places_of
from referee.judging.course import finished
from referee.judging.step import Step, step_to, what_follows
from referee.reasons import FOULS, Reason
from referee.shots import Shot
from referee.state import Last, Sight, State
from referee.stroke import SLACK_MM, Allowance, Stroke, read_stroke
from referee.wording import ZONES

_SUSPICIONS = {"double_hit": "a double hit", "push": "a push stroke"}


def play(game: Game, state: State, shot: Shot, allowance: Allowance) -> Step:
    stroke = read_stroke(state, shot, allowance)
    if state.joined and not state.strokes:
        state = game.assume(state, stroke)
    outcome = game.judge(state, stroke)
    fouls = tuple(reason for reason in outcome.reasons if reason in FOULS)
    after = _settled(game, state, stroke, outcome, bool(fouls))
    fresh = () if after.over else after.placements if stroke.struck else ()
    name, group = game.setup.players[state.player], game.group_balls(state, game.side(state))
    sentence = f"{'Foul: ' * bool(fouls)}{name} {outcome.what}, so {what_follows(game, after, outcome.stays)}."
    return step_to(
        game,
        after,
        state.player,
        outcome.reasons,
        sentence,
        foul=bool(fouls),
        fouls=fouls,
        spot=() if after.over else outcome.spot,
        placements=fresh,
        in_play=True,
        is_break=state.is_break and stroke.struck,
        potted=tuple(stroke.pots),
        balls_left=len(state.balls),
        group_left=None if group is None else len(group),
        points=outcome.points,
        penalty=outcome.penalty,
        killed=tuple(game.setup.players[player] for player in sorted(after.dead - state.dead)),
        warnings=(*_cautions(game, state, stroke, fouls), *(() if after.over else game.warnings(after))),
    )


def _settled(game: Game, before: State, stroke: Stroke, outcome: Outcome, fouled: bool) -> State:
    state = replace(
        outcome.state,
        balls=tuple(ball for ball in before.balls if ball not in stroke.gone or ball in outcome.spot),
        last=Last(before.player, fouled, stroke.struck, settled=stroke.shot.verdict is not None),
        hand=outcome.hand,
        choices=outcome.choices,
        visit_points=before.visit_points + outcome.points if outcome.stays else 0,
        declared=None,
        free_ball=False,
        before_foul=None,
    )
    if stroke.struck:
        match = state.match if state.match.begun else replace(state.match, begun=True)
        state = replace(state, match=match, is_break=False, strokes=state.strokes + 1, sight=_left(before, stroke))
        state = replace(state, placements=game.placements(state, outcome.spot, stroke))
    else:
        state = replace(state, hand=before.hand if before.is_break else outcome.hand or before.hand)
    if outcome.over:
        return finished(game, state, outcome.winner)
    state = state if outcome.stays else replace(state, player=state.next_player)
    return game.after_foul(state, before) if fouled else state


def _left(state: State, stroke: Stroke) -> Sight:
    """The table as the stroke left it. A ball that a player went for is surely there."""
    shot, sight = stroke.shot, state.sight
    up = {*state.balls, "cue"} - {*stroke.gone, *(["cue"] * stroke.lost_cue)}
    places = {ball: point for ball, point in places_of(shot.after).items() if ball in up}
    return Sight(
        places=places,
        left=places,
        pins=shot.pins_after,
        ball_spots=sight.ball_spots,
        pin_spots=sight.pin_spots,
        head_known=sight.head_known,
        span=None if shot.start is None or shot.end is None else (shot.start, shot.end),
        guessed=sight.guessed & up,
        unproven=(sight.unproven & up) - set(stroke.first),
    )


def _cautions(game: Game, state: State, stroke: Stroke, fouls: tuple[Reason, ...]) -> list[str]:
    """What is worth saying, but is no foul under these rules or can't be called from a picture."""
    cautions = [
        f"That may have been {_SUSPICIONS[kind]}: only a person can call it." for kind in stroke.shot.suspicions
    ]
    table, cue = state.measured, state.sight.places.get("cue")
    outside = stroke.struck and table and cue and state.hand and outside_by(table, state.hand, cue) > 2 * SLACK_MM
    if (outside or Reason.MISPLACED in stroke.called) and Reason.MISPLACED not in fouls:
        cautions.append(f"The cue ball was not placed {ZONES[state.hand] if state.hand else 'lawfully'}.")
    if Reason.BALLS_MOVING in stroke.called and Reason.BALLS_MOVING not in fouls:
        cautions.append("Balls were still moving, which is no foul under these rules.")
    if stroke.shot.safety and (game.setup.game, game.setup.rules) != ("8-ball", "wpa"):
        cautions.append("Calling a safety changes nothing under these rules.")
    return cautions
