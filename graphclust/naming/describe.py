"""Give every cluster a name, keywords and representative documents."""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import combinations

import numpy as np
from scipy import sparse

from graphclust.model.clustering import Clustering, Description
from graphclust.naming.headings import MAX_PHRASES, MAX_WORDS, fitting, heading
from graphclust.naming.keywords import best_terms, largest_in_rows, typicality
from graphclust.naming.phrases import covering_phrases
from graphclust.naming.reader import Reader
from graphclust.naming.spelling import is_full_name, language_at, spelled, terms_in
from graphclust.text.features import Features
from graphclust.text.negation import negation_roles
from graphclust.text.tokens import Tokens
from graphclust.text.vague import are_vague
from graphclust.text.weights import weigh

KEYWORDS = 10
REPRESENTATIVES = 5

_CANDIDATES = 24  # keywords, from which a name is made
_VAGUE_FACTOR = 0.5  # for the words of the long stop list, such as "make" and "good"
_MIN_PERCENT_FOR_A_PERSON = 33  # of the documents, for a full name to be among the later phrases


@dataclass(frozen=True, eq=False)
class Describer:
    """Describes any clustering of one collection."""

    features: Features
    tokens: Tokens | None  # in the terms of the features; only finding names needs them

    def described(
        self, clustering: Clustering, defer_names: bool, coarser: Clustering | None = None, reader: Reader | None = None
    ) -> Clustering:
        """Keywords and representatives are found when they are first read, and so are deferred names.

        A name sets its cluster apart above all from those that share a cluster of `coarser` with it.
        """
        details, given = _Details(clustering, coarser, reader, self), clustering.descriptions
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
    def vectors(self) -> sparse.csr_array:
        """The word vectors, weighed again if they lack stock texts or a term of every text: names need both."""
        features, counts = self.features, self.features.counts
        frequency = counts.document_frequency
        if (features.stock and features.stock.apart.any()) or (frequency == counts.text_count).any():
            smoothed_idf = np.log((counts.text_count + 1) / np.maximum(frequency, 1))
            return weigh(counts.matrix, features.settings.weighting, smoothed_idf)
        return features.word_vectors

    @cached_property
    def word_traits(self) -> tuple[np.ndarray, np.ndarray]:
        """Each word's negation role, and whether it is in lower case."""
        assert self.tokens
        words = self.tokens.words
        return negation_roles(words, self.tokens.language), np.frombuffer(
            bytes(map(str.islower, words.spellings)), bool
        )


@dataclass(eq=False)
class _Details:
    """Names, keywords and representatives, each found for all clusters when the first is asked for."""

    clustering: Clustering
    coarser: Clustering | None
    reader: Reader | None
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
    def _best_terms(self) -> list[list[int]]:
        return best_terms(self.clustering.vertex_matrix, self.describer.vectors, KEYWORDS)[0].tolist()

    @cached_property
    def _typical(self) -> np.ndarray:
        members = self.clustering.vertex_matrix
        cosines = typicality(members, self.describer.features.unit_vectors)
        return largest_in_rows(members.indptr, members.indices, cosines, REPRESENTATIVES)

    @cached_property
    def _names(self) -> list[str]:
        """Larger clusters choose first. One whose phrases are taken, or that has none, gets its number too."""
        tokens, ignored = self.describer.tokens, self.describer.features.ignored_labels()
        assert tokens
        found = self._phrases(tokens).tolist()
        languages = [language_at(tokens, phrases[0][0]) for phrases in found]
        options = [_phrase_lists(tokens, phrases, ignored, varied=bool(self.reader)) for phrases in found]
        choices = [0] * len(options)
        if self.reader and len(options) > 1:
            pairs = zip(options, languages, strict=True)
            headings = [[heading(phrases, language) for phrases in own] for own, language in pairs]
            choices = self.reader.choices(headings, self.clustering.vertex_labels)
        names: list[str] = []
        taken: set[frozenset[str]] = {frozenset()}
        for number, (own, choice, language) in enumerate(zip(options, choices, languages, strict=True)):
            name, key = heading(own[choice], language), frozenset(map(str.lower, own[choice]))
            names.append(f"{name} ({number})" if key in taken else name)
            taken.add(key)
        return names

    def _phrases(self, tokens: Tokens) -> np.ndarray:
        describer, members = self.describer, self.clustering.vertex_matrix
        parents = None
        if self.coarser and members.nnz:  # A cluster's first member tells its parent.
            parents = self.coarser.vertex_labels[members.indices.take(members.indptr[:-1], mode="clip")]
        terms, worth = best_terms(members, describer.vectors, _CANDIDATES, parents)
        spellings = list(map(tokens.spellings.__getitem__, terms[terms >= 0].tolist()))
        worth[terms >= 0] *= np.where(are_vague(spellings, tokens.languages), _VAGUE_FACTOR, 1)
        return covering_phrases(members, terms, worth, tokens, *describer.word_traits, MAX_WORDS)


def _phrase_lists(
    tokens: Tokens, found: list[list[int]], ignored: set[frozenset[int]], varied: bool
) -> list[tuple[str, ...]]:
    """What a cluster's name could list: its first phrases that fit, and if `varied`, those with one or two left out."""
    spans = {
        spelled(tokens, start, stop): (start, stop)
        for rank, (start, stop, percent) in enumerate(found)
        if stop and not (ignored and terms_in(tokens, [(start, stop)]) in ignored)
        if rank == 0 or percent >= _MIN_PERCENT_FOR_A_PERSON or not is_full_name(tokens, start, stop)
    }

    def listed(left_out: tuple[str, ...]) -> tuple[str, ...]:
        phrases = fitting(phrase for phrase in spans if phrase not in left_out)
        while ignored and phrases and terms_in(tokens, map(spans.__getitem__, phrases)) in ignored:
            phrases.pop()
        return tuple(phrases)

    if not varied:
        return [listed(())]
    omissions = (each for count in range(3) for each in combinations(list(spans)[: MAX_PHRASES + 1], count))
    return list(filter(None, dict.fromkeys(map(listed, omissions)))) or [()]
