"""The parameters that STC and Lingo share."""

from graphclust.model.parameters import Parameter

MAX_CLUSTERS = Parameter("max_clusters", int, "The most clusters to return.", minimum=1)
MIN_DOCUMENTS = Parameter("min_documents", int, "A label must occur in at least so many distinct texts.", minimum=2)
VAGUE_WEIGHT = Parameter(
    "vague_weight", float, 'How much a vague word such as "home" or "new" counts.', minimum=0, maximum=1
)
