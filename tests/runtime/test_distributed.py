"""A real scheduler and two worker processes on loopback, in a folder that holds neither input nor database."""

import os
import signal
import time
from pathlib import Path

import numpy as np
import pytest

import graphclust as gc
from graphclust.neighbors import exact as search
from graphclust.runtime.distributed import broadcast, distributed_map
from tests.examples import planted

distributed = pytest.importorskip("distributed", reason="The dask extra is not installed.")

TEXTS, CLASSES = planted(topics=6, each=100)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    folder = str(tmp_path_factory.mktemp("workers"))
    settings = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": folder}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **settings) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        client.run(os.chdir, folder)
        yield client


@pytest.fixture(autouse=True)
def many_blocks(monkeypatch):
    monkeypatch.setattr(search, "_TILE_WITH_DENSE_TERMS", 32)
    monkeypatch.setattr(search, "_TILE_WITHOUT", 32)


def tasks_done(client):
    return client.run_on_scheduler(lambda dask_scheduler: dask_scheduler.n_tasks)


@pytest.mark.parametrize(
    "options",
    [{}, {"threshold": 0.2}, {"exact": False}, {"vectors": np.random.default_rng(0).normal(size=(600, 8))}],
    ids=lambda options: "-".join(options),
)
def test_graphs_equal_the_local_ones(client, options):
    before = tasks_done(client)
    with gc.on_cluster(client):
        remote = gc.similarity_graph(TEXTS, **options)
    assert tasks_done(client) > before + 2
    assert (remote.adjacency != gc.similarity_graph(TEXTS, **options).adjacency).nnz == 0


@pytest.mark.parametrize(
    "command", [["run"], ["study", "--weighting", "ltc,bnc", "--vocabulary", "50,100", "--algorithm", "majorclust"]]
)
def test_commands_store_the_same_with_a_scheduler(client, cli, command):
    before = tasks_done(client)
    cli(*command, "--db", "remote.duckdb", "--scheduler", client.scheduler.address)
    cli(*command, "--db", "local.duckdb")
    assert tasks_done(client) > before
    for table in ("edges", "memberships", "clusters", "scores"):
        remote, local = (
            gc.Database(f"{name}.duckdb").sql(f"FROM {table} ORDER BY ALL") for name in ("remote", "local")
        )
        assert len(local)
        assert remote.to_json() == local.to_json()


def test_killing_a_worker_midway_loses_nothing(client):
    victims = list(client.run(os.getpid).values())[:1]

    def kill_once(name, done):
        if name == "Finding neighbours" and done and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    with gc.on_cluster(client), gc.reporting_to(kill_once):
        remote = gc.similarity_graph(TEXTS)
    assert not victims
    assert (remote.adjacency != gc.similarity_graph(TEXTS).adjacency).nnz == 0


def test_shared_values_outlive_every_worker_that_held_them(client, tmp_path):
    def die_on_first_try(task, values, marker):
        if task == 3 and not Path(marker).exists():
            Path(marker).touch()
            time.sleep(0.1)
            os.kill(os.getpid(), signal.SIGKILL)
        return values[task]

    with gc.on_cluster(client):
        assert list(distributed_map(die_on_first_try, range(6), broadcast("abcdef"), str(tmp_path / "died"))) == list(
            "abcdef"
        )
    assert (tmp_path / "died").exists()


def test_a_bad_address_is_a_clear_error():
    with pytest.raises(gc.InputError, match="No Dask scheduler answers"), gc.on_cluster("nonsense://127.0.0.1:1"):
        pass
