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
    "runtime.bundled": ["SAMPLE"],
    "model.clustering": ["Cluster", "Clustering"],
    "model.errors": ["GraphclustError", "InputError", "StoreBusy", "StoreError", "UndefinedMeasure"],
    "model.parameters": ["Parameter"],
    "runtime.distributed": ["on_cluster"],
    "runtime.progress": ["reporting_to"],
    "model.graph": ["Graph"],
    "measures": ["MEASURES", "measure"],
    "measures.internal.cohesion": ["cohesion", "coupling"],
    "measures.internal.connectivity": ["partial_connectivity"],
    "measures.internal.dunn": ["dunn"],
    "measures.internal.expected_density": ["expected_density", "expected_density_complete"],
    "measures.external.f_measure": ["ClassMatch", "class_matches", "f_measure", "f_measure_baseline"],
    "measures.external.information": ["ami", "nmi"],
    "measures.external.matching": ["accuracy", "purity"],
    "measures.internal.modularity": ["modularity"],
    "measures.external.pairs": ["ari", "bcubed", "bcubed_precision", "bcubed_recall", "omega"],
    "measures.internal.scatter": ["davies_bouldin", "ssb", "ssw"],
    "measures.internal.silhouette": ["silhouette"],
    "readers": ["INPUT_SUFFIXES", "Preview"],
    "store.deleting": ["Deletion"],
    "edit.assigning": ["Assignment"],
    "store.examples": ["example_queries"],
    "explore.comparison": ["Comparison", "compare"],
    "database": ["Database"],
    "explore.explorer": ["Explorer"],
    "export.formats": ["table_bytes"],
    "export.tables": ["distinct_names"],
    "inputs": ["preview", "read_table"],
    "pipeline": ["cluster", "options_of", "similarity_graph"],
    "result": ["Result"],
    "run": ["Run"],
    "study.result": ["Study"],
    "search.searching": ["Hit", "Search"],
}
_MODULE_OF = {name: module for module, names in _PUBLIC.items() for name in names}
__all__ = sorted(_MODULE_OF)


def __getattr__(name: str) -> Any:
    if name not in _MODULE_OF:
        raise AttributeError(f"module 'graphclust' has no attribute {name!r}")
    return getattr(import_module(f"graphclust.{_MODULE_OF[name]}"), name)


def __dir__() -> list[str]:
    return __all__
