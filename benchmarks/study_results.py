"""Repeat the published experiment on public corpora, and write docs/study-results.md with its figures."""

import tempfile
from pathlib import Path
from string import Template

import numpy as np
import pandas as pd
from timing import SUITE, parser

import graphclust as gc
from graphclust.charts.study_print import printed
from graphclust.text.weights import SMART_WEIGHTINGS

DOCS = Path(__file__).parents[1] / "docs"
DENSITY = "expected_density_complete"
NEWSGROUPS, NARROW = "mini_newsgroups_5", ["cstr", "arxiv_cs_7x100", "cancer_hallmarks", "ohsumed"]
ALGORITHMS = ["artificial", "kmeans", "majorclust"]
VARYING_K = {
    "weighting": "lrc",
    "vocabulary": 100,
    "algorithms": {
        "leiden": {"resolution": np.geomspace(0.15, 16, 11).round(2).tolist()},
        "kmeans": {"k": [2, 3, 5, 8, 12, 20, 30, 50, 80, 120, 200], "spherical": True},
    },
}
UNIT_LENGTH = {"algorithms": "kmeans", "weighting": [code for code in SMART_WEIGHTINGS if code.endswith("c")]}
COMPARED = ["clarity", "expected_density", DENSITY, "modularity", "silhouette"]


def table(header, rows):
    def cell(value):
        return f"{value:.2f}" if isinstance(value, float) else str(value)

    return "\n".join("| " + " | ".join(map(cell, line)) + " |" for line in [header, ["---"] * len(header), *rows])


def correlation(study, subset, scope, measure):
    return study.correlations.set_index(["subset", "scope", "measure"]).loc[subset, scope, measure]


def with_interval(row):
    return f"{row['spearman']:.2f} ({row['spearman_low']:.2f} to {row['spearman_high']:.2f})"


def under_noise(db, source):
    rows = []
    for weighting in ("ltc", "atc", "btc", "ntc"):
        study = db.study(source, label="label", algorithms="artificial", weighting=weighting, vocabulary=100)
        runs = study.runs.sort_values("f_measure")
        rows.append(
            [f"`{weighting}`", correlation(study, "all", "pooled", DENSITY)["spearman"], *runs[DENSITY].iloc[[-1, 0]]]
        )
        if weighting == "ltc":
            (DOCS / "study" / "noise.png").write_bytes(printed(study.figure(), "png", dpi=130))
    return table(["encoding", "Spearman with F", "true classes", "noisiest"], rows)


def default_grids(studies):
    def of(measure):
        rows = [
            [
                f"`{name}`",
                *(with_interval(correlation(study, each, "pooled", measure)) for each in ALGORITHMS),
                *(correlation(study, each, "within", measure)["spearman"] for each in ("artificial", "real")),
            ]
            for name, study in studies.items()
        ]
        return table(
            ["collection", *(f"{each}, pooled" for each in ALGORITHMS), "artificial, within", "real, within"], rows
        )

    for name in (NEWSGROUPS, "cancer_hallmarks"):
        (DOCS / "study" / f"{name}.png").write_bytes(printed(studies[name].figure(), "png", dpi=110))
    verdicts = table(["collection", "verdict"], [[f"`{name}`", study.verdict[0]] for name, study in studies.items()])
    return {"complete": of(DENSITY), "stored": of("expected_density"), "clarity": of("clarity"), "verdicts": verdicts}


def unit_length(studies):
    values = {name: correlation(study, "kmeans", "pooled", DENSITY)["spearman"] for name, study in studies.items()}
    return ", ".join(f"{value:.2f} on `{name}`" for name, value in values.items())


def varying_k(studies):
    def values(subset, column):
        return pd.DataFrame(
            {
                name: [correlation(study, subset, "within", each)[column] for each in COMPARED]
                for name, study in studies.items()
            }
        ).T

    rows = [[f"`{name}`", *row] for name, row in values("real", "spearman").iterrows()]
    rows.append(["**mean**", *(f"**{mean:.2f}**" for mean in values("real", "spearman").mean())])
    rows += [[f"mean, {each} alone", *values(each, "spearman").mean()] for each in VARYING_K["algorithms"]]
    rows.append(["mean F lost by its pick", *(f"{mean:.3f}" for mean in values("real", "f_lost").mean())])
    return table(["collection", *(f"`{each}`" for each in COMPARED)], rows)


def results(corpora, folder):
    def study(name, **grid):
        print(name, flush=True)
        return gc.Database(folder / f"{name}.duckdb").study(corpora / f"{name}.parquet", grid, label="label")

    return {
        "varying_k": varying_k({name: study(name, **VARYING_K) for name in SUITE[:14]}),
        **default_grids({name: study(name) for name in (NEWSGROUPS, *NARROW)}),
        "unit_length": unit_length({name: study(name, **UNIT_LENGTH) for name in (NEWSGROUPS, *NARROW)}),
        "noise": under_noise(gc.Database(folder / f"{NEWSGROUPS}.duckdb"), corpora / f"{NEWSGROUPS}.parquet"),
    }


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--keep", type=Path, help="a folder for the databases, so that the work can be resumed")
    arguments = options.parse_args()
    (DOCS / "study").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as scratch:
        tables = results(arguments.corpora, arguments.keep or Path(scratch))
    template = Template(Path(__file__).with_suffix(".md").read_text(encoding="utf-8"))
    (DOCS / "study-results.md").write_text(template.substitute(tables), encoding="utf-8")
