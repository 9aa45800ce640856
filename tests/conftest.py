import os
import subprocess
import sys

import pytest
from click.testing import CliRunner

import graphclust as gc
from graphclust.cli import commands


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """No test can touch a database or a file outside its own folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRAPHCLUST_DB", raising=False)


@pytest.fixture
def db(tmp_path):
    return gc.Database(tmp_path / "graphclust.duckdb")


@pytest.fixture
def cli():
    """Run a command in this process and return its stdout. Errors are raised, not printed."""

    def run(*arguments, input=None):
        outcome = CliRunner().invoke(commands, [str(each) for each in arguments], input, catch_exceptions=False)
        assert outcome.exit_code == 0, outcome.output
        return outcome.stdout

    return run


@pytest.fixture
def process():
    """Run Python in a new process, with extra environment variables as keywords."""

    def run(*arguments, **environment):
        command = [sys.executable, *map(str, arguments)]
        return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=300)

    return run
