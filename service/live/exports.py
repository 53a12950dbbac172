"""A match as a report, a record and a spreadsheet. None holds a living player's pea. Use under the store's lock."""

from typing import Any

from referee import build_record
from referee.rulings import Ruled
from referee.shots import Contact, Pot, Shot
from service.cards.sheets import as_text, write_rows
from service.live.match import LiveMatch
from service.live.views import LiveMatchView, ShotView, View

COLUMNS = (
    *("n", "kind", "start_s", "end_s", "source", "first_contact", "potted", "review"),
    *("game", "player", "foul", "reasons", "points", "penalty", "next_player", "winner", "ruling"),
)


class PlayerTotals(View):
    name: str
    shots: int
    pots: int
    fouls: int


class Report(View):
    match: LiveMatchView
    players: list[PlayerTotals]
    shots: list[ShotView]


def as_report(match: LiveMatch) -> Report:
    shots = match.briefs()

    def totals(name: str) -> PlayerTotals:
        own = [(s.shot, s.ruling) for s in shots if s.ruling and s.ruling.in_play and s.ruling.player == name]
        return PlayerTotals(
            name=name,
            shots=sum(shot.kind == "stroke" for shot, _ in own),
            pots=sum(len(ruling.potted) for _, ruling in own if not ruling.foul),
            fouls=sum(ruling.foul for _, ruling in own),
        )

    view = match.view()
    return Report(match=view, players=[totals(name) for name in view.players], shots=shots)


def as_record(match: LiveMatch) -> dict[str, Any]:
    """As `analyze` writes it and `rule` reads it, with corrections applied."""
    setup = match.record.setup
    shots = [match.whole(brief.n) for brief in match.briefs() if not brief.void]
    ruled = [Ruled(id=shot.n, entry=shot.shot, ruling=shot.ruling) for shot in shots if shot.ruling]
    if setup is None:
        record = build_record(None, [shot.shot for shot in shots if isinstance(shot.shot, Shot)])
    else:
        record = build_record(setup.model_copy(update={"peas": None, "seed": None}), ruled)
    return record | {"match": match.record.summary().model_dump(mode="json")}


def as_csv(match: LiveMatch) -> str:
    players = match.record.summary().players
    rows: list[list[object]] = [[*COLUMNS, *(f"score {name}" for name in players)]]
    for shot in match.briefs():
        if not shot.void:
            cells = _cells(shot)
            scores = (shot.ruling.scores.get(name) if shot.ruling else None for name in players)
            rows.append([*map(cells.get, COLUMNS), *scores])
    return write_rows([[_as_cell(value) for value in row] for row in rows])


def _cells(view: ShotView) -> dict[str, object]:
    shot, ruling = view.shot, view.ruling
    cells: dict[str, object] = {"n": view.n, "kind": shot.kind, "source": view.source}
    if isinstance(shot, Shot):
        hits = (ball for e in shot.events if isinstance(e, Contact) and "cue" in e.balls for ball in e.balls)
        cells |= {
            "start_s": shot.start,
            "end_s": shot.end,
            "first_contact": next((ball for ball in hits if ball != "cue"), None),
            "potted": "; ".join(event.ball for event in shot.events if isinstance(event, Pot)),
            "review": shot.review,
        }
    if ruling:
        told = ruling.model_dump(include={"player", "foul", "review", "points", "penalty", "next_player", "winner"})
        cells |= told | {"game": ruling.game_number, "reasons": "; ".join(ruling.reasons), "ruling": ruling.sentence}
    return cells


def _as_cell(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return "" if value is None else as_text(value) if isinstance(value, str) else str(value)
