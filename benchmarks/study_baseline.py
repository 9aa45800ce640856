"""The default grid of a study as a plain script on scikit-learn, dense NumPy and NetworkX.

It is the baseline of benchmarks/study.py and an independent check in the tests, so it imports nothing of graphclust.
It starts from term counts, and names and stores nothing. Its MajorClust runs on the plain neighbour graph.
"""

import math
from collections import Counter

import networkx as nx
import numpy as np
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize

NEIGHBORS = 30


def transition_point_order(counts):
    lists = []
    for row in counts:
        point = (math.sqrt(8 * np.sum(row == 1) + 1) - 1) / 2
        terms = np.flatnonzero(row)
        lists.append(terms[np.argsort(abs(point - row[terms]), kind="stable")].tolist())
    chosen = {}
    for turn in range(max(map(len, lists))):
        votes = Counter(terms[turn] for terms in lists if turn < len(terms))
        chosen.update(dict.fromkeys(sorted(votes, key=lambda term: (-votes[term], term))))
    return list(chosen)


def smart(counts, code):
    share = counts / np.maximum(counts.max(axis=1, keepdims=True), 1)
    if code[0] == "l":
        weights = 1 + np.log(np.maximum(counts, 1))
    else:
        weights = {"n": counts, "b": 1.0, "m": share, "a": 0.5 + 0.5 * share}[code[0]]
    weights = np.where(counts > 0, weights, 0.0)
    if code[1] == "t":
        weights *= np.log(len(counts) / np.count_nonzero(counts, axis=0))
    return normalize(weights) if code[2] == "c" else weights


def neighbor_graph(cosines):
    graph = nx.empty_graph(len(cosines))
    nearest = np.argsort(-cosines, axis=1, kind="stable")[:, :NEIGHBORS].tolist()
    graph.add_weighted_edges_from((a, b, cosines[a, b]) for a, row in enumerate(nearest) for b in row if cosines[a, b])
    return graph


def artificial(classes, noise):
    random, clusters = np.random.default_rng(0), [np.flatnonzero(classes == each) for each in np.unique(classes)]
    for _ in range(round(noise * max(4 * len(clusters), 20))):
        one, other = (clusters[place] for place in random.permutation(len(clusters))[:2])
        size = random.integers(max(min(len(one), len(other)) // 2, 1)) + 1
        leaving, coming = random.permutation(len(one))[:size], random.permutation(len(other))[:size]
        one[leaving], other[coming] = other[coming], one[leaving]
    labels = np.empty(len(classes), int)
    for number, members in enumerate(clusters):
        labels[members] = number
    return labels


def majorclust(graph):
    labels, moved = list(graph), True
    order = np.random.default_rng(0).permutation(len(graph)).tolist()
    while moved:
        moved = False
        for vertex in order:
            pull = Counter()
            for neighbor, edge in graph[vertex].items():
                pull[labels[neighbor]] += edge["weight"]
            if pull and max(pull.values()) > pull[labels[vertex]]:
                labels[vertex], moved = max(pull, key=pull.get), True
    return np.array(labels)


def expected_density(sizes, inner_weights, weight):
    theta = math.log(sizes.sum() + weight, sizes.sum())
    return np.average((sizes + inner_weights) / sizes**theta, weights=sizes)


def scores(unit, cosines, graph, classes, labels):
    labels = np.where(unit.any(axis=1), labels, -1 - np.arange(len(labels)))  # A text with no term stands alone.
    parts = [np.flatnonzero(labels == label) for label in np.unique(labels)]
    sizes, table = np.array([len(part) for part in parts]), metrics.cluster.contingency_matrix(classes, labels)
    best_f = (2 * table / (table.sum(axis=1, keepdims=True) + sizes)).max(axis=1)
    inside = np.array([cosines[np.ix_(part, part)].sum() / 2 for part in parts])
    across = np.array([cosines[part].sum() for part in parts]) - 2 * inside
    induced = np.array([graph.subgraph(part.tolist()).size("weight") for part in parts])
    centroids = np.array([unit[part].mean(axis=0) for part in parts])
    found = {
        "f_measure": np.average(best_f, weights=table.sum(axis=1)),
        "nmi": metrics.normalized_mutual_info_score(classes, labels),
        "ami": metrics.adjusted_mutual_info_score(classes, labels),
        "ari": metrics.adjusted_rand_score(classes, labels),
        "expected_density": expected_density(sizes, induced, graph.size("weight")),
        "expected_density_complete": expected_density(sizes, inside, cosines.sum() / 2),
        "modularity": nx.community.modularity(graph, [part.tolist() for part in parts]),
        "cohesion": np.average(2 * inside / np.maximum(sizes * (sizes - 1), 1), weights=sizes * (sizes > 1)),
        "ssw": sum(((unit[part] - centroid) ** 2).sum() for part, centroid in zip(parts, centroids, strict=True)),
        "ssb": sizes @ ((centroids - unit.mean(axis=0)) ** 2).sum(axis=1),
    }
    if len(parts) > 1:
        distances = np.maximum(1 - cosines - np.eye(len(labels)), 0)
        found["coupling"] = np.average(across / (sizes * (len(labels) - sizes)), weights=sizes)
        found["silhouette"] = metrics.silhouette_score(distances, labels, metric="precomputed")
        found["davies_bouldin"] = metrics.davies_bouldin_score(unit, labels)
    return found


def study(counts, classes, weightings, percentages, noise_levels):
    """{(weighting, percentage, noise level or algorithm): scores}, from a dense matrix of counts."""
    order, results = transition_point_order(counts), {}
    spoilt = {noise: artificial(classes, noise) for noise in noise_levels}
    for percentage in percentages:
        kept = counts[:, sorted(order[: math.ceil(len(order) * percentage / 100)])]
        for weighting in weightings:
            vectors = smart(kept, weighting)
            unit = normalize(vectors)
            cosines = unit @ unit.T
            np.fill_diagonal(cosines, 0)
            graph = neighbor_graph(cosines)
            real = {
                "kmeans": KMeans(len(set(classes)), random_state=0).fit_predict(vectors),
                "majorclust": majorclust(graph),
            }
            for name, labels in (spoilt | real).items():
                results[weighting, percentage, name] = scores(unit, cosines, graph, classes, labels)
    return results
