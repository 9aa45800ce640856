"""The public functions that start from a user's input, and store nothing."""

from collections.abc import Mapping, Sequence
from typing import Any

from graphclust.algorithms import ALGORITHMS, DEFAULT_ALGORITHM
from graphclust.analysis import Analysis
from graphclust.cache import ArtifactCache
from graphclust.graph.build import GRAPH_OPTIONS
from graphclust.graph.rules import GraphRule
from graphclust.inputs import read_input
from graphclust.measures import MEASURES
from graphclust.model.coerce import ClusteringLike
from graphclust.model.graph import Graph
from graphclust.model.parameters import refuse_unknown, resolve
from graphclust.naming.namer import Namer, check_namer
from graphclust.pipeline import Pipeline
from graphclust.readers import Source
from graphclust.result import Result
from graphclust.settings import RunSettings, check_options, options_of, refuse_inapplicable
from graphclust.store.artifacts import StoredArtifacts
from graphclust.text.settings import TEXT_OPTIONS, TextSettings


def cluster(
    source: Source, algorithm: str = DEFAULT_ALGORITHM, *, namer: Namer | None = None, **options: Any
) -> Result:
    """Cluster documents in memory. Nothing is written to disk.

    `source` is a list or Series of texts, a table, or a path. For a table or a file, `text=`, `id=` and
    `label=` name the columns; `label=` may also hold a reference class for each document. The other options
    are the text options, the graph options and the algorithm's own: see docs/reference.md.
    A `namer` is a function or a `ChatNamer` that names the clusters: see `Result.name_with`.
    """
    if namer is not None:
        check_namer(namer)
    result = Result.of(analyze_each(source, [algorithm], options)[0])
    if namer is not None:
        result.name_with(namer)
    return result


def similarity_graph(source: Source, **options: Any) -> Graph:
    """The cosine similarity graph of documents: by `neighbors=` (with `mutual=`), or by `threshold=`."""
    check_options(options, (*TEXT_OPTIONS, *GRAPH_OPTIONS), "similarity_graph")
    pipeline = pipeline_for(source, options)
    return pipeline.graph(TextSettings.of(options, pipeline.documents), GraphRule(**resolve(GRAPH_OPTIONS, options)))


def analyze_each(
    source: Source, algorithms: Sequence[str], options: Mapping[str, Any], stored: StoredArtifacts | None = None
) -> list[Analysis]:
    """Several algorithms on the same documents. Each takes the options that apply to it."""
    accepted = [option for name in algorithms for option in options_of(ALGORITHMS.named(name))]
    check_options(options, accepted, " or ".join(algorithms))
    pipeline = pipeline_for(source, options, stored)
    return [pipeline.run(RunSettings.of(name, options, pipeline.documents)) for name in algorithms]


def pipeline_for(source: Source, options: Mapping[str, Any], stored: StoredArtifacts | None = None) -> Pipeline:
    documents = read_input(source, options)
    refuse_inapplicable(options, documents)
    return Pipeline(ArtifactCache(documents, stored))


def clarity(source: Source, clustering: ClusteringLike, **options: Any) -> float:
    """The bits of detail in a clustering, discounted where neighbours and words contradict it.

    `source` is a result, or anything that `cluster` takes, with its text options. A graph alone has no words.
    """
    return _measure_collection("clarity", source, clustering, options)


def recognition(source: Source, clustering: ClusteringLike, *, per: str | None = None, **options: Any) -> Any:
    """The share of texts that their words alone lead back to their own cluster. `source` is as for `clarity`."""
    return _measure_collection("recognition", source, clustering, options, per)


def topicality(source: Source, clustering: ClusteringLike = None, **options: Any) -> float:
    """Well above 1, the texts have topics. It is the same for every clustering. `source` is as for `clarity`."""
    return _measure_collection("topicality", source, {}, options)


def coverage(source: Source, clustering: ClusteringLike, **options: Any) -> float:
    """The share of the documents that are in at least one cluster. `source` is as for `clarity`."""
    return _measure_collection("coverage", source, clustering, options)


def _measure_collection(
    name: str, source: Source, clustering: ClusteringLike, options: Mapping[str, Any], per: str | None = None
) -> Any:
    if isinstance(source, Analysis):
        refuse_unknown(options, (), f"{name} of a result")
        return MEASURES[name].of(source.scores.representation, clustering, per=per)
    check_options(options, TEXT_OPTIONS, name)
    pipeline = pipeline_for(source, options)
    return MEASURES[name].of(pipeline.representation(TextSettings.of(options, pipeline.documents)), clustering, per=per)
