import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import duckdb
import pytest

import graphclust as gc
from tests.examples import planted

TEXTS = planted(each=10)[0]


@contextmanager
def held(path, read_only):
    """By another process, until its input is closed."""
    script = f"import duckdb, sys; c = duckdb.connect(sys.argv[1], read_only={read_only}); print(); sys.stdin.read()"
    with subprocess.Popen(
        [sys.executable, "-u", "-c", script, path], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as holder:
        holder.stdout.readline()
        yield holder


def test_a_held_file_is_waited_for_and_its_holder_named(db):
    db.run(TEXTS, "leiden")
    said = []
    with held(db.path, read_only=False) as holder:
        with pytest.raises(gc.StoreBusy, match=rf"held by .*python.* \(PID {holder.pid}\)\.$"):
            gc.Database(db.path, wait=0.1)
        with gc.reporting_to(lambda message, done: (said.append(message), holder.stdin.close())):
            assert len(db.runs()) == 1
    assert f"(PID {holder.pid})" in said[0]


def test_a_run_that_finds_the_file_held_is_kept_and_moved_in_later(db, cli, monkeypatch):
    first = db.run(TEXTS, "leiden")
    monkeypatch.setenv("GRAPHCLUST_WAIT", "0")
    with held(db.path, read_only=True):
        with pytest.raises(gc.StoreBusy, match=r"PID \d+.*graphclust recover"):
            gc.Database(db.path).get_run(1).merge([0, 1], "both")
        with pytest.raises(gc.StoreBusy):
            gc.Database(db.path).recover()
        assert "graphclust recover" in cli("show")
    assert "merged 0+1" in cli("recover")
    merged = db.get_run(2)
    assert (merged.parent_id, merged.collection_id, merged.graph_id) == (1, first.collection_id, first.graph_id)
    assert merged.clusters[0].name == "both"
    assert db.recover() == []
    assert [path.name for path in Path().iterdir()] == [db.path.name]


def test_a_file_taken_in_the_middle_of_a_run_does_not_stop_it(db):
    db.run(TEXTS, "leiden")
    impatient, connections = gc.Database(db.path, wait=0), []

    def take_the_file(step, done):
        if step.startswith("Clustering") and not connections:
            connections.append(duckdb.connect(db.path))

    with gc.reporting_to(take_the_file), pytest.raises(gc.StoreBusy, match=r"open in this program.*recover"):
        impatient.run(TEXTS, "leiden", neighbors=5)
    connections[0].close()
    assert db.recover()[0].labels.tolist() == gc.cluster(TEXTS, "leiden", neighbors=5).labels.tolist()


def test_processes_and_threads_make_and_use_one_file_at_once(tmp_path):
    script = f"""
import sys, graphclust as gc
gc.cluster({TEXTS}, "leiden").scores.details()
print(flush=True), input()
for _ in range(2):
    gc.Database("shared.duckdb").run({TEXTS}, "leiden").rename(0, "theirs")
"""
    db, start = gc.Database(tmp_path / "shared.duckdb"), threading.Barrier(2)

    def work(_):
        start.wait()
        run = db.run(TEXTS, "leiden")
        return db.get_run(run.run_id).labels.tolist() == run.labels.tolist() and db.check() == {}

    with subprocess.Popen([sys.executable, "-c", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
        other.stdout.readline()
        other.stdin.write(b"\n")
        other.stdin.close()
        with ThreadPoolExecutor(2) as pool:
            assert list(pool.map(work, range(2))) == [True, True]
    assert other.returncode == 0
    assert db.runs().run_id.tolist() == [1, 2, 3, 4]
    assert db.sql("SELECT count(*) AS n FROM documents").n[0] == len(TEXTS)


def test_a_wrong_time_to_wait_is_refused(monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_WAIT", "soon")
    with pytest.raises(gc.InputError, match="number of seconds"):
        gc.Database()


@pytest.mark.parametrize(
    ("source", "options"), [(gc.SAMPLE.with_name("processes"), {}), (gc.SAMPLE, {"keep_boilerplate": True})]
)
def test_storing_a_run_never_waits_for_its_own_connection(db, monkeypatch, source, options):
    db.run(source, "leiden", **options)
    open_file = type(db.store)._open

    def open_if_free(store, read_only):
        assert not store._lock.locked()
        return open_file(store, read_only)

    monkeypatch.setattr(type(db.store), "_open", open_if_free)
    db.run(source, "leiden", **options)
    db.get_run().repeat()
    db.get_run().merge([0, 1])
    db.study(source, algorithms=["leiden"], weighting=["ltc"], vocabulary=[100])
    assert len(db.runs()) >= 5
