"""Index arithmetic for lists of lists that are held as one flat array."""

import numpy as np


def offsets_of(lengths: np.ndarray) -> np.ndarray:
    """Where each list starts, and after the last of them the total length."""
    offsets = np.zeros(len(lengths) + 1, np.int64)
    np.add.accumulate(lengths, dtype=np.int64, out=offsets[1:])
    return offsets


def spans(starts: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """The positions start, start + 1, ... of every span, one span after another."""
    offsets = offsets_of(lengths)
    return np.arange(offsets[-1]) + (starts - offsets[:-1]).repeat(lengths)


def best_in_each(groups: np.ndarray, values: np.ndarray, group_count: int) -> np.ndarray:
    """The position of each group's largest value: the first on a tie, and -1 for an empty group."""
    largest = np.full(group_count, -np.inf)
    np.maximum.at(largest, groups, values.astype(np.float64))
    winners = (values == largest[groups]).nonzero()[0]
    best = np.full(group_count, len(groups))
    np.minimum.at(best, groups[winners], winners)
    return np.where(best < len(groups), best, -1)
