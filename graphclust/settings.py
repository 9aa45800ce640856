"""A user's options, checked and turned into the frozen settings of a run."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from graphclust.algorithms import ALGORITHMS, Algorithm
from graphclust.graph.build import GRAPH_OPTIONS, THRESHOLD
from graphclust.graph.rules import GraphRule
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError
from graphclust.model.parameters import SEED, Parameter, refuse_unknown, resolve
from graphclust.readers import READING_OPTIONS
from graphclust.text.settings import TEXT_OPTIONS, TextSettings


@dataclass(frozen=True)
class RunSettings:
    algorithm: Algorithm
    text: TextSettings
    graph: GraphRule
    options: tuple[tuple[str, Any], ...]  # all that differ from their defaults, as a stored run records them

    @classmethod
    def of(cls, name: str, options: Mapping[str, Any], documents: Documents) -> "RunSettings":
        """Options that this algorithm does not take are passed over."""
        algorithm, text = ALGORITHMS.named(name), TextSettings.of(options, documents)
        if text.embed_weight and works_on_words_alone(algorithm):
            raise InputError(
                f"{name} works on words alone, so it can use no embeddings or vectors; set embed_weight to 0."
            )
        accepted = options_of(algorithm)
        values = resolve(accepted, options) | vars(text)
        asked = {option.name: values[option.name] for option in accepted if values[option.name] != option.default}
        rule = {option.name: asked[option.name] for option in GRAPH_OPTIONS if option.name in asked}
        graph = algorithm.own_graph if documents.has_text and not rule else GraphRule(**rule)
        return cls(algorithm, text, graph, tuple(asked.items()))


def options_of(algorithm: Algorithm) -> list[Parameter]:
    """Everything that can be set when this algorithm runs on documents."""
    # A method with a threshold of its own needs every pair that reaches it, so no other rule may thin its graph.
    shapes_graph = "graph" in algorithm.takes and THRESHOLD not in algorithm.parameters
    shared = (*TEXT_OPTIONS, *(GRAPH_OPTIONS if shapes_graph else ()), SEED)
    return list({option.name: option for option in (*shared, *algorithm.parameters)}.values())


def works_on_words_alone(algorithm: Algorithm) -> bool:
    return not algorithm.reads_embeddings and GRAPH_OPTIONS[0] not in options_of(algorithm)


def all_option_names() -> list[str]:
    return list(dict.fromkeys(option.name for each in ALGORITHMS.values() for option in options_of(each)))


def check_options(options: Mapping[str, Any], accepted: Iterable[Parameter], taker: str, reads: bool = True) -> None:
    """Refuse a bad name or value before any work is done. Another algorithm's option may be there if it is None."""
    accepted = list(accepted)
    given = [name for name, value in options.items() if value is not None or name not in all_option_names()]
    refuse_unknown(
        [name for name in given if not (reads and name in READING_OPTIONS)], [each.name for each in accepted], taker
    )
    resolve(accepted, options)


def refuse_inapplicable(given: Mapping[str, Any], documents: Documents, earlier: Mapping[str, Any] = {}) -> None:
    """Refuse an option that would have no effect on these documents, even with the `earlier` ones of a run."""
    options = {**earlier, **given}
    if not documents.has_text:
        for name in (each.name for each in TEXT_OPTIONS if given.get(each.name) is not None):
            raise InputError(f"{name} is for texts, and the input is only a graph.")
        if given.get("mutual") and options.get("neighbors") is None:
            raise InputError("On a given graph, mutual needs neighbors: how many of its heaviest edges a vertex keeps.")
    if given.get("embed_weight") and documents.vectors is None and not (options.get("embed") or options.get("model")):
        raise InputError("embed_weight needs embed or vectors.")
    if given.get("model") and given.get("embed") is False:
        raise InputError("model is for embedding, which is turned off.")
    if given.get("structure_weight") and documents.structures is None:
        raise InputError("structure_weight is for process models, and these documents have no structure.")
    if given.get("term_selection") and options.get("vocabulary") is None:
        raise InputError("term_selection needs vocabulary, the percentage of the terms to keep.")
