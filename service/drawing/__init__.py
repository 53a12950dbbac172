"""Draws the shots of a record on their video."""

from service.drawing.render import font_warnings, render_video

__all__ = ["font_warnings", "render_video"]
