"""The languages, and each one's folding, stop words and stemmer."""

import unicodedata
from collections.abc import Callable
from functools import cache

import regex
import Stemmer
import stopwordsiso

from graphclust.model.errors import InputError, brief
from graphclust.runtime.bundled import DATA
from graphclust.text import korean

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

# Letters that writers use interchangeably, and the one that stands for both.
_LETTER_VARIANTS = {
    "ar": ("أإآٱکی", "ااااكي"),
    "fa": ("يىكۀةأإ", "ییکههاا"),
    "ro": ("şţ", "șț"),
    "ru": ("ё", "е"),
}
# Marks that are written or not at will: accents, stress marks, vowel points and the Arabic tatweel.
_OPTIONAL_MARKS = regex.compile(r"[\p{Mn}\u0640]+")
_WITH_OPTIONAL_MARKS = ("ar", "el", "fa", "he", "ru", "uk")


def language_code(language: str) -> str:
    """The ISO 639-1 code for a code or an English name."""
    for code, name in [*LANGUAGES.items(), (NO_LANGUAGE, NO_LANGUAGE)]:
        if language.lower() in (code, name):
            return code
    raise InputError(f"The language {brief(language)} is not one of {', '.join(LANGUAGES)} or {NO_LANGUAGE}.")


def fold(words: list[str], code: str = NO_LANGUAGE) -> list[str]:
    """The forms under which words are compared. Case, ligatures, soft hyphens and a language's variants go."""
    text = unicodedata.normalize("NFKC", "\n".join(words))
    if code == "tr":
        text = text.replace("I", "ı").replace("İ", "i").replace("i\u0307", "i")
    text = text.casefold().replace("\u00ad", "")
    if code in _WITH_OPTIONAL_MARKS:  # Only Greek is decomposed, since й is no variant of и.
        text = _OPTIONAL_MARKS.sub("", unicodedata.normalize("NFD", text) if code == "el" else text)
    for variant, letter in zip(*_LETTER_VARIANTS.get(code, ("", "")), strict=True):
        text = text.replace(variant, letter)
    if code == "zh":
        text = _to_simplified()(text)
    return text.split("\n") if words else []


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    return OpenCC("t2s").convert


def listed_stop_words(code: str) -> list[str]:
    """The list in data/stopwords, as it is written."""
    return [] if code == NO_LANGUAGE else (DATA / "stopwords" / f"{code}.txt").read_text("utf-8").split()


@cache
def stop_words(code: str) -> frozenset[str]:
    """Function words only, folded."""
    return frozenset(fold(listed_stop_words(code), code))


@cache
def broad_stop_words(code: str) -> frozenset[str]:
    """The long Stopwords ISO list, folded. For English it holds "computer", "web" and "AI", so it must not filter."""
    return frozenset(fold([word for word in stopwordsiso.stopwords(code) if not word.isdigit()], code))


def stem(words: list[str], code: str) -> list[str]:
    if code == "ko":  # A stop word may carry a particle too.
        return ["" if noun in stop_words(code) else noun for noun in map(korean.stem, words)]
    if LANGUAGES.get(code) not in Stemmer.algorithms():
        return words
    # A stemmer is not safe to share between threads, and distinct words gain nothing from its cache.
    return Stemmer.Stemmer(LANGUAGES[code], 0).stemWords(words)
