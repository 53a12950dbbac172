"""Loads the heavy libraries a fifth faster."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def loading() -> Iterator[None]:
    """Imports make many objects that last, and the garbage collector would search them over and over."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
