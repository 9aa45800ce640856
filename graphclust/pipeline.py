"""From documents to named, scored clusters. Every interface goes through `run_algorithm`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pyarrow as pa

from graphclust.algorithms import ALGORITHMS, DEFAULT_ALGORITHM, Algorithm
from graphclust.corpus import TEXT_OPTIONS, Corpus, Shelf
from graphclust.graph.build import GRAPH_OPTIONS, THRESHOLD
from graphclust.inputs import read_input
from graphclust.measures.scores import Scores
from graphclust.model.clustering import Clustering
from graphclust.model.errors import InputError
from graphclust.model.graph import Graph
from graphclust.model.parameters import SEED, Parameter, resolve
from graphclust.naming.describe import describe
from graphclust.readers import READING_OPTIONS, Source
from graphclust.result import Result
from graphclust.runtime import progress


def cluster(source: Source, algorithm: str = DEFAULT_ALGORITHM, **options: Any) -> Result:
    """Cluster documents in memory. Nothing is written to disk.

    `source` is a list or Series of texts, a table, or a path. For a table or a file, `text=`, `id=` and
    `label=` name the columns; `label=` may also hold a reference class for each document. The other options
    are the text options, the graph options and the algorithm's own: see docs/reference.md.
    """
    return cluster_each(source, [algorithm], options)[0]


def similarity_graph(source: Source, **options: Any) -> Graph:
    """The cosine similarity graph of documents: by `neighbors=` (with `mutual=`), or by `threshold=`."""
    refuse_unknown(options, (*TEXT_OPTIONS, *GRAPH_OPTIONS), "similarity_graph")
    return read_corpus(source, options).graph(**resolve(GRAPH_OPTIONS, options))


def cluster_each(
    source: Source, algorithms: Sequence[str], options: Mapping[str, Any], shelf: Shelf | None = None
) -> list[Result]:
    """Several algorithms on the same documents. Each takes the options that apply to it."""
    accepted = [option for name in algorithms for option in options_of(ALGORITHMS.named(name))]
    refuse_unknown(options, accepted, " or ".join(algorithms))
    resolve(accepted, options)  # A bad value is refused before any work is done.
    corpus = read_corpus(source, options, shelf)
    return [run_algorithm(corpus, name, options) for name in algorithms]


def read_corpus(source: Source, options: Mapping[str, Any], shelf: Shelf | None = None) -> Corpus:
    with progress.step("Reading documents"):
        documents = read_input(source, options)
    pa.default_memory_pool().release_unused()  # Or Arrow holds on to the room that the file took.
    if options.get("embed_weight") and documents.vectors is None and not (options.get("embed") or options.get("model")):
        raise InputError("embed_weight needs embed or vectors.")
    if options.get("structure_weight") and documents.structures is None:
        raise InputError("structure_weight is for process models, and these documents have no structure.")
    return Corpus(documents, options, shelf)


def options_of(algorithm: Algorithm) -> list[Parameter]:
    """Everything that can be set when this algorithm runs on documents."""
    # A method with a threshold of its own needs every pair that reaches it, so no other rule may thin its graph.
    shapes_graph = algorithm.takes == "graph" and THRESHOLD not in algorithm.parameters
    shared = (*TEXT_OPTIONS, *(GRAPH_OPTIONS if shapes_graph else ()), SEED)
    return list({option.name: option for option in (*shared, *algorithm.parameters)}.values())


def works_on_words_alone(algorithm: Algorithm) -> bool:
    return not algorithm.reads_embeddings and GRAPH_OPTIONS[0] not in options_of(algorithm)


def run_algorithm(corpus: Corpus, name: str, options: Mapping[str, Any], scoring: Corpus | None = None) -> Result:
    """Cluster, name and score. Scores are taken on `scoring`, by default the same for all of a collection's runs."""
    algorithm = ALGORITHMS.named(name)
    accepted = options_of(algorithm)
    if corpus.options["embed_weight"] and works_on_words_alone(algorithm):
        raise InputError(f"{name} works on words alone, so it can use no embeddings or vectors; set embed_weight to 0.")
    values = resolve(accepted, options) | corpus.options
    asked = {option.name: values[option.name] for option in accepted if values[option.name] != option.default}
    wordless = corpus.blank if corpus.has_text else np.zeros(corpus.items.vertex_count, bool)
    if wordless.all():
        if corpus.raw_counts.wordless.all():
            raise InputError("No document has a usable word: they are empty, or hold only stop words and numbers.")
        # Results that say nothing but the query are no mistake; there is just nothing to group them by.
        return as_result(corpus, name, asked, Clustering.from_labels(corpus.items, np.full(len(wordless), -1)), scoring)

    source = _graph_for(algorithm, corpus, asked) if algorithm.takes == "graph" else corpus
    corpus.release("lists")
    with progress.step(f"Clustering with {name}"):
        consulted = [corpus] if algorithm.consults_corpus else []
        found = algorithm.function(source, *consulted, **resolve(algorithm.parameters, values))
    if wordless.any():
        found = found.without(wordless)
    return as_result(corpus, name, asked, found, scoring, algorithm.uses_labels)


def as_result(
    corpus: Corpus,
    name: str,
    asked: Mapping[str, Any],
    found: Clustering,
    scoring: Corpus | None = None,
    uses_labels: bool = False,
) -> Result:
    """Name a clustering of the corpus, and make it ready to score."""
    with progress.step("Naming clusters"):
        found = describe(found, corpus)
    used = {**asked, **(found.graph.parameters if found.graph else {}), **corpus.settings, **found.parameters}
    parameters = {key: value for key, value in used.items() if value is not None}
    found = replace(found, parameters=parameters)
    scores = Scores(scoring or corpus.for_scoring, found)
    return Result(corpus, name, asked, parameters, found, scores, uses_labels)


def _graph_for(algorithm: Algorithm, corpus: Corpus, asked: Mapping[str, Any]) -> Graph:
    rule = {option.name: asked[option.name] for option in GRAPH_OPTIONS if option.name in asked}
    return algorithm.own_graph(corpus) if algorithm.own_graph and corpus.has_text and not rule else corpus.graph(**rule)


def refuse_unknown(options: Mapping[str, Any], accepted: Sequence[Parameter], taker: str) -> None:
    names = list(dict.fromkeys(option.name for option in accepted))
    for name, value in options.items():
        if value is not None and name not in (*names, *READING_OPTIONS):
            raise InputError(f"{taker} takes no option {name!r}; it takes {', '.join(names)}.")
