"""Runs that finished while another program held the database, moved into it."""

from graphclust.run import Run, load_run, write_runs
from graphclust.store.connection import Store
from graphclust.store.tables import select


def recover_runs(store: Store) -> list[Run]:
    """A waiting file is removed only after its runs are stored."""
    recovered = []
    for path in store.waiting_files():
        waiting = Store(path, store.wait)
        runs = [load_run(waiting, run_id) for run_id in _run_ids(waiting)]
        if runs:
            parent_id = runs[0].parent_id
            recovered += write_runs(store, runs, parent_id if parent_id in _run_ids(store) else None)
        path.unlink()
    return recovered


def _run_ids(store: Store) -> list[int]:
    if not store.version():
        return []
    with store.reading() as connection:
        return select(connection, "SELECT run_id FROM runs ORDER BY run_id")["run_id"].to_pylist()
