"""Give every cluster a name, keywords and representative documents."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
from scipy import sparse

from graphclust.model.clustering import Clustering, Description
from graphclust.model.ragged import tally
from graphclust.naming.keywords import keyword_worth, largest_in_rows, typicality
from graphclust.naming.phrases import best_phrases
from graphclust.text.features import Features
from graphclust.text.language import broad_stop_words
from graphclust.text.negation import negation_roles
from graphclust.text.tokens import NO_TERM, Tokens

KEYWORDS = 10
REPRESENTATIVES = 5


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes any clustering of one collection."""

    features: Features
    tokens: Tokens | None  # in the terms of the features; only finding names needs them

    def described(self, clustering: Clustering, defer_names: bool) -> Clustering:
        """Keywords and representatives are found when they are first read, and so are deferred names."""
        details, given = _Details(clustering, self), clustering.descriptions
        descriptions = (
            Description(
                given[at].name if given else partial(details.name, at) if defer_names else details.name(at),
                partial(details.keywords, at),
                partial(details.representatives, at),
                given[at].score if given else None,
            )
            for at in range(clustering.cluster_count)
        )
        return replace(clustering, descriptions=tuple(descriptions))

    @cached_property
    def usage(self) -> tuple[sparse.csr_array, np.ndarray]:
        """Saturated term frequencies, 2 - 1 / tf, so that no one long document can name a cluster; and their sums."""
        counts = self.features.counts.matrix
        uses = np.divide(-1, counts.data, dtype=np.float32)
        uses += 2
        matrix = sparse.csr_array((uses, counts.indices, counts.indptr), counts.shape)
        return matrix, tally(counts.indices, counts.shape[1], uses)

    @cached_property
    def is_vague(self) -> np.ndarray:
        """A mask of the words of the long stop list, such as "make" and "good". Capitals, as in "AI", spare a word."""
        assert self.tokens
        listed = broad_stop_words(self.tokens.language)
        return np.fromiter(map(listed.__contains__, self.tokens.words.spellings), bool, len(self.tokens.word_term))

    @cached_property
    def negation(self) -> np.ndarray:
        assert self.tokens
        return negation_roles(self.tokens.words, self.tokens.language)


@dataclass(eq=False)
class _Details:
    """Names, keywords and representatives, each found for all clusters when the first is asked for."""

    clustering: Clustering
    describer: Describer

    def name(self, cluster: int) -> str:
        return self._names[cluster]

    def keywords(self, cluster: int) -> tuple[str, ...]:
        spellings = self.describer.features.counts.spellings
        return tuple(spellings[term] for term in self._best_terms[cluster] if term >= 0)

    def representatives(self, cluster: int) -> tuple[int, ...]:
        vertices = self._typical[cluster]
        return tuple(self.clustering.items.first_row[vertices[vertices >= 0]].tolist())

    @cached_property
    def _worth(self) -> sparse.csr_array:
        return keyword_worth(self.clustering.vertex_matrix, *self.describer.usage)

    @cached_property
    def _best_terms(self) -> list[list[int]]:
        worth = self._worth
        return largest_in_rows(
            worth.indptr.astype(np.int64), worth.indices.astype(np.int64), worth.data, KEYWORDS
        ).tolist()

    @cached_property
    def _typical(self) -> np.ndarray:
        members = self.clustering.vertex_matrix
        cosines = typicality(members, self.describer.features.unit_vectors)
        return largest_in_rows(members.indptr, members.indices, cosines, REPRESENTATIVES)

    @cached_property
    def _names(self) -> list[str]:
        """Larger clusters choose first, and no two take the same terms."""
        tokens, members = self.describer.tokens, self.clustering.vertex_matrix
        assert tokens
        words, word_term = tokens.words, tokens.word_term
        phrases = best_phrases(members, self._worth, words, word_term, self.describer.is_vague, self.describer.negation)
        names: list[str] = []
        ignored = self.describer.features.ignored_labels()
        taken = set(ignored)

        def terms_at(start: int, stop: int) -> frozenset[int]:
            return frozenset(word_term[words.sequence[start:stop]].tolist()) - {NO_TERM}

        for number, candidates in enumerate(phrases.tolist()):
            for start, stop in candidates:
                terms = terms_at(start, stop)
                if terms and terms not in taken:
                    taken.add(terms)
                    names.append(words.phrase(start, stop))
                    break
            else:
                start, stop = next((span for span in candidates if terms_at(*span) not in ignored), (0, 0))
                names.append(f"{words.phrase(start, stop) if stop else 'Cluster'} ({number})")
        return names
