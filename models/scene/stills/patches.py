"""Small random pictures with exact labels, for training."""

import math
from dataclasses import dataclass
from random import Random

import numpy as np

from models.scene.drawing.ballsets import PIN_NAMES, SCHEMES, any_orientation, any_spread, paint_set, plain_name
from models.scene.drawing.buffer import FrameBuffer, Solid
from models.scene.drawing.camera import Pinhole, looking_at, project
from models.scene.drawing.props import any_pin_style, triangle
from models.scene.drawing.shapes import Rod, Sphere
from models.scene.drawing.venue import dark_venue, random_cloth, random_venue
from models.scene.stills.clutter import cloth_marks, lettering, lines_through, people_and_chalk, scatter
from models.scene.stills.degrade import degrade, exposed_for_the_room
from models.scene.table import TABLES, TableShape, beyond_noses, nearest_pocket, pocket_point
from models.scene.vectors import UP, ZERO, Picture, Point, Vec, along, heading, mix, raised, scaled, vec

SCHEME_WEIGHTS = {"classic": 30, "tv": 17, "black_ended": 15, "snooker": 18, "english": 6, "skittles": 17}
OVERHEAD_SHARE = 0.3
PACK_SHARE = 0.55  # of tables: packs are where balls are missed
ON_A_LINE_SHARE = 0.3  # of tables, with a spot on a line; half of those are under a ball, as the green's is
SNOOKER_ON_GREEN = 0.6
CAMOUFLAGE_SHARE = 0.14  # of tables, on which the cloth has nearly the colour of a ball
FAINT_SHADOW_SHARE = 0.25
DARK_ROOM_SHARE = 0.3  # of close-ups
CROP_SIDE_RADII = 5.0
FIRST_PIN_OWNER = 100


@dataclass(frozen=True)
class BallLabel:
    x: float
    y: float
    radius_px: float
    name: str
    visible: float  # the share of the disc that is neither hidden nor outside the picture


@dataclass(frozen=True)
class PinLabel:
    x: float
    y: float
    box: tuple[float, float, float, float]
    name: str
    standing: bool
    visible: float


@dataclass(frozen=True)
class Still:
    bgr: Picture
    scheme: str
    balls: list[BallLabel]
    pins: list[PinLabel]


def render_tile(seed: int, size_px: int = 192, ball_radius_px: float = 7.0) -> Still:
    """A piece of a table, with balls 0.6 to 1.6 times the nominal radius."""
    rng = Random(f"tile {seed}")
    radius_px = ball_radius_px * rng.triangular(0.6, 1.6, 0.9)
    scheme = rng.choices(list(SCHEME_WEIGHTS), list(SCHEME_WEIGHTS.values()))[0]
    stage = _Stage(rng, scheme, size_px, radius_px, overhang_radii=4.0)
    if stage.scheme != "skittles" and rng.random() < PACK_SHARE:
        stage.add_cluster()
    if rng.random() < 0.3:
        stage.add_ball_in_jaws()
    for _ in range(rng.choice([0, 3, 5, 7, 9, 12, 16])):
        stage.add_ball(stage.any_place())
    if stage.scheme == "skittles" or rng.random() < 0.06:
        for name in 2 * PIN_NAMES:
            stage.add_pin(stage.any_place(), plain_name(name))
    return stage.shoot(busy=True)


def render_crop(seed: int, scheme: str) -> Still:
    """One ball, listed first, in the middle of a picture that may hold its neighbours."""
    rng = Random(f"crop {seed}")
    radius_px = 4 * 3.5 ** rng.random()
    stage = _Stage(
        rng, scheme, round(CROP_SIDE_RADII * radius_px), radius_px, overhang_radii=-1.0, spread=any_spread(rng)
    )
    stage.add_ball(stage.middle, rng.choice(list(SCHEMES[scheme])))
    for _ in range(rng.choice([0, 0, 0, 1, 2, 6])):
        stage.add_ball(stage.beside(stage.middle))
    return stage.shoot(busy=rng.random() < 0.2, dark_room=rng.random() < DARK_ROOM_SHARE)


def _onto_table(table: TableShape, place: Point, overhang: float) -> Point:
    x, y = place
    return min(max(x, -overhang), table.length + overhang), min(max(y, -overhang), table.width + overhang)


