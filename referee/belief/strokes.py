"""The ways in which a stroke may go on from one history: which game it is in, whose turn, on what table."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from referee.belief.accounts import Account, accounts, chance, is_explained
from referee.belief.branch import Branch
from referee.belief.clothes import SAME_SHIRT, Wardrobe, clothes_fit
from referee.belief.gaps import HIDDEN, UNSEEN_REASON, UNSEEN_STROKE, Pause, gaps, stray_fit, strays
from referee.belief.hindsight import lost_balls
from referee.belief.misreadings import (
    as_recorded,
    misracked,
    other_names,
    renamed_in_place,
    swapped,
    turned_round,
    without_phantoms,
    written_off,
)
from referee.belief.players import Turn, cue_ball_fit, has_cue_ball_moved, out_of_turn, placing_fit, shooters_own, turns
from referee.belief.racking import (
    STRAY_BALLS,
    find_game,
    following,
    gained,
    is_decider_back,
    may_have_missed_break,
    not_in_play,
)
from referee.belief.readings import Reading, as_declared, deciding, impossible, read
from referee.belief.sight import World
from referee.belief.weighing import harms, weigh
from referee.rules.game import AnyGame
from referee.shots import Rival, Shot, bare_name
from referee.wording import ball_label, sentence

# How well a history explains the table, against one that has it just as it is seen.
MISNAMED = 0.05  # one is seen under the name of another
MISNAMED_AGAIN = 0.8  # as it was at the last stroke: a camera keeps to its mistakes
SLIPPED = 0.01  # a ball has gone or come with no stroke to account for it
GIVEN_UP = 0.02  # the balls are racked in the middle of a game
KNOCKED_ABOUT = 0.3  # a stroke is played between games
DECIDER_BACK = 0.02  # and with the ball that ended the last one on the table
RACK_UNDONE = 0.1  # and a rack that was seen standing was scattered for it
BREAK_UNSEEN = 0.3  # a stroke on a nearly full table, between games, follows a break that was missed
MOST_BROKEN = 4  # balls that a break pots
NOT_AN_OPENING = 0.1  # a game with no pack to see was under way already
STILL_AFTER_STROKE = 0.01  # an unseen stroke left the cue ball where it was

MOST_RENAMES = 4
TELLING_CLOTHES = 2.0  # they fit another player this much better before that one is thought of
NEGLIGIBLE = 1e-5  # of the likeliest branch


@dataclass(frozen=True, slots=True)
class Evidence:
    """What a shot brings to every history."""

    shot: Shot
    later: tuple[Rival, ...] = ()  # from hindsight
    pause: Pause = field(default_factory=Pause)
    racked_next: bool = False  # from hindsight: the next thing seen is the break of a new rack
    least: float = 0.0  # a branch of this history that weighs less can't be kept, so it need not be ruled


@dataclass(frozen=True, slots=True)
class _Inquiry:
    game: AnyGame
    recorded: World
    shot: Shot
    accounts: list[Account]
    wardrobe: Wardrobe
    least: float


def stroke_branches(game: AnyGame, world: World, wardrobe: Wardrobe, evidence: Evidence) -> list[Branch]:
    start = find_game(game, world, evidence.shot)
    if not start.in_play:
        return _between_games(game, start.world, wardrobe, evidence)
    world, shot = start.world, as_declared(game, start.world.state, evidence.shot)
    inquiry = _inquiry(game, world, wardrobe, replace(evidence, shot=shot))
    found = list(_as_seen(inquiry, evidence.pause))
    least, cause = NEGLIGIBLE * max((each.weight for each in found), default=0), impossible(game, world, shot)
    share = GIVEN_UP if start.given_up and shot.by_camera else BREAK_UNSEEN if start.late else 1.0
    return [
        each.with_step(each.step.warned(*start.warnings).impossible(cause)).times(share)
        for each in found
        if each.weight >= least
    ]


def table_fit(game: AnyGame, world: World, shot: Shot) -> float:
    """How well a history explains the balls that a shot found, whatever moved them then."""
    start = find_game(game, world, shot)
    if not start.in_play:
        return 1.0
    main = read(game, start.world, shot)
    astray = len(main.came) + len(main.missing)
    return max(SLIPPED ** min(astray, 2), HIDDEN**astray)


def _inquiry(game: AnyGame, world: World, wardrobe: Wardrobe, evidence: Evidence) -> _Inquiry:
    shot = evidence.shot
    if (shot.review or shot.doubted) and is_explained(shot):
        shot = shot.model_copy(update={"review": False, "doubted": False})
    later = {rival.reason: rival for rival in (*lost_balls(shot), *evidence.later)}.values()
    if renames := [rival for rival in later if rival.renames]:
        shot = shot.model_copy(update={"rivals": (*shot.rivals, *renames)})
    rivals = () if shot.confirmed else [rival for rival in (*shot.rivals, *later) if not rival.renames]
    found = accounts(shot, rivals) if rivals else [Account(shot.events, 1.0)]
    return _Inquiry(game, world, shot, found, wardrobe, evidence.least)


def _between_games(game: AnyGame, world: World, wardrobe: Wardrobe, evidence: Evidence) -> list[Branch]:
    state, shot = world.state, evidence.shot
    share = DECIDER_BACK if is_decider_back(game, world, shot) else KNOCKED_ABOUT
    idle = not_in_play(game, world, shot).times(share if shot.by_camera else 1.0)
    if state.match.winner is not None or not (shot.by_camera and may_have_missed_break(game, world, shot)):
        return [idle]
    if state.over and gained(state, shot) <= STRAY_BALLS and not world.sight.rack_seen:
        return [idle]
    racked = following(game, world) if state.over else world
    inquiry = _inquiry(game, racked, wardrobe, evidence)
    missing = read(game, World(replace(racked.state, is_break=False), racked.sight), shot).missing
    if len(missing) > MOST_BROKEN:
        return [idle]
    broken = _after_gap(inquiry, missing, Pause(2.0), hit=True, share=BREAK_UNSEEN / UNSEEN_STROKE)
    return [idle.times(RACK_UNDONE if world.sight.rack_seen else 1.0), *broken]


def _as_seen(inquiry: _Inquiry, pause: Pause) -> Iterator[Branch]:
    game, world, shot = inquiry.game, inquiry.recorded, inquiry.shot
    main = read(game, world, shot)
    astray = strays(world.state, world.sight.left, shot) if shot.by_camera else 0
    for reading in _tables(inquiry, main):
        yield from _at_the_table(inquiry, replace(reading, weight=reading.weight * stray_fit(astray)))
    if shot.by_camera and world.sight.left and not world.state.is_break:
        yield from _unseen_before(inquiry, main, astray, pause)
    if _may_be_under_way(game, world, shot):
        joined = World(replace(main.state, is_break=False, hand=None), main.world.sight)
        reason = "the game may have been under way, with this not its opening shot"
        yield from _at_the_table(inquiry, replace(main, world=joined, weight=NOT_AN_OPENING, reason=reason))


def _may_be_under_way(game: AnyGame, world: World, shot: Shot) -> bool:
    return shot.by_camera and world.state.is_break and not (shot.racked or game.is_known_rack(world.state))


def _tables(inquiry: _Inquiry, main: Reading) -> Iterator[Reading]:
    """The table as it is seen, as the record has it, and under the camera's other names."""
    game, world, shot = inquiry.game, inquiry.recorded, inquiry.shot
    yield from _either_table(inquiry, main)
    renames = sorted(
        (rival for rival in shot.rivals if rival.renames and not shot.confirmed), key=lambda rival: -rival.weight
    )
    telling = {
        *deciding(shot),
        game.decider,
        *(name for name, ball in main.names.items() if (ball,) == game.on(main.state)),
    }
    for rival in [rival for rival in renames if telling.intersection(rival.renames)][:MOST_RENAMES]:
        other = shot if rival.events is None else shot.model_copy(update={"events": rival.events})
        reading = read(game, world, other.renamed(rival.renames))
        names = {name: reading.names.get(rival.renames.get(name, name), name) for name in main.names}
        odds, aliases = chance(rival) / max(1 - chance(rival), HIDDEN), frozenset(rival.renames.items())
        odds = max(odds, MISNAMED_AGAIN) if aliases & world.sight.aliases else odds
        reading = replace(reading, world=reading.world.seeing(aliases=aliases), names=names)
        yield from _either_table(inquiry, replace(reading, weight=odds, reason=rival.reason))


