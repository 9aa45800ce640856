import numpy as np
import pytest
from scipy import sparse

from graphclust.model import ragged
from graphclust.text.counts import count_terms
from graphclust.text.tokens import tokenize
from graphclust.text.weights import WEIGHTINGS, weigh
from tests.examples import planted


@pytest.mark.parametrize("code", WEIGHTINGS)
def test_weights_follow_the_smart_formulas(code):
    tf = np.random.default_rng(0).poisson(0.7, (12, 9)).astype(float)
    tf[3] = 0
    with np.errstate(all="ignore"):
        largest, idf = tf.max(axis=1, keepdims=True), np.log(12 / (tf > 0).sum(axis=0))
        first = {"n": tf, "b": 1, "m": tf / largest, "a": 0.5 + 0.5 * tf / largest, "l": 1 + np.log(tf)}[code[0]]
        expected = np.where(tf > 0, first * {"n": 1, "t": idf, "r": np.sqrt(idf)}[code[1]], 0)
        if code[2] == "c":
            expected = np.nan_to_num(expected / np.linalg.norm(expected, axis=1, keepdims=True))
    assert weigh(sparse.csr_array(tf.astype(np.int32)), code).toarray() == pytest.approx(expected, abs=1e-6)


def test_working_in_blocks_changes_nothing(monkeypatch):
    texts = ["", *planted(each=100)[0], "", "the"]
    whole = weigh(count_terms(tokenize(texts)).matrix, "atc")
    monkeypatch.setattr(ragged, "_BLOCK", 50)
    in_blocks = weigh(count_terms(tokenize(texts)).matrix, "atc")
    assert in_blocks.has_sorted_indices
    np.testing.assert_array_equal(in_blocks.toarray(), whole.toarray())
