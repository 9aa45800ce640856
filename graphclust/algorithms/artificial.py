"""Artificial clusterings of known quality (Stein, Meyer zu Eissen and Wissbrock, 2003), for testing measures."""

import numpy as np

from graphclust.algorithms import algorithm
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.parameters import SEED, Parameter

NOISE = Parameter("noise", float, "From 0, the reference classes, to 1, where little is left of them.", 0.0, 0, 1)

# The swaps at full noise. Each class then takes part in about eight, and keeps a tenth of what set it apart.
_SWAPS_PER_CLASS, _MIN_SWAPS = 4, 20


@algorithm("artificial", NOISE, SEED, takes=("representation",), uses_labels=True)
def artificial(collection: Representation, *, noise: float = 0.0, seed: int = 0) -> Clustering:
    """The reference classes, spoilt by swapping documents between them. Rankings leave it out.

    A swap exchanges two subsets of one size, from one document to half of the smaller cluster.
    """
    classes = collection.documents.reference
    if classes is None:
        raise InputError("The artificial algorithm starts from the reference classes, so it needs a label column.")
    rows = collection.items.rows_by_vertex
    rows = rows[np.argsort(classes.labels[rows], kind="stable")][np.count_nonzero(classes.labels < 0) :]
    clusters = np.split(rows, np.flatnonzero(np.diff(classes.labels[rows])) + 1)  # Views, so swaps change `rows`.
    labels = classes.labels[rows]

    swaps = round(noise * max(_SWAPS_PER_CLASS * len(clusters), _MIN_SWAPS)) if len(clusters) > 1 else 0
    random = np.random.default_rng(seed)  # More noise goes on from where less stopped.
    for _ in range(swaps):
        one, other = (clusters[index] for index in random.permutation(len(clusters))[:2])
        size = random.integers(max(min(len(one), len(other)) // 2, 1)) + 1
        leaving, coming = random.permutation(len(one))[:size], random.permutation(len(other))[:size]
        one[leaving], other[coming] = other[coming], one[leaving]
    return Clustering.from_rows(collection.items, rows, labels, None, classes.descriptions, parameters={"swaps": swaps})
