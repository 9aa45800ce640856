"""Errors that users are meant to see. Each message is one sentence that names the cause."""


class GraphclustError(Exception):
    """The base of every error that graphclust raises on purpose."""


class InputError(GraphclustError, ValueError):
    """The documents, the graph or an option cannot be used as given."""


class StoreError(GraphclustError):
    """The database cannot be opened, read or written."""


class StoreBusy(StoreError):
    """Another program held the database for longer than we would wait."""


class UndefinedMeasure(GraphclustError):
    """A measure has no value for this clustering. A run stores NULL, with the message as the reason."""


class NeedsText(InputError, UndefinedMeasure):
    """Words were asked of a collection that is only a graph."""


def brief(value: object, limit: int = 60) -> str:
    """Quote a user's value in a message without printing all of it."""
    shown = repr(value)
    return shown if len(shown) <= limit else f"{shown[: limit - 3]}..."
