"""Mutual information, normalised by the mean of the two entropies, and adjusted for chance (Vinh et al., 2010)."""

import numpy as np

from graphclust.measures import contextual_measure
from graphclust.measures.context import ScoringContext
from graphclust.measures.external.contingency import Contingency, primary_contingency
from graphclust.model.clustering import Clustering
from graphclust.model.ragged import offsets_of, spans


@contextual_measure("nmi", needs="classes", baseline="0 for one cluster; it rises with the number of clusters")
def nmi(classes: Clustering, context: ScoringContext) -> float:
    """Normalised mutual information of classes and clusters, from 0 to 1."""
    table = primary_contingency(classes, context)
    information, entropy = _information_and_entropy(table)
    return 1.0 if table.identical else information / entropy


@contextual_measure("ami", needs="classes", baseline="0 for one cluster, and for random clusters")
def ami(classes: Clustering, context: ScoringContext) -> float:
    """Mutual information adjusted for chance, up to 1."""
    table = primary_contingency(classes, context)
    if table.identical:
        return 1.0
    information, entropy = _information_and_entropy(table)
    chance = _expected_information(table.classes.sizes, table.clusters.sizes, len(table.labelled))
    return (information - chance) / (entropy - chance)


def _information_and_entropy(table: Contingency) -> tuple[float, float]:
    both = _entropy(table.classes.sizes) + _entropy(table.clusters.sizes)
    return max(both - _entropy(table.count), 0.0), both / 2


def _entropy(sizes: np.ndarray) -> float:
    shares = sizes[sizes > 0] / sizes.sum()
    return float(-(shares * np.log(shares)).sum())


def _expected_information(class_sizes: np.ndarray, cluster_sizes: np.ndarray, n: int) -> float:
    """A cell's count is hypergeometric, and depends only on the two sizes. There are few distinct ones."""
    (a, a_times), (b, b_times) = (np.unique(s[s > 0], return_counts=True) for s in (class_sizes, cluster_sizes))
    times, a, b = np.outer(a_times, b_times).ravel(), np.repeat(a, len(b)), np.tile(b, len(a))
    mean = a * b / n
    reach = 8 * np.sqrt(mean) + 20  # By Bernstein's inequality, less than 1e-12 of the probability lies further out.
    low = np.maximum(np.maximum(a + b - n, 0), mean - reach).astype(np.int64)
    lengths = np.minimum(np.minimum(a, b), mean + reach).astype(np.int64) - low + 1
    count, starts = spans(low, lengths), offsets_of(lengths)[:-1]
    a, b, mean = (np.repeat(each, lengths) for each in (a, b, mean))

    log_factorial = np.cumsum(np.log(np.maximum(np.arange(n + 1), 1)))
    log_odds = -sum(log_factorial[cell] for cell in (count, a - count, b - count, n - a - b + count))
    odds = np.exp(log_odds - np.repeat(np.maximum.reduceat(log_odds, starts), lengths))
    information = count / n * np.log(np.maximum(count, 1) / mean)
    return float((times * np.add.reduceat(odds * information, starts) / np.add.reduceat(odds, starts)).sum())
