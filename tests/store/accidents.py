"""Writers that meet with an accident. Run as a script: it forks them, which costs far less than starting Python."""

import json
import os
import random
import resource
import signal
import sys
import time
from itertools import cycle
from pathlib import Path

import graphclust as gc
from graphclust.run import save_runs
from tests.examples import planted


def contents(run):
    return list(run.documents.texts), run.labels.tolist(), run.clusters, dict(run.scores), run.graph.edge_count


def assert_sound(db, results, earlier):
    """Returns the ids of the runs. Each must equal a result in full, and the earlier ones must all be there."""
    ids = db.runs().run_id.tolist() if db.exists else []
    assert set(earlier) <= set(ids)
    assert not ids or db.check() == {}
    whole = [contents(result) for result in results]
    assert all(contents(db.get_run(run_id)) in whole for run_id in ids)
    return ids


def in_child(work):
    child = os.fork()
    if not child:
        try:
            os._exit(work())
        finally:
            os._exit(99)
    return child


def killed(results, trials):
    """Half of the writers are making a new file; the others store and delete runs in an old one."""
    old, chance, seen = gc.Database("old.duckdb"), random.Random(0), {"runs": 0, "none": 0}
    started = time.monotonic()
    save_runs(old.store, results[:1])
    one_write = time.monotonic() - started

    def write_for_ever(db):
        for result in cycle(results[1:]):
            run = save_runs(db.store, [result])[0]
            db.delete([each for each in db.runs().run_id if 1 < each < run.run_id])

    for trial in range(trials):
        db = old if trial % 2 else gc.Database(f"new{trial}.duckdb")
        child = in_child(lambda db=db: write_for_ever(db))
        time.sleep(one_write * (chance.uniform(0, 3) if db is old else 2 ** chance.uniform(-6, 1)))
        os.kill(child, signal.SIGKILL)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == -signal.SIGKILL
        seen["runs" if assert_sound(db, results, [1] if db is old else []) else "none"] += 1
    assert save_runs(old.store, results[-1:])[0].run_id in assert_sound(old, results, [1])
    return seen


def out_of_room(results, trials):
    """No file may grow past a limit. A writer must say truly whether its run was stored."""
    first, seen = gc.Database("first.duckdb"), {"stored": 0, "refused": 0}
    save_runs(first.store, results[:1])
    size = first.path.stat().st_size

    def write(db, limit):
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        try:
            save_runs(db.store, results[-1:])
        except gc.StoreError:
            return 1
        return 0

    limits = [int(4 * size * (step / (trials - 1)) ** 3) for step in range(trials)]
    for trial, limit in enumerate(limits):
        db, earlier = gc.Database(f"full{trial}.duckdb"), [] if trial % 3 == 1 else [1]
        if earlier:
            db.path.write_bytes(first.path.read_bytes())
        code = os.waitstatus_to_exitcode(os.waitpid(in_child(lambda db=db, limit=limit: write(db, limit)), 0)[1])
        assert code in (0, 1)
        ids = assert_sound(db, results, earlier)
        assert len(ids) == len(earlier) + (code == 0), (limit, code, ids)
        seen["refused" if code else "stored"] += 1
        assert save_runs(db.store, results[1:2])[0].run_id not in ids  # There is room again.
    assert not list(Path().glob(".*.tmp"))
    return seen


if __name__ == "__main__":
    accident, trials, each = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
    made = [gc.cluster(planted(seed, each=each)[0], "leiden") for seed in range(3)]
    for result in made:
        result.scores.details()
    print(json.dumps({"killed": killed, "out_of_room": out_of_room}[accident](made, trials)))
