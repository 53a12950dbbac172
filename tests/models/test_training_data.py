"""`cueref train`, as far as it goes without PyTorch."""

import cv2
import numpy as np
import pytest

from models.detector import Detector
from models.errors import ModelError
from models.looks import LOOKS
from models.network import WEIGHTS
from models.training import renders
from models.training.crops import Crops, crop_batch
from models.training.evaluate import evaluate
from models.training.folders import looks_of, read_boxes, read_folders
from models.training.pictures import IGNORED, Picture, review
from models.training.plan import TrainingPlan
from models.training.tiles import CELLS, STRIDE_PX, cell_targets, cut_tile, split_targets, tile_batch
from service.cli import run

LABEL = "1 0.5 0.25 0.1 0.2"


def data_set(root, part="train", label=LABEL):
    for kind in ("images", "labels"):
        (root / part / kind).mkdir(parents=True)
    cv2.imwrite(str(root / part / "images" / "a.jpg"), np.full((100, 200, 3), 90, np.uint8))
    (root / part / "labels" / "a.txt").write_text(label)
    return root


def plan(**changes):
    return TrainingPlan(
        **{"data": [], "start": None, "seed": 0, "renders": 1, "detector_steps": 1, "reader_steps": 1} | changes
    )


@pytest.fixture(scope="module")
def tables():
    return [renders.tile(10**9 + seed) for seed in range(150)]


def test_labels_become_pixels_and_validation_pictures_are_held_out(tmp_path):
    data = read_folders([data_set(data_set(tmp_path), "val")])
    assert (len(data.train), len(data.held_out)) == (1, 1)
    assert data.train[0].things[0] == pytest.approx([99.5, 24.5, 20 / 2.3, 0])
    assert data.train[0].looks == (("yellow",),)


@pytest.mark.parametrize(
    ("file", "text"),
    [
        ("Classes.TXT", "\ufeffpocket\r\nPink Ball\r\n\r\n"),
        ("data.yaml", "names: [pocket, pink]"),
        ("data.yaml", "names:\n  0: pocket\n  1: pink-ball"),
    ],
)
def test_class_names_are_read_from_the_data_set(tmp_path, file, text):
    (tmp_path / file).write_text(text, encoding="utf-8")
    data = read_folders([data_set(tmp_path, label=f"{LABEL}\n0 0.1 0.1 0.1 0.1")])
    assert data.train[0].looks == (("plain pink",),)


@pytest.mark.parametrize(
    "content",
    [
        f"\ufeff{LABEL}\r\n\r\n".encode(),
        LABEL.encode("utf-16"),
        LABEL.replace(" ", "\t").encode(),
        LABEL.replace(".", ",").encode(),
        f"{LABEL} 0.93".encode(),
        b"1 0.45 0.15 0.55 0.15 0.55 0.35 0.45 0.35",
    ],
)
def test_label_files_as_tools_save_them(tmp_path, content):
    (tmp_path / "a.txt").write_bytes(content)
    assert read_boxes(tmp_path / "a.txt").tolist() == [pytest.approx([1, 0.5, 0.25, 0.1, 0.2])]


@pytest.mark.parametrize(
    ("label", "complaint"),
    [
        (f"{LABEL}\n1 100 25 20 20", "Line 2 of .* is not a YOLO label"),
        ("ball 0.5 0.5 0.1 0.1", "Line 1"),
        ("40 0.5 0.5 0.1 0.1", "class 40, which has no name"),
        ("", "no labelled pictures"),
    ],
)
def test_bad_labels_are_named(tmp_path, label, complaint):
    with pytest.raises(ModelError, match=complaint):
        read_folders([data_set(tmp_path, label=label)])


def test_a_number_allows_its_look_in_every_scheme():
    assert looks_of("ball_4") == ("pink", "purple")
    assert looks_of("9") == ("yellow black-ended", "yellow stripe")
    assert looks_of("ball") == ()


def test_a_folder_resumes_its_own_plan_and_no_other(tmp_path):
    plan().claim(tmp_path)
    (tmp_path / "draft.state").touch()
    plan().claim(tmp_path)
    with pytest.raises(ModelError, match=r"other settings \(seed\)"):
        plan(seed=1).claim(tmp_path)
    (tmp_path / "plan.json").unlink()
    with pytest.raises(ModelError, match="holds other files"):
        plan().claim(tmp_path)


