"""The error that users are meant to read."""


class InputError(ValueError):
    """Bad input. The message is one plain sentence that names the cause and the cure."""
