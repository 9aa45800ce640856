import json
import os
import signal
import subprocess
import sys
import threading
import time
from pathlib import Path

import pytest

import graphclust as gc
from tests.examples import planted

ROOT = str(Path(__file__).parents[2])

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork and Unix signals")


def test_a_killed_writer_leaves_whole_runs_only(process):
    outcome = process("-m", "tests.store.accidents", "killed", 8, 40, PYTHONPATH=ROOT)
    assert outcome.returncode == 0, outcome.stderr
    assert sum(json.loads(outcome.stdout).values()) == 8


def test_a_writer_with_no_room_says_whether_its_run_was_stored(process):
    outcome = process("-m", "tests.store.accidents", "out_of_room", 5, 40, PYTHONPATH=ROOT)
    assert outcome.returncode == 0, outcome.stderr
    assert all(json.loads(outcome.stdout).values())  # Some were stored, and some refused.


def test_ctrl_c_stops_a_run_even_inside_compiled_code(db):
    db.run(planted()[0], "leiden")
    script = """
import hashlib, signal, sys
import graphclust as gc
from graphclust.cli import main

@gc.algorithm("endless")
def endless(graph):
    print("busy", flush=True)
    hashlib.pbkdf2_hmac("sha512", b"", b"", 2**31 - 1)

signal.signal(signal.SIGINT, signal.default_int_handler)  # As in a terminal, however the tests were started.
sys.argv[1:] = ["repeat", "1", "--algorithm", "endless"]
main()
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        try:
            assert child.stdout.readline() == b"busy\n"
            time.sleep(0.1)
            child.send_signal(signal.SIGINT)
            assert child.wait(10) == 130
            assert b"Traceback" not in child.stderr.read()
        finally:
            child.kill()
    assert gc.Database(db.path).runs().run_id.tolist() == [1]


def test_ctrl_c_stops_a_query_and_frees_the_file(db):
    db.run(planted()[0], "leiden")
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            threading.Timer(1, signal.pthread_kill, [threading.get_ident(), signal.SIGINT]).start()
            db.sql("SELECT sum(hash(range)) FROM range(100_000_000_000)")
    finally:
        signal.signal(signal.SIGINT, before)
    assert db.get_run().merge([0, 1]).run_id == 2
