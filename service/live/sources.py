"""Reads what a user gave as a camera: an index, a URL or a file."""

import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import quote, unquote, urlsplit

from referee.errors import InputError

SCHEMES = ("rtsp", "rtsps", "http", "https")
UPLOAD_PREFIX = "upload:"

_URL = re.compile(r"([A-Za-z][A-Za-z0-9+.-]+)://(.*)", re.DOTALL)
_HOST_THEN_PATH = re.compile(r"(\[[0-9A-Fa-f:]+\]|[^:/@]+)(:\d+)?/")
_BROKEN_ESCAPE = re.compile(r"%(?![0-9A-Fa-f]{2})")


@dataclass(frozen=True)
class Source:
    kind: Literal["usb", "url", "file", "upload"]
    address: str = field(repr=False)  # a URL holds its password
    shown: str


def read_source(text: str) -> Source:
    text = text.strip()
    if re.fullmatch(r"[0-9]{1,2}", text):
        return Source("usb", text, text)
    if url := _URL.fullmatch(text):
        return _read_url(url[1].lower(), url[2])
    if text.startswith(UPLOAD_PREFIX):
        return Source("upload", text.removeprefix(UPLOAD_PREFIX), text)
    if not text or re.match(r"[^/\\]{2,}:.*@", text):  # a URL with its start mistyped, which must not be echoed
        raise InputError("That is no camera: give a USB camera's number, such as 0, or a URL that starts with rtsp://.")
    return Source("file", text, re.split(r"[/\\]", text)[-1])


def _read_url(scheme: str, rest: str) -> Source:
    if scheme not in SCHEMES:
        raise InputError("A camera's URL must start with rtsp://, rtsps://, http:// or https://.")
    login, place = _split_login(rest)
    try:
        parts = urlsplit(f"{scheme}://{place}")
        sound = bool(parts.hostname) and parts.port != 0 and place.isprintable()
    except ValueError:
        sound = False
    if not sound:
        raise InputError(
            "That URL has no valid host and port: write it like rtsp://user:password@192.168.1.20:554/main."
        )
    # Some makers put the password in the path or the query, so neither is ever shown.
    return Source("url", f"{scheme}://{login}{place}", f"{scheme}://{parts.netloc}/…")


def _split_login(rest: str) -> tuple[str, str]:
    """People paste passwords as they are, so the login runs to the last @, whatever it holds."""
    login, at, place = rest.rpartition("@")
    starts_with_host = _HOST_THEN_PATH.match(rest)  # or with a login such as admin:12/34
    if not at or (starts_with_host and ("." in starts_with_host[1] or not _HOST_THEN_PATH.match(place))):
        return "", rest
    return ":".join(map(_escaped, login.split(":", 1))) + "@", place


def _escaped(text: str) -> str:
    already_escaped = not _BROKEN_ESCAPE.search(text) and not set(text) & set("@/#?")
    return quote(unquote(text) if already_escaped else text, safe="")
