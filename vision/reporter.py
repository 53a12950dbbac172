"""Writes what hindsight worked out as the shots that the referee reads."""

from typing import Literal

import numpy as np

from referee.shots import Ball, Contact, Cushion, Event, OffTable, PathPoint, Pin, PinFall, Pot, Shot, Table, Touch
from vision.arrays import Floats, length
from vision.explain.events import Narrator, in_order, stamp
from vision.explain.foresight import may_go_on
from vision.explain.pins import PinChange, fellings, follow_pins
from vision.explain.roll import Roll
from vision.explain.story import Story
from vision.explain.strokes import HELD_S, Stroke, find_stroke, is_held
from vision.explain.suspicions import suspicions
from vision.explain.timing import has_gap
from vision.roster import Roster
from vision.table import Calibration, is_racked
from vision.tracking.pieces import Piece
from vision.tracking.recording import Recording

PATH_STEP_MM = 2.0  # points closer than this add nothing to a drawn path
HANDLED_RADII = 0.6  # two looks at a ball with a player beside it can differ by nearly this
FAINT = 0.15  # a rival less likely than this only ever saves a player from a foul
LISTED_SCORE = 0.6  # a ball beside a player is listed only if the detector is this sure


def ball_at(name: str, mm: Floats, calibration: Calibration, roster: Roster) -> Ball:
    px, radius = calibration.to_px(mm[None], calibration.ball_radius_mm)[0], calibration.ball_radius_px(mm[None])[0]
    place = {"px": px.round(2).tolist(), "mm": mm.round(1).tolist(), "radius_px": round(float(radius), 1)}
    return Ball.model_validate({"ball": name, "confidence": roster.confidence(name), **place})


def pin_at(piece: Piece) -> Pin:
    place = {"px": piece.px.round(1).tolist(), "mm": piece.mm.round(1).tolist()}
    return Pin.model_validate({"pin": piece.name, "standing": piece.kind == "pin", **place})


def is_listed(piece: Piece) -> bool:
    return piece.trusted or piece.score > LISTED_SCORE


