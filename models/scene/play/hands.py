"""Strokes and handlings of the cue ball in no order, with as many as may be of those that are hard to tell apart."""

import math
from collections.abc import Sequence

from models.scene import acts, pasted
from models.scene.cutouts import Cutout
from models.scene.drawing.props import any_colour
from models.scene.gestures import room_behind
from models.scene.motion.strokes import Simulation, Strike, play
from models.scene.people import Person
from models.scene.play.matches import PAUSE_S, TAP_SPEEDS
from models.scene.play.practice import BALLS, free_place
from models.scene.script import Script
from models.scene.table import beyond_noses
from models.scene.vectors import Point, bearing, towards

DEEDS = {"tap": 3, "stroke": 3, "roll": 3, "carry": 1, "push": 2}  # how often each comes
STROKE_SPEEDS, ROLL_SPEEDS = (350.0, 1600.0), (250.0, 1100.0)  # mm/s
BACK_TURNED = 0.5  # the share of strokes that are played away from the camera, so that the player is in its way
AT_A_BALL = 0.6  # and of those that are no taps, the share that is aimed at a ball
REACH_MM = 1100.0  # beyond this a player takes the rest
PUSH_MM = (40.0, 220.0)  # as far as a tap goes, and a little further
ROOM_RADII = 3.0  # from a pushed ball to any other, or to a cushion
SEAT_MM = (-900.0, -900.0)  # where the player starts, off a corner


class Hands:
    """With `cutouts`, they are the players; with none, a rendered person is."""

    def __init__(self, script: Script, cutouts: Sequence[Cutout] = ()) -> None:
        self.script, self.rng, self._cutouts = script, script.rng, cutouts
        self._person = None if cutouts else Person(script, script.player, any_colour(self.rng), SEAT_MM)

    def play_out(self, until_s: float) -> None:
        for name in BALLS:
            self.script.lay_out({name: free_place(self.script)})
        self.script.wait(2 * PAUSE_S)
        while self.script.now < until_s:
            if self._try(self.rng.choices(list(DEEDS), list(DEEDS.values()))[0]):
                self.script.wait(2 * PAUSE_S)

    def _try(self, deed: str) -> bool:
        script, rng = self.script, self.rng
        cue, direction = script.poses["cue"].position[:2], rng.uniform(0, math.tau)
        if deed in ("tap", "stroke"):
            return self._strike(play(script.table, script.poses, self._stroke(deed, cue, direction)))
        if deed == "roll":
            return self._roll(direction, rng.uniform(*ROLL_SPEEDS))
        if deed == "carry":
            self._carry(free_place(script))
            return True
        place = towards(cue, direction, rng.uniform(*PUSH_MM))
        if is_open := self._is_open(cue, place):
            self._push(place)
        return is_open

    def _stroke(self, deed: str, cue: Point, direction: float) -> Strike:
        script, rng = self.script, self.rng
        ways = [direction + turn for turn in range(6)]
        if deed == "stroke" and rng.random() < AT_A_BALL:
            ways = [bearing(cue, pose.position[:2]) for name, pose in script.poses.items() if name != "cue"]
        ways = [way for way in ways if room_behind(script.table, cue, way) < REACH_MM] or ways
        away = bearing(script.camera_at(0).position[:2], cue)
        way = max(ways, key=lambda way: math.cos(way - away)) if rng.random() < BACK_TURNED else rng.choice(ways)
        return Strike(way + rng.gauss(0, 0.02), rng.uniform(*TAP_SPEEDS if deed == "tap" else STROKE_SPEEDS))

    def _strike(self, outcome: Simulation) -> bool:
        if outcome.things("pocket") or outcome.things("off_table"):
            return False
        if self._person:
            acts.strike(self._person, outcome.stroke, "")
        else:
            pasted.strike(self.script, self._any("cue"), outcome.stroke)
        return True

    def _roll(self, direction: float, speed: float) -> bool:
        if self._person:
            with acts.aside(self._person, "cue ball rolled"):
                return acts.roll(self._person, "cue", direction, speed)
        if outcome := acts.release(self.script, "cue", direction, speed):
            pasted.roll(self.script, self._any("hand"), outcome)
        return outcome is not None

    def _carry(self, place: Point) -> None:
        if self._person:
            with acts.aside(self._person, "cue ball placed"):
                acts.pick_up(self._person, "cue")
                acts.put_down(self._person, "cue", place)
        else:
            pasted.carry(self.script, self._any("hand"), place)

    def _push(self, place: Point) -> None:
        if self._person:
            with acts.aside(self._person, "cue ball nudged with the cue"):
                acts.push(self._person, "cue", place)
        else:
            pasted.push(self.script, self._any("cue"), place)

    def _is_open(self, start: Point, end: Point) -> bool:
        room, table = ROOM_RADII * self.script.table.ball_radius, self.script.table
        way = [towards(start, bearing(start, end), math.dist(start, end) * n / 4) for n in range(5)]
        others = [pose.position[:2] for name, pose in self.script.poses.items() if name != "cue"]
        return beyond_noses(table, *end) < -room and all(math.dist(a, b) > room for a in way for b in others)

    def _any(self, shows: str) -> Cutout:
        return self.rng.choice([cutout for cutout in self._cutouts if cutout.shows == shows])
