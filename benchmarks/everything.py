"""Time each feature through each interface, with peak memory, on a tenth of a corpus and on all of it.

Each row is a process of its own. A command is timed whole; the other rows leave out starting Python and loading the
run. The last column is how many times longer ten times the documents took. The dashboard's pages run under
Streamlit's AppTest, with no browser; dashboard.py times them in one.
"""

import shutil
import tempfile
from pathlib import Path

import pyarrow.parquet as pq
from timing import parser, process

ALGORITHMS = ["majorclust", "leiden", "kmeans", "stars", "cliques", "full-star", "best-star", "stc", "lingo"]
PAGES = ["runs", "explore", "compare", "search", "sql"]
APP = Path(__file__).parents[1] / "app.py"

COMMANDS = {
    "run": "run {file} --label label --db {new}",
    "run again": "run {file} --label label",
    "show": "show 1",
    "search": "search {word}",
    "add": "add {more} --run 1",
    "merge": "merge 1 0 1",
    "export csv": "export 1 --out {folder}/out.csv",
    "export html": "export 1 --out {folder}/out.html",
    "study": "study {file} --label label --weighting ltc --vocabulary 100 --algorithm artificial",
    "sql": "sql from/**/run_scores",
}
CALLS = {
    "cluster": "gc.cluster(texts).clusters",
    "similarity_graph": "gc.similarity_graph(texts)",
    **{name: f"db.run(run.documents, '{name}')" for name in ALGORITHMS},
    "get_run": "db.get_run(1)",
    "to_igraph": "run.graph.to_igraph()",
    "assign": "run.assign(more)",
    "search": "db.search(word).clusters",
    "import": "db.import_clustering(run, run.labels)",
}
QUERIES = {
    "expected_density": "SELECT expected_density(1)",
    "f_measure": "SELECT f_measure(1)",
    "join": "SELECT cluster_id, avg(length(text)) FROM memberships JOIN documents USING (doc_id) GROUP BY ALL",
}
CHILD = """
import time, graphclust as gc
db = gc.Database()
{setup}
started = time.perf_counter()
{work}
print(time.perf_counter() - started)
"""
LOADED = "run = db.get_run(1); texts, more, word = run.documents.texts, {more!r}, {word!r}; gc.cluster(texts[:200])"
OPENED = f"from streamlit.testing.v1 import AppTest; app = AppTest.from_file({str(APP)!r}, default_timeout=600).run()"


def rows():
    """(interface, feature, the arguments of Python)"""
    for feature, line in COMMANDS.items():
        yield "command line", feature, ["-m", "graphclust", *line.split()]
    for feature, call in CALLS.items():
        yield "Python", feature, ["-c", CHILD.format(setup=LOADED, work=call)]
    for feature, query in QUERIES.items():
        yield "SQL", feature, ["-c", CHILD.format(setup="", work=f"db.sql_arrow({query!r})")]
    for page in PAGES:
        visit = f"assert not app.switch_page('graphclust/dashboard/views/{page}.py').run().exception"
        yield "dashboard", page, ["-c", CHILD.format(setup=OPENED, work=visit)]


def prepare(table, folder):
    """A database with one run on all but 50 of the documents, and the values that the rows refer to."""
    folder.mkdir()
    names = {"folder": folder, "new": folder / "new.duckdb", "word": max(table["text"][0].as_py().split()[:9], key=len)}
    for name, part in {"file": table.slice(50), "more": table.slice(0, 50)}.items():
        names[name] = str(folder / f"{name}.parquet")
        pq.write_table(part, names[name])
    process("-m", "graphclust", "run", names["file"], "--label", "label", "--db", folder / "start.duckdb")
    return names


def measure(arguments, names):
    database = shutil.copy(names["folder"] / "start.duckdb", names["folder"] / "used.duckdb")
    names["new"].unlink(missing_ok=True)
    taken, memory, printed = process(*(each.format(**names) for each in arguments), GRAPHCLUST_DB=str(database))
    return float(printed.split()[-1]) if arguments[0] == "-c" else taken, memory


if __name__ == "__main__":
    options = parser(__doc__.splitlines()[0])
    options.add_argument("--corpus", default="ohsumed")
    options.add_argument("--interface", nargs="+", default=["command line", "Python", "SQL", "dashboard"])
    arguments = options.parse_args()
    whole = pq.read_table(arguments.corpora / f"{arguments.corpus}.parquet")
    with tempfile.TemporaryDirectory() as scratch:
        tenth = whole.take(list(range(0, len(whole), 10)))
        sizes = [prepare(table, Path(scratch, name)) for name, table in (("tenth", tenth), ("whole", whole))]
        print("| interface | feature | a tenth: s | GB | all: s | GB | growth |\n|---|---|---|---|---|---|---|")
        for interface, feature, command in rows():
            if interface in arguments.interface:
                small, large = (measure(command, names) for names in sizes)
                if small[0] > large[0] + 0.5:  # It compiled a kernel.
                    small = measure(command, sizes[0])
                figures = " | ".join(f"{value:.2f}" for value in (*small, *large))
                print(f"| {interface} | {feature} | {figures} | {large[0] / small[0]:.1f} |", flush=True)
