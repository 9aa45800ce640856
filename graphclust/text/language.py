"""Which language a collection is in, and that language's stop words and stemmer."""

from collections.abc import Iterable
from functools import cache

import Stemmer
import stopwordsiso

from graphclust.model.errors import InputError, brief
from graphclust.runtime.bundled import DATA

LANGUAGES = {
    "ar": "arabic", "ca": "catalan", "cs": "czech", "da": "danish", "de": "german", "el": "greek",
    "en": "english", "es": "spanish", "et": "estonian", "eu": "basque", "fa": "persian", "fi": "finnish",
    "fr": "french", "ga": "irish", "he": "hebrew", "hi": "hindi", "hu": "hungarian", "hy": "armenian",
    "id": "indonesian", "it": "italian", "ja": "japanese", "ko": "korean", "lt": "lithuanian",
    "nl": "dutch", "no": "norwegian", "pl": "polish", "pt": "portuguese", "ro": "romanian",
    "ru": "russian", "sv": "swedish", "th": "thai", "tr": "turkish", "uk": "ukrainian",
    "vi": "vietnamese", "zh": "chinese",
}  # fmt: skip
NO_LANGUAGE = "none"

# Running text is a third or more stop words. A far lower share, or only one or two ASCII ones, is chance.
_MIN_STOP_WORD_SHARE = 0.1
_MIN_DISTINCT_STOP_WORDS = 3


def language_code(language: str) -> str:
    """The ISO 639-1 code for a code or an English name."""
    for code, name in [*LANGUAGES.items(), (NO_LANGUAGE, NO_LANGUAGE)]:
        if language.lower() in (code, name):
            return code
    raise InputError(f"The language {brief(language)} is not one of {', '.join(LANGUAGES)} or {NO_LANGUAGE}.")


def detect_language(common_words: Iterable[tuple[str, int]], token_count: int) -> str:
    """The language whose stop words cover most of the text; English when none stands out."""
    covered, distinct = dict.fromkeys(("en", *LANGUAGES), 0), dict.fromkeys(LANGUAGES, 0)
    languages_of = _languages_by_stop_word()
    for word, count in common_words:
        for code in languages_of.get(word, ()):
            covered[code] += count
            distinct[code] += 1 if word.isascii() else _MIN_DISTINCT_STOP_WORDS
    best = max(covered, key=covered.__getitem__)
    clear = covered[best] >= _MIN_STOP_WORD_SHARE * token_count and distinct[best] >= _MIN_DISTINCT_STOP_WORDS
    return best if clear else "en"


@cache
def _languages_by_stop_word() -> dict[str, list[str]]:
    languages_of: dict[str, list[str]] = {}
    for code in LANGUAGES:
        for word in broad_stop_words(code):
            languages_of.setdefault(word, []).append(code)
    return languages_of


@cache
def broad_stop_words(code: str) -> frozenset[str]:
    """The long Stopwords ISO list. For English it holds "computer", "web" and "AI", so it must not filter."""
    return frozenset(word.casefold() for word in stopwordsiso.stopwords(code) if not word.isdigit())


@cache
def stop_words(code: str) -> frozenset[str]:
    """The short list in data/stopwords where there is one, else the broad list."""
    if code == NO_LANGUAGE:
        return frozenset()
    short = DATA / "stopwords" / f"{code}.txt"
    return frozenset(short.read_text("utf-8").casefold().splitlines()) if short.exists() else broad_stop_words(code)


def stem(words: list[str], code: str) -> list[str]:
    if LANGUAGES.get(code) not in Stemmer.algorithms():
        return words
    # A stemmer is not safe to share between threads, and distinct words gain nothing from its cache.
    return Stemmer.Stemmer(LANGUAGES[code], 0).stemWords(words)