def _any_camera(rng: Random, target: Vec, size_px: int, px_per_mm: float) -> Pinhole:
    overhead = rng.random() < OVERHEAD_SHARE
    elevation = math.radians(rng.uniform(62, 89.9) if overhead else rng.triangular(12, 62, 28))
    square_on = rng.randrange(4) * math.pi / 2 + rng.gauss(0, 0.12)
    level = heading(square_on if rng.random() < 0.65 else rng.uniform(0, math.tau))
    distance = rng.uniform(1800, 5000)
    position = along(target, along(scaled(level, -math.cos(elevation)), UP, math.sin(elevation)), distance)
    up = heading(square_on) if overhead else along(UP, heading(rng.uniform(0, math.tau)), 0.05)
    return looking_at(position, target, up, px_per_mm * distance, (size_px, size_px), 0.0)


class _Stage:
    """A patch of table that is filled with things and then photographed."""

    def __init__(
        self, rng: Random, scheme: str, size_px: int, radius_px: float, overhang_radii: float, spread: float = 1.0
    ) -> None:
        self.rng, self.scheme, self.radius_px = rng, scheme, radius_px
        self.table = TABLES["12ft" if scheme == "snooker" else rng.choice(["7ft", "9ft"])]
        self.radius = self.table.ball_radius
        self.reach = size_px / 2 / radius_px * self.radius
        anywhere = (self.table.length * rng.uniform(-0.04, 1.04), self.table.width * rng.uniform(-0.04, 1.04))
        self.middle = _onto_table(self.table, anywhere, overhang_radii * self.radius)
        target = raised(scatter(rng, self.middle, 0.5 * self.radius / radius_px), self.radius)
        self.camera = _any_camera(rng, target, size_px, radius_px / self.radius)
        self.paints, self.pin_style = paint_set(scheme, rng, spread), any_pin_style(rng)
        self.cloth = random_cloth(rng, "green") if scheme == "snooker" and rng.random() < SNOOKER_ON_GREEN else None
        self.camouflaged: list[str] = []
        if rng.random() < CAMOUFLAGE_SHARE:
            hue = rng.choice([hue for hue in ("green", "green", "blue", "red") if hue in SCHEMES[scheme].values()])
            self.camouflaged = [name for name, other in SCHEMES[scheme].items() if other == hue]
            paint, lighter = self.paints[self.camouflaged[0]].body, rng.uniform(0.85, 1.35)
            self.cloth = vec(min(255.0, max(0.0, level * lighter + rng.gauss(6, 10))) for level in paint)
        self.balls: list[tuple[str, Sphere]] = []
        self.pins: list[tuple[str, Vec, Vec]] = []
        self.props: list[Rod] = []

    def any_place(self) -> Point:
        if self.balls and self.rng.random() < 0.2:
            return self.beside(self.rng.choice(self.balls)[1].centre[:2])
        for _ in range(3):  # a place that is still off the table ends up against a cushion
            place = scatter(self.rng, self.middle, 1.15 * self.reach)
            if beyond_noses(self.table, *place) < -self.radius:
                break
        return _onto_table(self.table, place, -self.radius)

    def beside(self, place: Point) -> Point:
        gap = self.radius * (2.001 + self.rng.random() ** 3)
        return along(raised(place, 0), heading(self.rng.uniform(0, math.tau)), gap)[:2]

    def add_ball(self, place: Point, name: str | None = None, may_move: bool = True) -> None:
        if beyond_noses(self.table, *place) <= 0.01 - self.radius and self._is_free(place, self.radius):
            self._put_ball(place, name, may_move)

    def add_ball_in_jaws(self) -> None:
        pocket = nearest_pocket(self.table, *self.middle)
        depth = self.rng.uniform(-self.radius, pocket.hole_depth - pocket.half_width)
        place = pocket_point(pocket, depth, self.rng.uniform(-0.8, 0.8) * (pocket.half_width - self.radius))
        if self._is_free(place, self.radius):
            self._put_ball(place, None, may_move=False)

    def _put_ball(self, place: Point, name: str | None, may_move: bool) -> None:
        rng = self.rng
        if not name and self.camouflaged and rng.random() < 0.3:
            name = rng.choice(self.camouflaged)
        name = name or ("red" if self.scheme == "snooker" and rng.random() < 0.55 else rng.choice(list(self.paints)))
        moving = may_move and rng.random() < 0.12
        travel = scaled(heading(rng.uniform(0, math.tau)), self.radius * rng.uniform(0.1, 1.2)) if moving else ZERO
        centre, axes = raised(place, self.radius), any_orientation(rng)
        self.balls.append((name, Sphere(centre, travel, self.radius, *axes, self.paints[name], len(self.balls))))

    def add_cluster(self) -> None:
        """A rack, whole or partly broken up."""
        rng = self.rng
        apex, turn = raised(scatter(rng, self.middle, 0.6 * self.reach), 0), rng.randrange(4) * math.pi / 2
        looseness, share = rng.choice([0, 0, 0.1, 0.5]), rng.choice([1, 1, 0.8, 0.5])
        pitch, diamond = self.radius * (2.002 + looseness), rng.random() < 0.35
        name = "red" if self.scheme == "snooker" else None
        if not looseness and rng.random() < 0.2:
            self.props += triangle(rng, apex, turn, self.radius)
        for one in range(3 if diamond else 5):
            for other in range(3 if diamond else 5 - one):
                place = along(
                    along(apex, heading(turn + math.pi / 6), one * pitch), heading(turn - math.pi / 6), other * pitch
                )
                if rng.random() < share:
                    self.add_ball(scatter(rng, place[:2], looseness * self.radius / 2), name, may_move=False)
        if name:
            self.add_ball(along(apex, heading(turn), -2.05 * self.radius)[:2], "pink", may_move=False)

    def add_pin(self, place: Point, name: str) -> None:
        base, top = self.pin_style.ends(place, self.rng.uniform(0, math.tau), float(self.rng.random() < 0.35))
        clearance = self.pin_style.radius
        if all(
            beyond_noses(self.table, x, y) < -clearance and self._is_free((x, y), clearance) for x, y, _ in (base, top)
        ):
            self.pins.append((name, base, top))

    def _is_free(self, place: Point, radius: float) -> bool:
        taken = [ball.centre for _, ball in self.balls] + [end for _, *ends in self.pins for end in ends]
        return all(math.dist(place, other[:2]) >= radius + self.radius for other in taken)

    def shoot(self, busy: bool, dark_room: bool = False) -> Still:
        rng = self.rng
        venue = (
            dark_venue(rng, self.table, self.middle, self.camera)
            if dark_room
            else random_venue(rng, self.table, self.cloth)
        )
        light = venue.light._replace(shadow=rng.uniform(0, 0.35)) if rng.random() < FAINT_SHADOW_SHARE else venue.light
        canvas = venue.canvas(self.camera)
        solids: list[Solid] = [*self.props, *(ball for _, ball in self.balls)]
        for owner, (name, base, top) in enumerate(self.pins, FIRST_PIN_OWNER):
            solids += self.pin_style.rods(name, base, top, owner)
        if busy:
            canvas.stain(cloth_marks(rng, self.table, self.middle, self.reach))
            if self.balls and rng.random() < ON_A_LINE_SHARE:
                canvas.stain(lines_through(rng, self.table, self._any_spot()))
            if rng.random() < 0.15:
                lettering(canvas, rng, self.radius_px)
            solids += self._people()
        canvas.draw(solids, light)
        areas = np.bincount(canvas.owners[canvas.owners >= 0], minlength=FIRST_PIN_OWNER)
        balls = [self._ball_label(name, ball, int(areas[ball.owner])) for name, ball in self.balls]
        pins = [self._pin_label(canvas, owner, *pin) for owner, pin in enumerate(self.pins, FIRST_PIN_OWNER)]
        colours = exposed_for_the_room(canvas.colours, rng) if dark_room else canvas.colours
        return Still(degrade(colours, rng, self.radius_px), self.scheme, balls, pins)

    def _any_spot(self) -> Point:
        hard_to_see = [ball for name, ball in self.balls if name in self.camouflaged]
        ball = self.rng.choice(hard_to_see or [ball for _, ball in self.balls])
        return self.rng.choice([ball.centre[:2], self.middle])

    def _people(self) -> list[Rod]:
        cue_ball = next((ball.centre[:2] for name, ball in self.balls if name == "cue"), None)
        return people_and_chalk(self.rng, self.table, self.middle, self.reach, cue_ball)

    def _ball_label(self, name: str, ball: Sphere, area_px: int) -> BallLabel:
        radius_px = self.camera.radius_px(ball.centre, ball.radius)
        visible = min(1.0, area_px / (math.pi * radius_px**2))
        return BallLabel(*project(self.camera, ball.centre), radius_px, name, visible)

    def _pin_label(self, canvas: FrameBuffer, owner: int, name: str, base: Vec, top: Vec) -> PinLabel:
        points = np.array([project(self.camera, mix(base, top, share)) for share in np.linspace(0, 1, 11)])
        margin = self.camera.radius_px(base, self.pin_style.radius)
        (left, upper), (right, lower) = (points.min(0) - margin).tolist(), (points.max(0) + margin).tolist()
        side = self.camera.size_wh[0]
        seen = [
            0 <= x < side and 0 <= y < side and canvas.owners[y, x] == owner
            for x, y in points[1:-1].round().astype(int)
        ]
        x, y = points[5].tolist()
        return PinLabel(x, y, (left, upper, right, lower), name, top[2] > base[2] + 1, float(np.mean(seen)))
