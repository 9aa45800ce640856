"""A cluster's name, with its summary and who gave it."""

from typing import NamedTuple

# Who gave a name. A built-in name has None, and a language model's has "model " and the model's name.
USER = "user"
FUNCTION = "function"
UNKNOWN = "unknown"  # from a database of format 1, where it may be the user's

Place = tuple[int, int]  # a level, and a cluster's number at it


class Name(NamedTuple):
    name: str
    summary: str | None = None
    named_by: str | None = None
