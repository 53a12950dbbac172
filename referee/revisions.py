"""Says what an edit did to the rulings."""

from collections.abc import Iterable

from referee.reasons import Reason
from referee.rulings import Revision, Ruled, Ruling


def revisions(before: Iterable[Ruled], after: Iterable[Ruled]) -> tuple[Revision, ...]:
    old, new = ({ruled.id: ruled.ruling for ruled in entries} for entries in (before, after))
    changed = ((id, old.get(id), new.get(id)) for id in sorted(old | new))
    return tuple(
        Revision(id=id, before=was, after=now, text=text) for id, was, now in changed if (text := _text(was, now))
    )


def _text(was: Ruling | None, now: Ruling | None) -> str | None:
    if was == now or all(each is None or _is_lawful_handling(each) for each in (was, now)):
        return None
    if now is None or was is None:
        return f"Taken back: {was.sentence}" if was else f"Restored: {now.sentence if now else ''}"
    if now.conflict and now.conflict != was.conflict:
        return f"Conflict: {now.conflict} {now.sentence}"
    if now.sentence != was.sentence:
        return f"{now.sentence} (It was: {was.sentence})"
    if now.scores != was.scores:
        return f"{now.sentence} The score after it is now {', '.join(f'{name} {n}' for name, n in now.scores.items())}."
    if now.review != was.review:
        return f"{'For review' if now.review else 'Settled'}: {now.sentence}"
    return None


def _is_lawful_handling(ruling: Ruling) -> bool:
    return ruling.reasons[0] is Reason.LAWFUL_HANDLING and not ruling.conflict
