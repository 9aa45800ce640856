import json
from pathlib import Path

import duckdb
import networkx as nx
import numpy as np
import pytest
from scipy import stats

import graphclust as gc
from benchmarks import study_baseline
from graphclust.cache import ArtifactCache
from graphclust.pipeline import Pipeline
from graphclust.study import grid, running, sweep
from tests.examples import planted

TEXTS, CLASSES = planted(topics=3, each=20, length=40, noise=0.8)
SMALL = {"weighting": ["ltc", "ltn", "bnc"], "vocabulary": [20, 100], "noise": [0, 0.05, 0.15, 0.5], "k": "2..4"}
TINY = {"weighting": "ltc,ltn,bnc", "vocabulary": 100, "noise": [0, 0.2]}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    db = gc.Database(tmp_path_factory.mktemp("study") / "study.duckdb")
    return db, db.study(TEXTS, SMALL, label=CLASSES)


def by_point(study):
    return study.runs.set_index(["algorithm", "options"]).sort_index()[["f_measure", *study.measures]]


def test_the_default_grid(stored):
    run = stored[0].get_run()
    points = grid.make_grid({}, {}, run.documents).points
    assert len(points) == 20 * 8 * 22
    assert {point.options["k"] for point in points if point.algorithm == "kmeans"} == {3}
    assert len(sweep._families(Pipeline(run.cache), points)) == 8 * 8


def test_every_point_is_a_run_on_the_graph_of_its_encoding(stored):
    db, study = stored
    assert len(study.runs) == len(db.sql("FROM run_scores")) == 3 * 2 * 8
    assert study.runs["score_graph_id"].nunique() == 2 * 2
    assert db.check() == {}
    for algorithm in ("artificial", "kmeans", "majorclust"):
        run = db.get_run(
            study.runs.query("algorithm == @algorithm and weighting == 'ltn' and vocabulary == 20")["run_id"].max()
        )
        assert run.scores.graph().key == gc.similarity_graph(TEXTS, weighting="ltc", vocabulary=20).key
        assert gc.expected_density(run.scores.graph(), run) == pytest.approx(run.scores["expected_density"])
        alone = gc.cluster(TEXTS, algorithm, label=CLASSES, **run.options)
        assert (alone.labels.tolist(), alone.parameters) == (run.labels.tolist(), run.parameters)
        assert [(c.name, c.keywords) for c in alone.clusters] == [(c.name, c.keywords) for c in run.clusters]


def test_the_plain_script_agrees(stored):
    db, study = stored
    run = db.get_run()
    given = run.features().corpus.stripped.matrix.toarray(), run.documents.reference.vertex_labels
    theirs = study_baseline.study(*given, ["ltc", "ltn"], SMALL["vocabulary"], SMALL["noise"])
    for run in study.runs.query("algorithm == 'artificial' and weighting != 'bnc'").to_dict("records"):
        expected = theirs[run["weighting"], run["vocabulary"], json.loads(run["options"]).get("noise", 0)]
        assert {name: run[name] for name in expected} == pytest.approx(expected, rel=1e-5, abs=1e-6)


@pytest.mark.parametrize(
    ("subset", "condition"), [("all", "run_id > 0"), ("real", "~uses_labels"), ("kmeans", "algorithm == 'kmeans'")]
)
def test_the_views_agree_with_scipy(stored, subset, condition):
    db, study = stored
    with duckdb.connect(db.path, read_only=True) as bare:
        table = bare.execute("FROM study_correlations WHERE subset = ?", [subset]).df().set_index(["scope", "measure"])

    def figures(runs, measure):
        x, f = runs[measure], runs["f_measure"]
        picked = f[x == (x.max() if gc.MEASURES[measure].better == "higher" else x.min())].mean()
        return [test(x, f)[0] for test in (stats.spearmanr, stats.kendalltau, stats.pearsonr)] + [f.max() - picked]

    runs, columns = study.runs.query(condition), ["spearman", "kendall", "pearson", "f_lost"]
    for measure in ("expected_density", "davies_bouldin", "silhouette"):
        pooled, within = table.loc["pooled", measure], table.loc["within", measure]
        each = np.array([figures(graph, measure) for _, graph in runs.groupby("score_graph_id")])
        assert pooled[columns].tolist() == pytest.approx(figures(runs, measure))
        assert within[columns].tolist() == pytest.approx(each.mean(axis=0))
        interval = stats.t.interval(0.95, len(each) - 1, each[:, 2].mean(), stats.sem(each[:, 2]))
        assert [within["pearson_low"], within["pearson_high"]] == pytest.approx(np.clip(interval, -1, 1), abs=1e-3)
        reach = 1.96 / np.sqrt(min(runs[measure].nunique(), runs["f_measure"].nunique()) - 3)
        assert pooled["pearson_low"] == pytest.approx(np.tanh(np.arctanh(pooled["pearson"]) - reach))


