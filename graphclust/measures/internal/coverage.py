"""How much of the collection a clustering covers."""

import numpy as np

from graphclust.measures import measure
from graphclust.measures.representation import Representation
from graphclust.model.clustering import Clustering


@measure("coverage", needs="corpus", better=None, baseline="1 for one cluster")
def coverage(collection: Representation, clustering: Clustering) -> float:
    """The share of the documents that are in at least one cluster."""
    return float(np.mean(clustering.labels >= 0))
