"""Runs `cueref analyze` on a folder of labelled footage, and fails if a figure is worse than the baseline's."""

import argparse
import json
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from benchmarks.accuracy_copies import COPIES, altered_copy
from benchmarks.accuracy_labels import Labels, ReportedShot
from benchmarks.accuracy_marks import COUNTS, Figure, Marks

BASELINE = Path(__file__).with_name("accuracy_baseline.json")
LOWER_IS_BETTER = (*COUNTS, "review", "ball_misnamed", "ball_mm")
# Processors round differently, which moves a few of the thousands of balls. Shots get no such slack.
SLACK = {"ball_recall": 0.005, "ball_precision": 0.005, "ball_name": 0.005, "ball_misnamed": 0.005, "ball_mm": 0.1}
DIGITS = 4
REFUSAL = "exit 2:"  # such as a table that was not found: its shots are misses, but it is no crash


def read_arguments(arguments: list[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    parser.add_argument("folder", type=Path, help="videos, each with a NAME.truth.json")
    parser.add_argument("--views", help="only these views, split by commas, such as over,end")
    parser.add_argument("--only", help="only clips whose names match this pattern")
    parser.add_argument("--given-corners", action="store_true", help="pass the labelled corners")
    parser.add_argument("--copy", choices=COPIES, help="measure on altered copies of the clips")
    parser.add_argument("--work", type=Path, default=Path("build/accuracy"), help="keeps the copies and the answers")
    parser.add_argument("--reuse", action="store_true", help="mark the answers that --work already has")
    parser.add_argument("--jobs", type=int, default=1, help="clips to analyse at once")
    parser.add_argument("--baseline", type=Path, default=BASELINE)
    parser.add_argument("--write-baseline", action="store_true", help="make these figures the baseline")
    return parser.parse_args(arguments)


def run_name(options: argparse.Namespace) -> str:
    """The baseline holds one set of figures for each way of running."""
    parts = [options.folder.resolve().name]
    parts += [f"--{flag} {value}" for flag in ("views", "only", "copy") if (value := getattr(options, flag))]
    return " ".join(parts + ["--given-corners"] * options.given_corners)


def analyse(labels: Labels, options: argparse.Namespace) -> tuple[Labels, list[ReportedShot], str]:
    """The labels that apply, the shots reported, and the command's complaint if it failed."""
    video = options.folder / labels.video
    if options.copy:
        video, labels = altered_copy(video, labels, COPIES[options.copy], options.work / "copies")
    answers = options.work / options.folder.resolve().name / (options.copy or "original")
    answer = answers / f"{Path(labels.video).stem}{'.given' * options.given_corners}.json"
    if not (options.reuse and answer.exists()):
        answers.mkdir(parents=True, exist_ok=True)
        answer.unlink(missing_ok=True)
        command = [sys.executable, "-m", "service.cli", "analyze", str(video), "--json", str(answer), *labels.args]
        if labels.balls:
            command += ["--balls", labels.balls]
        if options.given_corners:
            command.append("--corners=" + ",".join(str(round(value)) for corner in labels.corners for value in corner))
        done = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace", check=False)
        if done.returncode:
            return labels, [], f"exit {done.returncode}: {done.stderr.strip().rpartition(chr(10))[2]}"
    shots = json.loads(answer.read_text(encoding="utf-8"))["shots"]
    return labels, [ReportedShot.model_validate(shot) for shot in shots], ""


def shortfalls(figures: dict[str, Figure], baseline: dict[str, float]) -> list[str]:
    short = []
    for name, expected in baseline.items():
        if name not in figures:
            short.append(f"{name} was not measured")
            continue
        gain = round(figures[name].value, DIGITS) - expected
        if (gain if name in LOWER_IS_BETTER else -gain) > SLACK.get(name, 0):
            short.append(f"{name} is {figures[name].value:.3g}, and the baseline is {expected:.3g}")
    return short


def judge(figures: dict[str, Figure], options: argparse.Namespace) -> int:
    name = run_name(options)
    baselines = json.loads(options.baseline.read_text(encoding="utf-8")) if options.baseline.exists() else {}
    if options.write_baseline:
        baselines[name] = {key: round(figure.value, DIGITS) for key, figure in figures.items()}
        options.baseline.write_text(json.dumps(baselines, indent=2, sort_keys=True) + "\n", encoding="utf-8")
        print(f"Wrote the baseline for `{name}`.")
        return 0
    if name not in baselines:
        print(f"Nothing was checked: there is no baseline for `{name}`. --write-baseline makes one.")
        return 0
    short = shortfalls(figures, baselines[name])
    print("\n".join(f"WORSE: {line}" for line in short) or "No figure is worse than the baseline.")
    return 1 if short else 0


def main(arguments: list[str] | None = None) -> int:
    options = read_arguments(arguments)
    paths = sorted(options.folder.glob(f"{options.only or '*'}.truth.json"))
    clips = [Labels.model_validate_json(path.read_bytes()) for path in paths]
    clips = [labels for labels in clips if not options.views or labels.view in options.views.split(",")]
    if not clips:
        print(f"No labelled clip in {options.folder} fits: check the folder, --views and --only.", file=sys.stderr)
        return 2
    marks, crashes = Marks(), 0
    with ThreadPoolExecutor(options.jobs) as pool:
        for labels, shots, failure in pool.map(lambda labels: analyse(labels, options), clips):
            crashes += bool(failure) and not failure.startswith(REFUSAL)
            for line in filter(None, [failure, *marks.mark_clip(labels, shots)]):
                print(f"{labels.video}: {line}", flush=True)
    figures = marks.figures()
    print(f"{run_name(options)}, {len(clips)} clips:")
    print(", ".join(f"{name} {figure.text}" for name, figure in figures.items()))
    if crashes:
        print(f"WORSE: `cueref analyze` crashed on {crashes} of the clips.")
        return 1
    return judge(figures, options)


if __name__ == "__main__":
    sys.exit(main())
