"""Write a small database in today's format, with a run of every kind: python tests/store/formats/make.py

Run it once for each new format, and keep the earlier files as they are: every later version must open them.
"""

import gzip
import os
import shutil
import tempfile
from pathlib import Path

import duckdb
import networkx as nx
import numpy as np
import pandas as pd

import graphclust as gc
from graphclust.runtime.bundled import DATA


def fill(db):
    sample = pd.read_csv(gc.SAMPLE)
    table = sample.head(60).copy()
    table.loc[58:59, "text"] = [table.text[0], "the"]  # a copy, and a text with no usable word
    first, *_ = db.run_each(table, list(gc.ALGORITHMS), label="topic")
    first = db.run(table, label="topic")
    first.score("dunn", "partial_connectivity")
    first.explore().map()
    first.rename(0, "Renamed")
    first.merge([0, 1], "Merged")
    first.choose_level(first.level + 1)
    first.add(sample.tail(3))
    db.import_clustering(first, "year")
    db.search("coral reef sleep", "lingo", run=first).save()
    db.run(table, vectors=np.random.default_rng(0).normal(size=(60, 4)), exact=False)
    db.run(nx.barbell_graph(4, 1), "majorclust")
    db.run(shutil.copytree(DATA / "processes", "processes"), "best-star")
    db.study(table, label="topic", weighting="ltc", vocabulary=[50, 100], algorithms=["majorclust"])


if __name__ == "__main__":
    here = Path(__file__).resolve().parent
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        db = gc.Database("filled.duckdb")
        fill(db)
        version = db.store.version()
        with db.store.writing() as connection:  # Keep this computer's paths out of the file.
            connection.execute("UPDATE input_files SET path = encode(parse_filename(decode(path)))")
        with duckdb.connect() as connection:  # A copy leaves out the freed blocks.
            connection.execute(
                "ATTACH 'filled.duckdb' (READ_ONLY); ATTACH 'copy.duckdb' (STORAGE_VERSION 'v1.4.0');"
                "COPY FROM DATABASE filled TO copy"
            )
        with open(here / f"format_{version}.duckdb.gz", "xb") as file:
            file.write(gzip.compress(Path("copy.duckdb").read_bytes(), mtime=0))
