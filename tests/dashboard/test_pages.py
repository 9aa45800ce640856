import shlex
from html import escape
from pathlib import Path

import pandas as pd
import pytest
from streamlit.testing.v1 import AppTest

import graphclust as gc
from graphclust.dashboard.address import page_file
from graphclust.runtime.bundled import APP
from tests.examples import planted, two_triangles

PAGES = ["Start", "Runs", "Explore", "Compare", "Study", "Search", "SQL"]
HOSTILE = '<img src="x"> ![a](x.png) **bold**'


@pytest.fixture(autouse=True)
def no_search_for_components(monkeypatch):
    """Each AppTest would read the metadata of every installed package, for nothing."""
    monkeypatch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)


def opened(page, **address):
    app = AppTest.from_file(APP, default_timeout=120)
    app.switch_page(str(page_file(page)))
    app.query_params.update({name: str(value) for name, value in address.items()})
    return ran(app)


def ran(app_or_widget):
    app = app_or_widget.run()
    assert not app.exception
    return app


def html_of(app):
    return "".join(element.value for element in app.html)


def labelled(elements, label):
    return next(element for element in elements if element.label == label)


@pytest.mark.parametrize("page", PAGES)
def test_a_page_opens_with_no_database_and_makes_none(page):
    assert "gc-heading" in html_of(opened(page))
    assert list(Path().iterdir()) == []


def test_every_page_opens_on_a_run_that_is_only_a_graph(db):
    db.run(two_triangles())
    for page in PAGES:
        opened(page, cluster=0, doc=2, q="word")


def test_the_bare_address_leads_to_start_and_later_to_the_latest_run(db):
    assert "Cluster documents" in html_of(ran(AppTest.from_file(APP, default_timeout=120)))
    db.run_each(None, ["auto", "majorclust"])
    assert ran(AppTest.from_file(APP, default_timeout=120)).query_params == {"run": "2"}


def test_start_clusters_the_sample_and_opens_it(db):
    app = ran(opened("Start").button(key="cluster").click())
    assert db.runs()["documents"].tolist() == [150]
    assert app.query_params["run"] == "1" and escape(db.get_run().clusters[0].name) in html_of(app)


def test_start_has_a_field_for_every_declared_option():
    app = opened("Start")
    for name in app.selectbox(key="algorithm").options:
        ran(app.selectbox(key="algorithm").select(name))
        fields = [*app.number_input, *app.text_input, *app.checkbox, *app.selectbox, *app.multiselect]
        assert {option.name for option in gc.options_of(gc.ALGORITHMS[name])} <= {
            f.label.replace(" ", "_") for f in fields
        }
        assert len(shlex.split(app.code[0].value)) == (4 if name == gc.DEFAULT_ALGORITHM else 6)


def test_an_upload_gives_the_same_run_as_the_command_and_the_call_shown(db, cli):
    texts, classes = planted()
    pd.DataFrame({"the text": texts, "kind": classes}).to_csv("my file.csv", index=False)
    app = ran(opened("Start").file_uploader[0].upload("my file.csv", Path("my file.csv").read_bytes()))
    assert list(app.dataframe[0].value) == ["the text", "kind"]
    labelled(app.selectbox, "Reference classes").select("kind")
    ran(app.selectbox(key="algorithm").select("kmeans"))
    app.checkbox(key="kmeans spherical").uncheck()
    command, call = (code.value for code in ran(app.number_input(key="kmeans k").set_value(3)).code)
    ran(app.button(key="cluster").click())
    cli(*shlex.split(command)[1:])
    exec(call, {})
    runs = db.runs()[["algorithm", "options", "clusters", "f_measure"]]
    assert len(runs) == 3 and len(runs.drop_duplicates()) == 1 and runs.at[0, "clusters"] == 3


def test_a_bad_upload_gets_a_sentence():
    app = ran(opened("Start").file_uploader[0].upload("broken.parquet", b"not parquet"))
    assert "gc-error" in html_of(app) and app.button(key="cluster").disabled


def test_runs_lists_and_explains_and_shows_a_run_made_meanwhile(db, cli):
    db.run()
    app = opened("Runs")
    measure = gc.MEASURES["expected_density"]
    assert escape(measure.summary) in html_of(app) and escape(measure.baseline) in html_of(app)
    cli("run", "--algorithm", "majorclust")
    table = ran(app).dataframe[0].value
    assert table["algorithm"].tolist() == ["majorclust", "auto"]
    assert table.at[0, "f_measure"] == db.get_run(2).scores["f_measure"]


def test_explore_leads_from_cluster_to_document_to_neighbour(db):
    explorer = db.run().explore()
    app = ran(opened("Explore").button(key="cluster 2").click())
    assert app.query_params == {"run": "1", "cluster": "2"}
    typical = explorer.typical(2).iloc[0]
    ran(app.button(key=f"typical document {typical.name}").click())
    assert app.query_params["doc"] == typical["id"] and escape(typical["text"]) in html_of(app)
    near = explorer.neighbors(typical["id"]).iloc[0]
    assert ran(app.button(key=f"neighbour {near.name}").click()).query_params["doc"] == near["id"]


