# The public API. Editors and mypy read this file, and so does lazy_loader.
from .algorithms import ALGORITHMS as ALGORITHMS, DEFAULT_ALGORITHM as DEFAULT_ALGORITHM, algorithm as algorithm
from .algorithms.auto import auto as auto
from .algorithms.best_star import best_star as best_star
from .algorithms.cliques import cliques as cliques
from .algorithms.full_star import full_star as full_star
from .algorithms.kmeans import kmeans as kmeans
from .algorithms.leiden import leiden as leiden
from .algorithms.majorclust import majorclust as majorclust
from .algorithms.stars import stars as stars
from .api import (
    clarity as clarity,
    cluster as cluster,
    coverage as coverage,
    recognition as recognition,
    similarity_graph as similarity_graph,
    topicality as topicality,
)
from .charts.bars import table_chart as table_chart
from .database import Database as Database
from .edit.asking import NamingReport as NamingReport, NamingWarning as NamingWarning
from .edit.assigning import Assignment as Assignment
from .explore.comparison import Comparison as Comparison, compare as compare
from .explore.explorer import Explorer as Explorer
from .export.tables import table_bytes as table_bytes
from .inputs import preview as preview, read_table as read_table
from .measures import MEASURES as MEASURES, measure as measure
from .measures.external.f_measure import (
    ClassMatch as ClassMatch,
    class_matches as class_matches,
    f_measure as f_measure,
    f_measure_baseline as f_measure_baseline,
)
from .measures.external.information import ami as ami, nmi as nmi
from .measures.external.matching import accuracy as accuracy, purity as purity
from .measures.external.pairs import (
    ari as ari,
    bcubed as bcubed,
    bcubed_precision as bcubed_precision,
    bcubed_recall as bcubed_recall,
    omega as omega,
)
from .measures.internal.cohesion import cohesion as cohesion, coupling as coupling
from .measures.internal.connectivity import partial_connectivity as partial_connectivity
from .measures.internal.dunn import dunn as dunn
from .measures.internal.expected_density import (
    expected_density as expected_density,
    expected_density_complete as expected_density_complete,
)
from .measures.internal.modularity import modularity as modularity
from .measures.internal.scatter import davies_bouldin as davies_bouldin, ssb as ssb, ssw as ssw
from .measures.internal.silhouette import silhouette as silhouette
from .model.clustering import Cluster as Cluster, Clustering as Clustering
from .model.columns import distinct_names as distinct_names
from .model.errors import (
    GraphclustError as GraphclustError,
    InputError as InputError,
    StoreBusy as StoreBusy,
    StoreError as StoreError,
    UndefinedMeasure as UndefinedMeasure,
)
from .model.graph import Graph as Graph
from .model.hierarchy import Hierarchy as Hierarchy
from .model.outline import Outline as Outline
from .model.parameters import Parameter as Parameter
from .naming.chat import ChatNamer as ChatNamer
from .naming.namer import ClusterFacts as ClusterFacts
from .readers import INPUT_SUFFIXES as INPUT_SUFFIXES, Preview as Preview
from .result import Result as Result
from .run import Run as Run
from .runtime.bundled import SAMPLE as SAMPLE
from .runtime.distributed import on_cluster as on_cluster
from .runtime.progress import reporting_to as reporting_to
from .search.searching import Hit as Hit, Search as Search
from .settings import options_of as options_of
from .store.deleting import Deletion as Deletion
from .store.examples import example_queries as example_queries
from .study.result import Study as Study

__version__: str
