"""Join phrases into a heading, such as "Guns, FBI and Waco", and shorten one for the map."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product

MAX_WORDS = 6
MAX_PHRASES = 4

_COMMAS = {"zh": "、", "ja": "、", "ar": "، ", "fa": "، "}
_JOINT = re.compile(", |、|، | and ")
_TITLE = re.compile("[^,]* and [A-Z][^,]*")  # One phrase, as in "Food and Drug Administration".
_NO_LIST = re.compile(r" and |\b(?:not|never|cannot)\b|n['\u2019]t\b", re.IGNORECASE)  # "App and doesn't work"
_MIN_ROOT = _MAX_ENDING = 4  # letters, for one word to count as a form of another: "Israel" and "Israeli"


def fitting(phrases: Iterable[str]) -> list[str]:
    """The first phrases that fit in a heading, with no word twice."""
    kept: list[str] = []
    said: list[str] = []
    acronyms: list[str] = []
    for phrase in phrases:
        words = [word.removesuffix("s") for word in phrase.lower().split()]
        initials = ["".join(word[:1] for word in words)] if len(words) > 2 else []  # "LLMs" repeats its expansion.
        if len(said) + len(words) <= MAX_WORDS and not _repeats(words + initials, said + acronyms):
            acronyms += initials
            kept.append(phrase)
            said += words
            if len(kept) == MAX_PHRASES:
                break
    return kept


def _repeats(words: list[str], said: list[str]) -> bool:
    for word, other in product(words, said):
        if word[:_MIN_ROOT] != other[:_MIN_ROOT]:
            continue
        if (word.startswith(other) or other.startswith(word)) and abs(len(word) - len(other)) <= _MAX_ENDING:
            return True
    return False


def heading(phrases: Sequence[str], language: str) -> str:
    """A list that starts with a capital. Only in English does it end with "and"."""
    if not phrases:
        return "Cluster"
    comma = _COMMAS.get(language, ", ")
    text = comma.join(phrases)
    if len(phrases) > 1 and language == "en" and not _NO_LIST.search(text):
        text = f"{comma.join(phrases[:-1])} and {phrases[-1]}"
    first = phrases[0].partition(" ")[0]
    if not (first.islower() and first[:2].isalpha()):  # as in mRNA, p53 and β-catenin
        return text
    return ("İ" if text[0] == "i" and language == "tr" else text[0].title()) + text[1:]


def short_names(names: Sequence[str], length: int) -> list[str]:
    """Each name's first phrases, as many as fit in `length` letters. Names that would become equal stay whole."""

    def shortened(name: str) -> str:
        if _TITLE.fullmatch(name):
            return name
        ends = [*(joint.start() for joint in _JOINT.finditer(name, 1)), len(name)]
        return name[: max((end for end in ends if end <= length), default=ends[0])]

    short = list(map(shortened, names))
    uses = Counter(short)
    return [each if uses[each] == 1 else name for each, name in zip(short, names, strict=True)]
