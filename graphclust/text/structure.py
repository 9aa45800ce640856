"""The structure of a process model, which is the bag of short paths of node types along its flows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from scipy import sparse

from graphclust.model.parameters import Parameter
from graphclust.model.ragged import offsets_of
from graphclust.text.counts import TermCounts

DEFAULT_STRUCTURE_WEIGHT = 0.3
STRUCTURE_WEIGHT = Parameter(
    "structure_weight",
    float,
    f"For process models, the share of structure in the similarity ({DEFAULT_STRUCTURE_WEIGHT} by default).",
    minimum=0,
    maximum=1,
)
PATH_WEIGHTING = "lnc"

_MAX_FLOWS_IN_A_PATH = 3


def structure_of(types: Mapping[str, str], flows: Iterable[tuple[str, str]]) -> str:
    """Each path with its count, in order, as in `start>task:1 task>end:1`. A path may go round a loop.

    Paths are counted by their types as they grow, so a model with very many branches takes no longer.
    """
    flows = [(source, target) for source, target in flows if source in types and target in types]
    ending_at = {node: Counter({kind: 1}) for node, kind in types.items()}
    bag = Counter[str]()
    for _ in range(_MAX_FLOWS_IN_A_PATH):
        longer = {node: Counter[str]() for node in types}
        for source, target in flows:
            longer[target].update({f"{path}>{types[target]}": count for path, count in ending_at[source].items()})
        ending_at = longer
        for paths in longer.values():
            bag.update(paths)
    return " ".join(f"{path}:{count}" for path, count in sorted(bag.items()))


def count_paths(structures: Sequence[str]) -> TermCounts:
    """With paths in the place of terms."""
    entries = [entry.split(":") for structure in structures for entry in structure.split()]
    paths = sorted({path for path, _ in entries})
    column = {path: place for place, path in enumerate(paths)}
    counts = np.array([float(count) for _, count in entries])
    indices = np.array([column[path] for path, _ in entries], np.int32)
    indptr = offsets_of(np.array([structure.count(":") for structure in structures])).astype(np.int32)
    return TermCounts(
        sparse.csr_array((counts, indices, indptr), shape=(len(structures), len(paths))), paths, paths, ("",)
    )


def mix(text: sparse.csr_array, structure: sparse.csr_array, weight: float) -> sparse.csr_array:
    """Unit vectors side by side, so that a dot product is (1 - weight) x one cosine + weight x the other."""
    mixed = sparse.hstack([text * (1 - weight) ** 0.5, structure * weight**0.5], "csr", np.float32)
    mixed.eliminate_zeros()
    return mixed
