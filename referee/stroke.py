"""The few facts of a stroke that rulings rest on, read from its events."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from referee.geometry import cushion_gaps
from referee.reasons import Reason
from referee.shots import CalledFoul, Contact, Cushion, OffTable, PinFall, PocketName, Pot, Push, Shot, Touch
from referee.state import State

TOUCHING_MM = 0.5  # a gap that a referee can't see light through
SLACK_MM = 5.0  # how far out a camera may place a ball
RETURN_S = 0.1  # a frozen ball that meets its cushion later than this after being hit has been away

Fouls = dict[Reason, str]  # each with what the player did: "hit no ball"


@dataclass(frozen=True, slots=True)
class Allowance:
    """How a stroke is to be read."""

    excused: frozenset[Reason] = frozenset()  # fouls not to call
    condemned: bool = False  # a person says that it was a foul
    slack_mm: float = 0.0  # measurements are taken this far in the shooter's favour


@dataclass(frozen=True, slots=True)
class Stroke:
    shot: Shot
    allowance: Allowance
    first: tuple[str, ...]  # hit first; more than one if at the same instant
    last: str | None  # the last ball that the cue ball touched
    railed: frozenset[str]  # met a cushion after the first contact
    pots: Mapping[str, PocketName | None]  # object balls, in order
    scratch: bool
    off: tuple[str, ...]  # the cue ball too
    touched: tuple[str, ...]
    touching: tuple[str, ...]  # against the cue ball before the stroke
    felled: Mapping[str, str]  # each pin, and the ball that began its chain
    pins_off: tuple[str, ...]
    called: tuple[Reason, ...]  # fouls that a person saw

    @property
    def struck(self) -> bool:
        """False for a foul between strokes."""
        return self.shot.kind == "stroke"

    @property
    def gone(self) -> tuple[str, ...]:
        return (*self.pots, *(ball for ball in self.off if ball != "cue"))

    @property
    def lost_cue(self) -> bool:
        return self.scratch or "cue" in self.off

    @property
    def met_rail(self) -> bool:
        return bool(self.railed or self.pots or self.scratch or self.off)

    @property
    def cue_cushions(self) -> list[Cushion]:
        return [event for event in self.shot.events if isinstance(event, Cushion) and event.ball == "cue"]

    def upheld(self, fouls: Fouls) -> Fouls:
        """The fouls that stand, once a person's word and the benefit of any doubt are counted."""
        standing = {reason: words for reason, words in fouls.items() if reason not in self.allowance.excused}
        return standing or ({Reason.CALLED: "was called for a foul"} if self.allowance.condemned else {})


def read_stroke(state: State, shot: Shot, allowance: Allowance) -> Stroke:
    events = shot.events
    hits = [(at, event) for at, event in enumerate(events) if isinstance(event, Contact) and "cue" in event.balls]
    later = events[hits[0][0] :] if hits else ()
    first = _hit_together([event for _, event in hits], shot.by_camera)
    pots = {event.ball: event.pocket for event in events if isinstance(event, Pot)}
    off = [event for event in events if isinstance(event, OffTable) and Reason.OFF_TABLE not in allowance.excused]
    cushions = [event for event in later if isinstance(event, Cushion)]
    called = [Reason(event.foul) for event in events if isinstance(event, CalledFoul)]
    return Stroke(
        shot=shot,
        allowance=allowance,
        first=first,
        last=_object_ball(hits[-1][1]) if hits else None,
        railed=frozenset(event.ball for event in cushions if _counts(state, shot, event, allowance)),
        pots={ball: pocket for ball, pocket in pots.items() if ball in state.balls},
        scratch="cue" in pots,
        off=tuple(dict.fromkeys(event.ball for event in off if event.ball and event.ball in ("cue", *state.balls))),
        touched=tuple(event.ball for event in events if isinstance(event, Touch) and event.ball),
        touching=shot.touching or _touching(state, first, allowance),
        felled=_felled(shot),
        pins_off=tuple(event.pin for event in off if event.pin),
        called=(*called, *(Reason.PUSH for event in events if isinstance(event, Push))),
    )


def _object_ball(contact: Contact) -> str:
    return contact.balls[contact.balls[0] == "cue"]


def _hit_together(hits: list[Contact], by_camera: bool) -> tuple[str, ...]:
    """A camera's equal times mean that it is unsure, which it says with a rival; a person's mean one instant."""
    together = hits[:1]
    for hit in hits[1:]:
        if not (hit.simultaneous or (not by_camera and hit.t is not None and hit.t == hits[0].t)):
            break
        together.append(hit)
    return tuple(dict.fromkeys(map(_object_ball, together)))


def _counts(state: State, shot: Shot, cushion: Cushion, allowance: Allowance) -> bool:
    """A ball frozen to a cushion has to leave it and come back, or reach another."""
    ball, table, place = cushion.ball, state.match.table, state.sight.places.get(cushion.ball)
    if ball == "cue":
        return True
    against = []
    if table and place:
        reach = table.ball_radius_mm + TOUCHING_MM
        against = [side for side, gap in cushion_gaps(table, place).items() if gap <= reach]
    if ball not in shot.frozen and (not against or allowance.slack_mm):
        return True
    if against and cushion.cushion and cushion.cushion not in against:
        return True
    hit_at = next((event.t for event in shot.events if isinstance(event, Contact) and ball in event.balls), None)
    if hit_at is not None and cushion.t is not None and cushion.t - hit_at > RETURN_S:
        return True
    return sum(isinstance(event, Cushion) and event.ball == ball for event in shot.events) > 1


def _touching(state: State, first: tuple[str, ...], allowance: Allowance) -> tuple[str, ...]:
    table, places = state.match.table, state.sight.places
    if table is None or "cue" not in places:
        return ()
    reach = 2 * table.ball_radius_mm + TOUCHING_MM + allowance.slack_mm
    near = [ball for ball in state.balls if ball in places and math.dist(places[ball], places["cue"]) <= reach]
    return tuple(ball for ball in near if not (allowance.slack_mm and ball in first))


def _felled(shot: Shot) -> dict[str, str]:
    """`red` names both a ball and a pin. It is the pin only if that fell, and the ball was never hit."""
    hit = {ball for event in shot.events if isinstance(event, Contact) for ball in event.balls}
    causes = {event.pin: event.by for event in shot.events if isinstance(event, PinFall)}
    if "black#1" in causes:
        causes.setdefault("black", causes["black#1"])
    felled = {}
    for event in shot.events:
        if isinstance(event, PinFall):
            by = event.by
            for _ in causes:
                by = causes[by] if by in causes and by not in hit else by
            felled[event.pin] = by
    return felled
