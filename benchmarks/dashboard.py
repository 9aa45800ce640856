"""How long the dashboard takes to answer in headless Chromium, from a click until its figures are drawn."""

import shutil
import statistics
import sys
import tempfile
import time
from pathlib import Path

from timing import parser

import graphclust as gc

sys.path.append(str(Path(__file__).parents[1]))
from tests.dashboard.browsing import browser_page, serving

_DRAWN = """document.querySelector('[data-test-script-state="notRunning"]')
    && !document.querySelector('[data-testid="stSkeleton"]')
    && [...document.querySelectorAll('.stPlotlyChart')].every(chart => chart.querySelector('.main-svg'))"""


def steps(page):
    """(what is timed, the action, what then appears)"""

    def click(name, role="button"):
        return lambda: page.get_by_role(role, name=name).first.click()

    def search():
        page.get_by_label("Search for").fill("reward")
        page.keyboard.press("Enter")

    yield "open a cluster", click("Open cluster 1"), ".st-key-network .main-svg"
    yield "its doubtful documents", lambda: page.get_by_text("Doubtful").click(), "text=of its links inside"
    yield "open a document", click("Open doubtful document"), "text=Nearest documents"
    yield "Runs", click("Runs", "link"), ".gc-table"
    yield "Compare", click("Compare", "link"), ".sankey-node"
    yield "Search", click("Search", "link"), "text=The best matches"
    yield "a search", search, "text=of the best"
    yield "SQL", click("SQL", "link"), ".st-key-answer-chart .main-svg"
    yield "Explore", click("Explore", "link"), ".st-key-map .annotation"


def main():
    arguments = parser(__doc__)
    arguments.add_argument("--corpus", default="arxiv_large")
    arguments.add_argument("--db", type=Path, help="a database with two runs of it, to save making one")
    given = arguments.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "runs.duckdb")
        if given.db:
            shutil.copy(given.db, path)
        else:
            gc.Database(path).run_each(given.corpora / f"{given.corpus}.parquet", ["kmeans", "auto"], k=50)
        times = {}
        with serving(path) as address, browser_page(20) as page:
            started = time.perf_counter()
            page.goto(address)
            page.wait_for_selector(".st-key-map .annotation")
            print(f"first page, with start-up and layout: {time.perf_counter() - started:.1f} s")
            for _ in range(3):
                for title, action, shown in steps(page):
                    page.wait_for_timeout(300)
                    started = time.perf_counter()
                    action()
                    page.wait_for_selector(shown, state="attached")
                    page.wait_for_function(_DRAWN)
                    times.setdefault(title, []).append(time.perf_counter() - started)
        for title, (first, *later) in times.items():
            print(f"{title}: {statistics.mean(later):.2f} s; the first time {first:.2f} s")


if __name__ == "__main__":
    main()
