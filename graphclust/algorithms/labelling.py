"""What STC and Lingo share. Both find labels first, and then the documents that go with them."""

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
        listed = broad_stop_words(tokens.language)
        vague[among] = [tokens.spellings[term].casefold() in listed for term in np.flatnonzero(among).tolist()]
    return vague
