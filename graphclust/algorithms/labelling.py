"""What STC and Lingo share. Both find labels first, and then the documents that go with them."""

from functools import cache

import numpy as np

from graphclust.core.parameters import Parameter
from graphclust.features.language import NO_LANGUAGE, broad_stop_words
from graphclust.features.tokens import Tokens

MAX_CLUSTERS = Parameter("max_clusters", int, "The most clusters to return.", minimum=1)
MIN_DOCUMENTS = Parameter("min_documents", int, "A label must occur in at least so many distinct texts.", minimum=2)
VAGUE_WEIGHT = Parameter(
    "vague_weight", float, 'How much a vague word such as "home" or "new" counts.', minimum=0, maximum=1
)


def vague_terms(tokens: Tokens, among: np.ndarray) -> np.ndarray:
    """A mask of the terms, among those of a mask, that the language's long stop list holds."""
    vague = np.zeros(len(among), bool)
    if tokens.language != NO_LANGUAGE:
        spellings = map(tokens.spellings.__getitem__, among.nonzero()[0].tolist())
        vague[among] = np.fromiter(map(_vague_spellings(tokens.language).__contains__, spellings), bool)
    return vague


@cache
def _vague_spellings(language: str) -> frozenset[str]:
    """Titles capitalise "Home", but "AI" in capitals is no vague word."""
    listed = broad_stop_words(language)
    return listed | set(map(str.capitalize, listed))
