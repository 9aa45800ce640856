"""Choose among each cluster's possible names with a sentence model, which stands in for a reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from graphclust.text.embeddings import Embeddings
from graphclust.text.sentence_model import embed_texts

_MAX_DOCUMENTS = 3000
_SHARPNESS = 30  # the inverse temperature of the softmax over cosines
_SWEEPS = 2


@dataclass(frozen=True, eq=False)
class Reader:
    embeddings: Embeddings
    model: str

    def choices(self, names: Sequence[Sequence[str]], labels: np.ndarray) -> list[int]:
        """For each cluster, the index of one of its names. `labels` has each vertex's cluster."""
        vectors = embed_texts(list(chain.from_iterable(names)), self.model)
        sample = np.flatnonzero(labels >= 0)
        sample = sample[:: len(sample) // _MAX_DOCUMENTS + 1]
        by_cluster = np.split(vectors, np.cumsum(list(map(len, names)))[:-1])
        return clearest(by_cluster, self.embeddings.points[sample], labels[sample])


def clearest(names: Sequence[np.ndarray], documents: np.ndarray, labels: np.ndarray) -> list[int]:
    """Coordinate ascent on the expected number of documents that a softmax over the names places rightly."""
    documents = _SHARPNESS * documents.astype(np.float64)
    chosen = [0] * len(names)
    pulls = np.exp(documents @ np.array([own[0] for own in names]).T)
    for cluster, own in [*enumerate(names)] * _SWEEPS:
        offered = np.exp(documents @ own.T)
        pulls[:, cluster] = 0
        right = np.where((labels == cluster)[:, None], offered, np.take_along_axis(pulls, labels[:, None], axis=1))
        chosen[cluster] = int((right / (pulls.sum(axis=1, keepdims=True) + offered)).sum(axis=0).argmax())
        pulls[:, cluster] = offered[:, chosen[cluster]]
    return chosen
