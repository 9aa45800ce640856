"""From words to terms: case and Unicode forms folded, stop words set aside, the rest stemmed."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np
import regex

from graphclust.core.ragged import best_in_each
from graphclust.features.language import detect_language, language_code, stem, stop_words
from graphclust.features.words import PAUSE, Words, split_words

NO_TERM = -1

_LONGEST_WORD = 50  # Anything longer is encoded data.
_WORDS_TO_DETECT_BY = 100
_LETTER_IN_A_WORD = regex.compile(r"\p{L}.|.\p{L}|\p{Han}")  # One character is a word only in Han script.


@dataclass(frozen=True, eq=False)
class Tokens:
    words: Words
    word_term: np.ndarray  # word -> term, or NO_TERM for a stop word, a number or punctuation
    terms: list[str]  # the stems, sorted
    spellings: list[str]  # term -> the word that most often stands for it in the texts
    language: str


def tokenize(texts: Sequence[str], language: str | None = None) -> Tokens:
    words = split_words(texts)
    frequency = np.bincount(words.sequence, minlength=len(words.spellings))
    folded = fold(words.spellings)
    if language is None:
        common = np.argsort(-frequency, kind="stable")[:_WORDS_TO_DETECT_BY]
        counted = zip(map(folded.__getitem__, common.tolist()), frequency[common].tolist(), strict=True)
        language = detect_language(counted, len(words.sequence) - int(frequency[PAUSE]))
    language = language_code(language)

    usable = usable_words(folded, language)
    stems = stem(usable, language)
    terms = sorted(set(stems))
    number = dict(zip(terms, range(len(terms)), strict=True))
    term_of = dict(zip(usable, map(number.__getitem__, stems), strict=True))
    word_term = np.fromiter(map(term_of.get, folded, repeat(NO_TERM)), np.int32, len(folded))

    # Headings and first words are capitalised by accident, so lower case wins unless it is rare.
    is_lower = np.frombuffer(bytes(map(str.islower, words.spellings)), np.uint8)
    usual = best_in_each(word_term + 1, frequency * (1 + 2 * is_lower), len(terms) + 1)[1:]
    return Tokens(words, word_term, terms, list(map(words.spellings.__getitem__, usual.tolist())), language)


def usable_words(folded: list[str], language: str) -> list[str]:
    """The distinct words that have a term, in no order."""
    return [
        word
        for word in set(folded) - stop_words(language)
        if (1 < len(word) <= _LONGEST_WORD and word.isalpha())
        or (not word.isdecimal() and len(word) <= _LONGEST_WORD and _LETTER_IN_A_WORD.search(word))
    ]


def fold(words: list[str]) -> list[str]:
    """The forms under which words are compared. Accents stay; case, ligatures and soft hyphens go."""
    return unicodedata.normalize("NFKC", "\n".join(words)).casefold().replace("\u00ad", "").split("\n")
