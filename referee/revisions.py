"""Says what an edit, or a second thought, did to the rulings."""

from collections.abc import Iterator, Mapping

from referee.reasons import Reason
from referee.rulings import Revision, Ruling


def revisions(old: Mapping[int, Ruling], new: Mapping[int, Ruling]) -> tuple[Revision, ...]:
    changed = ((id, old.get(id), new.get(id)) for id in sorted({*old, *new}))
    return tuple(
        Revision(id=id, before=was, after=now, text=text, mends=not (was and now and result_of(was) == result_of(now)))
        for id, was, now in changed
        if (text := _text(was, now))
    )


def second_thought(old: Mapping[int, Ruling], new: Mapping[int, Ruling]) -> str | None:
    """In words, the first ruling in play that later evidence has changed."""
    return next((f"On second thoughts: {new[id].sentence}" for id in rethought(old, new)), None)


def rethought(old: Mapping[int, Ruling], new: Mapping[int, Ruling]) -> Iterator[int]:
    """The entries in play whose result has changed."""
    for id, was in old.items():
        now = new.get(id, was)
        if now is not was and (was.in_play or now.in_play or now.over != was.over) and result_of(was) != result_of(now):
            yield id


def result_of(ruling: Ruling) -> tuple[object, ...]:
    """What a ruling decided, without its words and its doubts."""
    turn = ruling.player, ruling.next_player, ruling.ball_in_hand, ruling.choices
    outcome = ruling.in_play, ruling.fouls, ruling.potted, ruling.spot, ruling.killed
    return turn, outcome, ruling.scores, ruling.game_number, ruling.over, ruling.winner, ruling.match_winner


def _text(was: Ruling | None, now: Ruling | None) -> str | None:
    if was == now or all(each is None or _is_lawful_handling(each) for each in (was, now)):
        return None
    if now is None or was is None:
        return f"Taken back: {was.sentence}" if was else f"Restored: {now.sentence if now else ''}"
    if now.conflict and now.conflict != was.conflict:
        return f"Conflict: {now.conflict} {now.sentence}"
    return _difference(was, now)


def _difference(was: Ruling, now: Ruling) -> str | None:
    if now.sentence != was.sentence:
        return f"{now.sentence} (It was: {was.sentence})"
    if now.scores != was.scores:
        return f"{now.sentence} The score after it is now {', '.join(f'{name} {n}' for name, n in now.scores.items())}."
    if now.review != was.review:
        return f"{'For review' if now.review else 'Settled'}: {now.sentence}"
    return None


def _is_lawful_handling(ruling: Ruling) -> bool:
    return ruling.reasons[0] is Reason.LAWFUL_HANDLING and not ruling.conflict
