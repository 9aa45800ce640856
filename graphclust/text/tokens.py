"""From words to terms: case and Unicode forms folded, stop words set aside, the rest stemmed."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain, filterfalse, repeat

import numpy as np
import regex

from graphclust.model.ragged import best_in_each, tally
from graphclust.text import korean
from graphclust.text.coded_terms import term_forms
from graphclust.text.detection import find_languages, language_of_each
from graphclust.text.language import fold, language_code, stem, stop_words
from graphclust.text.words import PAUSE, Words, split_words

NO_TERM = -1
NO_STEM = ""

_LONGEST_WORD = 50  # Anything longer is encoded data.
_LONGEST_SPELLING = 4 * _LONGEST_WORD  # Folding can shorten a word.
_MAX_REMEMBERED = 100_000
_LETTER_IN_A_WORD = regex.compile(r"\p{L}.|.\p{L}|\p{Han}")  # One character is a word only in Han script.

_remembered: dict[str, dict[str, str]] = {}  # language -> spelling -> stem


@dataclass(frozen=True, eq=False)
class Tokens:
    words: Words
    word_term: np.ndarray  # word -> term, or NO_TERM for a stop word, a number or punctuation
    terms: list[str]  # the stems, sorted
    spellings: list[str]  # term -> the word that most often stands for it in the texts
    languages: tuple[str, ...]  # the main one first
    text_language: np.ndarray  # text -> its index in `languages`

    @property
    def language(self) -> str:
        return self.languages[0]


def tokenize(texts: Sequence[str], language: str | None = None, known: Sequence[str] = ()) -> Tokens:
    """A given `language` holds for every text. Otherwise each gets one of the `known` languages, or of those found."""
    words = split_words(texts)
    languages = (language_code(language),) if language is not None else tuple(known) or find_languages(words)
    text_language = language_of_each(words, languages)
    words, vocabularies = _numbered_by_language(words, text_language, len(languages))
    stems: list[str] = []
    shown: list[str] = []
    for code, spellings in zip(languages, vocabularies, strict=True):
        stems += stems_of(spellings, code)
        shown += korean.bare_nouns(spellings) if code == "ko" else spellings
    words = replace(words, spellings=shown)

    frequency = tally(words.sequence, len(words.spellings))
    terms = sorted(set(stems) - {NO_STEM})
    number = dict(zip(terms, range(len(terms)), strict=True))
    word_term = np.fromiter(map(number.get, stems, repeat(NO_TERM)), np.int32, len(stems))

    # Headings and first words are capitalised by accident, so lower case wins unless it is rare.
    is_lower = np.frombuffer(bytes(map(str.islower, words.spellings)), np.uint8)
    usual = best_in_each(word_term + 1, frequency * (1 + 2 * is_lower), len(terms) + 1)[1:]
    spellings = list(map(words.spellings.__getitem__, usual.tolist()))
    return Tokens(words, word_term, terms, spellings, languages, text_language)


def _numbered_by_language(words: Words, text_language: np.ndarray, count: int) -> tuple[Words, list[list[str]]]:
    """The words with a run of numbers for each language, since "die" or "son" differs between them; and each run."""
    if count == 1:
        return words, [words.spellings]
    language_at = text_language.repeat(np.diff(words.offsets))
    sequence, vocabularies = np.empty_like(words.sequence), []
    joints: list[str] = []
    for language in range(count):
        is_own = language_at == language
        own = words.sequence[is_own]
        is_used = tally(own, len(words.spellings)) > 0
        is_used[PAUSE] = True
        number = (len(joints) + is_used.cumsum() - 1).astype(np.int32)
        number[PAUSE] = PAUSE
        sequence[is_own] = number[own]
        used = is_used.nonzero()[0].tolist()
        vocabularies.append(list(map(words.spellings.__getitem__, used)))
        joints += map(words.joints.__getitem__, used)
    spellings = list(chain.from_iterable(vocabularies))
    return replace(words, spellings=spellings, joints=joints, sequence=sequence), vocabularies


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
    folded = fold(term_forms(spellings), language)
    usable = [
        word
        for word in set(folded) - stop_words(language)
        if (
            1 < len(word) <= _LONGEST_WORD
            and (word.isalpha() or (word.isascii() and word.isalnum() and not word.isdigit()))
        )
        or (not word.isdecimal() and len(word) <= _LONGEST_WORD and _LETTER_IN_A_WORD.search(word))
    ]
    if language == "ko":
        usable += korean.SHORT_NOUNS
    stem_of = dict(zip(usable, stem(usable, language), strict=True))
    return list(map(stem_of.get, folded, repeat(NO_STEM)))
