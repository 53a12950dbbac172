"""A clip's timeline: where everything is at each moment, and the true record of what was played."""

import math
from bisect import bisect_right
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from random import Random

import numpy as np

from models.scene.drawing.ballsets import any_orientation, paint_set, plain_name
from models.scene.drawing.buffer import Solid
from models.scene.drawing.camera import Pinhole
from models.scene.drawing.props import Outfit, PinStyle
from models.scene.drawing.shapes import Rod, Sphere
from models.scene.drawing.venue import Venue
from models.scene.motion import physics
from models.scene.motion.strokes import Event, Pose, Simulation, is_pin, pin_name
from models.scene.motion.true_measures import true_measures
from models.scene.table import nearest_pocket, pocket_point
from models.scene.vectors import UP, Floats, Picture, Point, Vec, along, bearing, clamp, heading, raised, sub, unit

PIN_FALL_S = 0.22
SHALLOW_POCKET_MM = -12.0  # where a ball's centre comes to rest in a pocket that leaves it in view
Motion = Callable[[float], Pose | None]
Gain = Callable[[float, Floats], Floats | float]  # of the time, and of each row's place from 0 (top) to 1


@dataclass(frozen=True)
class TrueShot:
    kind: str  # stroke, handling or touch
    tag: str
    start: float
    end: float
    before: dict[str, Pose]
    after: dict[str, Pose]
    events: list[Event]
    ruling: dict[str, object] = field(default_factory=dict)
    measures: dict[str, object] = field(default_factory=dict)
    shirt: Vec | None = None  # of whoever played it


@dataclass(frozen=True)
class Aside:
    """Something that the players did between shots."""

    what: str
    start: float
    end: float


class Script:
    """Actions are added at `now`, and move it on."""

    def __init__(self, venue: Venue, camera: Pinhole, scheme: str, rng: Random) -> None:
        self.venue, self.table, self.scheme, self.rng = venue, venue.table, scheme, rng
        self.paints, self.pin_style = paint_set(scheme, rng, spread=0.5), PinStyle.random(rng, spread=0.5)
        self.player = Outfit.random(rng)
        self.shallow_pockets = False
        self.now = 0.0
        self.poses: dict[str, Pose] = {}  # what is on the table now
        self.shots: list[TrueShot] = []
        self.asides: list[Aside] = []
        self.rack_starts: list[float] = []  # of an evening
        self.gains: list[Gain] = []
        self.pastings: list[tuple[float, float, Callable[[Picture, float], None]]] = []  # from and until when
        self._cameras = [(0.0, camera)]
        self._motions: dict[str, list[tuple[float, Motion]]] = {}
        self._props: list[tuple[float, float, Callable[[float], list[Rod]]]] = []

    def wait(self, seconds: float) -> None:
        self.now += seconds

    def resting(self, name: str, place: Point) -> Pose:
        if is_pin(name):
            return Pose(raised(place, 0), UP, heading(0))
        return Pose(raised(place, self.table.radius_of(name)), *any_orientation(self.rng))

    def lay_out(self, places: Mapping[str, Point]) -> None:
        """Put things on the table, with no hand in the picture."""
        for name, place in places.items():
            self.settle(name, self.resting(name, place), self.now)

    def move(self, name: str, start: float, motion: Motion) -> None:
        self._motions.setdefault(name, []).append((start, motion))

    def settle(self, name: str, pose: Pose | None, t: float) -> None:
        self.move(name, t, lambda _: pose)
        if pose is None:
            self.poses.pop(name, None)
        else:
            self.poses[name] = pose

    def show(self, start: float, end: float, rods: Callable[[float], list[Rod]]) -> None:
        self._props.append((start, end, rods))

    def switch_camera(self, camera: Pinhole, t: float) -> None:
        self._cameras.append((t, camera))

    def roll(self, outcome: Simulation, tag: str, kind: str = "stroke") -> None:
        """Let a stroke's motion run from now until it rests."""
        start, before = self.now, dict(self.poses)
        self.now += outcome.duration_s
        gone = outcome.things("pocket") + outcome.things("off_table")
        for name in outcome.names:
            motion = self._motion(outcome, name, start)
            self.move(name, start, motion)
            if name in gone:
                del self.poses[name]
            else:
                self.settle(name, motion(self.now + PIN_FALL_S), self.now + PIN_FALL_S * is_pin(name))
        events = [replace(event, t=event.t + start) for event in outcome.events]
        shot = TrueShot(kind, tag, start, self.now, before, dict(self.poses), events, shirt=self.player.shirt)
        self.shots.append(replace(shot, measures=true_measures(outcome)) if kind == "stroke" else shot)

    def _motion(self, outcome: Simulation, name: str, start: float) -> Motion:
        fall = next((event for event in outcome.events if event.type == "pin" and event.thing == name), None)
        stays_in_view = self.shallow_pockets and name in outcome.things("pocket")

        def motion(t: float) -> Pose | None:
            pose = outcome.pose(name, t - start)
            if stays_in_view and pose.position[2] < SHALLOW_POCKET_MM:
                pocket = nearest_pocket(self.table, *pose.position[:2])
                place = pocket_point(pocket, pocket.hole_depth)
                return outcome.pose(name)._replace(position=raised(place, SHALLOW_POCKET_MM))
            if pose.position[2] < physics.OUT_OF_SIGHT_MM:
                return None
            if fall is None or t - start < fall.t:
                return pose
            direction = bearing(outcome.place(name, 0), outcome.place(name, fall.t + PIN_FALL_S))
            base, top = self.pin_style.ends(pose.position[:2], direction, clamp((t - start - fall.t) / PIN_FALL_S))
            return Pose(base, unit(sub(top, base)), pose.face)

        return motion

    @property
    def things(self) -> list[str]:
        """Every ball and pin that is ever in the picture."""
        return list(self._motions)

    def camera_at(self, t: float) -> Pinhole:
        return max((cut for cut in self._cameras if cut[0] <= max(t, 0)), key=lambda cut: cut[0])[1]

    def pose_at(self, name: str, t: float) -> Pose | None:
        motions = self._motions[name]
        index = bisect_right(motions, max(t, 0.0), key=lambda entry: entry[0]) - 1
        return motions[index][1](t) if index >= 0 else None

    def solids_at(self, t: float, shutter_s: float) -> list[Solid]:
        solids: list[Solid] = [rod for start, end, rods in self._props if start <= t < end for rod in rods(t)]
        for name in self.things:
            pose = self.pose_at(name, t)
            if pose is None:
                continue
            if is_pin(name):
                top = along(pose.position, pose.pole, self.pin_style.height)
                solids += self.pin_style.rods(plain_name(pin_name(name)), pose.position, top)
                continue
            opened, closed = (self.pose_at(name, t + side * shutter_s / 2) or pose for side in (-1, 1))
            travel = sub(closed.position, opened.position)
            paint = self.paints[plain_name(name)]
            solids.append(Sphere(pose.position, travel, self.table.radius_of(name), pose.pole, pose.face, paint))
        return solids

    def step_light(self, t: float, gain: float) -> None:
        self.gains.append(lambda now, _: gain if now >= t else 1.0)

    def flash(self, t: float, seconds: float = 0.05, gain: float = 1.9) -> None:
        self.gains.append(lambda now, _: gain if t <= now < t + seconds else 1.0)

    def flicker(self, depth: float, bands: float = 3.0, drift_hz: float = 2.3) -> None:
        """The rolling bands that lamps on mains power make in a rolling shutter."""
        self.gains.append(lambda now, rows: 1 + depth * np.sin(math.tau * (bands * rows + drift_hz * now)))
