"""Where each page is."""

import mimetypes
from pathlib import Path

from fastapi import APIRouter, FastAPI
from fastapi.staticfiles import StaticFiles

router = APIRouter(include_in_schema=False)


def install(app: FastAPI, service: object) -> None:
    # Some Windows registries call .js plain text, and browsers then refuse to run it.
    mimetypes.add_type("text/javascript", ".js")
    app.include_router(router)
    app.mount("/static", StaticFiles(directory=Path(__file__).parent / "static"))
