"""One player who tries for pots, with no rules, and puts balls back by hand."""

import math
from itertools import product

from models.scene import gestures
from models.scene.motion.aiming import THINNEST_CUT, aim, ghost_ball, is_open, pocket_goal
from models.scene.motion.strokes import Simulation, Strike
from models.scene.play.layouts import at
from models.scene.play.matches import PAUSE_S
from models.scene.script import Script
from models.scene.table import pockets
from models.scene.vectors import Point, bearing

BALLS = ("cue", "1", "2", "3", "4", "5", "6")
FEWEST_BALLS = 3  # then the others are put back
ROOM_RADII = 5.0  # round a ball that is put down
AIM_ERROR_RADII = 0.06  # at the ball that is aimed at
SPEEDS = (1000.0, 3200.0)  # mm/s
FOLLOWS = (-1.2, 1.0)
STEEPEST_ENTRY = math.radians(50)  # from a pocket's axis; nobody tries a side pocket along its cushion


def practise(script: Script, until_s: float) -> None:
    for name in BALLS:
        script.lay_out({name: free_place(script)})
    script.wait(PAUSE_S)
    while script.now < until_s:
        wanted = BALLS if len(script.poses) < FEWEST_BALLS else ("cue",)
        for name in (name for name in wanted if name not in script.poses):
            gestures.carry(script, {name: free_place(script)})
        while not (pots := _open_pots(script)):
            gestures.carry(script, {script.rng.choice(list(script.poses)): free_place(script)})
        attempt(script, *script.rng.choice(pots))


def attempt(script: Script, ball: str, pocket: str, error_radii: float = AIM_ERROR_RADII) -> Simulation:
    table, rng = script.table, script.rng
    cue, place = (script.poses[name].position[:2] for name in ("cue", ball))
    error = rng.gauss(0, error_radii * table.ball_radius / math.dist(cue, place))
    direction = aim(table, cue, place, pocket_goal(table, pocket)) + error
    outcome = gestures.strike(script, Strike(direction, rng.uniform(*SPEEDS), rng.uniform(*FOLLOWS)), "attempt")
    script.shots[-1].measures["pocket"] = pocket
    script.wait(PAUSE_S)
    return outcome


def _open_pots(script: Script) -> list[tuple[str, str]]:
    """Each ball with each pocket that it can be cut at."""
    table, places = script.table, {name: pose.position[:2] for name, pose in script.poses.items()}
    pots = []
    for ball, (name, pocket) in product((ball for ball in places if ball != "cue"), pockets(table).items()):
        goal = pocket_goal(table, name)
        ghost, way = ghost_ball(table, places[ball], goal), bearing(places[ball], goal)
        can_cut = math.cos(bearing(places["cue"], ghost) - way) > math.cos(THINNEST_CUT)
        can_enter = math.cos(bearing((0, 0), pocket.outward) - way) > math.cos(STEEPEST_ENTRY)
        if can_cut and can_enter and is_open(table, places, ball, goal):
            pots.append((ball, name))
    return pots


def free_place(script: Script) -> Point:
    table, rng = script.table, script.rng
    while True:
        place = at(table, rng.uniform(0.06, 0.94), rng.uniform(0.12, 0.88))
        if all(math.dist(place, pose.position[:2]) > ROOM_RADII * table.ball_radius for pose in script.poses.values()):
            return place
