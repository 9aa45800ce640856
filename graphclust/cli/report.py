"""Runs, as the terminal shows them."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from graphclust.cli.terminal import print_table, say, show_value

if TYPE_CHECKING:
    from graphclust.result import Result
    from graphclust.run import Run

_LINES_SHOWN = 40
_OUTLINE_LINES = 60
_KEYWORDS_SHOWN = 6


def print_runs(runs: Sequence["Run"]) -> None:
    _print_documents(runs[0])
    for run in runs:
        say()
        graph = f" on graph {run.graph_id} ({counted(run.graph.edge_count, 'edge')})" if run.graph else ""
        say(f"Run {run.run_id}: {run.algorithm}{graph}, {counted(run.clustering.cluster_count, 'cluster')}")
        say()
        print_outline(run)
        say()
        _print_scores(run)
    if len(runs) > 1:
        say()
        measures = [name for name in ("clarity", "expected_density", "f_measure", "coverage") if name in runs[0].scores]
        rows = [
            [
                run.run_id,
                run.algorithm,
                run.clustering.cluster_count,
                *(run.scores[name] for name in measures),
            ]
            for run in runs
        ]
        print_table(["run", "algorithm", "clusters", *measures], rows)
    say()
    say(f"Stored in {runs[0].store.path}")


def print_outline(result: "Result", everything: bool = False) -> None:
    """The themes with their topics; the table of clusters if there is one level, or another level was chosen."""
    themes, topics, levels = result.hierarchy.themes, result.hierarchy.topics, result.levels
    if themes == topics or result.level not in (themes, topics):
        print_clusters(result, everything)
    else:
        say(f"{counted(levels[themes], 'theme')} and {counted(levels[topics], 'topic')} (documents, stability):")
        for line in result.tree().lines(None if everything else _OUTLINE_LINES):
            say(line)
    if len(levels) > 1:
        nouns = {topics: " topics", themes: " themes"} if themes != topics else {}
        listed = ", ".join(f"{level}: {count:,}{nouns.get(level, '')}" for level, count in enumerate(levels))
        say()
        say(f"Clusters at each level: {listed}. Level {result.level} is the chosen one.")
        say("Each level numbers its own clusters; show, rename, merge and export take --level for another.")


def print_clusters(result: "Result", everything: bool) -> None:
    most = result.clustering.cluster_count if everything else _LINES_SHOWN
    found, densities = result.clustering, result.scores.per_cluster("expected_density")
    rows = [
        [
            number,
            int(found.sizes[number]),
            None if densities is None else float(densities[number]),
            result.hierarchy.stability_of(result.level, number),
            about.name,
            about.keywords[:_KEYWORDS_SHOWN],
        ]
        for number, about in enumerate((found.descriptions or ())[:most])
    ]
    print_table(["cluster", "size", "density", "stability", "name", "keywords"], rows)
    if found.cluster_count > most:
        say(f"... and {found.cluster_count - most:,} more, of up to {counted(found.sizes[most], 'document')}.")


def print_summaries(result: "Result", everything: bool = False) -> None:
    """Those of the result's level, if a namer gave any."""
    described = enumerate(result.clustering.descriptions or ())
    lines = [f"{number:>2}  {about.name}: {about.summary}" for number, about in described if about.summary]
    if lines:
        say()
    for line in lines if everything else lines[:_LINES_SHOWN]:
        say(line)
    if len(lines) > _LINES_SHOWN and not everything:
        say(f"... and {len(lines) - _LINES_SHOWN:,} more; `show --all` lists them.")


def _print_documents(result: "Result") -> None:
    documents = result.documents
    if documents.graph:
        vertices, edges = counted(len(documents), "vertex", "vertices"), counted(documents.graph.edge_count, "edge")
        say(f"{documents.name}: {vertices}, {edges}")
        return
    distinct = documents.items.vertex_count
    copies = f" ({distinct:,} distinct)" if distinct < len(documents) else ""
    say(f"{documents.name}: {counted(len(documents), 'document')}{copies}, language {result.parameters['language']}")
    for note in (*documents.notes, *result.notes()):
        say(note)


def _print_scores(run: "Run") -> None:
    scores, classes = run.scores, run.documents.reference
    if run.verdict:
        say(run.verdict)
    say(f"Clarity           {show_value(scores['clarity'])}  (one cluster: 0.000; ranks runs without labels)")
    say(
        f"Expected density  {show_value(scores['expected_density'])}  "
        f"(one cluster: 1.000; on graph {run.score_graph_id})"
    )
    if classes is not None:
        labelled = len(run.documents) - len(classes.unassigned)
        say(
            f"F-measure         {show_value(scores['f_measure'])}  "
            f"(one cluster: {show_value(scores['f_measure_baseline'])}; "
            f"{counted(labelled, 'document')} in {counted(classes.cluster_count, 'class', 'classes')})"
        )
    say(f"Coverage          {show_value(scores['coverage'])}  ({len(run.unassigned):,} unassigned)")


def counted(count: int, one: str, many: str | None = None) -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"
