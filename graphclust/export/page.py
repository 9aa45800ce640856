"""A result as one offline HTML page. It holds ids and texts, and none of the user's other columns."""

import numpy as np

from graphclust.analysis import Analysis
from graphclust.charts.page import page
from graphclust.charts.style import cluster_color
from graphclust.explore.explorer import MAX_DRAWN, UNASSIGNED, Explorer
from graphclust.explore.positions import drawn_rows

_TEXT_IN_ALL = 10_000_000  # characters, so that the page can go by mail


def page_bytes(result: Analysis) -> bytes:
    explorer, count = Explorer(result), len(result.documents)
    typical = [list(about.representatives) for about in result.clustering.descriptions or ()]
    drawn = drawn_rows(result.labels, MAX_DRAWN)
    documents = explorer.documents(sorted({*drawn.tolist(), *(row for rows in typical for row in rows)}))
    texts = documents["text"].tolist()
    longest = _longest_that_fits(np.array([len(text) for text in texts]))

    clusters = explorer.clusters().assign(typical=typical)[["name", "size", "keywords", "color", "typical"]]
    listed = clusters.reset_index().to_dict("records")
    if alone := len(result.unassigned):
        rest = {"name": UNASSIGNED, "size": alone, "keywords": [], "color": cluster_color(-1), "typical": []}
        listed.append({"cluster": -1, **rest})
    summary = [f"{count:,} documents", f"{len(clusters):,} clusters by {result.algorithm}"]
    for name, title in (("expected_density", "expected density"), ("f_measure", "F-measure")):
        if name in result.scores and result.scores[name] is not None:
            summary.append(f"{title} {result.scores[name]:.3f}")
    if len(documents) < count:
        summary.append(f"this page holds a sample of {len(documents):,}")
    if any(len(text) > longest for text in texts):
        summary.append(f"texts are cut at {longest:,} characters")
    records = [
        {
            "row": each.Index,
            "id": str(each.id),
            "clusters": [each.cluster, *map(int, each.also_in)],
            "text": text if len(text) <= longest else text[:longest] + "…",
        }
        for each, text in zip(documents[["id", "cluster", "also_in"]].itertuples(), texts, strict=True)
    ]
    about = {"title": result.documents.name, "summary": " · ".join(summary), "clusters": listed, "documents": records}
    return page(explorer.map(), about).encode()


def _longest_that_fits(lengths: np.ndarray) -> int:
    longest = int(lengths.max())
    while longest > 200 and np.minimum(lengths, longest).sum() > _TEXT_IN_ALL:
        longest = int(0.9 * longest)
    return longest
