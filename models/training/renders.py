"""Rendered training pictures, made in shards that a resumed run reads back."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import numpy as np

from models.appearance import CROP_RADIUS_PX, crop
from models.detector import KINDS, rescale
from models.looks import BALL_SETS, LOOKS
from models.scene.stills.patches import BallLabel, Still, render_crop, render_tile
from models.training.pictures import IGNORED, Picture

SHARD = 500
TILE_PX = 160
TILE_RADIUS_PX = 8.0
RENDERED_SIDES_PX = (160, 160, 160, 112, 88)  # a far table in a small picture is enlarged before it is looked at
CLOSE_UP_PX = 48
CLOSE_UP_RADIUS_PX = 12.0  # larger balls are scaled down to this, as the reader would
CLOSE_UP_SCHEMES = 4 * ("classic",) + 2 * ("tv", "black_ended", "snooker") + ("tv, purple 5",)
VISIBLE_TO_FIND = 0.3  # of a ball's disc; one that shows less may be found or not
VISIBLE_TO_NAME = 0.45
SEEDS_PER_RUN = 10**8

Renderer = Callable[[int], Picture]


def rendered(
    renderer: Renderer, count: int, seed: int, folder: Path, on_progress: Callable[[int], None]
) -> list[Picture]:
    folder.mkdir(parents=True, exist_ok=True)
    pictures: list[Picture] = []
    for first in range(0, count, SHARD):
        last = min(first + SHARD, count)
        path = folder / f"{renderer.__name__}-{seed}-{first}-{last}.npz"
        if not path.exists():
            _save([renderer(seed * SEEDS_PER_RUN + index) for index in range(first, last)], path)
        pictures += _load(path)
        on_progress(last)
    return pictures


def tile(seed: int) -> Picture:
    """A patch of a table and whatever stands on it."""
    side_px = RENDERED_SIDES_PX[seed % len(RENDERED_SIDES_PX)]
    still = render_tile(seed, side_px, TILE_RADIUS_PX * side_px / TILE_PX)
    balls, pins = [ball for ball in still.balls if ball.visible], [pin for pin in still.pins if pin.visible]
    return _enlarged(_labelled(replace(still, balls=balls, pins=pins)), TILE_PX / side_px)


def _enlarged(picture: Picture, scale: float) -> Picture:
    things = picture.things.copy()
    things[:, :2] = (things[:, :2] + 0.5) * scale - 0.5
    things[:, 2] *= scale
    bgr = rescale(picture.bgr, scale)
    return replace(picture, bgr=bgr, things=things, ball_radius_px=picture.ball_radius_px * scale)


def close_up(seed: int) -> Picture:
    """One ball, at any size, with only that ball labelled."""
    whole = _labelled(render_crop(seed, scheme=CLOSE_UP_SCHEMES[seed % len(CLOSE_UP_SCHEMES)]))
    x, y, radius, kind = whole.things[0]
    kept_radius = min(radius, CLOSE_UP_RADIUS_PX)
    bgr = crop(whole.bgr, x, y, radius * CROP_RADIUS_PX / kept_radius, CLOSE_UP_PX)
    middle = (CLOSE_UP_PX - 1) / 2
    return Picture(bgr, np.array([[middle, middle, kept_radius, kind]]), whole.looks[:1], kept_radius, exact=True)


def _labelled(still: Still) -> Picture:
    things, looks, visible = [], [], []
    for ball in still.balls:
        things.append((ball.x, ball.y, ball.radius_px, KINDS.index("ball")))
        looks.append(_look(ball, still.scheme))
        visible.append(ball.visible)
    for pin in still.pins:
        left, top, right, bottom = pin.box
        kind = KINDS.index("pin" if pin.standing else "fallen_pin")
        things.append((pin.x, pin.y, max(right - left, bottom - top) / 2, kind))
        looks.append(f"{pin.name} pin")
        visible.append(pin.visible)
    rows = np.array(things, float).reshape(-1, 4)
    rows[np.array(visible) < VISIBLE_TO_FIND, 3] = IGNORED
    named = tuple((look,) if share >= VISIBLE_TO_NAME else () for look, share in zip(looks, visible, strict=True))
    radius = float(np.median([ball.radius_px for ball in still.balls] or [TILE_RADIUS_PX * len(still.bgr) / TILE_PX]))
    return Picture(still.bgr, rows, named, radius, exact=True)


def _look(ball: BallLabel, scheme: str) -> str:
    return (
        BALL_SETS["pool"][scheme.replace("_", "-")].looks[ball.name]
        if scheme not in BALL_SETS
        else f"plain {ball.name}"
    )


def _save(pictures: list[Picture], path: Path) -> None:
    partial = path.with_suffix(".partial")
    with partial.open("wb") as file:
        np.savez(
            file,
            bgr=np.stack([picture.bgr for picture in pictures]),
            radii=[picture.ball_radius_px for picture in pictures],
            counts=[len(picture.things) for picture in pictures],
            things=np.vstack([picture.things for picture in pictures]),
            looks=[LOOKS.index(looks[0]) if looks else -1 for picture in pictures for looks in picture.looks],
        )
    partial.replace(path)


def _load(path: Path) -> list[Picture]:
    with np.load(path) as shard:
        ends = np.cumsum(shard["counts"])[:-1]
        columns = shard["bgr"], np.split(shard["things"], ends), np.split(shard["looks"], ends), shard["radii"]
    return [
        Picture(bgr, things, tuple((LOOKS[look],) if look >= 0 else () for look in looks), float(radius), exact=True)
        for bgr, things, looks, radius in zip(*columns, strict=True)
    ]
