"""Times decoding alone, YOLO with ByteTrack, and `cueref analyze` on the same clips, in one run."""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import av
import psutil

from benchmarks.accuracy_labels import Labels
from benchmarks.figures import machine, markdown_table, write_figures

DECODER_THREADS = 2
LONGER = 10
WARM_UP = Path(__file__).parents[1] / "sample_videos" / "one-shot.mp4"
MEMORY_SAMPLE_S = 0.02  # also how late the process's exit may be noticed
# As in an installed copy, Python must be free to keep its compiled modules.
AS_INSTALLED = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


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


def analyze(clip: Path, arguments: list[str], jobs: int = 1) -> Cost:
    """The whole process, from its start to its exit."""
    with tempfile.TemporaryDirectory() as scratch:
        command = [sys.executable, "-m", "service.cli", "analyze", str(clip), "--json", f"{scratch}/out.json"]
        started, processor_s, peak = time.perf_counter(), 0.0, 0
        process = psutil.Popen([*command, *arguments, "--jobs", str(jobs)], stdout=subprocess.DEVNULL, env=AS_INSTALLED)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children()] if jobs > 1 else [process]
                peak = max(peak, sum(each.memory_info().rss for each in family))
                processor_s = sum(process.cpu_times()[:4])  # with that of the children that have ended
            time.sleep(MEMORY_SAMPLE_S)
        seconds = time.perf_counter() - started
    if process.returncode:
        sys.exit(f"cueref analyze failed on {clip}.")
    return Cost(seconds, processor_s, peak / 1e6)


def labelled_arguments(clip: Path, given_corners: bool) -> list[str]:
    """The options in the clip's labels, if it has any."""
    path = clip.with_suffix(".truth.json")
    return (
        Labels.model_validate_json(path.read_bytes()).options(given_corners) if path.exists() or given_corners else []
    )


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


def compare(clip: Path, arguments: list[str], options: argparse.Namespace) -> dict[str, str]:
    decodings, costs = zip(*((decode_alone(clip), analyze(clip, arguments)) for _ in range(options.runs)), strict=True)
    decoding_s, frames = statistics.median(seconds for seconds, _ in decodings), decodings[0][1]
    analysis_s = statistics.median(cost.seconds for cost in costs)
    processor_s = statistics.median(cost.processor_s for cost in costs)
    with av.open(clip) as container:
        length_s, height = (container.duration or 0) / av.time_base, container.streams.video[0].height
    figures = {
        "The video": f"{height}p, {length_s:.0f} s, {frames:,} frames",
        "Decoding alone": f"{decoding_s:.1f} s",
        "`cueref analyze`": f"{analysis_s:.1f} s",
        "Times as long as decoding": f"{analysis_s / decoding_s:.2f}",
        "Cores kept busy": f"{processor_s / analysis_s:.1f}",
        "Peak memory": f"{max(cost.peak_mb for cost in costs):.0f} MB",
        "Such videos that a core keeps up with": f"{length_s / processor_s:.1f}",
    }
    if not options.no_yolo:
        yolo_s = frames / yolo_fps(clip, options)
        figures["YOLO and ByteTrack"] = f"{yolo_s:.0f} s"
        figures["Times as fast as YOLO"] = f"{yolo_s / analysis_s:.1f}"
    return figures


def grow(clip: Path, arguments: list[str]) -> dict[str, str]:
    with tempfile.TemporaryDirectory() as scratch:
        short, long = (analyze(looped(clip, times, Path(scratch, f"{times}.mp4")), arguments) for times in (1, LONGER))
    return {
        "Processor time": f"{long.processor_s / short.processor_s:.1f} times",
        "Peak memory": f"{long.peak_mb / short.peak_mb - 1:+.1%}",
    }


def shared(clip: Path, arguments: list[str]) -> dict[str, str]:
    costs = {jobs: analyze(clip, arguments, jobs) for jobs in sorted({1, 2, os.cpu_count() or 1})}
    return {
        f"`--jobs {jobs}`": f"{cost.seconds:.1f} s, {cost.processor_s / cost.seconds:.1f} cores, {cost.peak_mb:.0f} MB"
        for jobs, cost in costs.items()
    }


def stages(clip: Path, arguments: list[str]) -> dict[str, str]:
    command = [sys.executable, "-m", "benchmarks.speed_stages", str(clip), *arguments]
    return dict(json.loads(subprocess.run(command, stdout=subprocess.PIPE, env=AS_INSTALLED, check=True).stdout))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.speed", description=__doc__)
    parser.add_argument("clips", type=Path, nargs="*", help="a NAME.truth.json beside one gives its options")
    parser.add_argument("--with-corners", type=Path, action="append", default=[], help="a clip to run with its corners")
    parser.add_argument("--runs", type=int, default=3)
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--longer", action="store_true", help=f"instead, run each clip looped {LONGER} times")
    instead.add_argument("--stages", action="store_true", help="instead, give the processor time of each stage")
    instead.add_argument("--jobs", action="store_true", help="instead, share each clip among processes")
    parser.add_argument("--no-yolo", action="store_true")
    parser.add_argument("--yolo-python", default=sys.executable, help="a Python that has the train extra")
    parser.add_argument("--yolo-frames", type=int, help="time YOLO on only this many frames, and scale up")
    parser.add_argument("--work", type=Path, default=Path("build/speed"), help="keeps the exported network")
    parser.add_argument("--write", action="store_true", help="put the figures into docs/speed.md")
    options = parser.parse_args()
    if not options.clips + options.with_corners:
        parser.error("name a clip")
    analyze(WARM_UP, [])  # the first run after an install compiles, and reads everything from disk
    others = {"longer": grow, "stages": stages, "jobs": shared}
    name = next((name for name in others if getattr(options, name)), "analysis")
    measure = others.get(name, partial(compare, options=options))
    columns = {}
    for clip in options.clips + options.with_corners:
        given = clip in options.with_corners
        figures = measure(clip, labelled_arguments(clip, given))
        columns[f"`{clip.parent.name}/{clip.name}`" + (", corners given" if given else "")] = figures
    rows = [[row, *(column[row] for column in columns.values())] for row in figures]
    runs = f"Medians of {options.runs} runs" if name == "analysis" else "One run"
    text = f"{markdown_table(['', *columns], rows)}\n\n{runs}, on {machine()}, PyAV {av.__version__}."
    print(text)
    if options.write:
        write_figures("speed", name, text)


if __name__ == "__main__":
    main()
