"""What a real player's cut-out does at the table. It is flat and stiff: only its cue slides, through the bridge."""

import math
from collections.abc import Callable
from dataclasses import replace

from models.scene.acts import LIFT_S, PUSH_SPEEDS, ROLL_S, note_handling, rolled
from models.scene.cutouts import Cutout
from models.scene.drawing.camera import project
from models.scene.gestures import CARRY_HEIGHT_MM, GRIP_S, HAND_SPEED, STAY_DOWN_S, Swing
from models.scene.motion.strokes import Simulation, Strike, play
from models.scene.script import Script
from models.scene.vectors import UP, Picture, Point, Vec, along, bearing, dot, heading, mix, smoothstep, sub

COME_S, AWAY_RADII = 0.8, 70.0  # it slides into the picture from this far behind
AIMING_S = (1.0, 2.0)  # down on the shot, before the stroke


def strike(script: Script, cutout: Cutout, stroke: Strike) -> None:
    aiming_s, ahead = script.rng.uniform(*AIMING_S), heading(stroke.direction)
    swing = Swing.at_cue_ball(script, stroke, script.now + COME_S + aiming_s, aiming_s)
    address = swing.tip(script.now)

    def slide(t: float) -> float:
        return dot(sub(swing.tip(t), address), ahead) / swing.radius

    gone = _show(script, cutout, swing.hit + STAY_DOWN_S, lambda _: address, stroke.direction, slide)
    script.now = swing.hit
    script.roll(play(script.table, script.poses, stroke), "")
    script.now = max(script.now, gone)


def roll(script: Script, cutout: Cutout, outcome: Simulation) -> None:
    """`outcome` is from `acts.release`."""
    stroke, pose, start = outcome.stroke, script.poses["cue"], script.now + COME_S + GRIP_S
    push_mm = math.dist(pose.position, outcome.before["cue"].position)

    def pushed_mm(t: float) -> float:
        return push_mm * min(max(t - start, 0) / ROLL_S, 1) ** 2

    def grip(t: float) -> Vec:
        return along(pose.position, heading(stroke.direction), pushed_mm(t))

    gone = _show(script, cutout, start + ROLL_S, grip, stroke.direction + script.rng.uniform(-1, 1))
    script.move("cue", start, lambda t: rolled(script, "cue", pose, stroke.direction, pushed_mm(t)))
    script.now = start + ROLL_S
    script.roll(outcome, "cue", kind="handling")
    script.shots[-1] = replace(script.shots[-1], start=start)
    script.now = max(script.now, gone)


def carry(script: Script, cutout: Cutout, place: Point) -> None:
    pose, goal, start = script.poses["cue"], script.resting("cue", place), script.now + COME_S + GRIP_S
    seconds = 2 * LIFT_S + math.dist(pose.position, goal.position) / HAND_SPEED

    def grip(t: float) -> Vec:
        share = smoothstep((t - start) / seconds)
        return along(mix(pose.position, goal.position, share), UP, CARRY_HEIGHT_MM * math.sin(math.pi * share))

    gone = _show(script, cutout, start + seconds + GRIP_S, grip, script.rng.uniform(0, math.tau))
    script.move("cue", start, lambda t: pose._replace(position=grip(t)))
    note_handling(script, "cue", start, start + seconds, {"cue": goal})
    script.settle("cue", goal, start + seconds)
    script.now = gone


def push(script: Script, cutout: Cutout, place: Point) -> None:
    """With the side of the shaft."""
    pose, radius, start = script.poses["cue"], script.table.radius_of("cue"), script.now + COME_S + LIFT_S
    direction, distance = bearing(pose.position[:2], place), math.dist(pose.position[:2], place)
    facing, seconds = direction + script.rng.choice([-1, 1]) * math.pi / 2, 0.4 + distance / PUSH_SPEEDS[0]
    laid = along(along(pose.position, heading(facing), 2 * radius), heading(direction), -1.3 * radius)

    def pushed_mm(t: float) -> float:
        return distance * smoothstep((t - start) / seconds)

    gone = _show(script, cutout, start + seconds, lambda t: along(laid, heading(direction), pushed_mm(t)), facing)
    script.move("cue", start, lambda t: rolled(script, "cue", pose, direction, pushed_mm(t)))
    end = rolled(script, "cue", pose, direction, distance)
    note_handling(script, "cue", start, start + seconds, {"cue": end})
    script.settle("cue", end, start + seconds)
    script.now = gone


def _show(
    script: Script,
    cutout: Cutout,
    leaves: float,
    anchor: Callable[[float], Vec],
    facing: float,
    slide: Callable[[float], float] = lambda _: 0.0,
) -> float:
    """It comes now, and follows `anchor`. Returns when it has gone."""
    camera, comes, radius = script.camera_at(script.now), script.now, script.table.ball_radius

    def px(point: Vec) -> complex:
        return complex(*project(camera, point))

    def paste(picture: Picture, t: float) -> None:
        point = anchor(t)
        at, away = px(point), 1 - smoothstep((t - comes) / COME_S) + smoothstep((t - leaves) / COME_S)
        way, size = px(along(point, heading(facing), radius)) - at, abs(px(along(point, camera.right, radius)) - at)
        ahead = way / abs(way) * size
        cutout.paste(picture, at - away * AWAY_RADII * ahead, ahead, slide(t) * abs(way) / size)

    script.pastings.append((comes, leaves + COME_S, paste))
    return leaves + COME_S
