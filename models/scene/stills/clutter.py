"""Things on and over a table that are not balls, for a detector to learn to pass by."""

import math
import string
from dataclasses import replace
from random import Random

import cv2

from models.scene.drawing.ballsets import bgr, shade_of
from models.scene.drawing.buffer import FrameBuffer
from models.scene.drawing.props import Outfit, any_colour, chalk
from models.scene.drawing.shapes import Rod, Stain
from models.scene.drawing.venue import line
from models.scene.table import NOSE_HEIGHT_RADII, TableShape, beyond_noses
from models.scene.vectors import UP, Point, along, heading, mix, raised, scaled


def scatter(rng: Random, middle: Point, reach: float) -> Point:
    return middle[0] + rng.uniform(-reach, reach), middle[1] + rng.uniform(-reach, reach)


def cloth_marks(rng: Random, table: TableShape, middle: Point, reach: float) -> list[Stain]:
    """Spots, lines, burns, patches of shade and rack templates."""
    marks = []
    for _ in range(rng.choice([0, 0, 1, 2, 4])):
        colour = rng.choice([shade_of("white", rng), shade_of("black", rng)])
        start, end, kind = scatter(rng, middle, reach), scatter(rng, middle, 2 * reach), rng.random()
        if beyond_noses(table, *start) > 0:
            continue
        if kind < 0.35:
            marks.append(line(start, start, rng.uniform(3, 15), colour, rng.uniform(0.3, 1)))
            marks.append(line(start, start, rng.uniform(1, 4), shade_of("white", rng), rng.random()))
        elif kind < 0.55 and beyond_noses(table, *end) < 0:
            marks.append(line(start, end, rng.uniform(0.7, 2.5), colour, rng.uniform(0.2, 0.9)))
        elif kind < 0.88:
            patch = line(start, scatter(rng, start, 60), rng.uniform(10, 70), colour, rng.uniform(0.05, 0.3))
            marks.append(patch._replace(softness=rng.uniform(12, 60)))
        else:
            marks += _template(rng, start, 2 * table.ball_radius)
    return marks


def lines_through(rng: Random, table: TableShape, spot: Point) -> list[Stain]:
    """A spot on a line across the table, where another line may branch off, as the D does."""
    colour, opacity, width = shade_of("white", rng), rng.uniform(0.2, 0.8), rng.uniform(0.7, 2)
    (x, y), branch = spot, rng.choice([0, -200, 200])
    return [
        line((x, 0), (x, table.width), width, colour, opacity),
        line(spot, (min(max(x + branch, 0), table.length), y), width, colour, opacity),
        line(spot, spot, rng.uniform(2, 6), colour, opacity),
    ]


def _template(rng: Random, apex: Point, pitch: float) -> list[Stain]:
    turn, colour = rng.uniform(0, math.tau), shade_of(rng.choice(["black", "black", "white"]), rng)
    width, opacity = rng.uniform(3, 12), rng.uniform(0.2, 0.95)
    marks = []
    for one, other in ((heading(turn), heading(turn + math.pi / 3)), (heading(turn + math.pi / 3), heading(turn))):
        for row in range(3):
            start = along(raised(apex, 0), one, row * pitch)
            marks.append(line(start[:2], along(start, other, 2 * pitch)[:2], width, colour, opacity))
    return marks


def people_and_chalk(rng: Random, table: TableShape, middle: Point, reach: float, cue_ball: Point | None) -> list[Rod]:
    rods: list[Rod] = []
    player, direction, kind = Outfit.random(rng), rng.uniform(0, math.tau), rng.random()
    if rng.random() < 0.3:
        player = replace(player, glove=shade_of("black", rng))
    place = scatter(rng, middle, reach)
    if kind < 0.26:
        ball = raised(cue_ball if cue_ball and rng.random() < 0.6 else place, table.ball_radius)
        tip = along(ball, heading(direction), -table.ball_radius - 120 * rng.random() ** 2)
        rods += player.cue(tip, direction) + player.stance(ball, direction)
    elif kind < 0.45:
        rods += player.reach(raised(place, rng.uniform(40, 180)), direction, rng.uniform(0.1, 1.9))
    elif kind < 0.5:
        rods += player.cue(raised(place, rng.uniform(40, 200)), direction, rng.uniform(0, 0.6))
    elif kind < 0.54:
        shoulder = along(raised(place, 0), UP, rng.uniform(150, 350))
        rods += player.body(shoulder, direction) + player.reach(along(shoulder, heading(direction), 250), direction, 1)
    if rods and rng.random() < 0.5:
        rods += [_emblem(rng, rod) for rod in rng.choices(rods, k=rng.randint(1, 6))]
    if rng.random() < 0.25:
        place = scatter(rng, middle, reach)
        height = NOSE_HEIGHT_RADII * table.ball_radius if beyond_noses(table, *place) > 0 else 0
        colour = bgr(rng.uniform(140, 220), rng.uniform(0.4, 0.9), rng.uniform(0.4, 0.9))
        rods += chalk(raised(place, height), direction, colour, rng.choice([scaled(colour, 0.7), any_colour(rng)]))
    return rods


def _emblem(rng: Random, limb: Rod) -> Rod:
    """A maker's mark on a glove, a ring, a watch or a badge."""
    radius = min(limb.start_radius, rng.uniform(4, 16))
    start = along(mix(limb.start, limb.end, rng.random()), UP, limb.start_radius - 0.5 * radius)
    end = along(start, heading(rng.uniform(0, math.tau)), rng.uniform(0.5, 3) * radius)
    return Rod(start, end, radius, radius, rng.choice([shade_of("white", rng), any_colour(rng)]))


def lettering(canvas: FrameBuffer, rng: Random, ball_radius_px: float) -> None:
    """A sponsor's name or a caption."""
    width, height = canvas.camera.size_wh
    text = "".join(rng.choices(string.ascii_letters + "OOoo00689@.", k=rng.randint(2, 10)))
    layer, origin = canvas.colours.clip(0, 255).astype("uint8"), (rng.randrange(-20, width), rng.randrange(height))
    colour = rng.choice([shade_of("white", rng), shade_of("black", rng), any_colour(rng)])
    scale, opacity = ball_radius_px * rng.uniform(0.04, 0.14), rng.uniform(0.3, 1)
    cv2.putText(layer, text, origin, cv2.FONT_HERSHEY_SIMPLEX, scale, colour, rng.randint(1, 2), cv2.LINE_AA)
    canvas.colours += (layer - canvas.colours) * opacity
