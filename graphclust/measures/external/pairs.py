"""Measures that ask of each pair of documents how many classes, and how many clusters, they share.

ARI is from Hubert and Arabie (1985), Omega from Collins and Dent (1988), extended BCubed from Amigo et al. (2009).
For partitions all three follow from the contingency table.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy import sparse

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext, memoized
from graphclust.measures.external.contingency import Contingency, contingency, primary_contingency
from graphclust.measures.points import Products
from graphclust.model.clustering import Clustering


@dataclass(frozen=True, eq=False)
class _Pairs:
    precision: np.ndarray  # BCubed, for each labelled document
    recall: np.ndarray
    joint: np.ndarray  # [i, j]: the pairs of different documents that share i classes and j clusters


@memoized
def _pairs(table: Contingency, context: ScoringContext) -> _Pairs:
    if table.overlap:
        return _overlapping_pairs(table, context)
    classes, clusters = table.classes, table.clusters
    cells = table.of_class * clusters.count + table.cluster
    common = table.count[np.searchsorted(cells, classes.labels * clusters.count + clusters.labels)]
    class_size, cluster_size = classes.sizes[classes.labels], clusters.sizes[clusters.labels]
    neither = len(common) - class_size - cluster_size + common
    joint = np.array([neither, cluster_size - common, class_size - common, common - 1]).sum(axis=1) / 2
    return _Pairs(common / cluster_size, common / class_size, joint.reshape(2, 2))


def _overlapping_pairs(table: Contingency, context: ScoringContext) -> _Pairs:
    """Documents with the same classes and clusters are of one kind, and only kinds are compared."""
    held = sparse.vstack([table.classes.matrix, table.clusters.matrix]).tocsc()
    ends, kind_of = held.indptr.tolist(), dict[bytes, int]()
    signatures = (held.indices[start:stop].tobytes() for start, stop in pairwise(ends))
    kind = np.array([kind_of.setdefault(signature, len(kind_of)) for signature in signatures])
    _, first, copies = np.unique(kind, return_index=True, return_counts=True)
    context.afford(20 * len(first) ** 2, held.nnz)

    classes, clusters = (groups.matrix.T.tocsr()[first] for groups in (table.classes, table.clusters))
    own_classes, own_clusters = np.diff(classes.indptr), np.diff(clusters.indptr)
    by_classes, shape = Products(classes), (own_classes.max() + 1, own_clusters.max() + 1)

    def compare(kinds: np.ndarray, clusters_shared: np.ndarray) -> tuple[np.ndarray, ...]:
        classes_shared = by_classes.of(classes, kinds)
        right = np.minimum(classes_shared, clusters_shared)
        means = ((right / np.maximum(n, 1)) @ copies / ((n > 0) @ copies) for n in (clusters_shared, classes_shared))
        cell = (classes_shared * shape[1] + clusters_shared).astype(np.int64).ravel()
        return *means, np.bincount(cell, np.outer(copies[kinds], copies).ravel(), shape[0] * shape[1])

    blocks = Products(clusters).each_block(clusters, np.arange(len(first)), compare)
    precision, recall, joints = zip(*blocks, strict=True)
    joint = np.sum(joints, axis=0).reshape(shape)
    np.subtract.at(joint, (own_classes, own_clusters), copies)  # A document and itself are no pair.
    return _Pairs(np.concatenate(precision)[kind], np.concatenate(recall)[kind], joint / 2)


def _agreement_beyond_chance(joint: np.ndarray) -> float:
    if joint.trace() == joint.sum():
        return 1.0
    shares, common = joint / joint.sum(), min(joint.shape)
    chance = shares.sum(axis=1)[:common] @ shares.sum(axis=0)[:common]
    return (shares.trace() - chance) / (1 - chance)


@contextual_measure("ari", needs="classes", baseline="0 for one cluster, and for random clusters")
def ari(classes: Clustering, context: ScoringContext) -> float:
    """Adjusted Rand index: the agreement, beyond chance, on which pairs belong together; up to 1."""
    return _agreement_beyond_chance(_pairs(primary_contingency(classes, context), context).joint)


@contextual_measure("omega", needs="classes", baseline="0 for one cluster; the same as ari where nothing overlaps")
def omega(classes: Clustering, context: ScoringContext) -> float:
    """The agreement, beyond chance, on how many groups each pair shares; up to 1."""
    return _agreement_beyond_chance(_pairs(contingency(classes, context), context).joint)


def _precisions(classes: Clustering, context: ScoringContext) -> np.ndarray:
    table = contingency(classes, context)
    return table.by_row(_pairs(table, context).precision, len(classes.items))


def _recalls(classes: Clustering, context: ScoringContext) -> np.ndarray:
    table = contingency(classes, context)
    return table.by_row(_pairs(table, context).recall, len(classes.items))


@contextual_measure("bcubed_precision", needs="classes", baseline="1 for all singletons", per_document=_precisions)
def bcubed_precision(classes: Clustering, context: ScoringContext) -> float:
    """Extended BCubed: how many of the documents that share a cluster with one also share its class."""
    return _pairs(contingency(classes, context), context).precision.mean()


@contextual_measure("bcubed_recall", needs="classes", baseline="1 for one cluster", per_document=_recalls)
def bcubed_recall(classes: Clustering, context: ScoringContext) -> float:
    """Extended BCubed: how many of the documents that share a class with one also share its cluster."""
    return _pairs(contingency(classes, context), context).recall.mean()


@contextual_measure("bcubed", needs="classes")
def bcubed(classes: Clustering, context: ScoringContext) -> float:
    """The harmonic mean of extended BCubed precision and recall, from 0 to 1. It allows for overlap."""
    found = _pairs(contingency(classes, context), context)
    return 2 / (1 / found.precision.mean() + 1 / found.recall.mean())
