"""Which ball the player struck, going by the motion and not by its looks."""

from operator import attrgetter

from vision.tracks.motion import coasts, is_held, runs_free
from vision.tracks.track import Track

TOGETHER_FRAMES = 2


def ball_struck(tracks: list[Track], named_cue: Track | None, radius_mm: float, step_s: float) -> Track | None:
    """The one that is taken for the cue ball, unless the motion speaks against it."""
    movers = sorted(filter(attrgetter("before"), tracks), key=_latest_start)
    free = [track for track in movers if runs_free(track, radius_mm, 2.0) or coasts(track, radius_mm)]
    if not free or _was_hidden(named_cue):
        return named_cue
    first = free[0]
    soon = _latest_start(first) + TOGETHER_FRAMES * step_s
    if not is_held(first) and (named_cue is None or _latest_start(named_cue) >= soon):
        return first
    return named_cue


def _was_hidden(track: Track | None) -> bool:
    return track is not None and (not track.before or is_held(track))


def _latest_start(track: Track) -> float:
    return track.start + track.unsure_s
