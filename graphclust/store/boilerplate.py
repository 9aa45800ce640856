"""The boilerplate of a collection, kept beside its raw counts."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from graphclust.store.tables import Connection, insert, lists, select
from graphclust.text.boilerplate import Boilerplate
from graphclust.text.counts import COUNTS_VERSION, TermCounts


def save_boilerplate(connection: Connection, vocabulary_id: int, boilerplate: Boilerplate) -> None:
    if boilerplate.removed is not None:
        removed = boilerplate.removed.tocoo()
        arrays = {"keys": boilerplate.keys, "vertices": removed.row, "term_ids": removed.col, "counts": removed.data}
        row = {name: lists(np.array([0, len(values)]), values) for name, values in arrays.items()}
        row["examples"] = pa.array([boilerplate.examples], pa.list_(pa.string()))
        insert(connection, "boilerplate", row, vocabulary_id=vocabulary_id)


def load_boilerplate(connection: Connection, content_key: str, counts: TermCounts) -> Boilerplate | None:
    """None if these counts are not stored."""
    found = select(
        connection,
        "SELECT boilerplate.* FROM vocabularies JOIN contents USING (content_id) "
        "LEFT JOIN boilerplate USING (vocabulary_id) WHERE key = ? AND tokenizer_version = ? AND language = ?",
        content_key,
        COUNTS_VERSION,
        counts.language,
    )
    if not found.num_rows:
        return None
    if found["keys"].null_count:
        return Boilerplate(np.empty(0, np.uint64))
    keys, row, column, count = (np.array(found[name][0].values) for name in ("keys", "vertices", "term_ids", "counts"))
    removed = sparse.csr_array((count, (row, column)), shape=counts.matrix.shape)
    return Boilerplate(keys, tuple(found["examples"][0].as_py()), removed)