def test_the_algorithms_are_compared(stored):
    study = stored[1]
    means = study.runs.groupby("algorithm")["davies_bouldin"].mean()
    assert study.algorithms.set_index("algorithm")["davies_bouldin"].to_dict() == pytest.approx(dict(means[1:]))


def test_figures_carry_run_ids_and_the_ideal_line(stored, tmp_path):
    study = stored[1]
    runs = study.runs.set_index("run_id")
    dots, ideal = study.figure("davies_bouldin", "kmeans").data
    assert runs.loc[list(dots.customdata), "f_measure"].tolist() == list(dots.y)
    assert ideal.x == (runs["davies_bouldin"].max(), runs["davies_bouldin"].min())
    assert ideal.y == (runs["f_measure"].min(), 1)
    with pytest.raises(gc.InputError, match="no algorithm 'stc'"):
        study.figure(algorithm="stc")


def test_an_interrupted_study_carries_on(db, stored, monkeypatch):
    computed, compute = [], sweep._outcome

    def counting(pipeline, point, *rest):
        if len(computed) == 6 and not resumed:
            raise KeyboardInterrupt
        computed.append(repr(point))
        return compute(pipeline, point, *rest)

    monkeypatch.setenv("GRAPHCLUST_THREADS", "1")
    monkeypatch.setattr(sweep, "_outcome", counting)
    resumed = False
    with pytest.raises(KeyboardInterrupt):
        db.study(TEXTS, TINY, label=CLASSES)
    assert db.studies()["finished"].tolist() == [False]
    assert "missing" in db.get_study().verdict[-1]
    resumed = True
    study = db.study(TEXTS, TINY, label=CLASSES)
    assert len(computed) == len(set(computed)) == 9
    assert db.studies()[["runs", "finished"]].values.tolist() == [[12, True]]

    narrower = db.study(TEXTS, study.grid, label=CLASSES, weighting="bnc")
    assert len(computed) == 9 and set(narrower.run_ids) < set(study.run_ids)
    db.delete(study.run_ids)
    assert db.studies().empty and db.check() == {}


def test_no_graph_is_built_twice(db, monkeypatch):
    built, find_or_build = [], ArtifactCache.graph

    def recording(cache, key, make):
        return find_or_build(cache, key, lambda: built.append(key) or make())

    monkeypatch.setattr(ArtifactCache, "graph", recording)
    algorithms = {"stars": {"threshold": [0.1, 0.2]}, "cliques": {"threshold": 0.2}, "majorclust": {"seed": "0..3"}}
    db.study(TEXTS, weighting="ntc,mtn", vocabulary=100, algorithms=algorithms, label=CLASSES)
    assert len(built) == len(set(built)) == len(db.sql("FROM graphs")) == 4


