import unicodedata
from collections import Counter

import numpy as np
import pytest
import regex

import graphclust as gc
from graphclust.text import words
from graphclust.text.cleaning import readable
from graphclust.text.counts import count_terms
from graphclust.text.tokens import tokenize


def spelt(text):
    found = words.split_words([text])
    return [found.spellings[word] or "." for word in found.sequence[:-1]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Hello, world", ["Hello", ".", "world"]),
        ("C++ or C# in a+b", ["C++", "or", "C#", "in", "a", ".", "b"]),
        ("state-of-the-art don't", ["state", "of", "the", "art", "don", "t"]),
        ("¡L’été» à\u00a0Noël", [".", "L", "été", ".", "à", "Noël"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("one\r\ntwo\r\n\r\nthree", ["one", "two", ".", "three"]),
        ("nul\0byte", ["nul", "byte"]),
    ],
)
def test_words_and_pauses(text, expected):
    assert spelt(text) == expected


@pytest.mark.parametrize("seed", range(5))
def test_words_match_a_plain_pattern_across_batches(seed, monkeypatch):
    monkeypatch.setattr(words, "_BATCH_CHARACTERS", 200)
    random = np.random.default_rng(seed)
    texts = ["".join(random.choice(list("abéЖ9  -'_.,’—\n\t😀"), random.integers(40))) for _ in range(60)]
    found = words.split_words(texts)
    for text, start, stop in zip(texts, found.offsets, found.offsets[1:], strict=False):
        spellings = [found.spellings[word] for word in found.sequence[start:stop] if word != words.PAUSE]
        assert spellings == regex.findall(r"[\p{L}\p{N}]+", text)


def test_a_phrase_keeps_its_hyphens_and_apostrophes():
    assert words.split_words(["long-term Alzheimer’s care"]).phrase(0, 5) == "long-term Alzheimer’s care"


def test_english_is_stemmed_and_keeps_its_content_words():
    counts = count_terms(tokenize(["The computers and a Computer are running AI on the web in 2024"]))
    assert counts.language == "en"
    assert dict(zip(counts.terms, counts.matrix.toarray()[0], strict=True)) == Counter(comput=2, run=1, ai=1, web=1)


def test_spanish_gets_its_own_stop_words_and_stems():
    tokens = tokenize(["La canción de los niños y las canciones del niño", "Una canción para el niño"])
    assert tokens.language == "es"
    assert tokens.spellings == ["canción", "niño"]


def test_language_can_be_set_by_code_or_name():
    assert tokenize(["las casas"], "Spanish").terms == tokenize(["las casas"], "es").terms == ["cas"]
    assert tokenize(["the houses"], "none").terms == ["houses", "the"]
    with pytest.raises(gc.InputError, match="'klingon' is not one of"):
        gc.cluster(["a text"], language="klingon")


@pytest.mark.parametrize(
    ("text", "language", "present", "absent"),
    [
        ("机器学习是人工智能的一个分支。", "zh", {"机器", "学习", "智能"}, "的"),
        ("東京で新しいコンピューターを買うことにした。", "ja", {"東京", "コンピューター"}, "こと"),
    ],
)
def test_unspaced_scripts_give_real_words(text, language, present, absent):
    tokens = tokenize([text])
    assert tokens.language == language
    assert present <= set(tokens.terms)
    assert absent not in tokens.terms


def test_unicode_forms_of_a_word_are_one_term():
    texts = ["café ﬁlter", unicodedata.normalize("NFD", "CAFÉ fil\u00adter")]
    assert count_terms(tokenize(texts, "none")).matrix.toarray().tolist() == [[1, 1], [1, 1]]


def test_html_entities_give_the_same_words_as_their_characters():
    escaped = (
        "caf&eacute; cr&#232;me&nbsp;br&#xFB;l&eacute;e &amp;amp; &Eacute;cole &amp;quot;tea&quot; fish&chips; salt"
    )
    plain = 'café crème brûlée & École "tea" fish&chips; salt'
    one, other = (tokenize([readable(text)], "none") for text in (escaped, plain))
    assert one.terms == other.terms == ["brûlée", "café", "chips", "crème", "fish", "salt", "tea", "école"]
    assert one.words.phrase(0, 3) == "café crème brûlée"
