"""Every refusal is `{"detail": "one plain sentence"}`, and never quotes a value that may be secret."""

import json
from collections.abc import Mapping
from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import BaseModel
from starlette.requests import ClientDisconnect

from referee.errors import InputError
from service.live.complaints import first_complaint
from service.live.errors import Busy, NotFound, NotNow, TooLarge, Unavailable
from service.store.database import StoreError

STATUS: dict[type[Exception], int] = {
    NotFound: 404,
    NotNow: 409,
    TooLarge: 413,
    InputError: 422,
    Busy: 429,
    Unavailable: 503,
    StoreError: 507,
}


class Refusal(BaseModel):
    detail: str


DOCUMENTED: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Refusal, "description": "Refused, and nothing has changed."}
}


def refusal(status: int, sentence: str, headers: Mapping[str, str] | None = None) -> Response:
    # As ASCII, since what was sent may hold half a surrogate pair, which UTF-8 can't.
    return Response(json.dumps({"detail": sentence}), status, headers, media_type="application/json")


def install(app: FastAPI) -> None:
    for kind in (*STATUS, RequestValidationError, ClientDisconnect):
        app.add_exception_handler(kind, _refuse)


async def _refuse(_request: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        problems = [problem | {"loc": problem["loc"][1:] or problem["loc"]} for problem in error.errors()]
        return refusal(422, f"In the request, {first_complaint(problems)}")
    if isinstance(error, ClientDisconnect):
        return refusal(400, "The request was cut short: send it again.")
    return refusal(next(STATUS[kind] for kind in type(error).__mro__ if kind in STATUS), str(error))
