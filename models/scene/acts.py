"""What a `Person` does at the table. Each act starts when both the person and the script are ready."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace

from models.scene.drawing.figure import Posture
from models.scene.drawing.props import BRIDGE_MM, CUE_LENGTH_MM, triangle
from models.scene.drawing.shapes import Rod
from models.scene.gestures import ADDRESS_MM, CARRY_HEIGHT_MM, GRIP_S, Swing
from models.scene.motion.strokes import Pose, Simulation, Strike, is_pin, play
from models.scene.people import LEAN_S, Person
from models.scene.script import Aside, Script, TrueShot
from models.scene.vectors import UP, Point, Vec, along, bearing, clamp, heading, raised, rotated, smoothstep, sub

STANCE_MM = 1250.0  # from the cue ball back to the feet
FEATHER_S, FEATHER_MM = 0.7, 70.0  # one practice swing
BACKSWING_S = 0.7
LIFT_S = 0.3
ROLL_S = 0.25  # a hand is on a ball that it rolls for this long
PUSH_SPEEDS = (150.0, 400.0)  # mm/s
RACK_SLIDE_MM = 90.0  # the triangle is filled this far behind its place
HANDFUL = 3  # balls


@contextmanager
def aside(person: Person, what: str) -> Iterator[None]:
    """Lists what is done inside it among the things that happened between shots."""
    person.begin()
    start = person.free_at
    yield
    person.finish()
    person.script.asides.append(Aside(what, start, person.script.now))


def strike(person: Person, stroke: Strike, tag: str) -> Simulation:
    script = person.script
    outcome = play(script.table, script.poses, stroke)
    swing = address(person, stroke)
    down = person.posture
    person.act(BACKSWING_S + script.rng.uniform(0.3, 1.0), lambda t: _cueing(down, swing.tip(t)))
    person.stand()
    script.now, script.player = swing.hit, person.looks
    script.roll(outcome, tag)
    return outcome


def address(person: Person, stroke: Strike) -> Swing:
    """Get down on the cue ball and make a few practice swings. Returns the swing that would come next."""
    script, direction = person.script, stroke.direction
    person.begin()
    person.step_up(script.poses["cue"].position[:2], direction, STANCE_MM)
    feathers, start = script.rng.randint(1, 3), person.free_at + LEAN_S
    swing = Swing.at_cue_ball(script, stroke, start + feathers * FEATHER_S + BACKSWING_S, BACKSWING_S)
    ahead, left, tip = heading(direction), heading(direction + math.pi / 2), swing.tip_at(ADDRESS_MM)
    down = person.posture._replace(
        neck=along(along(along(swing.ball, ahead, -850.0), left, 30.0), UP, 270.0 + 3 * swing.lift),
        hand=along(along(along(swing.ball, ahead, -BRIDGE_MM), left, 22.0), UP, 6.0 + swing.lift),
        curl=0.35,
        tip=tip,
        butt=along(along(tip, ahead, -CUE_LENGTH_MM), UP, CUE_LENGTH_MM * swing.rise),
        grip_mm=1200.0,
    )
    person.shift(down, LEAN_S)

    def feathering(t: float) -> Posture:
        return _cueing(down, swing.tip_at(ADDRESS_MM + FEATHER_MM * math.sin(math.pi * (t - start) / FEATHER_S) ** 2))

    person.act(feathers * FEATHER_S, feathering)
    return swing


def _cueing(posture: Posture, tip: Vec) -> Posture:
    return posture._replace(tip=tip, butt=along(posture.butt, sub(tip, posture.tip), 1.0))


def point(person: Person, place: Point) -> None:
    """Hold the cue's tip over a ball or a pocket."""
    person.step_up_to(place)
    tip = raised(place, person.script.rng.uniform(80, 200))
    butt = person.posture.offset(-350, -250, 450)
    person.shift(person.posture._replace(tip=tip, butt=butt, grip_mm=min(math.dist(tip, butt), 1250.0)), LEAN_S)
    person.pause(person.script.rng.uniform(0.5, 1.5))
    person.stand()


def chalk(person: Person) -> None:
    person.stand()
    upright = person.posture
    tip = upright.offset(330, 0, 480)
    held = upright._replace(tip=tip, butt=upright.offset(-200, -500, -700), hand=along(tip, UP, 25.0), grip_mm=250.0)
    person.shift(held, 0.5)
    person.act(1.2, lambda t: held._replace(hand=along(held.hand, heading(t * 20), 15.0)))
    person.stand()