def test_processes_give_the_same_runs(db, stored, monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_THREADS", "2")
    monkeypatch.setattr(sweep, "_POINTS_WORTH_PROCESSES", 0)
    monkeypatch.setattr(running, "_SECONDS_BETWEEN_SAVES", 0.5)
    monkeypatch.setattr(sweep, "_outcome", None)  # Only another process still has it.
    assert by_point(db.study(TEXTS, SMALL, label=CLASSES)).equals(by_point(stored[1]))


def test_without_labels_the_grid_is_ranked_on_one_graph(db):
    study = db.study(TEXTS, weighting="ltc,bnn", vocabulary=[20, 100], k=[2, 3])
    assert set(study.runs["algorithm"]) == {"kmeans", "majorclust"} and study.correlations.empty
    assert set(study.runs["score_graph_id"]) == {db.run(TEXTS).score_graph_id}
    best = study.runs["run_id"][study.runs["clarity"].idxmax()]
    assert study.ranking["run_id"][0] == best and f"run {best} " in study.verdict[0]
    assert "Clarity by the number of clusters" in study.to_html()


def test_the_verdict(db):
    only_noise = {"algorithms": "artificial", "weighting": "ltc", "vocabulary": 100, "noise": "0..0.5:0.05"}
    texts, classes = planted(each=15)
    assert db.study(texts, only_noise, label=classes).verdict[0].startswith("Trust ")
    assert "too skewed" in db.study(texts, only_noise, label=[0] * 55 + [1] * 5).verdict[0]
    assert "differ too little" in db.study(texts, only_noise, label=classes, noise=0).verdict[0]


def test_a_refused_point_does_not_stop_the_rest(db):
    one_graph = {"algorithms": "auto", "weighting": "ltc", "vocabulary": 100}
    with pytest.raises(gc.InputError, match="500"):
        db.study(TEXTS, one_graph, k=500)
    assert not db.exists
    study = db.study(TEXTS, one_graph, k=[500, 2])
    assert len(study.runs) == 1 and study.verdict[-1].startswith("1 of the points could not run")


def test_a_graph_alone_can_be_studied(db):
    study = db.study(nx.karate_club_graph(), label="club", noise=[0, 0.05, 0.3], measures="partial_connectivity")
    assert len(study.runs) == 4 and "partial_connectivity" in set(study.correlations["measure"])
    assert "silhouette" not in study.to_html().partition("<script>")[0]


def test_the_command_with_a_grid_file(cli, db):
    Path("grid.toml").write_text(
        'weighting = "ltc"\nvocabulary = [50]\nterm-selection = "document-frequency"\n'
        '[algorithms.kmeans]\nk = "2..6:2"\n[algorithms.stars]\nthreshold = [0.1]\n',
        encoding="utf-8-sig",
    )
    Path("<b>.csv").write_text("text,topic\n" + "".join(f"{t},{c}\n" for t, c in zip(TEXTS, CLASSES, strict=True)))
    given = ["study", "<b>.csv", "--label", "topic", "--grid", "grid.toml", "--seed", "0,1"]
    printed = cli(*given, "--out", "report.html")
    study, page = db.get_study(), Path("report.html").read_text(encoding="utf-8")
    assert len(study.runs) == 8 and printed.startswith(study.verdict[0])
    assert "&lt;b&gt;.csv" in page and "<b>.csv" not in page and "<script src" not in page
    assert "--vocabulary VALUES" in cli("study", "--help")
    assert "kmeans, stars" in cli("study", "--list") and "8 runs of studies" in cli("show")
    cli(*given, "--algorithm", "stars", "--figures", "paper")
    assert Path("paper/silhouette-stars.pdf").read_bytes().startswith(b"%PDF")
    cli("delete", "--study", 1, "--yes")
    assert db.runs()["study_id"].tolist() == [2, 2]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weighting": "xyz"}, "weighting must be one of"),
        ({"k": "2..x"}, "takes numbers"),
        ({"k": [2.5]}, "whole number"),
        ({"noise": "0..0.5"}, "takes numbers"),
        ({"vocabulary": []}, "no value"),
        ({"resolution": 2}, "no option 'resolution'"),
        ({"algorithms": {"kmeans": {"noise": 0}}}, "kmeans takes no option"),
        ({"measures": "nothing"}, "no measure"),
        ({"seed": range(1000)}, "narrow it"),
        ({"grid": "absent.toml"}, "cannot be read"),
        ({"algorithms": "artificial", "label": None}, "needs reference classes"),
    ],
)
def test_a_bad_grid_is_refused_before_any_work(db, options, message):
    with pytest.raises(gc.InputError, match=message):
        db.study(TEXTS, **{"label": CLASSES} | options)
    assert not db.exists
