"""New texts as vectors over a collection's terms. No text's vector depends on the others that came with it."""

from itertools import repeat

import numpy as np
from scipy import sparse

from graphclust.text.counts import TermCounts
from graphclust.text.vague import idf_factors
from graphclust.text.weights import weigh


def in_known_terms(new: TermCounts, known: TermCounts, weighting: str) -> sparse.csr_array:
    """A term that the collection lacks has no column, but adds to the vector's length as its rarest terms do.

    So a text with one familiar word among many strange ones is not close to anything.
    """
    column = np.fromiter(map(known.column_of.get, new.terms, repeat(-1)), np.int64, len(new.terms))
    frequency = np.append(known.document_frequency, 0)[column]
    idf = np.log(known.text_count / np.maximum(frequency, 1)) * np.append(idf_factors(known, weighting), 1)[column]
    vectors = weigh(new.matrix, weighting, idf)
    shared = vectors[:, np.flatnonzero(column >= 0)]
    entries = (shared.data, column[column >= 0][shared.indices].astype(np.int32), shared.indptr)
    return sparse.csr_array(entries, shape=(vectors.shape[0], len(known.terms)))
