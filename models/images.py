"""Read a still picture as it is displayed."""

from pathlib import Path

import numpy as np
import PIL.Image
from PIL import ImageOps

from models.arrays import Image
from models.errors import ModelError

SUFFIXES = {".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".avif"}
MOST_PIXELS = 80_000_000  # more than a phone's photograph


def read_image(path: Path) -> Image:
    """BGR, turned as its EXIF tag says. The format is told from the content, not from the name."""
    too_large = ModelError(f"{path} has over {MOST_PIXELS // 10**6} million pixels; save a smaller copy.")
    if path.is_dir():
        raise ModelError(f"{path} is a folder; give the pictures in it.")
    try:
        with PIL.Image.open(path) as opened:
            if opened.width * opened.height > MOST_PIXELS:
                raise too_large
            upright = ImageOps.exif_transpose(opened)
            if upright.mode.startswith("I"):  # 16-bit grey, which Pillow would clip to white
                upright = PIL.Image.fromarray((np.asarray(upright) >> 8).astype(np.uint8))
            return np.ascontiguousarray(np.asarray(upright.convert("RGB"))[..., ::-1])
    except (ModelError, PIL.Image.DecompressionBombError):
        raise too_large from None
    except FileNotFoundError:
        raise ModelError(f"There is no picture at {path}; check the path.") from None
    except (OSError, ValueError, SyntaxError) as error:
        raise ModelError(f"{path} cannot be read as a picture; give a whole JPEG or PNG file.") from error
