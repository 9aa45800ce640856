"""Cluster documents on a similarity graph, and measure how far to trust the result."""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

# Names load on first use, so that `graphclust --help` does not wait for Numba and SciPy.
_PUBLIC = {
    "algorithms": ["ALGORITHMS", "DEFAULT_ALGORITHM", "algorithm"],
    "algorithms.auto": ["auto"],
    "algorithms.best_star": ["best_star"],
    "algorithms.cliques": ["cliques"],
    "algorithms.full_star": ["full_star"],
    "algorithms.kmeans": ["kmeans"],
    "algorithms.leiden": ["leiden"],
    "algorithms.majorclust": ["majorclust"],
    "algorithms.stars": ["stars"],
    "charts.bars": ["table_chart"],
    "core.bundled": ["SAMPLE"],
    "core.clustering": ["Cluster", "Clustering"],
    "core.errors": ["GraphclustError", "InputError", "StoreBusy", "StoreError", "UndefinedMeasure"],
    "core.parameters": ["Parameter"],
    "core.spread": ["on_cluster"],
    "core.progress": ["reporting_to"],
    "graph.graph": ["Graph"],
    "measures": ["MEASURES", "measure"],
    "measures.cohesion": ["cohesion", "coupling"],
    "measures.connectivity": ["partial_connectivity"],
    "measures.dunn": ["dunn"],
    "measures.expected_density": ["expected_density", "expected_density_complete"],
    "measures.f_measure": ["ClassMatch", "class_matches", "f_measure", "f_measure_baseline"],
    "measures.information": ["ami", "nmi"],
    "measures.matching": ["accuracy", "purity"],
    "measures.modularity": ["modularity"],
    "measures.pairs": ["ari", "bcubed", "bcubed_precision", "bcubed_recall", "omega"],
    "measures.scatter": ["davies_bouldin", "ssb", "ssw"],
    "measures.silhouette": ["silhouette"],
    "readers": ["INPUT_SUFFIXES", "Preview"],
    "store.deleting": ["Deletion"],
    "workflows.assigning": ["Assignment"],
    "store.examples": ["example_queries"],
    "workflows.comparing": ["Comparison", "compare"],
    "workflows.database": ["Database"],
    "workflows.exploring": ["Explorer"],
    "workflows.export": ["table_bytes"],
    "workflows.formats": ["distinct_names"],
    "workflows.inputs": ["preview", "read_table"],
    "workflows.pipeline": ["cluster", "options_of", "similarity_graph"],
    "workflows.result": ["Result"],
    "workflows.run": ["Run"],
    "workflows.study.result": ["Study"],
    "workflows.search": ["Hit", "Search"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'graphclust' has no attribute {name!r}")
    return getattr(import_module(f"graphclust.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
