"""Index arithmetic for lists of lists that are held as one flat array."""

from functools import reduce
from itertools import pairwise

import numpy as np

_BLOCK = 1 << 20


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each list starts, and after the last of them the total length."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions start, start + 1, ... of every span, one span after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)


def evenly_spaced(count: int, most: int) -> np.ndarray:
    """All positions below `count`, or `most` of them at even steps."""
    return np.arange(min(count, most)) * count // max(min(count, most), 1)


def best_in_each(groups: np.ndarray, values: np.ndarray, group_count: int) -> np.ndarray:
    """The position of each group's largest value: the first on a tie, and -1 for an empty group."""
    largest = np.full(group_count, -np.inf)
    np.maximum.at(largest, groups, values.astype(np.float64))
    winners = (values == largest[groups]).nonzero()[0]
    best = np.full(group_count, len(groups))
    np.minimum.at(best, groups[winners], winners)
    return np.where(best < len(groups), best, -1)


def tally(numbers: np.ndarray, length: int, weights: np.ndarray | None = None) -> np.ndarray:
    """np.bincount, a block at a time: on the whole it would first copy the numbers into 64 bits."""
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(numbers) or 1, _BLOCK))
    return reduce(np.add, (np.bincount(numbers[at], None if weights is None else weights[at], length) for at in blocks))


def blocks_of(offsets: np.ndarray) -> list[slice]:
    """Runs of whole lists, each with about a million values, so that working on one takes little memory."""
    if offsets[-1] <= _BLOCK:
        return [slice(0, len(offsets) - 1)]
    starts = np.unique(offsets.searchsorted(np.arange(0, offsets[-1], _BLOCK))).tolist()
    return [slice(start, stop) for start, stop in pairwise([*starts, len(offsets) - 1]) if start < stop]
