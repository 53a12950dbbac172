"""Rules on what people say and do between shots."""

from dataclasses import replace

from referee.entries import Concession, Decision, Declaration, Entry, Lag, NextGame, PeaDraw, Position, SetShooter
from referee.games import Game
from referee.games.kelly import deal
from referee.judging.course import finished, next_game, racked, reracked
from referee.judging.position import set_position
from referee.judging.step import Misfit, Step, noted, number_of, over_cause, step_to, what_follows
from referee.judging.strokes import misspoken
from referee.reasons import Reason
from referee.rulings import Placement
from referee.setup import pea_fault
from referee.shots import Said
from referee.state import State, Turn
from referee.wording import ball_label, capital, listed


def rule_spoken(game: Game, state: State, entry: Entry) -> Step:
    try:
        if state.over and not (isinstance(entry, NextGame) and state.match.winner is None):
            return _once_over(game, state, entry)
        return _rule(game, state, entry)
    except Misfit as misfit:
        return noted(game, state, Reason.NOT_IN_PLAY, "This entry no longer applies.").impossible(str(misfit))


def _once_over(game: Game, state: State, entry: Entry) -> Step:
    if isinstance(entry, Position) and not set(entry.model_dump(exclude_none=True)) - _TABLE_FIELDS:
        return set_position(game, state, entry)
    raise Misfit(over_cause(game, state))


_TABLE_FIELDS = {"kind", "table", "ball_spots", "pin_spots"}


def _rule(game: Game, state: State, entry: Entry) -> Step:
    match entry:
        case Decision():
            return _decide(game, state, entry)
        case Declaration():
            return _declare(game, state, entry)
        case Concession():
            return _concede(game, state, entry)
        case NextGame():
            return _next_game(game, state, entry)
        case Lag():
            return _lag(game, state, entry)
        case PeaDraw():
            return _draw_peas(game, state, entry)
        case SetShooter():
            return _set_shooter(game, state, entry)
        case Position():
            return set_position(game, state, entry)
    raise TypeError(entry)


def can_call_miss(state: State) -> bool:
    return state.before_foul is not None and "pass" in state.choices and "replace" not in state.choices


def _decide(game: Game, state: State, entry: Decision) -> Step:
    choice, chooser, name = entry.decision, state.player, game.setup.players[state.player]
    offender = state.last.player if state.last else chooser
    if choice == "pass" and "pass" not in state.choices and "rebreak" in state.choices:
        choice = "rebreak"
    placements: tuple[Placement, ...] = ()
    if choice == "miss" and can_call_miss(state):
        after, what = replace(state, choices=(*state.choices, "replace")), "The referee calls foul and a miss"
    elif choice == "rerack":
        breaker = chooser if choice in state.choices else state.match.breaker
        after, what = reracked(game, state, breaker), "The balls are racked again"
    elif choice not in state.choices:
        cure = f"choose {listed(state.choices, 'or')}" if state.choices else "nobody has a choice to make now"
        raise Misfit(f"{choice!r} is not open to {name}; {cure}")
    elif choice == "play":
        after, what = replace(state, choices=(), before_foul=None), f"{name} takes the table"
    elif choice == "pass":
        after, what = replace(state.handed_to(Turn(offender)), declared=None), f"{name} hands the table back"
    elif choice == "rebreak":
        after, what = replace(reracked(game, state, offender), scores=state.scores), f"{name} asks for a new break"
    else:
        after, what = _put_back(state), f"{name} has the balls put back"
        placements = after.placements
    sentence = f"{what}, so {what_follows(game, after)}."
    return step_to(game, after, chooser, (Reason.DECISION,), sentence, placements=placements)


def _put_back(state: State) -> State:
    """The position before the foul, with the scores after it."""
    before = state.before_foul or state
    was, now = before.sight.places, state.sight.places
    astray = [ball for ball in ("cue", *before.balls) if ball not in state.balls or was.get(ball) != now.get(ball)]
    placements = tuple(Placement(name=ball, where="where it lay before the foul", mm=was.get(ball)) for ball in astray)
    sight = replace(before.sight, left=was, movable=frozenset(("cue", *before.balls)), other_turns=())
    restored = replace(before, scores=state.scores, visit_points=0, choices=(), declared=None)
    return replace(restored, match=state.match, sight=sight, placements=placements)


