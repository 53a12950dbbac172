"""The error that the networks and their training raise for bad input."""


class ModelError(ValueError):
    """A model or training data cannot be used. The message is one plain sentence with the cause and the cure."""
