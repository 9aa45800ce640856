"""What the benchmarks share: the folder of corpora, and timing side by side."""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from subprocess import PIPE, STDOUT

import pyarrow.parquet as pq

SUITE = [
    "mini_newsgroups_5", "cstr", "arxiv_cs_7x100", "cancer_hallmarks", "bbc_news", "tweet", "classic4", "ohsumed",
    "reuters_r8", "searchsnippets", "dmoz_sports", "20ng", "stackoverflow", "clinc150", "dmoz_science", "dmoz_health",
    "dmoz_computers", "agnews_8k", "nsf_titles", "googlenews_t", "banking77", "biomedical",
]  # fmt: skip


def parser(description):
    made = argparse.ArgumentParser(description=description)
    made.add_argument("corpora", type=Path, help="folder of Parquet files with the columns id, text and label")
    return made


def column(corpora, name, column="text"):
    return pq.read_table(corpora / f"{name}.parquet", columns=[column])[column].to_pylist()


def representation(source, **options):
    """Its features() and graph() are each made when they are first called."""
    from graphclust.api import pipeline_for  # The peers' scripts import this file too.
    from graphclust.text.settings import TextSettings

    pipeline = pipeline_for(source, options)
    return pipeline.representation(TextSettings.of(options, pipeline.documents))


def seconds(work):
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def side_by_side(title, ours, peer_name, peer, repeats=3):
    """Take turns, so that both meet the same machine, and print the best time of each. Warm both first."""
    turns = [(seconds(ours), seconds(peer)) for _ in range(repeats)]
    our_best, peer_best = map(min, zip(*turns, strict=True))
    print(f"{title}: {our_best:.3g} s, {peer_name} {peer_best:.3g} s, {peer_best / our_best:.1f}x", flush=True)


def process(*arguments, **environment):
    """Run Python to its end. Returns the seconds that it took, its peak memory in GB, and what it printed."""
    # Without bytecode every start would compile the sources again, which no installed package does.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    command, started = [sys.executable, *map(str, arguments)], time.perf_counter()
    with subprocess.Popen(command, env=inherited | environment, stdout=PIPE, stderr=STDOUT, text=True) as child:
        printed = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise SystemExit(printed)
    return time.perf_counter() - started, usage.ru_maxrss * 1024 / 1e9, printed


def fresh_run(*arguments, **environment):
    """`graphclust run` into a new database, as a whole process."""
    with tempfile.TemporaryDirectory() as folder:
        return process("-m", "graphclust", "run", *arguments, "--db", Path(folder, "new.duckdb"), **environment)