def test_the_slider_changes_the_level_of_one_tab_alone(db):
    run = db.run()
    one, other = opened("Explore", cluster=1), opened("Explore", cluster=1)
    ran(one.select_slider[0].set_value(0))
    assert one.query_params == {"run": "1", "level": "0"}
    assert sum(button.label.startswith("Open cluster") for button in one.button) == run.levels[0]
    assert ran(other).query_params == {"run": "1", "cluster": "1"}


def test_a_stale_bookmark_still_opens(db):
    db.run()
    assert opened("Explore", run=9, cluster=3).query_params == {"run": "1"}
    assert "no document with the id" in html_of(opened("Explore", cluster=99, level="x", color="gone", doc="gone"))


def test_rename_and_merge(db):
    clusters = db.run().clusters
    app = opened("Explore", cluster=4)
    labelled(app.text_input, "Name").set_value("Mine")
    ran(labelled(app.button, "Save the name").click())
    assert db.get_run(1).clusters[4].name == "Mine" and ">Mine<" in html_of(app)
    app.multiselect[0].set_value([5])
    ran(labelled(app.button, "Merge the clusters").click())
    assert app.query_params == {"run": "2", "cluster": "0"}
    assert set(db.get_run(2).clusters[0]) == {*clusters[4], *clusters[5]}


def test_compare_lists_the_documents_that_moved(db):
    run = db.run()
    merged = run.merge([0, 5])
    app = opened("Compare", run=merged.run_id, other=run.run_id, view="Matrix")
    assert set(app.dataframe[0].value["id"]) == set(run.clusters[5])
    ran(app.selectbox(key="other").select("classes"))
    assert set(app.dataframe[0].value["id"]) == set(gc.compare(merged).moved()["id"])


def test_search_groups_the_results_by_the_chosen_algorithm(db):
    db.run()
    app = ran(opened("Search").text_input(key="q").set_value("temperature water cells"))
    ran(app.selectbox(key="algorithm").select("lingo"))
    group = db.search("temperature water cells", "lingo").clusters[1]
    ran(app.button(key="group 1").click())
    assert sum(button.label.startswith("Open result") for button in app.button) == group.size
    assert "No document has" in html_of(ran(app.text_input(key="q").set_value("zebra")))


def test_study_shows_the_verdict_and_keeps_its_runs_out_of_menus(db):
    db.run()
    study = db.study(weighting=["ltc"], vocabulary=[100])
    app = opened("Study")
    assert all(escape(sentence) in html_of(app) for sentence in study.verdict) and app.get("plotly_chart")
    assert len(opened("Explore").selectbox(key="run").options) == 1
    assert opened("Explore", run=study.run_ids[3]).selectbox(key="run").value == study.run_ids[3]


def test_sql_answers_and_refuses(db):
    db.run()
    app = opened("SQL")

    def ask(query):
        app.text_area[0].set_value(query)
        return ran(labelled(app.button, "Run the query").click())

    odd = "count(*) AS n, sum(doc_id) AS n, INTERVAL 1 DAY, MAP {1: [2]}, 'infinity'::DATE, NULL, 'a'::BLOB, now()"
    assert ask(f"SELECT {odd} FROM documents").dataframe[0].value.iloc[0, :2].tolist() == [150, 149 * 75]
    assert "Only queries that read" in html_of(ask("DROP TABLE runs")) and not app.dataframe
    question = gc.example_queries()["classes"].question
    assert len(ran(app.selectbox(key="example").select(question)).dataframe[0].value) == 6


def test_users_text_reaches_no_markdown_and_no_raw_html(db):
    texts, classes = planted()
    ids = [f"{HOSTILE}{row}" for row in range(len(texts))]
    frame = pd.DataFrame(
        {"id": ids, "text": [f"{HOSTILE} {text}" for text in texts], HOSTILE: [f"{HOSTILE}{c}" for c in classes]}
    )
    db.run(frame, text="text", id="id", label=HOSTILE).rename(0, HOSTILE)
    views = [("Explore", {}), ("Explore", {"cluster": 0, "color": HOSTILE}), ("Explore", {"doc": ids[0]})]
    for page, address in [
        *views,
        ("Explore", {"doc": HOSTILE}),
        ("Search", {}),
        ("Search", {"q": f"{HOSTILE} {texts[0]}"}),
    ]:
        app = opened(page, **address)
        assert escape(HOSTILE) in html_of(app) and "<img" not in html_of(app)
        assert not app.markdown and not app.caption and not app.error
        assert not any("bold" in (getattr(element, "label", None) or "") for element in app.main)


def test_a_summary_is_shown_as_text(db):
    run = db.run(planted(each=12)[0], "leiden")
    opened("Explore", cluster=0)
    run.name_with(lambda facts: (facts.name, HOSTILE))
    page = html_of(opened("Explore", cluster=0))
    assert escape(HOSTILE) in page and HOSTILE not in page
