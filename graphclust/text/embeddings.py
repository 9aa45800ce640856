"""Dense vectors of texts, from a model or from the user, and the options that ask for them."""

import hashlib
import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from graphclust.model.errors import InputError, brief
from graphclust.model.parameters import Parameter
from graphclust.text.sentence_model import DEFAULT_MODEL, embed_texts, full_name, model_key

DEFAULT_EMBED_WEIGHT = 0.5
EMBEDDING_OPTIONS: tuple[Parameter, ...] = (
    Parameter("embed", bool, "Compare the texts by sentence embeddings as well as by their words."),
    Parameter("model", str, f"Embed with this ONNX model: a Hugging Face name or a folder ({DEFAULT_MODEL})."),
    Parameter(
        "embed_weight",
        float,
        f"The share of the graph that comes from embeddings or given vectors ({DEFAULT_EMBED_WEIGHT} by default).",
        minimum=0,
        maximum=1,
    ),
)

# Products of multiples of this add up exactly in float32, so no order of summing can change a cosine.
_GRAIN = 2.0**-11

# From a model's key and the keys of texts to the vectors that are known, by those keys. New ones are added to it.
LookUp = Callable[[str, Sequence[str]], dict[str, np.ndarray]]


@dataclass(frozen=True, eq=False)
class Embeddings:
    vectors: np.ndarray  # one for each vertex, all zeros where there is nothing to embed
    model: str | None = None  # its key; None for the user's own vectors
    text_keys: Sequence[str] = ()
    left_out: np.ndarray | None = None  # a mask of the vertices that are compared with none

    @classmethod
    def of_texts(cls, texts: Sequence[str], model: str, look_up: LookUp) -> "Embeddings":
        key, keys = model_key(model), [hashlib.blake2b(text.encode(), digest_size=16).hexdigest() for text in texts]
        known = look_up(key, keys)
        if lacking := {text_key: text for text_key, text in zip(keys, texts, strict=True) if text_key not in known}:
            known.update(zip(lacking, embed_texts(list(lacking.values()), model), strict=True))
        vectors = np.array([known[text_key] for text_key in keys])
        vectors[[not any(map(str.isalpha, text)) for text in texts]] = 0
        return cls(vectors, key, keys)

    @cached_property
    def is_blank(self) -> np.ndarray:
        return np.count_nonzero(self._compared, axis=1) == 0

    @cached_property
    def points(self) -> np.ndarray:
        """The vectors as they are compared."""
        return self.centred(self._compared)

    def without(self, vertices: np.ndarray | None) -> "Embeddings":
        return self if vertices is None or not vertices.any() else replace(self, left_out=vertices)

    @property
    def _compared(self) -> np.ndarray:
        return self.vectors if self.left_out is None else self.vectors * ~self.left_out[:, None]

    def centred(self, vectors: np.ndarray) -> np.ndarray:
        """Any vectors, less what the whole collection has in common, at length 1 again."""
        centred = _unit(_unit(vectors) - self._mean * vectors.any(axis=1, keepdims=True))
        return np.round(centred / _GRAIN) * _GRAIN

    @cached_property
    def _mean(self) -> np.ndarray:
        total = _unit(self._compared).sum(axis=0, dtype=np.float64)
        return (total / max(np.count_nonzero(~self.is_blank), 1)).astype(np.float32)


def embedding_options(options: Mapping[str, Any], has_vectors: bool) -> dict[str, Any]:
    """The three options, with the defaults filled in where they apply and None where they do not."""
    embeds, weight = bool(options["model"]) if options["embed"] is None else options["embed"], options["embed_weight"]
    if embeds and has_vectors:
        raise InputError("These documents came with vectors of their own, so they are not embedded as well.")
    return {
        "embed": embeds or None,
        "model": full_name(options["model"] or DEFAULT_MODEL) if embeds else None,
        "embed_weight": (DEFAULT_EMBED_WEIGHT if weight is None else weight) if embeds or has_vectors else None,
    }


def given_vectors(given: Any, count: int) -> np.ndarray:
    """The user's vectors, a row for each document: an array, anything that NumPy makes one of, or a .npy file."""
    try:
        if isinstance(given, str | os.PathLike):
            given = np.load(os.path.expanduser(given), allow_pickle=False)
        elif np.asarray(given).dtype == object:  # A frame's column of arrays.
            given = list(np.asarray(given))
        with np.errstate(over="ignore"):
            vectors = np.asarray(given).astype(np.float32, order="C", casting="same_kind")
    except OSError as error:
        raise InputError(f"The vectors in {brief(str(given))} cannot be read: {error.strerror}.") from None
    except (TypeError, ValueError, EOFError):
        vectors = np.empty(0, np.float32)
    if vectors.ndim != 2 or vectors.shape[1] < 2:
        raise InputError("vectors must be a dense matrix or a .npy file, with a row of numbers for each document.")
    if len(vectors) != count:
        raise InputError(f"There are {len(vectors):,} vectors for {count:,} documents.")
    for row in np.flatnonzero(~np.isfinite(vectors).all(axis=1))[:1]:
        raise InputError(f"The vector in row {row} holds a value that is not a finite number.")
    return vectors + np.float32(0)  # Which turns -0.0 into 0.0, so that equal vectors have equal bytes.


def _unit(vectors: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64))[:, None]
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 0)