def test_without_the_extra_the_command_says_what_to_install(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("models.checkpoints.find_spec", lambda name: None)
    assert run(["train", "--out", str(tmp_path / "run")]) == 2
    assert "cueref[train]" in capsys.readouterr().err


def test_renders_are_seeded_and_read_back_on_resuming(tmp_path):
    def render(folder, seed):
        return renders.rendered(renders.tile, 3, seed, tmp_path / folder, lambda done: None)

    first, again, other = render("a", 1), render("b", 1), render("a", 2)
    assert all(np.array_equal(a.bgr, b.bgr) and a.looks == b.looks for a, b in zip(first, again, strict=True))
    assert not np.array_equal(first[0].bgr, other[0].bgr)
    written = {path: path.stat().st_mtime_ns for path in (tmp_path / "a").iterdir()}
    render("a", 1)
    assert written == {path: path.stat().st_mtime_ns for path in (tmp_path / "a").iterdir()}


@pytest.mark.parametrize("seed", range(20))
def test_a_tile_keeps_its_label_on_the_ball(seed):
    bgr = cv2.circle(np.zeros((120, 120, 3), np.uint8), (55, 64), 7, (255, 255, 255), cv2.FILLED)
    picture = Picture(bgr, np.array([[55.0, 64, 7, 0]]), ((),), 7.0, exact=True, traps=np.array([[55.0, 64]]))
    tile, things = cut_tile(np.random.default_rng(seed), picture)
    for x, y, radius, _ in things[np.abs(things[:, :2] - 40).max(axis=1) < 39 - things[:, 2]]:
        rows, columns = np.nonzero(tile.mean(axis=2) > tile.mean(axis=2).max() / 2)
        assert (columns.mean(), rows.mean()) == pytest.approx((x, y), abs=0.4)
        assert np.sqrt(len(rows) / np.pi) == pytest.approx(radius, rel=0.12)


def test_each_of_two_touching_balls_gets_cells_that_point_at_it():
    things = np.array([[30.0, 30, 4, 0], [38, 30, 4, 0], [60, 60, 7, IGNORED]])
    scores, weight, box, _ = split_targets(cell_targets(things, exact=True))
    pointed_at = (CELLS + STRIDE_PX * box[:, :2])[scores[:, 0] == 1]
    assert {tuple(point) for point in pointed_at.round(3).tolist()} == {(30, 30), (38, 30)}
    assert not weight[np.hypot(*(CELLS - 60).T) < 5].any()


def test_batches_follow_from_the_seed(tables):
    for batch, sources in ((tile_batch, [(tables, 8)]), (crop_batch, [(Crops(tables), 8)])):
        first, again, other = (batch(np.random.default_rng(seed), sources) for seed in (1, 1, 2))
        assert all(map(np.array_equal, first, again))
        assert not np.array_equal(first[0], other[0])


def test_every_look_is_rendered(tables):
    close_ups = [renders.close_up(seed) for seed in range(400)]
    assert {look for picture in tables + close_ups for looks in picture.looks for look in looks} == set(LOOKS)


def test_a_ball_that_the_labeller_missed_is_excused(tables):
    table = max(tables, key=lambda picture: len(picture.things))
    unlabelled = Picture(table.bgr, np.empty((0, 4)), (), table.ball_radius_px, exact=False)
    excused = review(unlabelled, Detector()).things
    assert len(excused) > 5
    assert (excused[:, 3] == IGNORED).all()


@pytest.mark.parametrize(("enlarged", "look", "centre_error"), [(False, 0.88, 0.065), (True, 0.75, 0.08)])
def test_the_shipped_weights_hold_their_figures_on_unseen_renders(enlarged, look, centre_error):
    sides = renders.RENDERED_SIDES_PX
    seeds = [seed for seed in range(10**9, 10**9 + 250) if (sides[seed % len(sides)] < renders.TILE_PX) == enlarged]
    figures = evaluate(WEIGHTS, [renders.tile(seed) for seed in seeds])
    assert figures["recall"] > 0.9
    assert figures["precision"] > 0.95
    assert figures["kind"] > 0.97
    assert figures["look"] > look
    assert figures["centre_error_radii"] < centre_error


def test_the_shipped_weights_are_small_and_can_be_fine_tuned():
    files = {path.name: path.stat().st_size for path in WEIGHTS.iterdir()}
    assert set(files) == {"detector.onnx", "detector.pt", "reader.onnx", "reader.pt"}
    assert sum(files.values()) < 15e6
