"""The hall's page, and the route that feeds it."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from fastapi import APIRouter, FastAPI
from fastapi.responses import HTMLResponse

from service.hall.bridge import Hall, HallView
from service.live.service import Service
from service.web.pages import page


def install(app: FastAPI, service: Service) -> None:
    hall = Hall(service)

    @asynccontextmanager
    async def lifespan(_app: FastAPI) -> AsyncIterator[None]:
        with hall.joined():
            yield

    router = APIRouter(tags=["Hall"], lifespan=lifespan)

    @router.get("/api/v1/hall")
    def read_hall() -> HallView:
        """Every table in the hall: this PC's, then those that the other PCs publish over MQTT."""
        return hall.view()

    @router.get("/hall", include_in_schema=False)
    def hall_page() -> HTMLResponse:
        return page("hall.html", "hall")

    app.include_router(router)
