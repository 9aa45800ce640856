"""A study's findings in plain sentences."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas

    from graphclust.study.result import Study

RANKING_MEASURE = "clarity"

_CLOSELY, _LOOSELY = 0.7, 0.4  # Spearman's coefficient
_SKEWED = 0.75  # The F of one cluster. Two equal classes give 0.67, and a split of 80 to 20 gives 0.78.
_MIN_F_RANGE = 0.02
# Where the verdict looks for its evidence, the most telling first.
_BASES = {
    ("real", "within"): "among the real clusterings of one graph",
    ("real", "pooled"): "over the real clusterings of all graphs",
    ("all", "within"): "among the clusterings of one graph, artificial ones included",
    ("all", "pooled"): "over all runs, artificial ones included",
}


def verdict_of(study: "Study") -> list[str]:
    sentences = [*_with_classes(study)] if study.has_classes else [*_without_classes(study)]
    sentences += [f"{count:,} of the points could not run. {reason}" for reason, count in study.refused.items()]
    if missing := study.point_count - len(study.runs) - sum(study.refused.values()):
        sentences.append(f"{missing:,} of the {study.point_count:,} points are missing; run it again to add them.")
    return sentences


def evidence(study: "Study") -> tuple[str, "pandas.DataFrame"]:
    """The rows on which the verdict rests, the most trustworthy measure first, and what they cover."""
    for (subset, scope), words in _BASES.items():
        if len(rows := _rows(study, subset, scope)):
            return words, rows
    return "", study.correlations[:0]


def _rows(study: "Study", subset: str, scope: str) -> "pandas.DataFrame":
    table = study.correlations
    return table[(table["subset"] == subset) & (table["scope"] == scope) & table["agreement"].notna()]


def _with_classes(study: "Study") -> Iterator[str]:
    runs, baseline = study.runs, study.runs["f_measure_baseline"].max()
    where, rows = evidence(study)
    is_skewed = baseline >= _SKEWED
    if is_skewed:
        yield (
            "This collection is too skewed for F to tell clusterings apart, so no measure can be judged on it: "
            f"putting every document in one cluster already scores F = {baseline:.2f}."
        )
        yield "Study a sample with more even classes, and read what follows with caution."
    if not len(rows) or runs["f_measure"].max() - runs["f_measure"].min() < _MIN_F_RANGE:
        yield "The clusterings of this grid differ too little in F to test a measure; widen it, say by a range of k."
    elif not is_skewed:
        yield from _best_measure(rows, where, _varies_count(study))
    yield from _expected_density(study)
    if len(study.ranking):
        best = study.ranking.iloc[0]
        yield (
            f"The best real clustering is {_told(best)}, with F = {best['f_measure']:.2f} "
            f"(one cluster: {baseline:.2f})."
        )
    if not _varies_count(study):
        yield "Before you let a measure choose the number of clusters, test it on a grid with a range of k."


def _varies_count(study: "Study") -> bool:
    """Cohesion and the like simply grow with the number of clusters, which goes unnoticed while that is fixed."""
    axes = study.grid["algorithms"].values()
    return any(len(each.get(name, ())) > 2 for each in axes for name in ("k", "resolution", "threshold", "neighbors"))


def _best_measure(rows: "pandas.DataFrame", where: str, for_any_count: bool) -> Iterator[str]:
    # Ranking well is not enough: its first pick must also beat a blind one clearly.
    promising = (rows["agreement"] >= _CLOSELY) & (rows["f_lost"] <= rows["f_lost_by_chance"] / 2)
    at_least = rows["spearman_low"].where(rows["better"] == "higher", -rows["spearman_high"])
    trusted = rows[promising & (at_least >= _LOOSELY)]
    best = (trusted if len(trusted) else rows).iloc[0]
    name = best["measure"]
    if len(trusted):
        yield f"Trust {name} on this collection{'' if for_any_count else ', for a given number of clusters'}."
    elif promising.iloc[0]:
        yield f"The best measure so far is {name}, but the grid is too small to be sure of it."
    elif best["agreement"] >= _LOOSELY:
        yield f"No internal measure is reliable on this collection; {name} comes closest."
    else:
        yield "No internal measure can be trusted on this collection."
    interval = f", 95% interval {best['spearman_low']:.2f} to {best['spearman_high']:.2f}"
    yield (
        f"{where.capitalize()}, {name} {_follows(best['agreement'])} (Spearman {best['spearman']:.2f}"
        f"{'' if 'nan' in interval else interval}{'; lower is better' * (best['better'] == 'lower')}). Picking by it "
        f"loses {best['f_lost']:.3f} of F against the best, where a blind pick loses {best['f_lost_by_chance']:.3f}."
    )
    if len(trusted) > 1:
        yield f"These pass the same test: {', '.join(trusted['measure'][1:])}."
    if misleading := rows["measure"][rows["agreement"] <= -_LOOSELY].tolist():
        yield f"These point the wrong way: {', '.join(misleading)}."


def _expected_density(study: "Study") -> Iterator[str]:
    name, parts = study.measures[0], []
    for algorithm in study.grid["algorithms"]:
        for agreement in _rows(study, algorithm, "pooled").query("measure == @name")["agreement"]:
            parts.append(f"{_follows(agreement)} for {algorithm} ({agreement:.2f})")
    if parts:
        yield f"Pooled over all graphs, {name} {'; '.join(parts)}."


def _follows(agreement: float) -> str:
    if agreement >= _LOOSELY:
        return "follows F closely" if agreement >= _CLOSELY else "follows F loosely"
    return "runs against F" if agreement <= -_LOOSELY else "does not follow F"


def _without_classes(study: "Study") -> Iterator[str]:
    ranked = study.ranking.dropna(subset=RANKING_MEASURE)
    if len(ranked) and (best := ranked.iloc[0])[RANKING_MEASURE] > 0:
        yield f"The clearest clustering is {_told(best)}, with a clarity of {best[RANKING_MEASURE]:.2f}."
    else:
        yield "No clustering of this grid has any clarity."
    yield (
        "There are no reference classes, so no measure could be tested against F. All runs are scored on one graph "
        "and ranked by clarity."
    )


def _told(run: Any) -> str:
    cut = f"{run['vocabulary']:g}% of the vocabulary" if run["vocabulary"] < 100 else None
    details = [each for each in (run["algorithm"], run["weighting"], cut, run["settings"]) if each and each == each]
    return f"run {run['run_id']} ({', '.join(details)}; {run['cluster_count']:,} clusters)"
