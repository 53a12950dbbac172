"""A copy of a shot on another clock."""

from referee.shots import Event, Shot


def shifted(shot: Shot, by_s: float) -> Shot:
    def moved(t: float | None) -> float | None:
        return None if t is None else round(t + by_s, 5)

    def events(old: tuple[Event, ...]) -> tuple[Event, ...]:
        return tuple(event.model_copy(update={"t": moved(event.t)}) for event in old)

    rivals = tuple(rival.model_copy(update={"events": rival.events and events(rival.events)}) for rival in shot.rivals)
    paths = {ball: tuple((moved(t), *place) for t, *place in path) for ball, path in shot.paths.items()}
    times = {"start": moved(shot.start), "end": moved(shot.end)}
    return shot.model_copy(update=times | {"events": events(shot.events), "rivals": rivals, "paths": paths})
