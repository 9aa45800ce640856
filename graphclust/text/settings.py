"""The options that decide what documents are compared by."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from graphclust.model.documents import Documents
from graphclust.model.parameters import Parameter, resolve
from graphclust.text.boilerplate import KEEP_BOILERPLATE
from graphclust.text.embeddings import DEFAULT_EMBED_WEIGHT, EMBEDDING_OPTIONS, embedding_options
from graphclust.text.ignored import IGNORING_OPTIONS
from graphclust.text.language import language_code
from graphclust.text.selection import TERM_SELECTION, VOCABULARY, selection_options
from graphclust.text.structure import DEFAULT_STRUCTURE_WEIGHT, STRUCTURE_WEIGHT
from graphclust.text.weights import DEFAULT_WEIGHTING, WEIGHTINGS

TEXT_OPTIONS = (
    Parameter("language", str, "Language of the stop words and stems, such as en or es; detected if not given."),
    Parameter("weighting", str, "SMART code of the term weights.", default=DEFAULT_WEIGHTING, choices=WEIGHTINGS),
    VOCABULARY,
    TERM_SELECTION,
    *IGNORING_OPTIONS,
    KEEP_BOILERPLATE,
    *EMBEDDING_OPTIONS,
    STRUCTURE_WEIGHT,
    Parameter("exact", bool, "Search for neighbours exactly, or approximately; by default the size decides."),
)


@dataclass(frozen=True)
class TextSettings:
    """The values of TEXT_OPTIONS, normalised so that settings with the same effect are equal."""

    language: str | None = None
    weighting: str = DEFAULT_WEIGHTING
    vocabulary: float | None = None
    term_selection: str | None = None
    query: str | None = None
    ignore_words: tuple[str, ...] | None = None
    ignore_labels: tuple[str, ...] | None = None
    keep_boilerplate: bool | None = None
    embed: bool | None = None
    model: str | None = None
    embed_weight: float | None = None  # None unless there are embeddings or given vectors
    structure_weight: float | None = None  # None unless the documents are process models
    exact: bool | None = None

    @classmethod
    def of(cls, options: Mapping[str, Any], documents: Documents) -> "TextSettings":
        """Options that are not about text are passed over."""
        if not documents.has_text:
            return cls()
        values = resolve(TEXT_OPTIONS, options)
        if values["language"] is not None:
            values["language"] = language_code(values["language"])
        if documents.structures is None:
            values["structure_weight"] = None
        elif values["structure_weight"] is None:
            values["structure_weight"] = DEFAULT_STRUCTURE_WEIGHT
        values |= selection_options(values["vocabulary"], values["term_selection"])
        return cls(**values | embedding_options(values, documents.vectors is not None))

    @property
    def drops_boilerplate(self) -> bool:
        """Process models keep theirs: the tasks that they share are what makes them alike."""
        return not self.keep_boilerplate and self.structure_weight is None

    @property
    def ignored_texts(self) -> list[str]:
        return [text for text in (self.query, *(self.ignore_words or ())) if text]

    def for_cosines(self) -> "TextSettings":
        """Just what changes a cosine of words. Scaling a row does not, so the 20 SMART weightings come down to 8."""
        weighting, embed_weight = self.weighting[:2].replace("m", "n") + "c", 0.0 if self._has_given_vectors else None
        return replace(self, weighting=weighting, ignore_labels=None, embed=None, model=None, embed_weight=embed_weight)

    def for_scoring(self, encoding: Mapping[str, Any] | None = None) -> "TextSettings":
        """The defaults, on which all runs of a collection are scored so that they compare.

        `encoding` may give the weighting and the vocabulary of a study's grid point.
        """
        encoding = encoding or {}
        return TextSettings(
            self.language,
            encoding.get("weighting", DEFAULT_WEIGHTING),
            **selection_options(encoding.get("vocabulary"), encoding.get("term_selection")),
            embed_weight=DEFAULT_EMBED_WEIGHT if self._has_given_vectors else None,
            structure_weight=None if self.structure_weight is None else DEFAULT_STRUCTURE_WEIGHT,
            exact=self.exact,
        )

    @property
    def _has_given_vectors(self) -> bool:
        return self.embed_weight is not None and not self.embed