def pick_up(person: Person, name: str) -> None:
    """Take a thing from the table. It stays in the hand until it is put down or put away."""
    script = person.script
    pose = script.poses[name]
    person.step_up_to(pose.position[:2])
    _lower_hand(person, name, pose.position)
    _hold(person, name, pose)
    note_handling(script, name, person.free_at, person.free_at + LIFT_S, {name: None})
    _raise_hand(person)


def fetch(person: Person, name: str, pocket: Point) -> None:
    """Take a ball out of a pocket."""
    person.step_up_to(pocket)
    _lower_hand(person, name, raised(pocket, 0.0))
    _hold(person, name, person.script.resting(name, pocket))
    _raise_hand(person)


def put_down(person: Person, name: str, place: Point) -> None:
    script = person.script
    pose = script.resting(name, place)
    _hold(person, name, pose)
    person.step_up_to(place)
    _lower_hand(person, name, pose.position)
    note_handling(script, name, person.free_at - GRIP_S - LIFT_S, person.free_at, {name: pose})
    script.settle(name, pose, person.free_at)
    _raise_hand(person)


def put_away(person: Person, name: str) -> None:
    person.stand()
    person.script.settle(name, None, person.free_at)


def release(script: Script, name: str, direction: float, speed: float) -> Simulation | None:
    """How a ball runs once the hand that rolls it lets go. None if it would meet another, or drop."""
    released = rolled(script, name, script.poses[name], direction, speed * ROLL_S / 2)
    stroke = Strike(direction, speed, 1.0, ball=name)
    outcome = play(script.table, script.poses | {name: released}, stroke)
    events = outcome.events + play(script.table, script.poses, stroke).events
    return None if any(event.type != "cushion" or event.t < ROLL_S for event in events) else outcome


def roll(person: Person, name: str, direction: float, speed: float) -> bool:
    """Send a ball off along the cloth by hand. False, with nothing done, if it has no `release`."""
    script = person.script
    if (outcome := release(script, name, direction, speed)) is None:
        return False
    pose, released, push_mm = script.poses[name], outcome.before[name], speed * ROLL_S / 2
    person.step_up_to(pose.position[:2])
    _lower_hand(person, name, pose.position)
    start = person.free_at
    person.shift(person.reaching(_knuckles(person, name, released.position)), ROLL_S, lambda share: share**2)
    script.move(name, start, lambda t: rolled(script, name, pose, direction, push_mm * ((t - start) / ROLL_S) ** 2))
    script.now = person.free_at
    script.roll(outcome, name, kind="handling")
    script.shots[-1] = replace(script.shots[-1], start=start)
    _raise_hand(person)
    person.stand()
    return True


def push(person: Person, name: str, place: Point) -> None:
    """Roll a ball a short way with the side of the cue's shaft."""
    script = person.script
    pose, radius = script.poses[name], script.table.radius_of(name)
    direction, distance = bearing(pose.position[:2], place), math.dist(pose.position[:2], place)
    facing = direction + script.rng.choice([-1, 1]) * math.pi / 2
    person.step_up(pose.position[:2], facing, STANCE_MM * 0.7)
    tip = along(along(pose.position, heading(facing), 70.0), heading(direction), -radius - 8.0)
    butt = along(along(tip, heading(facing), -CUE_LENGTH_MM), UP, 330.0)
    laid = person.posture._replace(neck=person.posture.offset(230, 0, 640), tip=tip, butt=butt, grip_mm=1000.0)
    person.shift(laid._replace(tip=along(tip, UP, CARRY_HEIGHT_MM)), LEAN_S)
    person.shift(laid, LIFT_S)
    start, seconds = person.free_at, 0.4 + distance / script.rng.uniform(*PUSH_SPEEDS)

    def pushed(t: float) -> Pose:
        return rolled(script, name, pose, direction, distance * smoothstep((t - start) / seconds))

    person.shift(_cueing(laid, along(tip, heading(direction), distance)), seconds)
    script.move(name, start, pushed)
    note_handling(script, name, start, person.free_at, {name: pushed(person.free_at)})
    script.settle(name, pushed(person.free_at), person.free_at)
    person.shift(_cueing(person.posture, along(person.posture.tip, UP, CARRY_HEIGHT_MM)), LIFT_S)
    person.stand()


