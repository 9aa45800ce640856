"""How far to trust a clustering, in a sentence, from its clusters' stabilities."""

import numpy as np

from graphclust.measures.scores import Scores
from graphclust.model.hierarchy import SOLID, Hierarchy
from graphclust.text.topicality import MIN_TEXTS, MIN_TOPICALITY


def verdict_on(scores: Scores, hierarchy: Hierarchy) -> str | None:
    """None where there is too little to tell."""
    topicality, found, stability = scores["topicality"], hierarchy.clustering, hierarchy.stability(hierarchy.chosen)
    if topicality is None and (scores.representation.documents.has_text or len(found.items) < MIN_TEXTS):
        return None
    if topicality is not None and topicality < MIN_TOPICALITY:
        return "No clear structure: the words go together little more than shuffled ones would, so trust no cluster."
    if found.cluster_count < 2:
        return "This clustering does not tell the documents apart."
    if stability is None:
        return "These clusters have no stability: no edge links their documents, or the run was stored without it."
    shown = {hierarchy.themes: "themes", hierarchy.topics: "topics"}
    if len(shown) < 2 or hierarchy.chosen not in shown:
        shown = {hierarchy.chosen: "clusters"}
    counts = [
        f"{(values >= SOLID).sum():,} of {np.isfinite(values).sum():,} {noun}"
        for level, noun in sorted(shown.items(), key=lambda each: each[0] != hierarchy.chosen)
        if (values := hierarchy.stability(level)) is not None
    ]
    solid = found.sizes[stability >= SOLID].sum() / found.sizes[np.isfinite(stability)].sum()
    grade = "Clear" if solid >= 2 / 3 else "Partly clear" if solid >= 1 / 3 else "Blurred"
    verb = "is" if counts[0].startswith("1 ") else "are"
    return f"{grade} structure: {counts[0]} {verb} solid{''.join(f', and {each}' for each in counts[1:])}."
