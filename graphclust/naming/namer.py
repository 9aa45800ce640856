"""What a namer is told about a cluster, and what it may answer."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from graphclust.model.errors import GraphclustError, InputError, brief

MAX_NAME_LENGTH, MAX_NAME_WORDS, MAX_SUMMARY_LENGTH = 100, 12, 400

# Control characters, halves of surrogate pairs, and the marks that reverse the direction of the text after them.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True)
class ClusterFacts:
    """All that a namer learns of a cluster."""

    name: str  # as it stands
    size: int
    keywords: tuple[str, ...]
    snippets: tuple[str, ...]  # the beginnings of its most typical documents
    siblings: tuple[str, ...]  # the names of the other clusters under its parent, the largest first
    children: tuple[str, ...]  # the names of the clusters inside it


# It answers with a name, with a name and a summary, or with None if it has no name to give.
Namer = Callable[[ClusterFacts], str | tuple[str, str | None] | None]


class BadAnswer(GraphclustError):
    """A namer refused, or answered nonsense. The message is a clause that says which."""


class NoAnswer(GraphclustError):
    """A namer could not be asked. The message is a clause that says why."""


def check_namer(namer: Any) -> None:
    if not callable(namer):
        raise InputError(f"A namer must be a function or a ChatNamer, not {brief(namer)}.")


def checked_answer(answer: Any) -> tuple[str, str | None]:
    """A name and a summary, each as one line of plain text."""
    name, summary = answer if isinstance(answer, tuple | list) and len(answer) == 2 else (answer, None)
    if name is None:
        raise BadAnswer("no name was given")
    if not isinstance(name, str) or not isinstance(summary, str | None):
        raise BadAnswer("the answer was not text")
    name, summary = one_line(name), one_line(summary or "")
    if not any(map(str.isalnum, name)):
        raise BadAnswer("the name had no words")
    if len(name) > MAX_NAME_LENGTH or len(name.split()) > MAX_NAME_WORDS:
        raise BadAnswer("the name was too long")
    return name, shortened(summary, MAX_SUMMARY_LENGTH) or None


def one_line(text: str) -> str:
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"
