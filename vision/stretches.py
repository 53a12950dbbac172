"""One watcher's stretch of a recording, and where it hands over to the next."""

import math
import pickle
from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from vision.memory import give_back_memory
from vision.observations import Observation, ShotSeen
from vision.settings import TableProfile
from vision.table import Calibration
from vision.video.file import VideoFile
from vision.video.thinning import Thinning
from vision.watcher import TableWatcher

LEAD_S = 30.0  # watched before a stretch, to learn the room, the cloth and the balls
LULL_S = 5.0  # with nothing moved for so long, no ball drops late, and two watchers have told of the same strokes
SAME_CORNER_RADII = 1.0  # two calibrations of one view agree to within this
TIDY_EVERY = 6  # observations, or about three shots: memory that is given back takes a few milliseconds to get again


@dataclass(frozen=True)
class Stretch:
    packed: list[tuple[float, bytes]]  # observations, pickled into a tenth of the memory, with their frame's time
    views: list[tuple[float, Calibration | None]]  # each change, with its time
    end_s: float  # infinite, if the video ended
    profile: TableProfile  # as it was then

    def observations(self) -> list[Observation]:
        return [seen for _, each in self.packed for seen in pickle.loads(each)]

    def meets(self, later: "Stretch") -> bool:
        """Whether both had the same table, the same way round, when this one ended."""
        ours = self.profile.calibration
        theirs = next((view for t, view in reversed(later.views) if t <= self.end_s), None)
        if ours is None or theirs is None:
            return ours is theirs
        reach_px = SAME_CORNER_RADII * ours.ball_radius_px(ours.corners_mm).min()
        return ours.length_mm == theirs.length_mm and np.allclose(ours.corners_px, theirs.corners_px, 0, reach_px)

    def then(self, later: "Stretch") -> "Stretch":
        if later.end_s <= self.end_s:
            return self
        rest = [(t, self._news(each)) for t, each in later.packed if t > self.end_s]
        return replace(later, packed=self.packed + rest)

    def _news(self, packed: bytes) -> bytes:
        """Without a late word on a shot from before the lull."""
        since = self.end_s - LULL_S
        news = [seen for seen in pickle.loads(packed) if not isinstance(seen, ShotSeen) or _is_after(seen, since)]
        return pickle.dumps(news)


def _is_after(seen: ShotSeen, t: float) -> bool:
    return (seen.shot.end or 0.0) > t


def watch_stretch(
    video: VideoFile, watcher: TableWatcher, start_s: float, end_s: float, on_frame: Callable[[float], None]
) -> Stretch:
    """From a little before `start_s` until the first lull after `end_s`."""
    packed, views, thinning = list[tuple[float, bytes]](), [(-math.inf, watcher.calibration)], Thinning()
    busy_t = -math.inf
    for frame in video.frames(max(start_s - LEAD_S, 0.0), thinning=thinning):
        if observations := watcher.feed(frame):
            packed.append((frame.t, pickle.dumps(observations)))
            if len(packed) % TIDY_EVERY == 0:
                give_back_memory()
        if watcher.calibration is not views[-1][1]:
            views.append((frame.t, watcher.calibration))
        thinning.allow(frame.t, watcher.coarsest_step_s)
        on_frame(frame.t)
        busy_t = frame.t if observations or watcher.is_busy else busy_t
        if frame.t > max(end_s, busy_t + LULL_S):
            return Stretch(packed, views, frame.t, watcher.profile())
    packed.append((math.inf, pickle.dumps(watcher.finish())))
    return Stretch(packed, views, math.inf, watcher.profile())
