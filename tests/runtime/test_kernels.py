import shutil
from pathlib import Path

import numpy as np
import pytest
from scipy import sparse

import graphclust as gc
from graphclust.runtime.group_sums import group_sums, leave_one_out_products
from graphclust.runtime.top_k import insert

HEADER = "from graphclust.runtime.kernels import kernel\n"


def test_a_change_in_another_file_is_never_served_from_the_cache(process):
    Path("outer.py").write_text(HEADER + "from middle import g\nfrom numbers_used import N\n")
    with open("outer.py", "a") as file:
        file.write("@kernel\ndef h(): return g() + N\nprint(h(), len(h.stats.cache_hits))\n")
    Path("middle.py").write_text(HEADER + "from inner import f\n@kernel\ndef g(): return f()\n")

    def run(inner, number):
        Path("inner.py").write_text(HEADER + f"@kernel\ndef f(): return {inner}\n")
        Path("numbers_used.py").write_text(f"N = {number}\n")
        return process("-B", "outer.py").stdout.strip()

    assert [run(1, 10), run(1, 10), run(2, 10), run(2, 20)] == ["11 0", "11 1", "12 0", "22 0"]


def test_an_install_with_nowhere_to_cache_still_runs(process, tmp_path):
    """A file where each cache folder should be stops root too, which permissions would not."""
    install, blocked = tmp_path / "install", tmp_path / "blocked"
    shutil.copytree(Path(gc.__file__).parent, install / "graphclust", ignore=shutil.ignore_patterns("__pycache__"))
    for path in [blocked, *(each.with_name("__pycache__") for each in install.rglob("*.py"))]:
        path.touch()
    script = """
import graphclust as gc, numpy as np
with gc.reporting_to(lambda message, done: print(message)):
    print(gc.__file__, gc.expected_density(np.ones((2, 2)), [0, 0]))
"""
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], str(blocked))
    outcome = process("-c", script, PYTHONPATH=str(install), TMPDIR=str(tmp_path), **folders)
    assert outcome.returncode == 0, outcome.stderr
    assert str(install) in outcome.stdout
    assert outcome.stdout.count("set NUMBA_CACHE_DIR") == 1
    assert not list(tmp_path.rglob("*.nbi"))


@pytest.mark.parametrize("k", [1, 7, 80])
def test_insertion_equals_a_stable_sort_whatever_the_order(k):
    random = np.random.default_rng(k)
    values = random.integers(-2, 9, 90).astype(np.float32)
    index, scores = np.full((1, k), -1, np.int32), np.zeros((1, k), np.float32)
    for candidate in random.permutation(90):
        rank = insert(index, scores, 0, candidate, values[candidate])
        assert rank == -1 or index[0, rank] == candidate
    best = np.argsort(-values, kind="stable")[:k]
    np.testing.assert_array_equal(index[0], np.where(values[best] > 0, best, -1))
    np.testing.assert_array_equal(scores[0], np.maximum(values[best], 0))


def test_group_sums_equal_dense_products_with_overlapping_and_empty_groups():
    random = np.random.default_rng(0)
    rows, groups = random.random((30, 12)) * (random.random((30, 12)) < 0.3), random.random((5, 30)) < 0.4
    groups[2] = False
    members, (group, member) = sparse.csr_array(groups), groups.nonzero()
    arguments = (sparse.csr_array(rows), members.indptr, members.indices)
    sums, products = group_sums(*arguments)
    assert sums.toarray() == pytest.approx(groups @ rows)
    assert products == pytest.approx((groups @ rows @ rows.T)[group, member])
    assert leave_one_out_products(*arguments) == pytest.approx(products - np.square(rows).sum(axis=1)[member])
