"""Write reference.md from the declared options, algorithms and measures: python docs/make_reference.py"""

from pathlib import Path

import graphclust as gc
from graphclust.graph.build import GRAPH_OPTIONS
from graphclust.text.settings import TEXT_OPTIONS


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(str(cell).replace("|", "\\|") for cell in line) + " |" for line in lines)


def options(parameters):
    rows = [
        [f"`{each.name}`", each.help, each.allowed, "" if each.default in (None, ()) else f"`{each.default}`"]
        for each in parameters
    ]
    return table(["option", "meaning", "values", "default"], rows)


def reference():
    parts = [
        "# Reference",
        "Made from the declarations by `python docs/make_reference.py`. In Python an option is a keyword; on the "
        "command line it is `--option-name`. One with no default is derived from the data, or not in use.",
        "## Text options",
        options(TEXT_OPTIONS),
        "## Graph options",
        "For the algorithms that cluster a graph.",
        options(GRAPH_OPTIONS),
        "## Algorithms",
    ]
    for name, algorithm in gc.ALGORITHMS.items():
        parts += [f"### {name}", algorithm.summary + (" It clusters a graph." if "graph" in algorithm.takes else "")]
        parts += [options(algorithm.parameters)] if algorithm.parameters else []
    rows = [
        [f"`{name}`", each.summary, each.better or "", each.needs, each.baseline, "on request" * each.on_request]
        for name, each in gc.MEASURES.items()
    ]
    parts += ["## Measures", table(["measure", "meaning", "better", "needs", "baseline", "computed"], rows)]
    return "\n\n".join(parts) + "\n"


if __name__ == "__main__":
    Path(__file__).with_name("reference.md").write_text(reference(), encoding="utf-8")
