"""The detector's lessons: small tiles cut from pictures, with what each output cell should say."""

from collections.abc import Sequence

import cv2
import numpy as np

from models.arrays import Floats, Image
from models.detector import KINDS, WORKING_RADIUS_PX
from models.training.augment import degrade, placement, recolour
from models.training.decoys import with_limb, with_rings
from models.training.pictures import IGNORED, Picture

TILE_PX = 80
STRIDE_PX = 4
CELLS = np.stack(np.meshgrid(*[np.arange(0, TILE_PX, STRIDE_PX) + (STRIDE_PX - 1) / 2] * 2), -1).reshape(-1, 2)
SIZE_RANGE = (0.52, 1.75)  # of the working radius: a little wider than an oblique view spans
ZOOM_RANGE = (0.5, 1.7)  # beyond it a tile would alias, or be softer than any camera
NEAR_A_TRAP = 0.4  # the share of tiles cut where an earlier detector went wrong, in a picture where it did
NEAR_A_THING = 0.75  # of the others, the share cut round a labelled thing; the rest show rails, players and the room
WITH_A_LIMB = 0.15  # shares of the tiles
WITH_RINGS = 0.08
BUSY_CONTRAST = 22.0  # grey levels; plainer tiles make no convincing sleeve
CORE_RADII = 0.45  # cells this near a centre must answer for it
RIM_RADII = 0.8  # cells between the core and this may answer or not
LOOSE_BOX_WEIGHT = 0.15  # drawn boxes teach where a centre is, but far less than exact ones


def cut_tile(rng: np.random.Generator, picture: Picture) -> tuple[Image, Floats]:
    """A randomly placed, scaled and coloured tile, and the things in or near it."""
    things = picture.things
    scale = (
        WORKING_RADIUS_PX
        / picture.ball_radius_px
        * np.exp(rng.triangular(np.log(SIZE_RANGE[0]), 0, np.log(SIZE_RANGE[1])))
    )
    scale = float(np.clip(scale, *ZOOM_RANGE))
    size = np.array(picture.bgr.shape[1::-1])
    if len(picture.traps) and rng.random() < NEAR_A_TRAP:
        middle = picture.traps[rng.integers(len(picture.traps))] + rng.uniform(-0.3, 0.3, 2) * TILE_PX / scale
    elif len(things) and rng.random() < NEAR_A_THING:
        middle = things[rng.integers(len(things)), :2] + rng.uniform(-0.45, 0.45, 2) * TILE_PX / scale
    else:
        middle = rng.uniform(0, size)
    inset = np.minimum(0.42 * TILE_PX / scale, size / 2)
    affine = placement(rng, np.clip(middle, inset, size - inset), np.full(2, TILE_PX / 2), scale, stretch=0.04)
    tile = cv2.warpAffine(picture.bgr, affine, (TILE_PX, TILE_PX))
    hue_rad = rng.uniform(-np.pi, np.pi) if rng.random() < 0.25 else rng.normal(0, 0.1)
    # The renderer has already played the camera.
    tile = recolour(rng, tile, hue_rad, 0.5) if picture.exact else degrade(rng, recolour(rng, tile, hue_rad))
    moved = np.column_stack([things[:, :2] @ affine[:, :2].T + affine[:, 2], things[:, 2] * scale, things[:, 3]])
    outside = np.abs(moved[:, :2] - (TILE_PX - 1) / 2).max(axis=1) - TILE_PX / 2
    moved[outside > -1, 3] = IGNORED
    return tile, moved[outside < moved[:, 2]]


def cell_targets(things: Floats, exact: bool) -> Floats:
    """For each cell: a score for each kind, that score's weight, the offset and radius of its thing, their weights."""
    targets = np.zeros((len(CELLS), len(KINDS) + 7), np.float32)
    scores, score_weight, box, box_weight = split_targets(targets)
    score_weight[:] = 1
    if not len(things):
        return targets
    distances = np.hypot(CELLS[:, :1] - things[:, 0], CELLS[:, 1:] - things[:, 1])
    owner, nearest = distances.argmin(axis=1), distances.min(axis=1)
    second = np.partition(distances, 1, axis=1)[:, 1] if len(things) > 1 else np.inf
    kind = things[owner, 3].astype(int)
    reach = things[owner, 2] * np.where(kind > 0, 0.75, 1)  # a pin is long but thin
    core = (nearest < CORE_RADII * reach) & (nearest < 0.6 * second)
    core[distances.argmin(axis=0)] = True
    rim = (nearest < np.maximum(RIM_RADII * reach, STRIDE_PX)) & (nearest < 0.8 * second)
    score_weight[(rim & ~core) | ((kind == IGNORED) & (nearest < reach))] = 0
    core &= kind != IGNORED
    scores[core, kind[core]] = 1
    box[:] = np.column_stack([things[owner, :2] - CELLS, things[owner, 2]]) / STRIDE_PX
    taught = np.where(core, 1, 0.3 * (rim & (kind != IGNORED)))
    box_weight[:] = taught[:, None] * ((1, 1, 1) if exact else (LOOSE_BOX_WEIGHT, LOOSE_BOX_WEIGHT, 0.02))
    return targets


def split_targets(targets: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    kinds = len(KINDS)
    return targets[..., :kinds], targets[..., kinds], targets[..., kinds + 1 : kinds + 4], targets[..., kinds + 4 :]


def tile_batch(rng: np.random.Generator, sources: Sequence[tuple[Sequence[Picture], int]]) -> tuple[Image, Floats]:
    """So many tiles from each source, and their cells' targets."""
    chosen = [pictures[index] for pictures, count in sources for index in rng.integers(len(pictures), size=count)]
    cuts = [cut_tile(rng, picture) for picture in chosen]
    bare = [tile for (tile, things), picture in zip(cuts, chosen, strict=True) if not (picture.exact or len(things))]
    busy = [tile for tile in bare if cv2.meanStdDev(tile)[1].mean() > BUSY_CONTRAST]
    tiles, targets = [], []
    for (tile, things), picture in zip(cuts, chosen, strict=True):
        if busy and rng.random() < WITH_A_LIMB:
            tile, things = with_limb(rng, tile, things, busy[rng.integers(len(busy))])
        tiles.append(with_rings(rng, tile) if rng.random() < WITH_RINGS else tile)
        targets.append(cell_targets(things, picture.exact))
    return np.stack(tiles), np.stack(targets)
