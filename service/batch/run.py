"""One run over an archive: what is left to do, its progress, and the summary."""

from typing import Any

from rich.progress import Progress

from referee.errors import InputError
from service.batch.archive import SUMMARY, Archive
from service.batch.cluster import analyze_all, connected, usual_workers
from service.cli.progress import progress_bars
from service.printable import printable
from service.records import write_record
from service.shot_words import recorded_shots, summary

SUMMARY_FORMAT = 1


def run_batch(archive: Archive, scheduler: str | None, workers: int | None, worker_folder: str | None) -> None:
    videos = archive.videos()
    archive.prepare()
    rows = {video: _row(record) for video in videos if (record := archive.finished_record(video))}
    if rows:
        print(f"{len(rows)} of {len(videos)} videos are already done.", flush=True)
    # The longest go first, so that no worker is left with one at the end.
    left = sorted((video for video in videos if video not in rows), key=archive.size, reverse=True)
    try:
        if left:
            with progress_bars() as bars:
                _analyze(
                    archive, left, rows, bars, scheduler, min(workers or usual_workers(), len(left)), worker_folder
                )
    finally:
        listed = [{"video": printable(video)} | rows.get(video, {"status": "waiting"}) for video in videos]
        write_record(archive.out / SUMMARY, {"format": SUMMARY_FORMAT, "videos": listed})
    if failed := sum(row["status"] == "failed" for row in rows.values()):
        raise InputError(
            f"{failed} of {len(videos)} videos could not be analysed: {archive.out / SUMMARY} says why for each."
        )
    print(printable(f"The records are in {archive.out}."))


def _analyze(
    archive: Archive,
    videos: list[str],
    rows: dict[str, dict[str, Any]],
    bars: Progress,
    scheduler: str | None,
    workers: int,
    worker_folder: str | None,
) -> None:
    fingerprints = {video: archive.fingerprint(video) for video in videos}  # taken first: a file may still be growing
    sizes = {video: archive.size(video) + 1 for video in videos}
    shares = dict.fromkeys(videos, 0.0)
    bar = bars.add_task("Analysing", total=sum(sizes.values()))

    def advance(video: str, share: float) -> None:
        bars.advance(bar, max(share - shares[video], 0) * sizes[video])
        shares[video] = max(share, shares[video])

    folder = worker_folder or str(archive.folder.resolve())
    with connected(scheduler, workers) as client:
        if not client.nthreads():
            print("The scheduler has no worker yet. Waiting for one.", flush=True)
        for count, outcome in enumerate(analyze_all(client, folder, videos, archive.options, advance), 1):
            if outcome.record is None:
                row: dict[str, Any] = {"status": "failed", "message": printable(outcome.failure or "")}
            else:
                archive.save(outcome.video, outcome.record, fingerprints[outcome.video])
                row = _row(outcome.record)
            rows[outcome.video] = row
            advance(outcome.video, 1)
            print(printable(f"[{count}/{len(videos)}] {outcome.video}: {row['message']}"), flush=True)


def _row(record: dict[str, Any]) -> dict[str, Any]:
    shots = [shot for shot in recorded_shots(record["shots"]) if shot.is_play]
    return {
        "status": "done",
        "message": " ".join([summary(shots), *record["warnings"]]),
        "shots": len(shots),
        "fouls": sum(shot.is_foul for shot in shots),
        "for_review": sum(shot.review for shot in shots),
    }
