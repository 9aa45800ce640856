"""Small and odd collections, from input to stored clusters with the defaults."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import graphclust as gc

FRUIT = ["red apples grow", "green apples grow", "ripe apples grow"]
TOOLS = ["steel hammers strike", "iron hammers strike"]


def groups(result):
    return sorted(sorted(cluster.members) for cluster in result.clusters)


def test_five_documents_of_three_words(db):
    assert groups(db.run(FRUIT + TOOLS)) == [[0, 1, 2], [3, 4]]


def test_fifty_copies_of_one_word(db):
    run = db.run(["apple"] * 50)
    assert run.labels.tolist() == [0] * 50
    assert run.clusters[0].name == "Apple"


@pytest.mark.parametrize("texts", [["", " ", ""], [None, np.nan], ["the and of", "it is a", "12"]])
def test_no_usable_word_is_one_sentence(texts):
    with pytest.raises(gc.InputError, match="No document has a usable word"):
        gc.cluster(texts)


@pytest.mark.parametrize("make", [list, pd.Series, lambda texts: pd.DataFrame({"text": texts, "n": 1})])
def test_a_nan_or_a_number_among_the_texts_is_kept_and_unassigned(db, make):
    run = db.run(make([*FRUIT, np.nan, 42, None, pd.NA, *TOOLS]))
    assert run.labels.tolist() == [0, 0, 0, -1, -1, -1, -1, 1, 1]
    assert run.documents.texts[3:7] == ["", "42", "", ""]


def test_a_series_with_gaps_in_its_index_goes_by_position():
    index = [40, 3, 17, 5, 99]
    result = gc.cluster(pd.Series(FRUIT + TOOLS, index), label=pd.Series(list("aaabb"), index))
    assert result.labels.tolist() == [0, 0, 0, 1, 1]
    assert result.scores["f_measure"] == 1


@pytest.mark.parametrize("text", ["red apples grow", "", "long " * 5000, "a\0b", "~nobody here"])
def test_a_single_string_is_not_taken_for_a_list_of_letters(text):
    with pytest.raises(gc.InputError, match="list"):
        gc.cluster(text)


@pytest.mark.parametrize("source", [5, None, b"bytes", {"a", "b"}, [object()], [], {"a": [1], "b": [1, 2]}])
def test_what_is_not_documents_is_one_sentence(source):
    with pytest.raises(gc.InputError):
        gc.cluster(source)


def test_a_json_field_that_holds_a_list_of_strings(db):
    rows = [{"text": text.split(), "tags": [text.split()[1], "all"]} for text in FRUIT + TOOLS]
    Path("t.json").write_text(json.dumps(rows))
    run = db.run("t.json", label="tags")
    assert groups(run) == [[0, 1, 2], [3, 4]]
    assert run.documents.classes[0] == ("all", "apples")


def test_a_repeated_id_is_named_and_has_a_way_out():
    table = {"id": list("abcda"), "text": FRUIT + TOOLS}
    with pytest.raises(gc.InputError, match="'a' is repeated in data rows 1 and 5"):
        gc.cluster(table)
    assert groups(gc.cluster(table, id="")) == [[0, 1, 2], [3, 4]]


def test_the_same_text_under_two_ids(db):
    run = db.run({"id": list("abcdef"), "text": [*FRUIT, *TOOLS, TOOLS[0]]})
    assert groups(run) == [["a", "b", "c"], ["d", "e", "f"]]


@pytest.mark.parametrize(
    ("texts", "word"),
    [
        (["الطقس حار في الصيف", "الطقس بارد في الشتاء", "فاز الفريق في المباراة", "خسر الفريق في المباراة"], "الطقس"),
        (
            ["La forêt est brûlée", "Une forêt dans les monts", "Le café et la crème", "Un café avec de la crème"],
            "forêt",
        ),
    ],
    ids=["Arabic", "French"],
)
def test_other_languages_keep_their_letters(db, texts, word):
    run = db.run(texts)
    assert groups(run) == [[0, 1], [2, 3]]
    assert word in run.clusters[run.labels[0]].keywords


def test_classes_for_only_some_documents_score_only_those(db):
    run = db.run(FRUIT + TOOLS, label=["fruit", None, "", np.nan, "tool"])
    assert run.scores["f_measure"] == 1


def test_one_document_of_twenty_megabytes():
    huge = "steel hammers strike the iron. " * 650_000
    assert groups(gc.cluster([*FRUIT, *TOOLS, huge])) == [[0, 1, 2], [3, 4, 5]]