class Report:
    """The stroke and the handling, if any, in one recording."""

    def __init__(self, recording: Recording, story: Story, calibration: Calibration, roster: Roster) -> None:
        self._recording, self._story, self._calibration, self._roster = recording, story, calibration, roster
        self._pins, pin_changes = follow_pins(recording)
        self.pieces = story.balls_after + self._pins + [change.after for change in pin_changes if change.after]
        stroke = find_stroke(story, recording.view_began)
        self._struck = stroke.rolls if stroke else []
        self._felled = fellings(pin_changes, self._struck, story.bed.radius_mm)
        others = [roll for roll in story.rolls if roll not in self._struck and self._is_known(roll)]
        self._handled = [roll for roll in others if roll.shift_radii > HANDLED_RADII]
        self._unmoved = story.resting + [roll.after for roll in others if roll.after and roll not in self._handled]
        self._pins_handled = [change for change in pin_changes if all(change is not f.change for f in self._felled)]
        self.stroke = self._stroke(stroke) if stroke else None
        self.handling = self._handling() if self._handled or self._pins_handled else None
        self.awaits_a_ball = any(roll.is_lost for roll in self._struck) and story.is_covered

    @property
    def is_doubtful(self) -> bool:
        """Whether a later look may well show that nothing was moved."""
        if any(not is_held(roll) and roll.name == "cue" for roll in self._struck):
            return False
        return any(roll.before and not _is_plain(roll) for roll in self._struck or self._handled)

    @property
    def fallen_unaided(self) -> Roll | None:
        """The one ball that moved, if it left the table with no stroke and no hand near."""
        if self.stroke or len(self._handled) != 1:
            return None
        roll = self._handled[0]
        return roll if roll.before and roll.exit and not is_held(roll) and not self._story.hand_near(roll) else None

    def _is_known(self, roll: Roll) -> bool:
        if self._struck and roll.after is None and roll.start < self._struck[0].start + HELD_S:
            return False  # it went with the bridge hand
        return any(piece and piece.trusted for piece in (roll.before, roll.after))

    def _layout(self, done: list[Roll], pins_done: list[PinChange], suffix: str) -> dict[str, object]:
        """The table once these journeys and changes are over, and before the others."""
        places = {piece.name: piece.mm for piece in self._unmoved if is_listed(piece)}
        for roll in self._struck + self._handled:
            if roll not in done and (roll.before or roll in self._struck):
                places[roll.name] = roll.mm[0]
            elif roll in done and (roll.after or (roll.is_lost and roll in self._struck)):
                places[roll.name] = roll.mm[-1]
        changes = [felling.change for felling in self._felled] + self._pins_handled
        pins = self._pins + [
            pin for change in changes if (pin := change.after if change in pins_done else change.before)
        ]
        balls = [ball_at(name, mm, self._calibration, self._roster) for name, mm in places.items()]
        return {suffix: balls, f"pins_{suffix}": [pin_at(pin) for pin in pins]}

    def _shot(
        self, rolls: list[Roll], turns: dict[Roll, list[tuple[float, Floats]]], fields: dict[str, object]
    ) -> Shot:
        bed = self._story.bed
        table = Table(length_mm=bed.length_mm, width_mm=bed.width_mm, ball_radius_mm=bed.radius_mm)
        paths = {roll.name: self._path(roll, turns.get(roll, [])) for roll in rolls}
        return Shot.model_validate(
            {"table": table, "head_known": self._calibration.head_known, "paths": paths, **fields}
        )

    def _stroke(self, stroke: Stroke) -> Shot:
        account = Narrator(stroke, self._story, self._felled, self._calibration).account()
        begun_unseen = stroke.start < self._recording.view_began + self._story.step_s
        fields = self._layout([], [], "before") | self._layout(stroke.rolls, [f.change for f in self._felled], "after")
        objects = [
            piece.mm
            for piece in self._recording.pieces
            if piece.kind == "ball" and piece.name != "cue" and piece.trusted
        ]
        fields["racked"] = is_racked(np.array(objects).reshape(-1, 2), self._calibration)
        # A cue ball that was already rolling may have hit a ball before the view began, unless they are all racked.
        contact_seen = stroke.contact_seen and (fields["racked"] or not begun_unseen)
        unseen: list[Literal["contact", "gap", "end"]] = [] if contact_seen else ["contact"]
        if has_gap(self._recording.moments, stroke.start, stroke.end):
            unseen.append("gap")
        if self._recording.cut_short and stroke.end > self._recording.moments[-1].t - 3 * self._story.step_s:
            rail_met = bool(_facts(account.events)[1])
            unseen += ["end"] * any(may_go_on(roll, self._story, rail_met) for roll in stroke.rolls)
        turns: dict[Roll, list[tuple[float, Floats]]] = {roll: [] for roll in stroke.rolls}
        for bounce in stroke.bounces:
            turns[bounce.roll].append((bounce.t, bounce.mm))
        fields |= {
            "start": round(self._recording.view_began if begun_unseen else stroke.start, 3),
            "end": round(stroke.end, 3),
        }
        fields |= {"events": account.events, "near_misses": account.near_misses, "unseen": unseen}
        fields["suspicions"] = suspicions(stroke, self._story.bed.radius_mm)
        fields["review"] = bool(unseen) or any(
            _facts(rival.events or ()) != _facts(account.events) for rival in account.rivals if rival.weight >= FAINT
        )
        shot = self._shot(stroke.rolls, turns, fields)
        first = stroke.contenders[0].roll.name if stroke.contenders else None
        rivals = (*account.rivals, *self._roster.rivals([ball.ball for ball in shot.before or ()], first))
        return shot.model_copy(update={"rivals": rivals})

    def _handling(self) -> Shot:
        events: list[Event] = [
            Touch.model_validate(
                {
                    "ball": roll.name,
                    **stamp(
                        self._calibration,
                        roll.start - min(roll.covered_s, 0.5),
                        roll.mm[0],
                        0.9 if _is_plain(roll) else 0.5,
                    ),
                }
            )
            for roll in self._handled
        ]
        for change in self._pins_handled:
            if pin := change.before or change.after:
                events.append(
                    Touch.model_validate({"pin": pin.name, **stamp(self._calibration, change.t, pin.mm, 0.9)})
                )
        felled = [felling.change for felling in self._felled]
        fields = self._layout(self._struck, felled, "before")
        fields |= self._layout(self._struck + self._handled, felled + self._pins_handled, "after")
        times = [event.t or 0.0 for event in events] + [roll.stop(PATH_STEP_MM) for roll in self._handled]
        lifted = [event.t or 0.0 for event, roll in zip(events, self._handled, strict=False) if roll.before]
        start = max(min(lifted or times), (self.stroke and self.stroke.start) or 0.0)
        fields |= {
            "kind": "handling",
            "start": round(start, 3),
            "end": round(max(times), 3),
            "events": in_order(events),
        }
        return self._shot(self._handled, {}, fields)

    def _path(self, roll: Roll, turns: list[tuple[float, Floats]]) -> list[PathPoint]:
        points = [*zip(roll.t.tolist(), roll.mm, strict=True), *turns]
        if roll.exit and roll.exit.pocket is not None:
            points.append((roll.stop(0) + 1e-3, self._story.bed.pockets[roll.exit.pocket]))
        points.sort(key=lambda point: point[0])
        t, mm = np.array([max(point[0], 0.0) for point in points]), np.array([point[1] for point in points])
        strides = length(np.diff(mm, axis=0)) > PATH_STEP_MM / 4
        keep = np.append(True, strides) | np.append(strides, True)
        px = self._calibration.to_px(mm[keep], self._story.bed.radius_mm)
        return [tuple(row) for row in np.column_stack([t[keep].round(4), px.round(1), mm[keep].round(1)]).tolist()]


def _is_plain(roll: Roll) -> bool:
    """Whether a handled ball was well seen before and after."""
    return all(piece.clear for piece in (roll.before, roll.after) if piece) and (roll.after is not None or roll.vacated)


def _facts(events: tuple[Event, ...]) -> tuple[object, ...]:
    """What every game's ruling rests on: the first contact, a rail after it, the pots and the pins."""
    first = next(
        (i for i, event in enumerate(events) if isinstance(event, Contact) and "cue" in event.balls), len(events)
    )
    rail = any(isinstance(event, Cushion | Pot | OffTable) for event in events[first:])
    contact = [set(event.balls) for event in events[first : first + 1] if isinstance(event, Contact)]
    gone = {(event.type, event.ball) for event in events if isinstance(event, Pot | OffTable)}
    return contact, rail, gone, {(event.pin, event.by) for event in events if isinstance(event, PinFall)}
