"""Times decoding alone, YOLO with ByteTrack, and `cueref analyze` on the same clips, in one run."""

import argparse
import json
import os
import platform
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import psutil

DECODER_THREADS = 2
LONGER = 10
MEMORY_SAMPLE_S = 0.02  # also how late the process's exit may be noticed


@dataclass(frozen=True)
class Cost:
    seconds: float
    processor_s: float
    peak_mb: float


def decode_alone(clip: Path) -> tuple[float, int]:
    """Seconds and frames."""
    started = time.perf_counter()
    with av.open(clip) as container:
        stream = container.streams.video[0]
        stream.thread_type, stream.thread_count = "AUTO", DECODER_THREADS
        frames = sum(1 for _ in container.decode(stream))
    return time.perf_counter() - started, frames


def yolo_fps(clip: Path, options: argparse.Namespace) -> float:
    command = [options.yolo_python, str(Path(__file__).with_name("speed_yolo.py")), str(clip), str(options.work)]
    if options.yolo_frames:
        command += ["--frames", str(options.yolo_frames)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
    if done.returncode:
        sys.exit(f"{done.stderr}\nYOLO needs the train extra: install it, or pass --yolo-python or --no-yolo.")
    return float(done.stdout.split()[-1])


def analyze(clip: Path, arguments: list[str]) -> Cost:
    """The whole process, from its start to its exit."""
    # As in an installed copy, Python must be free to keep its compiled modules.
    variables = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "service.cli", "analyze", str(clip), "--json", f"{scratch}/out.json"]
        started, processor_s, peak = time.perf_counter(), 0.0, 0
        process = psutil.Popen([*command, *arguments], stdout=subprocess.DEVNULL, env=variables)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, process.memory_info().rss)
                processor_s = sum(process.cpu_times()[:2])
            time.sleep(MEMORY_SAMPLE_S)
        seconds = time.perf_counter() - started
    if process.returncode:
        sys.exit(f"cueref analyze failed on {clip}.")
    return Cost(seconds, processor_s, peak / 1e6)


def labelled_arguments(clip: Path, given_corners: bool) -> list[str]:
    """The options in the clip's labels, if it has any."""
    path = clip.with_suffix(".truth.json")
    labels = json.loads(path.read_text(encoding="utf-8")) if path.exists() else {}
    arguments: list[str] = labels.get("args", [])
    if "balls" in labels:
        arguments += ["--balls", labels["balls"]]
    if given_corners:
        arguments.append("--corners=" + ",".join(str(value) for corner in labels["corners"] for value in corner))
    return arguments


def looped(clip: Path, times: int, out: Path) -> Path:
    """The clip's own packets, over and over."""
    with av.open(out, "w") as target:
        with av.open(clip) as source:
            copy = target.add_stream_from_template(source.streams.video[0])
        end = 0
        for _ in range(times):
            with av.open(clip) as source:
                offset = None
                for packet in source.demux(source.streams.video[0]):
                    if packet.pts is None or packet.dts is None:
                        continue
                    offset = end - packet.pts if offset is None else offset
                    packet.pts, packet.dts, packet.stream = packet.pts + offset, packet.dts + offset, copy
                    end = max(end, packet.pts + (packet.duration or 1))
                    target.mux(packet)
    return out


def compare(clip: Path, arguments: list[str], options: argparse.Namespace) -> None:
    analyze(clip, arguments)  # the first run after an install compiles, and reads everything from disk
    decodings, costs = zip(*((decode_alone(clip), analyze(clip, arguments)) for _ in range(options.runs)), strict=True)
    decoding_s, frames = statistics.median(seconds for seconds, _ in decodings), decodings[0][1]
    analysis_s = statistics.median(cost.seconds for cost in costs)
    timings = {"decoding alone": decoding_s, "cueref analyze": analysis_s}
    if not options.no_yolo:
        timings["YOLO and ByteTrack"] = frames / yolo_fps(clip, options)
    print(f"\n{clip.name}: {frames} frames, median of {options.runs} runs")
    for name, seconds in timings.items():
        print(f"  {name:20}{seconds:8.1f} s{frames / seconds:8.0f} frames/s")
    print(f"  analyze takes {analysis_s / decoding_s:.2f} times as long as decoding alone")
    if not options.no_yolo:
        print(f"  analyze is {timings['YOLO and ByteTrack'] / analysis_s:.1f} times as fast as YOLO and ByteTrack")
    processor_s = statistics.median(cost.processor_s for cost in costs)
    with av.open(clip) as container:
        carried = (container.duration or 0) / av.time_base / processor_s
    print(f"  analyze uses {processor_s:.1f} s of processor time, so a core keeps up with {carried:.1f} such videos")
    print(f"  analyze peaks at {max(cost.peak_mb for cost in costs):.0f} MB", flush=True)


def grow(clip: Path, arguments: list[str]) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        short, long = (analyze(looped(clip, times, Path(scratch, f"{times}.mp4")), arguments) for times in (1, LONGER))
    print(f"  {LONGER} times as long: {long.seconds:.1f} s, or {long.seconds / short.seconds:.1f} times the time;")
    print(f"    {long.peak_mb:.0f} MB, or {long.peak_mb / short.peak_mb - 1:+.0%} of memory", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("clips", type=Path, nargs="*", help="a NAME.truth.json beside one gives its options")
    parser.add_argument("--with-corners", type=Path, action="append", default=[], help="a clip to run with its corners")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--longer", action="store_true", help=f"also run each clip looped {LONGER} times")
    parser.add_argument("--no-yolo", action="store_true")
    parser.add_argument("--yolo-python", default=sys.executable, help="a Python that has the train extra")
    parser.add_argument("--yolo-frames", type=int, help="time YOLO on only this many frames, and scale up")
    parser.add_argument("--work", type=Path, default=Path("build/speed"), help="keeps the exported network")
    options = parser.parse_args()
    if not options.clips + options.with_corners:
        parser.error("name a clip")
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}, PyAV {av.__version__}")
    for clip in options.clips + options.with_corners:
        arguments = labelled_arguments(clip, clip in options.with_corners)
        compare(clip, arguments, options)
        if options.longer:
            grow(clip, arguments)


if __name__ == "__main__":
    main()
