"""Any column of the user's as a few categories, to colour a map by or to count a cluster over."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

_MAX_NAMED = 20
_MAX_STEPS = 40
_RANGES = 10
MISSING, OTHERS = "(empty)", "(others)"


@dataclass(frozen=True, eq=False)
class Facet:
    codes: np.ndarray  # for each row, its index in `names`
    names: list[str]  # they end with OTHERS and MISSING, where those occur
    is_ordered: bool
    proper: int  # how many of the names stand for values


def facet_of(column: pa.ChunkedArray | pa.Array) -> Facet:
    """Numbers and dates keep their order, also where a file held them as text. Other values go by frequency."""
    if pa.types.is_nested(column.type):
        column = pa.array([None if value in (None, []) else str(value) for value in column.to_pylist()], pa.string())
    codes, distinct = pd.factorize(column.to_pandas().replace("", None))
    values, counts = pd.Series(distinct), np.bincount(codes[codes >= 0], minlength=len(distinct))
    steps = _as_steps(values, counts) if len(values) else None
    group, names = steps or _by_frequency(values, counts)
    proper = len(names)
    codes = np.append(group, -2)[codes]
    for code, name in ((-1, OTHERS), (-2, MISSING)):
        if (codes == code).any():
            codes, names = np.where(codes == code, len(names), codes), [*names, name]
    return Facet(codes, names, steps is not None, proper)


def _by_frequency(values: pd.Series, counts: np.ndarray) -> tuple[np.ndarray, list[str]]:
    texts = np.array([str(value) for value in values], object)
    named = np.lexsort((np.argsort(np.argsort(texts)), -counts))[:_MAX_NAMED]
    group = np.full(len(values), -1)
    group[named] = np.arange(len(named))
    return group, texts[named].tolist()


def _as_steps(values: pd.Series, counts: np.ndarray) -> tuple[np.ndarray, list[str]] | None:
    if values.dtype.kind == "b":
        return None
    texts = values.astype(str)
    numbers = pd.to_numeric(texts, errors="coerce").to_numpy(float)
    if np.isfinite(numbers).all():
        return _number_steps(numbers, counts)
    if texts.str.match(r"\d{4}-\d\d").all():
        for length in (10, 7, 4):  # days, months or years
            periods, group = np.unique(texts.str[:length].to_numpy(str), return_inverse=True)
            if len(periods) <= _MAX_STEPS:
                return group, periods.tolist()
        return _number_steps(texts.str[:4].to_numpy(float), counts)
    return None


def _number_steps(numbers: np.ndarray, counts: np.ndarray) -> tuple[np.ndarray, list[str]]:
    """Each value, or ranges that hold about as many documents each."""
    starts = np.unique(numbers)
    if len(starts) > _MAX_STEPS:
        starts = np.unique(np.sort(np.repeat(numbers, counts))[counts.sum() * np.arange(_RANGES) // _RANGES])
    group = np.searchsorted(starts, numbers, "right") - 1
    ends = pd.Series(numbers).groupby(group).max()
    digits = 15 if (numbers == numbers.round()).all() or len(starts) > _RANGES else 6
    return group, [
        f"{start:.{digits}g}" + (f" to {end:.{digits}g}" if end > start else "")
        for start, end in zip(starts, ends, strict=True)
    ]
