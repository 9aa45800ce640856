"""A result with more documents in it. Its clusters keep their numbers, names and members."""

from dataclasses import replace

import numpy as np

from graphclust.corpus import Corpus
from graphclust.edit.assigning import Placement, place
from graphclust.model.clustering import Clustering
from graphclust.model.combining import followed_by, rows_of
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.items import Items
from graphclust.model.ragged import spans
from graphclust.result import Result


def with_added(result: Result, new: Documents) -> Result:
    new = _not_yet_in(result.documents, new)
    placed = place(result, new)
    corpus = Corpus(followed_by(result.documents, new), result.corpus.options, result.corpus.shelf)
    rungs = [_extended(rung, level, placed, corpus.items) for level, rung in enumerate(result.clustering.levels)]
    level = result.level
    found = replace(
        rungs[level], parameters=result.parameters, coarser=tuple(rungs[:level]), finer=tuple(rungs[level + 1 :])
    )
    return result.derived(found, {"add": len(new), "unlike": int(placed.unlike.sum())}, corpus)


def _not_yet_in(old: Documents, new: Documents) -> Documents:
    """A fresh export usually repeats the earlier rows. Those with the same id and text are passed over."""
    if new.ids is None:
        return new
    text_of = dict(zip(map(str, old.items.names), old.contents, strict=True))
    for id, text in zip(new.ids, new.contents, strict=True):
        if text_of.get(id, text) != text:
            raise InputError(
                f"The id {brief(id)} is already that of another text; give the new documents ids of their own, "
                "or number them with --id ''."
            )
    rows = [row for row, id in enumerate(new.ids) if id not in text_of]
    if not rows:
        raise InputError(f"Every document of {new.name} is in this run already.")
    if len(rows) == len(new):
        return new
    note = f"Passed over, as the run has them already: {len(new) - len(rows):,} of {len(new):,} documents."
    return replace(rows_of(new, rows), notes=(*new.notes, note))


def _extended(rung: Clustering, level: int, placed: Placement, items: Items) -> Clustering:
    """A copy of a known document gets all of its memberships; any other gets the one that was voted for."""
    first_new = len(rung.items)
    voted = np.flatnonzero((placed.copy_of < 0) & (placed.labels[level] >= 0))
    copies = np.flatnonzero(placed.copy_of >= 0)
    by_row = np.argsort(rung.row, kind="stable")
    start, stop = (np.searchsorted(rung.row[by_row], placed.copy_of[copies], side) for side in ("left", "right"))
    shared = by_row[spans(start, stop - start)]
    row = np.concatenate([rung.row, first_new + voted, first_new + np.repeat(copies, stop - start)])
    cluster = np.concatenate([rung.cluster, placed.labels[level, voted], rung.cluster[shared]])
    strength = np.concatenate([rung.strength, placed.strength[level, voted], rung.strength[shared]])
    order = np.lexsort((row, cluster))
    return Clustering(
        items,
        row[order].astype(np.int32),
        cluster[order].astype(np.int32),
        strength[order].astype(np.float32),
        rung.descriptions,
    )
