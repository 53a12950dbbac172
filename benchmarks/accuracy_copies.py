"""Altered copies of labelled clips, to show whether accuracy carries over to other cameras."""

import hashlib
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from benchmarks.accuracy_labels import Labels, Point
from service.outputs import replacing
from vision.video.file import VideoFile
from vision.video.frame import Frame, Image
from vision.video.writing import write_h264


@dataclass(frozen=True)
class Alteration:
    mirrored: bool = False
    scale: float = 1.0
    gain: float = 1.0
    uneven: bool = False  # every third frame is left out, and the rest are stamped evenly, as by a change of rate
    crf: int = 17  # all but lossless, so that only the alteration is measured


COPIES = {
    "mirrored": Alteration(mirrored=True),
    "rescaled": Alteration(scale=0.75),
    "darkened": Alteration(gain=0.55),
    "re-encoded": Alteration(crf=30),
    "uneven": Alteration(uneven=True),
}


def altered_copy(source: Path, labels: Labels, alteration: Alteration, cache: Path) -> tuple[Path, Labels]:
    """The copy, which is made once and kept in `cache`, and the labels that fit it."""
    recipe = repr((source.resolve(), source.stat().st_size, source.stat().st_mtime_ns, alteration))
    copy = cache / f"{source.stem}.{hashlib.sha256(recipe.encode()).hexdigest()[:8]}.mp4"
    with VideoFile(source) as video:
        width, height = video.size_wh
        size_wh = round(width * alteration.scale), round(height * alteration.scale)
        if not copy.exists():
            cache.mkdir(parents=True, exist_ok=True)
            with replacing(copy) as temporary:
                frames = _uneven(video.frames(), video.step_s) if alteration.uneven else video.frames()
                altered = (_altered_frame(frame, alteration, size_wh) for frame in frames)
                write_h264(altered, temporary, video.step_s * (1.5 if alteration.uneven else 1), alteration.crf)

    def moved(px: Point) -> Point:
        x = width - 1 - px[0] if alteration.mirrored else px[0]
        return (x + 0.5) * size_wh[0] / width - 0.5, (px[1] + 0.5) * size_wh[1] / height - 0.5

    labels = labels.model_copy(deep=True)
    labels.corners = [moved(corner) for corner in labels.corners]
    for shot in labels.shots:
        for ball in shot.before:
            ball.px, ball.r = moved(ball.px), ball.r * alteration.scale
        for pot in shot.potted:
            pot.px = pot.px and moved(pot.px)
    if alteration.mirrored and "--head" in labels.args:
        at = labels.args.index("--head") + 1
        labels.args[at] = {"left": "right", "right": "left"}.get(labels.args[at], labels.args[at])
    return copy, labels


def _uneven(frames: Iterable[Frame], step_s: float) -> Iterator[Frame]:
    for index, frame in enumerate(frames):
        if index % 3 < 2:
            yield Frame(frame.t + index % 3 * step_s / 2, frame.y, frame.u, frame.v, frame.matrix)


def _altered_frame(frame: Frame, alteration: Alteration, size_wh: tuple[int, int]) -> Frame:
    def altered(plane: Image, size: tuple[int, int], black: int) -> Image:
        resized = cv2.resize(cv2.flip(plane, 1) if alteration.mirrored else plane, size, interpolation=cv2.INTER_AREA)
        return np.asarray(cv2.convertScaleAbs(resized, alpha=alteration.gain, beta=black * (1 - alteration.gain)))

    half = (size_wh[0] + 1) // 2, (size_wh[1] + 1) // 2
    planes = altered(frame.y, size_wh, 16), altered(frame.u, half, 128), altered(frame.v, half, 128)
    return Frame(frame.t, *planes, frame.matrix)
