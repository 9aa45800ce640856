import tracemalloc
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import graphclust as gc
from tests.examples import planted, sample

UNSUPERVISED = [name for name, algorithm in gc.ALGORITHMS.items() if not algorithm.uses_labels]


def awkward_texts(seed):
    """Short and noisy, so that ties abound, with copies and empty texts among them."""
    texts, _ = planted(seed, length=4, noise=0.4)
    return [*texts, *texts[:9], "", "the of", ""]


@pytest.mark.parametrize("algorithm", UNSUPERVISED)
@pytest.mark.parametrize("seed", range(3))
def test_row_order_changes_nothing(algorithm, seed):
    texts = awkward_texts(seed)
    order = np.random.default_rng(seed).permutation(len(texts))
    first, second = gc.cluster(texts, algorithm), gc.cluster([texts[row] for row in order], algorithm)
    assert first.labels[order].tolist() == second.labels.tolist()
    assert [(c.name, c.keywords) for c in first.clusters] == [(c.name, c.keywords) for c in second.clusters]
    assert dict(first.scores) == pytest.approx(dict(second.scores))


def test_threads_and_hash_seed_change_nothing(process, tmp_path):
    (tmp_path / "texts").write_text("\n".join(planted(topics=8, each=300, length=12, noise=0.6)[0]))
    script = f"""
import graphclust as gc
for algorithm in {UNSUPERVISED}:
    result = gc.cluster(open("texts").read().splitlines(), algorithm)
    print(result.labels.tolist(), result.clusters, result.scores["expected_density"])
"""
    one, other = (process("-c", script, GRAPHCLUST_THREADS=count, PYTHONHASHSEED=count) for count in "14")
    assert one.returncode == 0, one.stderr
    assert one.stdout == other.stdout


def test_calls_from_many_threads_agree():
    texts = awkward_texts(0)
    with ThreadPoolExecutor(4) as pool:
        outcomes = list(pool.map(lambda _: gc.cluster(texts).labels.tolist(), range(8)))
    assert outcomes == [gc.cluster(texts).labels.tolist()] * 8


@pytest.mark.parametrize("algorithm", UNSUPERVISED)
def test_copies_stay_together_and_wordless_documents_are_unassigned(algorithm):
    result = gc.cluster(awkward_texts(0), algorithm)
    assert result.labels[:9].tolist() == result.labels[-12:-3].tolist()
    assert result.labels[-3:].tolist() == [-1] * 3
    sizes = [cluster.size for cluster in result.clusters]
    assert sizes == sorted(sizes, reverse=True)


@pytest.mark.parametrize("algorithm", UNSUPERVISED)
def test_classes_and_ids_never_reach_the_clustering(algorithm):
    texts, topics = sample()
    table = {"text": texts, "topic": topics, "id": [f"{topic}{row}" for row, topic in enumerate(topics)]}
    assert gc.cluster(table, algorithm, label="topic").labels.tolist() == gc.cluster(texts, algorithm).labels.tolist()


def test_no_square_matrix_is_made():
    texts, _ = planted(topics=12, each=1000, length=8)
    dict(gc.cluster(texts[::10]).scores)
    tracemalloc.start()
    dict(gc.cluster(texts).scores)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < len(texts) ** 2  # not even a byte a pair
