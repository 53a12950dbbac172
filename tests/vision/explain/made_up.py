"""Made-up balls and tracks."""

from dataclasses import replace
from types import SimpleNamespace

import cv2
import numpy as np

from vision.bed import Bed
from vision.explain.report import findings_of
from vision.explain.strokes import find_stroke
from vision.observe.blobs import NO_BLOBS
from vision.observe.canvas import TILE
from vision.observe.cover import cover_of
from vision.observe.episode import Episode, Moment
from vision.observe.pieces import Piece
from vision.table import Calibration
from vision.table.lens import Lens
from vision.tracks.following import TrackSet
from vision.tracks.track import Track

R = 28.5
STEP = 1 / 30
OVERHEAD = Calibration(
    length_mm=2540,
    width_mm=1270,
    ball_radius_mm=R,
    size_wh=(1280, 720),
    lens=Lens(0, 0, 1),
    projection=((0.4, 0, 0, 0), (0, 0.4, 0, 0), (0, 0, -1e-6, 1)),
    errors_mm=(1.5,) * 4,
)
BED = Bed.of(OVERHEAD)
NOBODY = np.zeros((0, 2))


def piece(mm, name=""):
    mm = np.array(mm, float)
    return Piece("ball", mm / 2.5, mm, R / 2.5, 1.0, np.zeros(3), name=name, trusted=True, clear=True, intact_t=99)


def track(name, *knots):
    """A ball that moves in straight lines between (t, x, y) knots, seen on every frame."""
    knots = np.array(knots, float)
    frames = np.arange(0, knots[-1, 0] + 0.3, STEP)
    t = np.append(knots[0, 0], frames[frames > knots[0, 0]])
    mm = np.column_stack([np.interp(t, knots[:, 0], knots[:, axis]) for axis in (1, 2)])
    return Track(piece(mm[0], name), piece(mm[-1], name), t, mm, np.append(0.0, np.ones(len(t) - 1)), name=name)


def slowing(name, start, origin, heading, speed):
    seconds = np.linspace(0, speed / 120, 40)
    runs = speed * seconds - 60 * seconds**2
    return track(name, *np.column_stack([start + seconds, np.array(origin) + runs[:, None] * heading]))


def moment(t, change=100):
    return Moment(t, NO_BLOBS, np.zeros((0, 6)), change, False)


def covering(t, *lines, width_mm=80):
    """A moment in which something lies along each of these lines, given by their two ends."""
    mask = np.zeros((720, 1280), np.uint8)
    for ends in lines:
        cv2.line(mask, *(np.array(ends) / 2.5).astype(int).tolist(), 255, round(width_mm / 2.5))
    lit = mask.reshape(-1, TILE, 1280 // TILE, TILE).any(axis=(1, 3))
    table = SimpleNamespace(canvas=SimpleNamespace(box=(0, 0), step=1), novelty=mask, foreign=mask, lit=lit)
    return replace(moment(t), cover=cover_of(table))


def scene_of(*tracks, resting=(), moments=None):
    moments = moments or [moment(0), moment(20)]
    pieces = [*resting, *(track.before for track in tracks if track.before)]
    episode = Episode(OVERHEAD, pieces, [None] * len(pieces), moments, [], NOBODY, NOBODY, 0.0)
    return TrackSet(episode, STEP, moments, list(resting), list(tracks), [])


def stroke_of(*tracks, **scene):
    """None if it was more likely no stroke."""
    stroke = find_stroke(scene_of(*tracks, **scene))
    return stroke if stroke and stroke.chance > 0.5 else None


def events_of(stroke):
    return findings_of(stroke, []).likeliest()
