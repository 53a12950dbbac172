"""Which balls dropped? One that the look did not find is gone only as far as its other places were seen empty."""

import math
from dataclasses import replace

import numpy as np

from referee.shots import Event, OffTable, Pot, bare_name
from referee.wording import ball_label
from vision.arrays import Floats
from vision.bed import POCKETS
from vision.explain.assembly import StrokeHypothesis
from vision.explain.free_runs import NONE, FreeRuns, free_runs, launch_at
from vision.explain.questions.answers import Findings, Hypothesis, asked, stamp
from vision.tracks.exits import LEAST_EXIT_COST, PLAIN_EXIT_COST, Exit, pocket_exit, rail_exit
from vision.tracks.motion import is_held
from vision.tracks.players import hidden_since
from vision.tracks.track import Track

MISSED = 0.01  # the chance that a ball in plain view makes neither a detection nor a blob
MISSED_IF_DOUBTFUL = 0.3  # for one that no look saw plainly
SEEN_OUT = 0.9  # that a ball which was followed off the bed stays off it
HIDING_SHARE = (0.15, 0.5)  # of a ball: under less it is still found, and under more never


def pots(stroke: StrokeHypothesis) -> Findings:
    return sum((_fate(stroke, track) for track in stroke.tracks if track.after is None), Findings())


def whereabouts(stroke: StrokeHypothesis, track: Track) -> tuple[FreeRuns, Floats]:
    """The runs of a ball that was not found; and for each, the chance that it would not have been."""
    scene, episode = stroke.scene, stroke.scene.episode
    launch = launch_at(track, len(track.t) - 1, stroke.hit_on(track), scene.bed.radius_mm, scene.step_s)
    runs = free_runs(scene.bed, launch, episode.t)
    spare = any(other.after and other.after.trusted and not (other.before or is_held(other)) for other in scene.tracks)
    missed = MISSED_IF_DOUBTFUL if not (track.before and track.before.trusted) else MISSED
    covered = hidden_since(episode, runs.end_t, runs.end_mm)
    unfound = np.interp(covered, HIDING_SHARE, (max(missed, spare), 1.0))
    return runs, np.where(runs.pocket == NONE, unfound, 1.0)


def _fate(stroke: StrokeHypothesis, track: Track) -> Findings:
    runs, unfound = whereabouts(stroke, track)
    drops, ball = runs.pocket != NONE, ball_label(track.name)
    leaves = float(drops.mean())
    stays = float(unfound[~drops].mean()) if leaves < 1 else 0.0
    ways = [find(stroke.scene.bed, track.mm[-1], track.final_velocity()) for find in (pocket_exit, rail_exit)]
    if track.exit:  # its last blobs show more than a free run knows: the fall itself
        way, seen_out = track.exit, track.exit.cost < PLAIN_EXIT_COST and not stroke.scene.bed.holds(track.mm[-1])
        leaves = max(leaves, SEEN_OUT if seen_out else 0.0, math.exp((LEAST_EXIT_COST - track.exit.cost) / 2))
    else:
        way = _likeliest_pocket(runs, float(track.t[-1])) or ways[0]
    gone = leaves / max(leaves + (1 - leaves) * stays, 1e-9)
    other = ways[1] if way.pocket is not None else ways[0]
    mistaken = gone / (1 + math.exp(2 * (other.cost - way.cost))) if track.exit else 0.0
    rivals = dict(track.others)
    instead = {
        t: rivals[t.before] for t in stroke.tracks if t.before in rivals and bare_name(t.name) != bare_name(track.name)
    }
    share = (gone - mistaken) / (1 + sum(instead.values()))
    return asked(
        f"pot:{track.name}",
        _leaving(stroke, track, way, share),
        *(_leaving(stroke, replace(track, name=each.name), way, share * odds) for each, odds in instead.items()),
        _leaving(stroke, track, other, mistaken),
        Hypothesis(1 - gone, f"{ball} may be hidden, not gone"),
    )


def _likeliest_pocket(runs: FreeRuns, since: float) -> Exit | None:
    if (runs.pocket == NONE).all():
        return None
    pocket = int(np.bincount(runs.pocket[runs.pocket != NONE]).argmax())
    return Exit(pocket, 0.0, max(float(np.median(runs.end_t[runs.pocket == pocket])) - since, 0.0))


def _leaving(stroke: StrokeHypothesis, track: Track, way: Exit, chance: float) -> Hypothesis:
    hits = [hit.t + 2e-3 for hit in stroke.hits if track in (hit.struck, hit.striker)]
    t, ball = max([float(track.t[-1]) + way.travel_s, *hits]), ball_label(track.name)
    event: Event
    if way.pocket is None:
        event = OffTable.model_validate({"ball": track.name, **stamp(stroke.calibration, t, track.mm[-1], chance)})
        return Hypothesis(chance, f"{ball} may have left the table", (event,))
    fields = stamp(stroke.calibration, t, stroke.scene.bed.pockets[way.pocket], chance)
    event = Pot.model_validate({"ball": track.name, "pocket": POCKETS[way.pocket], **fields})
    return Hypothesis(chance, f"{ball} may have dropped{'' if track.exit else ' out of sight'}", (event,))
