"""Documents together with what the stages derive from them, each part made once and only when asked for."""

from graphclust.corpus.graphs import Corpus
from graphclust.corpus.parts import TEXT_OPTIONS, Shelf

__all__ = ["TEXT_OPTIONS", "Corpus", "Shelf"]
