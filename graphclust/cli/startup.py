"""Savings that are right for a short-lived process of our own, and would not be in a user's."""

import atexit
import gc
import sys
from typing import Any

_ALLOCATIONS_BETWEEN_COLLECTIONS = 1_000_000


def collect_less_garbage() -> None:
    """Importing the numeric libraries makes a million lasting objects, which the collector would walk over and over."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)


def keep_arrow_from_loading_pandas() -> None:
    """Arrow imports pandas, once, to ask whether a list is a Series. That takes a quarter of a small run."""
    import pyarrow

    sys.meta_path.insert(0, _WithoutPandas)
    try:
        pyarrow.array([])
    finally:
        sys.meta_path.remove(_WithoutPandas)


class _WithoutPandas:
    @staticmethod
    def find_spec(name: str, *where: Any) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name)
