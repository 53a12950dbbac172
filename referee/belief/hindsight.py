"""What a later table says of a stroke: a pot that was missed, one that never was, or two balls that changed names."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import product

from referee.facts import facts_of
from referee.geometry import SAME_PLACE_RADII, is_near, places_of, pockets
from referee.shots import Ball, Contact, Cushion, OffTable, PocketName, Point, Pot, Rival, Shot, Table, bare_name
from referee.wording import ball_label

# The chance that a ball dropped, with no pot reported. The table is weighed again when the next stroke is read.
LOST_FROM_VIEW = 0.12  # it was not seen once the balls had stopped; enough to excuse a foul, too little for review
LEFT_IN_THE_JAWS = 0.2  # it rolled to a pocket, where it may have hung, or stayed in view
MOVED = 0.003  # it was seen to stop elsewhere
UNTOUCHED = 0.0005
# And that a ball did not, which is back on the table.
BACK_IN_THE_JAWS, BACK_ELSEWHERE = 0.2, 0.08
MISTAKEN = 0.3  # the ball that dropped was another, which is gone

JAWS_RADII = 5.0  # from a pocket's point on the cushion lines
MOST_DOUBTED = 3  # balls; with more astray, it is not the same table


def lost_balls(shot: Shot) -> tuple[Rival, ...]:
    """What its own last picture says: a ball that was hit, and is nowhere, may have dropped."""
    if not (shot.by_camera and shot.after) or shot.confirmed or shot.unseen:
        return ()
    known = {ball.ball for ball in shot.after} | _gone(shot) | {"cue"}
    known |= {ball for rival in shot.rivals for ball in facts_of(rival.events or ()).pots}
    lost = [ball for ball in shot.before or () if ball.ball not in known and _was_hit(shot, ball.ball)]
    return tuple(_potted(shot, ball) for ball in lost[:MOST_DOUBTED])


def later_rivals(shot: Shot, spotted: Collection[str], handlings: Sequence[Shot], later: Shot) -> tuple[Rival, ...]:
    """In the camera's own names, so they hold for every history. `handlings` came between the two strokes."""
    if not (shot.before and later.before) or shot.confirmed:
        return ()
    handled = {getattr(event, "ball", None) for each in handlings for event in each.events}
    back = {*map(bare_name, spotted), *handled.intersection(["cue"])}
    down = [ball for ball in sorted(_gone(shot)) if bare_name(ball) not in back]
    found = [*_by_count(shot, down, later), *_renamed(shot, down, later), *_put_back(shot, handlings)]
    distinct = {rival.reason: rival for rival in sorted(found, key=lambda rival: rival.weight)}
    return tuple(sorted(distinct.values(), key=lambda rival: -rival.weight)[:MOST_DOUBTED])


def unseen_pots(shot: Shot) -> tuple[Rival, ...]:
    """Where the next table is a new rack, and shows nothing of this one."""
    up = [] if shot.confirmed else _still_up(shot)
    return tuple(rival for ball in up if (rival := _potted(shot, ball)).weight > MOVED)[:MOST_DOUBTED]


def _by_count(shot: Shot, down: list[str], later: Shot) -> Iterator[Rival]:
    surplus = _counted(later.before or ())
    surplus.subtract(_counted([ball for ball in shot.before or () if ball.ball not in down]))
    returned = [ball for ball in down if surplus[bare_name(ball)] > 0]
    lacking = [
        ball
        for ball in _still_up(shot)
        if surplus[bare_name(ball.ball)] < 0 and not _lies_there(shot, later, ball.ball)
    ]
    yield from (_not_potted(shot, ball, later) for ball in returned)
    yield from (_potted(shot, ball) for ball in lacking)
    yield from (
        _other_pot(shot, said, each.ball) for said, each in product(returned, lacking) if _was_hit(shot, each.ball)
    )


def _other_pot(shot: Shot, said: str, ball: str) -> Rival:
    """Two balls that both moved may have changed names on the way."""
    events = (each.model_copy(update={"ball": ball}) if _is_exit(each, said) else each for each in shot.events)
    return Rival(weight=MISTAKEN, reason=_mistaken(said, ball), events=tuple(events))


def _still_up(shot: Shot) -> list[Ball]:
    gone = _gone(shot)
    return [ball for ball in shot.before or () if ball.ball != "cue" and ball.ball not in gone]


