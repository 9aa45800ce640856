"""A result with more documents in it. Its clusters keep their numbers, names and members."""

from dataclasses import replace

import numpy as np

from graphclust.analysis import Analysis
from graphclust.edit.assigning import Assignment, assign
from graphclust.model.clustering import Clustering
from graphclust.model.combining import followed_by, rows_of
from graphclust.model.documents import Documents
from graphclust.model.errors import InputError, brief
from graphclust.model.items import Items
from graphclust.model.ragged import spans
from graphclust.pipeline import Pipeline


def with_added(analysis: Analysis, new: Documents) -> Analysis:
    new = _not_yet_in(analysis.documents, new)
    assigned = assign(analysis, new)
    cache = analysis.cache.for_documents(followed_by(analysis.documents, new))
    hierarchy = analysis.hierarchy.map(lambda level, known: _extended(known, level, assigned, cache.documents.items))
    scores = Pipeline(cache).score(hierarchy.clustering, analysis.settings.for_scoring())
    step = {"add": len(new), "unlike": int(assigned.unlike.sum())}
    return analysis.after(step, hierarchy, cache=cache, scores=scores, graph=None)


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


def _extended(known: Clustering, level: int, assigned: Assignment, items: Items) -> Clustering:
    """A copy of a known document gets all of its memberships; any other gets the one that was voted for."""
    first_new = len(known.items)
    voted = np.flatnonzero((assigned.copy_of < 0) & (assigned.level_labels[level] >= 0))
    copies = np.flatnonzero(assigned.copy_of >= 0)
    by_row = np.argsort(known.row, kind="stable")
    start, stop = (np.searchsorted(known.row[by_row], assigned.copy_of[copies], side) for side in ("left", "right"))
    shared = by_row[spans(start, stop - start)]
    row = np.concatenate([known.row, first_new + voted, first_new + np.repeat(copies, stop - start)])
    cluster = np.concatenate([known.cluster, assigned.level_labels[level, voted], known.cluster[shared]])
    strength = np.concatenate([known.strength, assigned.level_strengths[level, voted], known.strength[shared]])
    order = np.lexsort((row, cluster))
    return Clustering(
        items,
        row[order].astype(np.int32),
        cluster[order].astype(np.int32),
        strength[order].astype(np.float32),
        known.descriptions,
    )
