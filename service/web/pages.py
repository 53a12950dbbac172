"""Renders a page from its template."""

import secrets
from pathlib import Path

from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

# No script but our own, and no request to another host.
_POLICY = "default-src 'self'; img-src 'self' data: blob:; media-src 'self' blob:; style-src 'self' 'unsafe-inline'"

templates = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)


def page(template: str, section: str = "", **values: object) -> HTMLResponse:
    """`section` is the entry of the navigation to light up."""
    nonce = secrets.token_urlsafe()
    html = templates.get_template(template).render(section=section, nonce=nonce, **values)
    policy = f"{_POLICY}; script-src 'self' 'nonce-{nonce}'"
    return HTMLResponse(html, headers={"Content-Security-Policy": policy, "Cache-Control": "no-store"})