def _renamed(shot: Shot, down: list[str], later: Shot) -> Iterator[Rival]:
    """A ball that was said to drop lies where another stood throughout."""
    for said, ball in product(down, places_of(shot.after)):
        differ = bare_name(said) != bare_name(ball) and "cue" not in (said, ball)
        if differ and bare_name(_found_at(shot, later, ball)) == bare_name(said) and not _was_hit(shot, ball):
            yield Rival(weight=MISTAKEN, reason=_mistaken(said, ball), renames={said: ball, ball: said})


def _put_back(shot: Shot, handlings: Sequence[Shot]) -> Iterator[Rival]:
    """A ball that was hit, and that a hand then placed, may have been spotted."""
    hit = [ball for ball in _still_up(shot) if _was_hit(shot, ball.ball)]
    for handling, ball in product(handlings, hit):
        if any(getattr(event, "ball", None) == ball.ball for event in handling.events):
            rival = _potted(shot, ball)
            from_nowhere = ball.ball not in places_of(handling.before)
            yield rival.model_copy(update={"weight": max(rival.weight, LOST_FROM_VIEW)}) if from_nowhere else rival


def _mistaken(said: str, ball: str) -> str:
    return f"{ball_label(said)} and {ball_label(ball)} may have been taken for each other"


def _gone(shot: Shot) -> set[str]:
    facts = facts_of(shot.events)
    return {*facts.pots, *facts.off}


def _is_exit(event: object, ball: str) -> bool:
    return isinstance(event, Pot | OffTable) and event.ball == ball


def _was_hit(shot: Shot, ball: str) -> bool:
    return any(isinstance(event, Contact) and ball in event.balls for event in shot.events)


def _counted(balls: Collection[Ball]) -> Counter[str]:
    return Counter(bare_name(ball.ball) for ball in balls)


def _found_at(shot: Shot, later: Shot, ball: str) -> str:
    """The later name of what lies where the stroke left this ball, if anything does."""
    place, reach = places_of(shot.after).get(ball), SAME_PLACE_RADII * shot.table.ball_radius_mm if shot.table else 0
    return next((name for name, at in places_of(later.before).items() if place and is_near(place, [at], reach)), "")


def _lies_there(shot: Shot, later: Shot, ball: str) -> bool:
    """Or some object ball does, which the camera may now call by another name."""
    return _found_at(shot, later, ball) not in ("", "cue")


def _potted(shot: Shot, ball: Ball) -> Rival:
    place = places_of(shot.after).get(ball.ball)
    pocket = _pocket_at(shot.table, place)
    if not _was_hit(shot, ball.ball) and (place is None or place == ball.mm or not pocket):
        weight = UNTOUCHED if place else MOVED
    else:
        weight = LOST_FROM_VIEW if place is None else LEFT_IN_THE_JAWS if pocket else MOVED
    seen_at = next((each.px for each in shot.after or () if each.ball == ball.ball), None)
    pot = Pot(ball=ball.ball, pocket=pocket, t=shot.end, px=seen_at if pocket else None)
    return Rival(weight=weight, reason=f"{ball_label(ball.ball)} may have dropped", events=(*shot.events, pot))


def _pocket_at(table: Table | None, place: Point | None) -> PocketName | None:
    if table is None or place is None:
        return None
    return next(
        (name for name, at in pockets(table).items() if is_near(place, [at], JAWS_RADII * table.ball_radius_mm)), None
    )


def _not_potted(shot: Shot, ball: str, later: Shot) -> Rival:
    """It rattled in the jaws, or lay hidden by them: either way it met a cushion."""
    events = tuple(
        Cushion(ball=ball, t=event.t, px=event.px, mm=event.mm) if _is_exit(event, ball) else event
        for event in shot.events
    )
    alike = [place for name, place in places_of(later.before).items() if bare_name(name) == bare_name(ball)]
    pocket = facts_of(shot.events).pots.get(ball)
    in_jaws = pocket is not None and any(_pocket_at(shot.table, place) == pocket for place in alike)
    # A hand that lifts the cue ball from a pocket is often not seen, and a pack hides reds, so one more says little.
    weight = BACK_IN_THE_JAWS if in_jaws else MOVED if ball == "cue" or len(alike) > 1 else BACK_ELSEWHERE
    return Rival(weight=weight, reason=f"{ball_label(ball)} may not have dropped", events=events)