def _either_table(inquiry: _Inquiry, main: Reading) -> Iterator[Reading]:
    came, missing = len(main.came), len(main.missing)
    if not (inquiry.shot.by_camera and (came or missing)):
        yield main
        return
    slips = max(came, missing)  # one ball for another is one: the ball that dropped was misnamed
    yield replace(main, weight=main.weight * SLIPPED ** min(slips, 2))
    kept, swaps = as_recorded(inquiry.game, inquiry.recorded, main), min(came, missing)
    proven = len(set(kept.state.balls) - set(inquiry.recorded.state.balls))  # it was played at, so it is there
    again = len(kept.world.sight.aliases & inquiry.recorded.sight.aliases)
    fit = MISNAMED_AGAIN**again * MISNAMED ** (swaps - again)
    fit *= HIDDEN ** (came + missing - 2 * swaps - proven) * SLIPPED**proven
    if kept.state.balls != main.state.balls or swaps:
        yield replace(kept, weight=main.weight * fit)


def _unseen_before(inquiry: _Inquiry, main: Reading, astray: int, pause: Pause) -> Iterator[Branch]:
    game, world = inquiry.game, inquiry.recorded
    moved, hit = has_cue_ball_moved(world, inquiry.shot), bool(astray or main.missing)
    if main.came or not (hit or (moved and not game.may_move_cue_ball(world.state))):
        return
    if moved is False and not astray:
        return
    share = (STILL_AFTER_STROKE if moved is False else 1.0) / cue_ball_fit(game, world)
    yield from _after_gap(inquiry, main.missing, pause, hit, share)


