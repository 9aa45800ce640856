"""The default grid on mini_newsgroups_5 as a whole process, beside the plain script of study_baseline.py."""

import json
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import study_baseline
from timing import parser, representation, seconds

import graphclust as gc
from graphclust.study.grid import NOISE_LEVELS, VOCABULARIES
from graphclust.text.weights import SMART_WEIGHTINGS


def ours(source, database):
    command = [sys.executable, "-m", "graphclust", "study", source, "--label", "label", "--db", database]
    subprocess.run([*command, "--out", database.with_suffix(".html")], check=True, capture_output=True)


def largest_differences(study, theirs):
    """Over the artificial runs, which are the same clusterings on both sides."""
    largest = defaultdict(float)
    for run in study.runs.query("algorithm == 'artificial'").to_dict("records"):
        point = (run["weighting"], run["vocabulary"], json.loads(run["options"]).get("noise", 0))
        for name, value in theirs.get(point, {}).items():
            largest[name] = max(largest[name], abs(run[name] - value) / max(abs(value), 1))
    return {name: f"{difference:.0e}" for name, difference in largest.items()}


if __name__ == "__main__":
    options = parser(__doc__)
    options.add_argument("--weighting", nargs="+", default=SMART_WEIGHTINGS, help="time the script on these only")
    options.add_argument("--db", type=Path, help="keep the study here, and do not run it again")
    arguments = options.parse_args()
    source = arguments.corpora / "mini_newsgroups_5.parquet"
    corpus = representation(source, label="label")

    with tempfile.TemporaryDirectory() as folder:
        database = arguments.db or Path(folder) / "study.duckdb"
        if not database.exists():
            took = seconds(lambda: ours(source, database))
            print(f"graphclust study: {took:.1f} s, {database.stat().st_size / 1e6:.0f} MB", flush=True)
        results = {}
        given = (
            corpus.features().counts.matrix.toarray(),
            corpus.documents.reference.vertex_labels,
            arguments.weighting,
        )
        took = seconds(lambda: results.update(study_baseline.study(*given, VOCABULARIES, NOISE_LEVELS)))
        print(f"plain script: {took:.1f} s for {len(results):,} points")
        print("largest differences:", largest_differences(gc.Database(database).get_study(), results))
