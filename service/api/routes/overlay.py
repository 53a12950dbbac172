"""The stream overlay's options and logo."""

import base64
import io
import warnings

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from PIL import Image, ImageOps

from referee.errors import InputError
from service.api.depends import OnceDep, ServiceDep, TableRef, binary
from service.live.errors import NotFound, TooLarge
from service.live.settings import OverlaySettings
from service.live.table import LOGO_KIND
from service.live.views import OverlayView

MAX_LOGO_SIDE_PX = 4096
KEPT_SIDE_PX = 512  # larger than any overlay shows it
LOGO_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP")  # no SVG, which can hold a script

router = APIRouter(tags=["Overlay"])


class Png(Response):
    media_type = "image/png"


@router.patch("/tables/{table}/overlay")
def set_overlay(table: TableRef, patch: OverlaySettings, service: ServiceDep, once: OnceDep) -> OverlayView:
    def change() -> OverlayView:
        service.table(table).set_overlay(patch)
        return service.table(table).state().overlay

    return once(change)


@router.get("/tables/{table}/logo", response_class=Png)
def read_logo(table: TableRef, service: ServiceDep) -> Png:
    stored = service.store.document(LOGO_KIND, service.table(table).id)
    if stored is None:
        raise NotFound("This table has no logo: send one first.")
    return Png(base64.b64decode(stored))


@router.put("/tables/{table}/logo", status_code=204, openapi_extra={"requestBody": binary("application/octet-stream")})
async def set_logo(table: TableRef, request: Request, service: ServiceDep, once: OnceDep) -> None:
    """The body is a PNG, JPEG, WebP, GIF or BMP file, of at most 2 MB and 4096 pixels a side."""
    png = base64.b64encode(await run_in_threadpool(_as_png, await request.body())).decode()
    return await run_in_threadpool(once, lambda: service.table(table).set_logo(png))


@router.delete("/tables/{table}/logo", status_code=204)
def delete_logo(table: TableRef, service: ServiceDep, once: OnceDep) -> None:
    return once(lambda: service.table(table).set_logo(None))


def _as_png(data: bytes) -> bytes:
    too_large = TooLarge(f"The logo is over {MAX_LOGO_SIDE_PX} pixels a side: scale it down.")
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=LOGO_FORMATS)
        logo = None if max(image.size) > MAX_LOGO_SIDE_PX else ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise InputError("The logo is no picture that can be read: send a PNG or a JPEG.") from None
    if logo is None:
        raise too_large
    logo.thumbnail((KEPT_SIDE_PX, KEPT_SIDE_PX))
    logo.save(out := io.BytesIO(), "PNG")
    return out.getvalue()
