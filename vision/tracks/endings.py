"""Where the blobs of a ball that no look found cease to be its own, and by which exit it left, if any."""

from dataclasses import replace

import numpy as np

from vision.arrays import Floats, length, unit
from vision.bed import Bed
from vision.observe.episode import Episode
from vision.tracks.exits import JUMP_MM_S, MOUTH_RADII, PLAIN_EXIT_COST, Exit, likeliest_exit, pocket_exit
from vision.tracks.linking import LAST_STEPS, LOST_COST
from vision.tracks.motion import TELLING_BLOBS
from vision.tracks.players import HIDING_RADII, is_hidden, was_put_down
from vision.tracks.track import PLAIN, Track

POCKET_DEPTH_RADII = 4.2  # behind the nose line
FLIGHT_ERROR = 0.35  # of its velocity: a ball in the air keeps its course
OVER_A_POCKET_MM_S = 1500.0  # a slower ball falls in, though from the side its fall looks like going on
SPOT_RADII = 0.5  # no ball that was struck comes back this near by itself
RATTLE_S = 0.3
FETCHED_S = 2.0  # a ball that ran into a pocket, and is next seen this much later, was put back by hand


def split_at_a_pocket(track: Track, episode: Episode, was_vacant: bool) -> list[Track]:
    """Two tracks, if it went unseen into a pocket and a hand put it back: elsewhere, or on the spot that it left."""
    bed = episode.bed
    good = np.union1d([0], np.flatnonzero((track.quality > PLAIN) & bed.holds(track.mm)))
    far_mm, is_spotted = HIDING_RADII * bed.radius_mm, track.shift_radii < SPOT_RADII and was_vacant
    for pause in np.flatnonzero(np.diff(track.t[good]) > FETCHED_S).tolist():
        potted, back = replace(track.part(slice(good[pause] + 1)), after=None), track.part(slice(good[pause + 1], None))
        way = pocket_exit(bed, potted.mm[-1], potted.final_velocity())
        dropped = way.cost < PLAIN_EXIT_COST and bed.pocket_distances(back.mm[0])[way.pocket] > far_mm
        if (dropped or is_spotted) and was_put_down(episode, back):
            put_back = Track(None, track.after, back.t, back.mm, back.quality, crowded=1.0)
            return [replace(potted, exit=way) if dropped else potted, put_back]
    return [track]


def ended(track: Track, episode: Episode, step_s: float) -> Track:
    """A ball that the detector did not find is still in view, or was seen to leave the table, or is lost."""
    bed = episode.bed
    if track.after or track.exit:
        return track
    if track.before and _is_still_in_view(track, episode, step_s):
        return replace(track, after=replace(track.before, mm=track.mm[-1], px=np.full(2, np.nan), intact_t=episode.t))
    edge = int(np.flatnonzero(bed.holds(track.mm)).max(initial=0))
    arriving = track.velocity(float(track.t[max(edge - TELLING_BLOBS, 0)]), float(track.t[edge]))
    if edge and _leaps_aside(track.mm[edge : edge + 2], arriving, bed):
        track = track.part(slice(edge + 1))
    if _flew_on(track, edge, bed):
        return replace(track, exit=Exit(None, PLAIN_EXIT_COST / 2, 0.0))
    track = _without_the_rattle(track, edge, bed)
    find = likeliest_exit if length(arriving) > JUMP_MM_S / 2 else pocket_exit  # else what is on the rail is no ball
    way = find(bed, track.mm[-1], track.final_velocity())
    in_the_open = not (episode.cut_short or is_hidden(track.mm[-1], episode.hidden_mm, bed))
    return replace(track, exit=way) if way.cost < (LOST_COST if in_the_open else PLAIN_EXIT_COST) else track


def _is_still_in_view(track: Track, episode: Episode, step_s: float) -> bool:
    """As a blob on the bed, though the detector missed it. One that drops can leave a smear in the pocket's mouth."""
    bed, last = episode.bed, track.mm[-1]
    on_the_bed = bed.holds(last) and bed.pocket_distances(last).min() > MOUTH_RADII * bed.radius_mm
    return bool(on_the_bed and track.t[-1] > episode.t - LAST_STEPS * step_s)


def _leaps_aside(mm: Floats, velocity: Floats, bed: Bed) -> bool:
    """From its last blob on the bed to a glint or a sleeve beyond the cushions."""
    leap = mm[-1] - mm[0]
    return bool(length(leap) - leap @ unit(velocity) > POCKET_DEPTH_RADII * bed.radius_mm)


def _flew_on(track: Track, edge: int, bed: Bed) -> bool:
    """Whether it kept its course from its last blob on the bed to past where any pocket ends."""
    beyond = track.t[edge:][bed.inside_by(track.mm[edge:]).min(axis=1) < -POCKET_DEPTH_RADII * bed.radius_mm]
    if not (edge and len(beyond)):
        return False
    arriving, leaving = track.velocity(*track.t[edge - 1 : edge + 1]), track.velocity(track.t[edge], beyond[0])
    at_a_pocket = bed.pocket_distances(track.mm[edge]).min() < MOUTH_RADII * bed.radius_mm
    least = OVER_A_POCKET_MM_S if at_a_pocket else JUMP_MM_S
    return bool(length(arriving) > np.maximum(least, length(leaving - arriving) / FLIGHT_ERROR))


def _without_the_rattle(track: Track, edge: int, bed: Bed) -> Track:
    """The last blobs of a falling ball stray, and it may stay in view in the pocket. End it where it went in."""
    ranges = bed.pocket_distances(track.mm).min(axis=1) / bed.radius_mm
    kept = track.t[: edge + 2] if ranges[-1] < MOUTH_RADII else track.t
    lately = np.flatnonzero(kept > kept[-1] - RATTLE_S)
    deepest = lately[ranges[lately].argmin()]
    return track.part(slice(max(deepest + 1, 2) if ranges[deepest] < MOUTH_RADII else len(kept)))
