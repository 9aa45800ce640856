"""Give every cluster a name, keywords and representative documents."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from graphclust.core.clustering import Clustering, Description
from graphclust.corpus import Corpus
from graphclust.features.language import broad_stop_words
from graphclust.features.tokens import NO_TERM, Tokens
from graphclust.naming.hubs import hub_names, inner_degrees
from graphclust.naming.keywords import keyword_worth, largest_in_rows, typicality
from graphclust.naming.phrases import best_phrases

KEYWORDS = 10
REPRESENTATIVES = 5


def describe(clustering: Clustering, corpus: Corpus) -> Clustering:
    """The clustering, described at every level. A name that a cluster already has is kept."""
    return replace(
        clustering,
        descriptions=_descriptions(clustering, corpus),
        coarser=tuple(describe(rung, corpus) for rung in clustering.coarser),
        finer=tuple(describe(rung, corpus) for rung in clustering.finer),
    )


def _descriptions(clustering: Clustering, corpus: Corpus) -> tuple[Description, ...]:
    if not corpus.has_text:
        return _by_hubs(clustering, corpus)
    counts, members = corpus.counts, clustering.vertex_matrix
    worth = keyword_worth(members, *corpus.once(lambda: _usage(counts.matrix), "term usage", corpus.settings))
    terms = largest_in_rows(
        worth.indptr.astype(np.int64),
        worth.indices.astype(np.int64),
        worth.data,
        KEYWORDS,
    )
    typical = largest_in_rows(
        members.indptr, members.indices, typicality(members, corpus.unit_vectors), REPRESENTATIVES
    )
    named = clustering.descriptions or map(Description, _names(members, worth, corpus))
    first_row = clustering.items.first_row
    return tuple(
        replace(
            description,
            keywords=tuple(counts.spellings[term] for term in keywords if term >= 0),
            representatives=tuple(int(first_row[vertex]) for vertex in vertices if vertex >= 0),
        )
        for description, keywords, vertices in zip(named, terms.tolist(), typical.tolist(), strict=True)
    )


def _usage(counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """Repeating a term counts, but ever less, so that no one long document can name a cluster."""
    usage = sparse.csr_array((2 - 1 / counts.data, counts.indices, counts.indptr), counts.shape)
    return usage, np.bincount(usage.indices, usage.data, counts.shape[1])


def _by_hubs(clustering: Clustering, corpus: Corpus) -> tuple[Description, ...]:
    members, first_row = clustering.vertex_matrix, clustering.items.first_row
    hubs = largest_in_rows(members.indptr, members.indices, inner_degrees(members, corpus.graph()), REPRESENTATIVES)
    named = clustering.descriptions or map(Description, hub_names(clustering, hubs))
    return tuple(
        replace(description, representatives=tuple(first_row[vertices[vertices >= 0]].tolist()))
        for description, vertices in zip(named, hubs, strict=True)
    )


def _names(members: sparse.csr_array, worth: sparse.csr_array, corpus: Corpus) -> list[str]:
    """Larger clusters choose first, and no two take the same terms."""
    tokens, word_term = corpus.label_tokens, _word_terms(corpus)
    phrases = best_phrases(
        members, worth, tokens.words, word_term, corpus.once(lambda: _vague(tokens), "vague", tokens.language)
    )
    names: list[str] = []
    taken = corpus.ignored_labels(corpus.counts.terms)
    for number, candidates in enumerate(phrases.tolist()):
        for start, stop in candidates:
            terms = frozenset(word_term[tokens.words.sequence[start:stop]].tolist()) - {NO_TERM}
            if terms and terms not in taken:
                taken.add(terms)
                names.append(tokens.words.phrase(start, stop))
                break
        else:
            start, stop = candidates[0]
            names.append(f"{tokens.words.phrase(start, stop) if stop else 'Cluster'} ({number})")
    return names


def _vague(tokens: Tokens) -> np.ndarray:
    """Words of the long stop list, such as "make" and "good". Capitals, as in "AI", spare a word."""
    listed = broad_stop_words(tokens.language)
    return np.fromiter(map(listed.__contains__, tokens.words.spellings), bool, len(tokens.word_term))


def _word_terms(corpus: Corpus) -> np.ndarray:
    """Word -> column of `corpus.counts`. A word whose term is not counted there is no term."""
    tokens, counts = corpus.tokens, corpus.counts

    def make() -> np.ndarray:
        column = np.arange(len(tokens.terms))
        if tokens.terms != counts.terms:
            number = {term: place for place, term in enumerate(counts.terms)}
            column = np.array([number.get(term, NO_TERM) for term in tokens.terms], np.int64)
        counted = np.append(counts.document_frequency, 0)[column] > 0
        return np.append(np.where(counted, column, NO_TERM), NO_TERM).astype(np.int32)[tokens.word_term]

    return corpus.once(make, "word terms", corpus.settings)
