"""Data that is already in memory, as an Arrow table."""

from collections.abc import Mapping
from typing import Any

import pyarrow as pa

from graphclust.core.errors import InputError


def table_from(source: Any) -> pa.Table:
    try:
        if hasattr(source, "columns") or isinstance(source, Mapping):
            return pa.table(source)
        values = source.to_pylist() if isinstance(source, pa.Array | pa.ChunkedArray) else list(source)
        return pa.table({"text": pa.array(values, pa.large_string(), from_pandas=True)})
    except (pa.ArrowException, UnicodeError) as error:
        raise InputError(f"The documents cannot be read as text: {error}.") from None
