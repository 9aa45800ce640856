"""Give every cluster a name, keywords and representative documents."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from graphclust.corpus import Corpus
from graphclust.model.clustering import Clustering, Description
from graphclust.model.ragged import tally
from graphclust.naming.hubs import hub_names, inner_degrees
from graphclust.naming.keywords import keyword_worth, largest_in_rows, typicality
from graphclust.naming.phrases import best_phrases
from graphclust.text.language import broad_stop_words
from graphclust.text.tokens import NO_TERM, Tokens

KEYWORDS = 10
REPRESENTATIVES = 5


def describe(clustering: Clustering, corpus: Corpus) -> Clustering:
    """The clustering, described at every level. A name that a cluster already has is kept.

    Only the chosen level's names are found now, and the rest when it is read.
    """

    def described(rung: Clustering) -> Clustering:
        return replace(rung, descriptions=_descriptions(rung, corpus, names_wait=True))

    return replace(
        clustering,
        descriptions=_descriptions(clustering, corpus, names_wait=False),
        coarser=tuple(map(described, clustering.coarser)),
        finer=tuple(map(described, clustering.finer)),
    )


def _descriptions(clustering: Clustering, corpus: Corpus, names_wait: bool) -> tuple[Description, ...]:
    if not corpus.has_text:
        return _by_hubs(clustering, corpus)
    details = _Details(clustering, corpus)
    given = clustering.descriptions
    return tuple(
        Description(
            given[at].name if given else partial(details.name, at) if names_wait else details.name(at),
            partial(details.keywords, at),
            partial(details.representatives, at),
            given[at].score if given else None,
        )
        for at in range(clustering.cluster_count)
    )


@dataclass(eq=False)
class _Details:
    """Names, keywords and representatives, each found for all clusters when the first is asked for."""

    clustering: Clustering
    corpus: Corpus

    def name(self, cluster: int) -> str:
        return self._all_names[cluster]

    def keywords(self, cluster: int) -> tuple[str, ...]:
        spellings = self.corpus.counts.spellings
        return tuple(spellings[term] for term in self._best_terms[cluster] if term >= 0)

    def representatives(self, cluster: int) -> tuple[int, ...]:
        vertices = self._typical[cluster]
        return tuple(self.clustering.items.first_row[vertices[vertices >= 0]].tolist())

    @cached_property
    def worth(self) -> sparse.csr_array:
        corpus = self.corpus
        usage = corpus.once(lambda: _usage(corpus.counts.matrix), "term usage", corpus.settings)
        return keyword_worth(self.clustering.vertex_matrix, *usage)

    @cached_property
    def _all_names(self) -> list[str]:
        return _names(self.clustering.vertex_matrix, self.worth, self.corpus)

    @cached_property
    def _best_terms(self) -> list[list[int]]:
        worth = self.worth
        return largest_in_rows(
            worth.indptr.astype(np.int64), worth.indices.astype(np.int64), worth.data, KEYWORDS
        ).tolist()

    @cached_property
    def _typical(self) -> np.ndarray:
        members = self.clustering.vertex_matrix
        cosines = typicality(members, self.corpus.unit_vectors)
        return largest_in_rows(members.indptr, members.indices, cosines, REPRESENTATIVES)


def _usage(counts: sparse.csr_array) -> tuple[sparse.csr_array, np.ndarray]:
    """Repeating a term counts, but ever less, so that no one long document can name a cluster."""
    uses = np.divide(-1, counts.data, dtype=np.float32)
    uses += 2
    return sparse.csr_array((uses, counts.indices, counts.indptr), counts.shape), tally(
        counts.indices, counts.shape[1], uses
    )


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
    tokens = corpus.label_tokens
    word_term = tokens.word_term
    phrases = best_phrases(
        members, worth, tokens.words, word_term, corpus.once(lambda: _vague(tokens), "vague", tokens.language)
    )
    names: list[str] = []
    ignored = corpus.ignored_labels(corpus.counts.terms)
    taken = set(ignored)

    def terms_at(start: int, stop: int) -> frozenset[int]:
        return frozenset(word_term[tokens.words.sequence[start:stop]].tolist()) - {NO_TERM}

    for number, candidates in enumerate(phrases.tolist()):
        for start, stop in candidates:
            terms = terms_at(start, stop)
            if terms and terms not in taken:
                taken.add(terms)
                names.append(tokens.words.phrase(start, stop))
                break
        else:
            start, stop = next((span for span in candidates if terms_at(*span) not in ignored), (0, 0))
            names.append(f"{tokens.words.phrase(start, stop) if stop else 'Cluster'} ({number})")
    return names


def _vague(tokens: Tokens) -> np.ndarray:
    """Words of the long stop list, such as "make" and "good". Capitals, as in "AI", spare a word."""
    listed = broad_stop_words(tokens.language)
    return np.fromiter(map(listed.__contains__, tokens.words.spellings), bool, len(tokens.word_term))
