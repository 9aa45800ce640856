"""What a reader of a result should know of its texts: what was set aside, and whether languages made the clusters."""

from collections.abc import Iterator
from textwrap import shorten

import numpy as np

from graphclust.analysis import Analysis
from graphclust.pipeline import Pipeline
from graphclust.text.cleaning import readable
from graphclust.text.features import Features

_EXAMPLES, _EXAMPLE_LENGTH = 3, 76
_MIN_LANGUAGE_SHARE = 0.02
_MIN_SEGREGATED = 0.8  # of the texts in other languages than the main one


def notes_on_texts(analysis: Analysis) -> list[str]:
    if not analysis.documents.has_text:
        return []
    features = Pipeline(analysis.cache).features(analysis.settings)
    return [*_set_aside(analysis, features), *_stock_texts(analysis, features), *_languages(analysis, features)]


def _set_aside(analysis: Analysis, features: Features) -> Iterator[str]:
    traits, copies = features.corpus.traits, analysis.documents.items.copies
    if traits.has_markup.any():
        yield f"Markup read as plain text in {_documents(copies[traits.has_markup])}."
    kinds = {
        "greetings, signatures or quoted replies": traits.has_mail,
        "links or addresses": traits.has_links,
        "repeated passages": traits.has_boilerplate,
    }
    parts = [f"{kind} in {copies[mask].sum():,}" for kind, mask in kinds.items() if mask.any()]
    if parts and analysis.settings.drops_boilerplate:
        affected, examples = copies[np.any(list(kinds.values()), axis=0)], features.corpus.boilerplate.examples
        yield (
            f"Boilerplate set aside in {_documents(affected)} (--keep-boilerplate keeps it): "
            f"{'; '.join(parts)}{', such as:' if examples else '.'}"
        )
        yield from (f"  {_shortened(passage)}" for passage in examples)


def _stock_texts(analysis: Analysis, features: Features) -> Iterator[str]:
    documents, stock, blank = analysis.documents, features.stock, features.blank
    copies = documents.items.copies

    def examples(vertices: np.ndarray, group: np.ndarray) -> str:
        _, first, number = np.unique(group, return_index=True, return_inverse=True)
        commonest = vertices[first[np.argsort(-np.bincount(number, copies[vertices]), kind="stable")[:_EXAMPLES]]]
        return ", ".join(f'"{_shortened(readable(documents.vertex_texts[vertex]))}"' for vertex in commonest)

    if stock and len(answers := np.flatnonzero(stock.is_answer)):
        shown = examples(answers, answers)
        yield f"{_documents(copies[answers])} with only a stock answer, such as {shown}: kept, and unassigned."
    if stock and len(floods := np.flatnonzero(stock.flood >= 0)):
        yield (
            f"{_documents(copies[floods])} repeat a stock text, and stand apart from the topics: "
            f"{examples(floods, stock.flood[floods])}"
        )
    if (wordless := blank & ~stock.apart if stock else blank).any():
        yield f"{_documents(copies[wordless])} with no usable word: kept, and unassigned."


def _languages(analysis: Analysis, features: Features) -> Iterator[str]:
    codes, labels = features.counts.languages, analysis.labels
    language = features.corpus.traits.language[analysis.documents.items.vertex].astype(np.int64)
    sizes = np.bincount(language, minlength=len(codes))
    if len(codes) < 2:
        return
    yield f"Languages: {', '.join(f'{code} {size:,}' for code, size in zip(codes, sizes, strict=True))}."
    table = np.zeros((analysis.clustering.cluster_count + 1, len(codes)))
    np.add.at(table, (labels, language), 1)
    apart = table[:-1][table[:-1].argmax(axis=1) > 0, 1:].sum()
    if apart >= max(_MIN_SEGREGATED * sizes[1:].sum(), _MIN_LANGUAGE_SHARE * len(labels)):
        yield (
            "The clusters keep the languages apart, since a topic has other words in each. To group by topic across "
            "them, use --model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --embed-weight 1, or "
            "translate the texts first."
        )


def _documents(copies: np.ndarray) -> str:
    return f"{copies.sum():,} document{'' if copies.sum() == 1 else 's'}"


def _shortened(text: str) -> str:
    return shorten(text[: 4 * _EXAMPLE_LENGTH], _EXAMPLE_LENGTH, placeholder=" ...")
