"""The usual pipeline, for the speed benchmark: nano YOLO at 640 px as ONNX on every frame, with ByteTrack.

Needs the `train` extra. Prints its frames a second, leaving out start-up and export, which favours it.
"""

import argparse
import os
import time
from itertools import islice
from pathlib import Path

import av

INPUT_PX = 640


def frames_per_second(clip: Path, work: Path, limit: int | None) -> float:
    work.mkdir(parents=True, exist_ok=True)
    os.environ.update(YOLO_OFFLINE="1", YOLO_AUTOINSTALL="0", YOLO_VERBOSE="0", YOLO_CONFIG_DIR=str(work.resolve()))
    from ultralytics import YOLO, settings

    settings.update(sync=False)
    exported = work / "yolo11n.onnx"
    if not exported.exists():
        untrained = YOLO("yolo11n.yaml")  # costs what a trained one does, and needs no download
        untrained.save(exported.with_suffix(".pt"))
        YOLO(exported.with_suffix(".pt")).export(format="onnx", imgsz=INPUT_PX)
    model = YOLO(exported, task="detect")
    with av.open(clip) as container:
        stream = container.streams.video[0]
        stream.thread_type, stream.thread_count = "AUTO", 2
        started, count = 0.0, 0
        for count, frame in enumerate(islice(container.decode(stream), limit)):
            picture = frame.to_ndarray(format="bgr24")
            model.track(picture, imgsz=INPUT_PX, persist=True, tracker="bytetrack.yaml", device="cpu", verbose=False)
            if count == 0:
                started = time.perf_counter()
        return count / (time.perf_counter() - started)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clip", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--frames", type=int)
    options = parser.parse_args()
    print(frames_per_second(options.clip, options.work, options.frames))