def _after_gap(inquiry: _Inquiry, missing: tuple[str, ...], pause: Pause, hit: bool, share: float) -> Iterator[Branch]:
    game, world, shot = inquiry.game, inquiry.recorded, inquiry.shot
    if share * pause.hides_a_stroke * SAME_SHIRT < inquiry.least:
        return
    shooter = shot.shooter and game.setup.number(shot.shooter)
    for gap in gaps(game, world.state, missing, pause, hit):
        if gap.state.over or (shot.shooter and shooter != gap.state.player):
            continue
        reading = read(game, World(gap.state, world.sight), shot)
        weight = share * gap.weight * clothes_fit(inquiry.wardrobe, gap.state.player, shot.clothes)
        for branch in _misread_or_not(inquiry, replace(reading, weight=weight, reason=UNSEEN_REASON)):
            step = branch.step.warned(gap.words)
            yield replace(branch, step=step, departure=gap.points_since(world.state))


def _at_the_table(inquiry: _Inquiry, reading: Reading) -> Iterator[Branch]:
    game, shot, state = inquiry.game, inquiry.shot, reading.state
    if reading.world.sight.joined and not state.strokes:
        found = [Turn(each, share) for each, share in game.midgame(state)]
    else:
        found = turns(game, World(state, inquiry.recorded.sight), shot)
    branches = [each for turn in shooters_own(game, found, shot) for each in _in_turn(inquiry, reading, turn)]
    yield from branches
    if branches and shot.by_camera and shot.shooter is None and not inquiry.recorded.sight.told and state.match.begun:
        went_badly = harms(max(branches, key=lambda each: each.weight).step.ruling)
        for turn in out_of_turn(game, found[0], inquiry.recorded.sight.reracked):
            if _is_suspected(inquiry, found[0], turn, went_badly):
                yield from _in_turn(inquiry, reading, turn)


def _is_suspected(inquiry: _Inquiry, due: Turn, other: Turn, went_badly: bool) -> bool:
    """With nothing to speak for it, a turn played by the wrong player would only cast doubt on every result."""
    fits = [clothes_fit(inquiry.wardrobe, turn.state.player, inquiry.shot.clothes) for turn in (due, other)]
    telling = 1.0 if inquiry.recorded.sight.reracked else TELLING_CLOTHES
    return fits[1] > telling * fits[0] or (went_badly and inquiry.game.on(other.state) != inquiry.game.on(due.state))


def _in_turn(inquiry: _Inquiry, reading: Reading, turn: Turn) -> Iterator[Branch]:
    weight = reading.weight * turn.weight * clothes_fit(inquiry.wardrobe, turn.state.player, inquiry.shot.clothes)
    if inquiry.shot.by_camera and has_cue_ball_moved(inquiry.recorded, inquiry.shot) is not False:
        weight *= placing_fit(turn.state)
    departed = turn.state.player != reading.state.player
    for branch in _misread_or_not(inquiry, replace(reading.on(turn.state), weight=weight)):
        step = branch.step.conflicting(turn.conflict)
        if turn.note:
            branch = replace(branch, reason=branch.reason or f"it may be that {turn.note}")
            step = step.warned(sentence(f"it seems that {turn.note}"))
        yield replace(branch, step=step, departure=(0,) * len(turn.state.scores) if departed else None)


def _misread_or_not(inquiry: _Inquiry, reading: Reading) -> Iterator[Branch]:
    game, shot = inquiry.game, inquiry.shot
    if reading.weight < inquiry.least:
        return
    branches = weigh(game, reading, inquiry.accounts)
    yield from branches
    went_badly = harms(max(branches, key=lambda each: each.weight).step.ruling)
    others = list(other_names(game, reading, went_badly))
    if shot.by_camera:
        others += [
            *turned_round(reading),
            *written_off(game, reading),
            *renamed_in_place(game, inquiry.recorded, reading),
        ]
    if shot.by_camera and went_badly:
        others += [*misracked(game, reading), *without_phantoms(game, reading), *_look_alikes(inquiry, reading)]
    for other in others:
        yield from weigh(game, other, inquiry.accounts) if other.weight >= inquiry.least else ()


def _look_alikes(inquiry: _Inquiry, reading: Reading) -> Iterator[Reading]:
    """The ball hit first looks like one that is on, or one that is on looks like it."""
    game, first = inquiry.game, next(iter(deciding(reading.shot)), "")
    looks = {reading.names.get(ball.ball): ball.others or {} for ball in inquiry.shot.before or ()}
    for ball in game.on(reading.state) if first in reading.state.balls else ():
        likeness = max(looks.get(first, {}).get(bare_name(ball), 0), looks.get(ball, {}).get(bare_name(first), 0))
        if likeness and ball != first:
            yield swapped(
                game, reading, first, ball, likeness, f"{ball_label(first)} and {ball_label(ball)} look alike"
            )
