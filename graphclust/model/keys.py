"""Content keys, by which stored work is found again."""

import hashlib
import json
from collections.abc import Iterable
from typing import Any


def key_of(*parts: Any) -> str:
    """A key for small values that JSON can hold."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


def key_of_texts(texts: Iterable[str]) -> str:
    digest = hashlib.sha256()
    for text in texts:
        digest.update(text.encode())
        digest.update(b"\xff")  # Never part of UTF-8, so no two lists run together alike.
    return digest.hexdigest()


def key_of_arrays(*arrays: Any) -> str:
    """A key for contiguous arrays, or bytes."""
    digest = hashlib.sha256()
    for array in arrays:
        digest.update(array)
    return digest.hexdigest()