def brush(person: Person, name: str) -> None:
    """A passing hand knocks a ball a few centimetres, which is a foul."""
    script = person.script
    ball = script.poses[name].position
    person.begin()
    person.step_up_to(ball[:2])
    facing = person.posture.facing
    touching = along(along(ball, heading(facing), -script.table.ball_radius - 78.0), UP, 28.0)
    person.shift(person.reaching(touching, curl=0.45), LEAN_S)
    script.now, script.player = person.free_at, person.looks
    script.roll(play(script.table, script.poses, Strike(facing, 130.0, 1.0, ball=name)), name, kind="touch")
    person.stand()
    person.finish()


def rack(person: Person, pack: Mapping[str, Point]) -> None:
    """From the foot of the table: fill a triangle, slide it to its place and lift it off."""
    script, radius = person.script, person.table.ball_radius
    apex = raised(min(pack.values()), 0.0)
    frame = triangle(script.rng, apex, 0.0, radius)
    person.step_up(apex[:2], math.pi, 0.0)
    middle = along(apex, heading(0), 6 * radius)
    over = along(along(middle, heading(0), RACK_SLIDE_MM), UP, 3 * radius)
    person.shift(person.reaching(over), LEAN_S)
    laid, names = person.free_at, script.rng.sample(list(pack), len(pack))
    dropped: dict[str, float] = {}
    for first in range(0, len(names), HANDFUL):
        person.shift(person.reaching(person.posture.offset(150, 200, 150)), 0.45)
        person.shift(person.reaching(over), 0.45)
        dropped |= dict.fromkeys(names[first : first + HANDFUL], person.free_at)
    sliding, slide_s = person.free_at, 0.8
    person.shift(person.reaching(along(middle, UP, 3 * radius)), slide_s)
    person.pause(0.5)
    lifting, height = person.free_at, 260.0
    person.shift(person.reaching(along(middle, UP, 3 * radius + height)), LEAN_S)

    def slid(place: Vec, t: float) -> Vec:
        return along(place, heading(0), RACK_SLIDE_MM * (1 - smoothstep((t - sliding) / slide_s)))

    def frame_at(t: float) -> list[Rod]:
        lift = height * (smoothstep((t - lifting) / LEAN_S) + 1 - clamp((t - laid + LIFT_S) / LIFT_S))
        return [r._replace(start=along(slid(r.start, t), UP, lift), end=along(slid(r.end, t), UP, lift)) for r in frame]

    def drop_in(name: str, pose: Pose) -> None:
        script.move(name, dropped[name], lambda t: pose._replace(position=slid(pose.position, t)))
        script.settle(name, pose, lifting)

    poses = {name: script.resting(name, place) for name, place in pack.items()}
    note_handling(script, " ".join(pack), laid, lifting, poses)
    for name, pose in poses.items():
        drop_in(name, pose)
    script.show(laid - LIFT_S, person.free_at, frame_at)
    person.stand()


def _knuckles(person: Person, name: str, held: Vec) -> Vec:
    height = 48.0 + (person.script.pin_style.height - 20 if is_pin(name) else 0.0)
    return along(along(held, heading(person.posture.facing), -18.0), UP, height)


def _lower_hand(person: Person, name: str, position: Vec) -> None:
    knuckles = _knuckles(person, name, position)
    person.shift(person.reaching(along(knuckles, UP, CARRY_HEIGHT_MM)), LEAN_S)
    person.shift(person.reaching(knuckles), LIFT_S)
    person.pause(GRIP_S)


def _raise_hand(person: Person) -> None:
    person.shift(person.reaching(along(person.posture.hand, UP, CARRY_HEIGHT_MM)), LIFT_S)


def _hold(person: Person, name: str, pose: Pose) -> None:
    drop_mm = _knuckles(person, name, (0.0, 0.0, 0.0))[2]

    def in_hand(t: float) -> Pose:
        posture = person.posture_at(t)
        return pose._replace(position=along(along(posture.hand, heading(posture.facing), 18.0), UP, -drop_mm))

    person.script.move(name, person.free_at, in_hand)


def rolled(script: Script, name: str, pose: Pose, direction: float, distance_mm: float) -> Pose:
    axle, angle = heading(direction + math.pi / 2), distance_mm / script.table.radius_of(name)
    position = along(pose.position, heading(direction), distance_mm)
    return Pose(position, rotated(pose.pole, axle, angle), rotated(pose.face, axle, angle))


def note_handling(script: Script, tag: str, start: float, end: float, changes: Mapping[str, Pose | None]) -> None:
    before = script.poses
    script.poses = {name: pose for name, pose in {**before, **changes}.items() if pose}
    script.shots.append(TrueShot("handling", tag, start, end, before, dict(script.poses), []))
