"""The boilerplate of a collection, kept beside its raw counts."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from graphclust.store.tables import Connection, insert, lists, select
from graphclust.text.boilerplate import Boilerplate


def save_boilerplate(connection: Connection, vocabulary_id: int, boilerplate: Boilerplate) -> None:
    if boilerplate.removed is not None:
        removed = boilerplate.removed.tocoo()
        arrays = {"keys": boilerplate.keys, "vertices": removed.row, "term_ids": removed.col, "counts": removed.data}
        row = {name: lists(np.array([0, len(values)]), values) for name, values in arrays.items()}
        row["examples"] = pa.array([boilerplate.examples], pa.list_(pa.string()))
        insert(connection, "boilerplate", row, vocabulary_id=vocabulary_id)


def load_boilerplate(connection: Connection, vocabulary_id: int, shape: tuple[int, int]) -> Boilerplate:
    found = select(connection, "FROM boilerplate WHERE vocabulary_id = ?", vocabulary_id)
    if not found.num_rows:
        return Boilerplate(np.empty(0, np.uint64))
    keys, row, column, count = (np.array(found[name][0].values) for name in ("keys", "vertices", "term_ids", "counts"))
    removed = sparse.csr_array((count, (row, column)), shape=shape)
    return Boilerplate(keys, tuple(found["examples"][0].as_py()), removed)
