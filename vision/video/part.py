"""One video file, read from any moment as frames with true times."""

import math
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path

import av
from av.container import InputContainer

from referee.errors import InputError
from vision.video.clock import SAME_TIME_S, steady_times
from vision.video.decoding import decode_pictures, decoder_threads, frame_interval_s, lookahead_for, seek
from vision.video.frame import Frame
from vision.video.opening import check_size, ends_mid_packet, open_video, square_pixel_size
from vision.video.thinning import SparePictures

StepAt = Callable[[float], float] | None

MISSING_END_S = 1.0  # headers overstate the length by less than this
SEEK_BACK_S = 2.0  # a usual distance between key frames


@dataclass
class Damage:
    """What reading a file has shown so far."""

    pictures_s: set[float] = field(default_factory=set)  # the times of the damaged ones
    last_s: float | None = None  # of its last picture, once that has been reached


class VideoPart:
    """Its times run from its own first picture."""

    def __init__(self, path: Path, threads: int | None) -> None:
        self.path = path
        self.damage = Damage()
        container, stream = open_video(self.path)
        with container:
            self.step_s = frame_interval_s(stream)
            self._lookahead = lookahead_for(container)
            self.cut_off = container.format.name == "mpegts" and ends_mid_packet(path)
            pictures = decode_pictures(container, stream, self.cut_off)
            first = next(steady_times(pictures, self.step_s, self._lookahead), None)
            if first is None:
                raise InputError(f"{self.path} holds no picture that can be decoded: copy or record the video again.")
            picture = first.item[0]
            self.origin_s, self._rotation = first.t, picture.rotation
            self._unturned_wh = square_pixel_size(picture, stream)
            check_size(self.path, *self._unturned_wh)
            self.size_wh = Frame.from_av(picture, 0, self._rotation, self._unturned_wh).size_wh
            self.duration_s = max(_stated_end_s(container, stream) - self.origin_s, 0.0)  # 0: the file doesn't say
        self._threads = threads or decoder_threads(self.size_wh, self.step_s)

    @property
    def faults(self) -> list[str]:
        """What was wrong, as far as it has been read."""
        damaged, last_s, faults = self.damage.pictures_s, self.damage.last_s, []
        if damaged:
            places = "one picture" if len(damaged) == 1 else f"{len(damaged)} pictures"
            faults.append(f"is damaged in {places}, first at {min(damaged):.1f} s")
        if last_s is not None and last_s + self.step_s < self.duration_s - MISSING_END_S:
            faults.append(f"is cut short: only {last_s:.1f} s of its {self.duration_s:.1f} s could be read")
        elif last_s is not None and self.cut_off:
            faults.append(f"is cut short, as by a power cut: it ends at {last_s:.1f} s")
        return faults

    def between(self, start_s: float, end_s: float = math.inf, step_at: StepAt = None) -> Generator[Frame, None, None]:
        """The frames on show from `start_s` to `end_s`, in order. `step_at` says how far apart they may be."""
        on_show: Frame | None = None
        last_s = 0.0
        with closing(self._from_before(start_s, step_at)) as frames:
            for frame in frames:
                last_s = frame.t
                if frame.damaged and frame.t >= start_s:
                    self.damage.pictures_s.add(round(frame.t, 3))
                if frame.t <= start_s + SAME_TIME_S:
                    on_show = frame
                    continue
                if on_show is not None:
                    yield on_show
                    on_show = None
                if frame.t > end_s + SAME_TIME_S:
                    return
                yield frame
        self.damage.last_s = last_s
        if on_show is not None:
            yield on_show

    def _from_before(self, start_s: float, step_at: StepAt) -> Generator[Frame, None, None]:
        """Some containers seek to a picture that can't be decoded alone, so go further back until one can."""
        back_s = 0.0
        while start_s - back_s > SEEK_BACK_S and back_s < 32 * SEEK_BACK_S:
            with closing(self._read(start_s - back_s, step_at)) as frames:
                first = next(frames, None)
                if first is not None and first.t <= start_s:
                    yield first
                    yield from frames
                    return
            back_s = 2 * back_s + SEEK_BACK_S
        yield from self._read(None, step_at)

    def _read(self, seek_s: float | None, step_at: StepAt) -> Generator[Frame, None, None]:
        container, stream = open_video(self.path)
        with container:
            stream.codec_context.thread_type, stream.codec_context.thread_count = "AUTO", self._threads
            if seek_s is not None and not seek(container, stream, self.origin_s + seek_s):
                return
            spares = SparePictures(lambda stamp_s: step_at(stamp_s - self.origin_s)) if step_at else None
            pictures = decode_pictures(container, stream, self.cut_off, spares)
            for timed in steady_times(pictures, self.step_s, self._lookahead):
                picture, after_loss = timed.item
                if seek_s is not None and picture.pts is None:
                    return  # with no stamps, only counting from the start tells the time
                frame = Frame.from_av(picture, timed.t - self.origin_s, self._rotation, self._unturned_wh)
                frame.damaged |= after_loss or timed.spliced
                yield frame


def _stated_end_s(container: InputContainer, stream: av.VideoStream) -> float:
    """Where the header says that the pictures end, on the file's own clock. The sound may run longer."""
    if stream.time_base and container.format.name == "avi":
        return float(stream.frames * stream.time_base)
    if stream.time_base and stream.duration:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base)
    with suppress(KeyError, ValueError):
        hours, minutes, seconds = map(float, stream.metadata["DURATION"].split(":"))
        return 3600 * hours + 60 * minutes + seconds
    return (container.duration or 0) / av.time_base
