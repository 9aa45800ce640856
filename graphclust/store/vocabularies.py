"""Terms and their raw counts in the database, once for each content and language."""

import numpy as np
import pyarrow as pa
from scipy import sparse

from graphclust.model.ragged import offsets_of
from graphclust.store.boilerplate import load_boilerplate, save_boilerplate
from graphclust.store.collections import StoredCollection
from graphclust.store.tables import Connection, batches, insert, insert_row, lists, record, select, single, take_ids
from graphclust.text.corpus import CorpusCounts, TextTraits
from graphclust.text.counts import COUNTS_VERSION, TermCounts


def save_counts(connection: Connection, stored: StoredCollection, corpus: CorpusCounts, detected: bool) -> None:
    vocabulary_id = single(
        connection,
        "SELECT vocabulary_id FROM vocabularies WHERE content_id = ? AND languages = ? AND tokenizer_version = ?",
        stored.content_id,
        list(corpus.stripped.languages),
        COUNTS_VERSION,
    )
    if vocabulary_id is not None:
        if detected:
            connection.execute("UPDATE vocabularies SET detected = true WHERE vocabulary_id = ?", [vocabulary_id])
        return
    vocabulary_id, counts, removed = take_ids(connection, "vocabulary"), corpus.stripped, corpus.boilerplate.removed
    insert_row(
        connection,
        "vocabularies",
        vocabulary_id=vocabulary_id,
        content_id=stored.content_id,
        language=corpus.language,
        languages=list(counts.languages),
        detected=detected,
        tokenizer_version=COUNTS_VERSION,
    )
    terms = {"term_id": np.arange(len(counts.terms)), "term": counts.terms, "word": counts.spellings}
    insert(connection, "terms", terms, vocabulary_id=vocabulary_id)
    for batch in batches(counts.matrix.shape[0]):  # So that the raw counts never exist whole.
        matrix = counts.matrix[batch] if removed is None else counts.matrix[batch] + removed[batch]
        rows = {
            "vertex_id": stored.first_vertex_id + batch.start + np.arange(matrix.shape[0]),
            "term_ids": lists(matrix.indptr, matrix.indices),
            "counts": lists(matrix.indptr, matrix.data),
            **{name: values[batch] for name, values in corpus.traits._asdict().items()},
            "language": pa.array(counts.languages).take(corpus.traits.language[batch]),
        }
        insert(connection, "term_counts", rows, vocabulary_id=vocabulary_id)
    save_boilerplate(connection, vocabulary_id, corpus.boilerplate)


def load_counts(connection: Connection, content_key: str, language: str | None) -> CorpusCounts | None:
    """The counts in that language or, for None, in the one that was detected."""
    found = record(
        connection,
        "SELECT vocabulary_id, languages FROM vocabularies JOIN contents USING (content_id) "
        "WHERE key = $1 AND tokenizer_version = $2 AND CASE WHEN $3 IS NULL THEN detected ELSE languages = [$3] END",
        content_key,
        COUNTS_VERSION,
        language,
    )
    if found is None:
        return None
    vocabulary_id = found["vocabulary_id"]
    terms = select(connection, "SELECT term, word FROM terms WHERE vocabulary_id = ? ORDER BY term_id", vocabulary_id)
    rows = select(
        connection,
        "SELECT term_ids, counts, list_position($2, language) - 1, has_markup, has_mail, has_links, has_boilerplate "
        "FROM term_counts WHERE vocabulary_id = $1 ORDER BY vertex_id",
        vocabulary_id,
        found["languages"],
    )
    term_ids, counts = (column.combine_chunks() for column in rows.columns[:2])
    indptr = offsets_of(term_ids.value_lengths().to_numpy()).astype(np.int32)
    entries = (np.array(counts.flatten()), np.array(term_ids.flatten()), indptr)
    matrix = sparse.csr_array(entries, shape=(rows.num_rows, terms.num_rows))
    boilerplate = load_boilerplate(connection, vocabulary_id, matrix.shape)
    stripped = matrix if boilerplate.removed is None else matrix - boilerplate.removed
    languages = tuple(found["languages"])
    traits = TextTraits(*(column.to_numpy() for column in rows.columns[2:]))
    spelt = (terms["term"].to_pylist(), terms["word"].to_pylist())
    return CorpusCounts(TermCounts(stripped, *spelt, languages), boilerplate, traits)
