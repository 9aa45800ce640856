import socket
import tomllib
from html import escape, unescape
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

import graphclust as gc
from graphclust.runtime.bundled import APP, SAMPLE
from tests.dashboard.browsing import CHROMIUM, browser_page, serving

HOSTILE = "<img src=x><b>A</b> & **B**"

needs_browser = pytest.mark.skipif(not CHROMIUM, reason="No Chromium on PATH or in CHROMIUM, so no browser test ran.")
expect.set_options(timeout=90_000)


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    frame = pd.read_csv(SAMPLE)
    frame["text"] = f"<p>{escape(HOSTILE)} " + frame["text"] + "</p>"  # It reads as HOSTILE once it is cleaned.
    return gc.Database(tmp_path_factory.mktemp("served") / "runs.duckdb").run(frame, text="text").rename(0, HOSTILE)


@pytest.fixture(scope="module")
def address(run):
    with serving(run.store.path) as served:
        yield served


@pytest.fixture
def page():
    """Any script error, and any request that is not to our own server or is for an image in a text, fails the test."""
    with browser_page() as opened:
        faults = []

        def check(url):
            if urlsplit(url).hostname not in ("127.0.0.1", None) or url.endswith("/x"):
                faults.append(url)

        opened.context.on("request", lambda request: check(request.url))
        opened.on("pageerror", faults.append)
        yield opened
        assert faults == []


def point_at(page):
    """Where on the screen a point is that no name covers."""
    return page.wait_for_function(
        """() => [...document.querySelectorAll('.js-plotly-plot')[0].querySelectorAll('.point')]
            .map(point => point.getBoundingClientRect()).map(box => [box.x + box.width / 2, box.y + box.height / 2])
            .find(([x, y]) => document.elementFromPoint(x, y)?.matches('.nsewdrag'))"""
    ).json_value()


@needs_browser
def test_open_click_a_cluster_read_a_document_and_run_a_query(page, address, run, cli):
    page.goto(address)
    page.locator(".annotation", has_text=HOSTILE).click()
    expect(page.locator(".gc-heading")).to_have_text(HOSTILE)
    expect(page).to_have_url(f"{address}/explore?run=1&cluster=0")
    picked = "document.querySelector('.js-plotly-plot').data.flatMap(trace => trace.selectedpoints ?? []).length"
    page.wait_for_function(f"{picked} === {run.clusters[0].size}")

    place = point_at(page)
    page.mouse.move(*place)
    expect(page.locator(".st-key-map .hovertext")).to_contain_text(HOSTILE)
    page.mouse.click(*place)
    expect(page.locator(".gc-heading")).to_contain_text("Document")
    text = run.documents.texts[run.explore().row_of(parse_qs(urlsplit(page.url).query)["doc"][0])]
    expect(page.locator(".gc-text")).to_have_text(unescape(text.removeprefix("<p>").removesuffix("</p>")))

    page.locator('[data-title="Lasso Select"]').click()
    box = page.locator(".st-key-map .nsewdrag").bounding_box()
    for across, down in [(0.01, 0.01), (0.01, 0.99), (0.99, 0.99), (0.99, 0.01)]:
        page.mouse.move(box["x"] + across * box["width"], box["y"] + down * box["height"], steps=3)
        if across == down == 0.01:
            page.mouse.down()
    page.mouse.up()
    expect(page.locator(".gc-heading")).to_have_text("150 documents selected")

    other_tab = page.context.new_page()
    other_tab.goto(f"{address}/runs")
    expect(other_tab.get_by_role("gridcell", name="auto", include_hidden=True)).to_be_attached()
    cli("run", "--db", run.store.path, "--algorithm", "majorclust")
    expect(other_tab.get_by_role("gridcell", name="majorclust", include_hidden=True)).to_be_attached()
    other_tab.close()

    page.get_by_role("link", name="SQL").click()
    expect(page.locator(".st-key-answer-chart .main-svg").first).to_be_visible()
    page.get_by_label("Query", exact=True).fill("SELECT '=1+' || count(*) AS sum FROM runs")
    page.get_by_role("button", name="Run the query").click()
    expect(page.get_by_role("gridcell", name="=1+2", include_hidden=True)).to_be_attached()
    expect(page.get_by_label("Download as CSV")).to_have_count(1)
    expect(page.get_by_label("Download as CSV")).to_be_hidden()
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="CSV", exact=True).click()
    assert download.value.path().read_text() == "sum\n'=1+2\n"


@needs_browser
def test_the_exported_page_works_from_a_file(page, run, cli, tmp_path):
    cli("export", run.run_id, "--db", run.store.path, "--out", "run.html")
    page.goto((tmp_path / "run.html").as_uri())
    page.locator(".annotation", has_text=HOSTILE).click()
    expect(page.locator(".modebar-btn")).to_have_count(5)
    expect(page.locator("h2")).to_have_text(HOSTILE)
    expect(page.locator(".card")).to_have_count(run.clusters[0].size)
    place = point_at(page)
    page.mouse.move(*place)
    expect(page.locator(".hovertext")).to_contain_text(HOSTILE)
    page.mouse.click(*place)
    expect(page.locator("p.text")).to_contain_text(HOSTILE)


def test_the_server_refuses_a_page_from_elsewhere(address):
    def status(host, origin):
        request = (
            f"GET /_stcore/stream HTTP/1.1\r\nHost: {host}\r\nOrigin: http://{origin}\r\nUpgrade: websocket\r\n"
            "Connection: Upgrade\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n"
        )
        with socket.create_connection(("127.0.0.1", urlsplit(address).port)) as connection:
            connection.sendall(request.encode())
            return int(connection.recv(100).split()[1])

    assert status("localhost", "localhost") == 101
    assert status("other.invalid", "other.invalid") == 403


def test_streamlit_run_is_private_too():
    settings = tomllib.loads((APP.parent / ".streamlit" / "config.toml").read_text(encoding="utf-8"))
    assert settings["server"]["address"] == "127.0.0.1" and settings["browser"]["gatherUsageStats"] is False
