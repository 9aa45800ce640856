import csv
import json
from pathlib import Path


def test_the_sample_runs_with_no_arguments(cli):
    printed = cli("run")
    assert "150 documents" in printed
    assert "one cluster: 0.286" in printed  # 2 * 25 / (25 + 150)
    assert "coral" in printed
    assert cli("sql", "SELECT count(*) AS n FROM documents", "--format", "csv") == "n\n150\n"


def test_repeated_algorithms_are_scored_on_one_graph(cli, monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_DB", "elsewhere.duckdb")
    cli("run", "--algorithm", "leiden", "--algorithm", "majorclust", "--resolution", "2")
    rows = json.loads(cli("sql", "SELECT algorithm, score_graph_id AS graph FROM run_scores", "--format", "json"))
    assert rows == [{"algorithm": "leiden", "graph": 1}, {"algorithm": "majorclust", "graph": 1}]
    assert [path.name for path in Path().iterdir()] == ["elsewhere.duckdb"]


def test_out_has_a_row_for_the_unassigned_too(cli):
    Path("in.csv").write_text("id,text\n007,red apples\nb,green apples\nc,the\n")
    assert "1 document with no usable word" in cli("run", "in.csv", "--out", "out.csv")
    with open("out.csv", encoding="utf-8-sig") as file:
        rows = [(row["id"], row["cluster"], row["cluster_name"]) for row in csv.DictReader(file)]
    assert rows == [("007", "0", "Apples"), ("b", "0", "Apples"), ("c", "-1", "")]


def test_a_mistake_is_one_line_and_a_failing_exit(process):
    outcome = process("-m", "graphclust", "run", "missing.csv")
    assert (outcome.returncode, outcome.stdout, outcome.stderr.count("\n")) == (1, "", 1)
    assert "missing.csv" in outcome.stderr
    assert not list(Path().iterdir())


def test_help_loads_nothing_heavy(process):
    outcome = process("-X", "importtime", "-m", "graphclust", "--help")
    loaded = {line.rpartition("|")[2].strip() for line in outcome.stderr.splitlines()}
    assert "click" in loaded
    assert not loaded & {"numba", "scipy", "streamlit", "numpy", "duckdb"}


def test_only_the_first_run_says_that_it_compiles(process, tmp_path):
    script = """
import graphclust as gc, numpy as np
with gc.reporting_to(lambda message, done: print(message)):
    gc.expected_density(np.ones((2, 2)), [0, 0])
"""
    first, second = (process("-c", script, NUMBA_CACHE_DIR=str(tmp_path)).stdout for _ in range(2))
    assert (first.count("Compiling"), second.count("Compiling")) == (1, 0)