def _declare(game: Game, state: State, entry: Declaration) -> Step:
    if cause := misspoken(game, state, entry):
        raise Misfit(cause)
    said = Said.model_validate({name: getattr(entry, name) for name in Said.model_fields})
    parts = ["calls a safety"] * said.safety + ["announces a push out"] * said.push_out
    if said.call:
        parts.append(
            f"calls {ball_label(said.call.ball)}{f' in the {said.call.pocket} pocket' * bool(said.call.pocket)}"
        )
    parts += ["has a free ball"] * said.free_ball
    parts += [f"nominates {ball_label(said.nominated)}"] if said.nominated else []
    parts += [f"finds {ball_label(ball)} frozen to a cushion" for ball in said.frozen]
    parts += [f"finds the cue ball touching {ball_label(ball)}" for ball in said.touching]
    sentence = f"{game.setup.players[state.player]} {listed(parts) or 'declares nothing'}."
    return noted(game, replace(state, declared=said if parts else None), Reason.DECLARATION, sentence)


def _concede(game: Game, state: State, entry: Concession) -> Step:
    """With more than two sides, the others play on."""
    setup = game.setup
    player = state.player if entry.player is None else number_of(game, entry.player)
    if player in state.conceded:
        raise Misfit(f"{setup.players[player]} has conceded already")
    side = {each for each in state.match.order if setup.side(each) == setup.side(player)}
    after = replace(state, conceded=state.conceded | side, dead=state.dead | (side if setup.game == "kelly" else set()))
    if state.player in side:
        after = replace(after.handed_to(Turn(after.next_player)), declared=None)
    if len({setup.side(each) for each in state.match.order if each not in after.conceded}) == 1:
        after = finished(game, after, None if after.player in after.dead else after.player)
    elif len(after.dead) == len(setup.players):
        after = finished(game, after, None)
    sentence = f"{setup.players[player]} concedes, so {what_follows(game, after)}."
    return step_to(game, after, player, (Reason.CONCESSION,), sentence)


def _next_game(game: Game, state: State, entry: NextGame) -> Step:
    after = next_game(game, state, None if entry.breaker is None else number_of(game, entry.breaker))
    sentence = f"{capital(game.unit)} {after.match.game_number} begins, and {what_follows(game, after)}."
    step = noted(game, after, Reason.NEW_GAME, sentence).warned(*game.warnings(after))
    unfinished = f"{game.unit} {state.match.game_number} has no result; finish it, concede it or re-rack"
    return step.impossible(None if state.over else unfinished)


def _lag(game: Game, state: State, entry: Lag) -> Step:
    if not state.is_break:
        raise Misfit("the lag comes before the break; undo the shots, or leave it out")
    gaps = {number_of(game, name): gap for name, gap in entry.distances_mm.items()}
    fair = {player: gap for player, gap in gaps.items() if gap is not None}
    nearest = [player for player, gap in fair.items() if gap == min(fair.values())]
    if entry.winner is not None:
        nearest = [number_of(game, entry.winner)]
    elif len(gaps) < 2:
        raise Misfit("a lag needs its winner, or each player's distance from the head cushion")
    if len(nearest) != 1:
        return noted(game, state, Reason.LAG, "Nobody wins the lag, so the players lag again.")
    after = state.handed_to(Turn(nearest[0] if entry.breaker is None else number_of(game, entry.breaker)))
    sentence = f"{game.setup.players[nearest[0]]} wins the lag, and {what_follows(game, after)}."
    return step_to(game, after, nearest[0], (Reason.LAG,), sentence)


def can_draw_peas(state: State) -> bool:
    return state.is_break or state.match.peas is None


def _draw_peas(game: Game, state: State, entry: PeaDraw) -> Step:
    setup, match = game.setup, state.match
    seed = setup.seed if entry.seed is None else entry.seed
    peas = entry.peas if entry.peas is not None or seed is None else deal(seed, match.draws, len(setup.players))
    if fault := pea_fault(setup, peas or ()):
        raise Misfit(fault)
    if not (can_draw_peas(state) if entry.draw == "secret" else state.is_break):
        raise Misfit("the peas are drawn before the break; re-rack to draw again")
    match = replace(match, draws=match.draws + 1)
    if entry.draw == "secret":
        return noted(game, replace(state, match=replace(match, peas=peas)), Reason.PEAS, "The secret peas are dealt.")
    order = tuple(player for _, player in sorted(zip(peas or (), range(len(setup.players)), strict=True)))
    sentence = f"The order of play is {listed(setup.players[player] for player in order)}."
    return noted(game, racked(game, replace(match, order=order), order[0]), Reason.PEAS, sentence)


def _set_shooter(game: Game, state: State, entry: SetShooter) -> Step:
    player = number_of(game, entry.player)
    if player in state.conceded:
        raise Misfit(f"{entry.player} has conceded; choose another player")
    after = state if player == state.player else state.handed_to(Turn(player))
    after = replace(after.asked(), sight=replace(after.sight, other_turns=()))
    return noted(game, after, Reason.POSITION, f"{entry.player} is at the table.")
