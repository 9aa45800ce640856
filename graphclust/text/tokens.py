"""From words to terms: case and Unicode forms folded, stop words set aside, the rest stemmed."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import filterfalse, repeat

import numpy as np
import regex

from graphclust.model.ragged import best_in_each, tally
from graphclust.text.coded_terms import term_forms
from graphclust.text.language import detect_language, language_code, stem, stop_words
from graphclust.text.words import PAUSE, Words, split_words

NO_TERM = -1
NO_STEM = ""

_LONGEST_WORD = 50  # Anything longer is encoded data.
_LONGEST_SPELLING = 4 * _LONGEST_WORD  # Folding can shorten a word.
_MAX_REMEMBERED = 100_000
_WORDS_TO_DETECT_BY = 100
_LETTER_IN_A_WORD = regex.compile(r"\p{L}.|.\p{L}|\p{Han}")  # One character is a word only in Han script.

_remembered: dict[str, dict[str, str]] = {}  # language -> spelling -> stem


@dataclass(frozen=True, eq=False)
class Tokens:
    words: Words
    word_term: np.ndarray  # word -> term, or NO_TERM for a stop word, a number or punctuation
    terms: list[str]  # the stems, sorted
    spellings: list[str]  # term -> the word that most often stands for it in the texts
    language: str


def tokenize(texts: Sequence[str], language: str | None = None) -> Tokens:
    words = split_words(texts)
    frequency = tally(words.sequence, len(words.spellings))
    if language is None:
        common = np.argsort(-frequency, kind="stable")[:_WORDS_TO_DETECT_BY]
        folded = fold(list(map(words.spellings.__getitem__, common.tolist())))
        counted = zip(folded, frequency[common].tolist(), strict=True)
        language = detect_language(counted, len(words.sequence) - int(frequency[PAUSE]))
    language = language_code(language)

    stems = stems_of(words.spellings, language)
    terms = sorted(set(stems) - {NO_STEM})
    number = dict(zip(terms, range(len(terms)), strict=True))
    word_term = np.fromiter(map(number.get, stems, repeat(NO_TERM)), np.int32, len(stems))

    # Headings and first words are capitalised by accident, so lower case wins unless it is rare.
    is_lower = np.frombuffer(bytes(map(str.islower, words.spellings)), np.uint8)
    usual = best_in_each(word_term + 1, frequency * (1 + 2 * is_lower), len(terms) + 1)[1:]
    return Tokens(words, word_term, terms, list(map(words.spellings.__getitem__, usual.tolist())), language)


def stems_of(spellings: list[str], language: str) -> list[str]:
    """Each word's stem, or NO_STEM. Those of small inputs are remembered, since a server meets the same words again."""
    if len(spellings) > _MAX_REMEMBERED // 10:
        return _stems_of(spellings, language)
    known = _remembered.get(language)
    if known is None or len(known) > _MAX_REMEMBERED:
        known = _remembered[language] = {}  # Not cleared, as another thread may be reading it.
    if new := [word for word in filterfalse(known.__contains__, spellings) if len(word) <= _LONGEST_SPELLING]:
        known.update(zip(new, _stems_of(new, language), strict=True))
    return list(map(known.get, spellings, repeat(NO_STEM)))


def _stems_of(spellings: list[str], language: str) -> list[str]:
    folded = fold(term_forms(spellings))
    usable = [
        word
        for word in set(folded) - stop_words(language)
        if (
            1 < len(word) <= _LONGEST_WORD
            and (word.isalpha() or (word.isascii() and word.isalnum() and not word.isdigit()))
        )
        or (not word.isdecimal() and len(word) <= _LONGEST_WORD and _LETTER_IN_A_WORD.search(word))
    ]
    stem_of = dict(zip(usable, stem(usable, language), strict=True))
    return list(map(stem_of.get, folded, repeat(NO_STEM)))


def fold(words: list[str]) -> list[str]:
    """The forms under which words are compared. Accents stay; case, ligatures and soft hyphens go."""
    return unicodedata.normalize("NFKC", "\n".join(words)).casefold().replace("\u00ad", "").split("\n")
