"""Refusals that are not about bad input. Each message is one plain sentence."""

from referee.errors import InputError


class NotFound(InputError):
    pass


class NotNow(InputError):
    """The request is sound, but doesn't fit the present state."""


class TooLarge(InputError):
    pass


class Busy(InputError):
    """Worth trying again in a moment."""


class Unavailable(InputError):
    """The fault is this computer's."""
