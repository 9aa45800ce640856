"""Terms that a word rule would break: IL-6, vitamin D, T cells, Node.js and R.

A coded term is a head ("vitamin") and a mark ("D"), read as one word, so that vitamin C and vitamin D share nothing.
Only a search looks at heads. The rules are a gazetteer and the shapes of neighbouring words. They read the bytes of
one text, as `words` cuts it.
"""

import re
from itertools import pairwise

import numpy as np

from graphclust.runtime.kernels import inlined_kernel, kernel

END_OF_TEXT = 0xFF  # Never part of UTF-8.
IS_WORD_BYTE = np.array([byte != END_OF_TEXT and (byte > 127 or chr(byte).isalnum()) for byte in range(256)])
LETTER_NAMES = ("C", "R")  # Where one is no name, its word is spelt in lower case.
SEPARATOR = re.compile("[ .-]")  # Only the spelling of a coded term has one.

_HEAD = re.compile(r"[^\W\d_]{2,}")
_BEFORE_LETTER, _BEFORE_NUMBER, _AFTER_LETTER, _AFTER_DOT, _FUNCTION_WORD, _GREEK, _SPACED = (
    1 << bit for bit in range(7)
)
_GREEK_NAMES = {"α": "alpha", "β": "beta", "γ": "gamma", "δ": "delta", "ε": "epsilon", "κ": "kappa"}
_GREEK_SUFFIX = re.compile(rf"(?<=\d)[{''.join(_GREEK_NAMES)}]$")
_GAZETTEER = {
    _BEFORE_LETTER: "vitamin vitamins vitamina vitamine hepatitis hepatite hépatite epatite hep influenza strep protein"
    " kinase cytochrome cyclin cystatin troponin factor immunoglobulin hemoglobin haemoglobin phospholipase group class"
    " plan series gen generation model part appendix annex schedule option zone block building gate terminal section",
    _BEFORE_NUMBER: "type typ tipo phase stage grade",
    _AFTER_LETTER: "cell cells lymphocyte lymphocytes helper ray rays chromosome chromosomes protein proteins wave"
    " waves test tests value values score scores means axis shirt shirts reactive peptide terminal terminus",
    _AFTER_DOT: "js net io",
    _GREEK: " ".join([*_GREEK_NAMES, *_GREEK_NAMES.values()]),
    _SPACED: "covid_19 cov_2 gpt_3 gpt_4 gpt_5",  # Codes that are also written with a space.
    _FUNCTION_WORD: "i the it we my is in how what when where which while why this that these those then than there"
    " they with without from into onto over under about after before between both each every some such have does were"
    " will would using given suppose",
}
_MAX_HEAD_BYTES, _MIN_HEAD_BYTES, _MAX_MARK_BYTES = 30, 3, 3
_SPACE, _NEWLINE, _HYPHEN, _DOT, _BRACKET, _OPENING, _CAPITAL_I, _CAPITAL_B = b" \n-.)(IB"
_CASE_BIT, _HASH_MASK = 32, 2**55 - 1


def _among(characters: str) -> np.ndarray:
    return np.array([chr(byte) in characters for byte in range(256)])


_IS_CAPITAL, _IS_SMALL = _among("ABCDEFGHIJKLMNOPQRSTUVWXYZ"), _among("abcdefghijklmnopqrstuvwxyz")
_IS_DIGIT, _IS_NAME, _IS_ORDINARY_WORD = _among("0123456789"), _among("".join(LETTER_NAMES)), _among("AIUaioy")
_IS_GAP, _IS_OPERATOR, _TIES_LETTER = _among(" -"), _among("=<>+*^&|$\\{}"), _among("'_#%@+&$\\")
# Letters of up to two bytes. Longer characters may be punctuation, or a script without spaces.
_IS_HEAD_BYTE = IS_WORD_BYTE & (np.arange(256) < 0xE0) & (np.arange(256) != 0xC2)


def _hashed_gazetteer() -> tuple[np.ndarray, np.ndarray]:
    roles: dict[int, int] = {}
    for role, listed in _GAZETTEER.items():
        for word in listed.split():
            key = 0
            for byte in word.replace("_", " ").encode():
                key = (key * 131 + (byte | _CASE_BIT)) & _HASH_MASK
            roles[key] = roles.get(key, 0) | role
    return np.array(sorted(roles), np.int64), np.array([roles[key] for key in sorted(roles)])


_KEYS, _ROLES = _hashed_gazetteer()


def term_forms(spellings: list[str]) -> list[str]:
    """What is folded and stemmed for each spelling: IL6 for IL-6, Tcells for T cells, Nodejs for Node.js."""
    return [word if word.isalpha() and len(word) > 1 else _term_form(word) for word in spellings]


def _term_form(spelling: str) -> str:
    if spelling in LETTER_NAMES:
        return f"({spelling})"  # A lone letter would be dropped.
    if not spelling.isascii():
        spelling = _GREEK_SUFFIX.sub(lambda letter: _GREEK_NAMES[letter[0]], spelling)
    *leading, last = SEPARATOR.split(spelling)
    if not leading:
        return spelling
    if len(last) == 1 and last.isalpha():
        return f"{last}-{leading[-1]}"  # The head goes last, for the stemmer.
    return (leading[-1] or "dot") + last


def word_weights(spellings: list[str]) -> np.ndarray:
    """How many times each word counts. A coded term counts twice, for its head and its mark."""
    weights = np.frombuffer(bytearray(map(str.isalnum, spellings)), np.uint8)
    for word in (weights == 0).nonzero()[0].tolist():
        weights[word] = 2 if SEPARATOR.search(spellings[word]) else 1
    return weights


def heads_of(spelling: str) -> list[str]:
    """The words inside a spelling, such as COVID in COVID-19 or COVID19; none if it is a plain word."""
    if spelling.isalpha():
        return [spelling[:-2]] if spelling.endswith(("js", "JS")) else []
    return [] if spelling[-1] in "+#" else _HEAD.findall(spelling)


def query_readings(query: str) -> tuple[list[str], list[str]]:
    """The coded terms and the one-letter names that a query may mean, as queries lack capitals and hyphens."""
    words = re.findall(r"[^\W_]+[+#]*(?:['\u2019]\w+)?", query)
    pairs = [pair for pair in pairwise(words) if min(map(len, pair)) == 1 or pair[1][0].isdigit()]
    return list(map(" ".join, pairs)), [word.upper() for word in words if word.upper() in LETTER_NAMES]


@inlined_kernel
def may_be_mark(before: int, first: int, length: int) -> bool:
    """A quick test of a word by its first byte and the one before, which nearly all words fail."""
    if length == 1 and not _IS_DIGIT[first]:
        return _IS_CAPITAL[first] or not (_IS_ORDINARY_WORD[first] or _TIES_LETTER[before])
    if _IS_DIGIT[first]:
        return before == _HYPHEN or (before == _SPACE and length <= 2)
    return length <= _MAX_MARK_BYTES and before == _DOT


@kernel
def coded_span(data: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """The coded term whose mark is the word data[start:stop]; that word's own span if there is none.

    The data end with END_OF_TEXT, which an index of -1 also finds.
    """
    first, before = data[start], data[start - 1]
    if before == _DOT and _role(data, start, stop) & _AFTER_DOT:
        head = _head_before(data, start)
        is_sentence = stop - start > 2 and _IS_CAPITAL[first] and _IS_SMALL[data[start + 1]]  # "rose.Net sales"
        if head < start and not (is_sentence and _IS_SMALL[data[start - 2]]):
            return head, stop
        if stop - start > 2 and not IS_WORD_BYTE[data[start - 2]] and data[start - 2] != _DOT:
            return start - 1, stop
    elif _IS_DIGIT[first]:
        return _numbered_start(data, start, stop), stop
    elif stop - start == 1 and not (_TIES_LETTER[before] or _TIES_LETTER[data[stop]] or before == _DOT):
        return _lettered_span(data, start)
    return start, stop


@kernel
def _numbered_start(data: np.ndarray, start: int, stop: int) -> int:
    """IL-6, GPT-4o, IL-1β, SARS-CoV-2 and type 2, but not mid-1990s, 10-20 or n-1."""
    suffix = start + 1 + _IS_DIGIT[data[start + 1]]
    is_short = stop - start <= _MAX_MARK_BYTES and data[stop - 1] <= 127
    if not (_IS_GAP[data[start - 1]] and (is_short or _role(data, suffix, stop) & _GREEK)):
        return start
    head = _head_before(data, start)
    if data[start - 1] == _SPACE and not _role(data, head, stop) & _SPACED:
        return head if stop - start == 1 and _role(data, head, start - 1) & _BEFORE_NUMBER else start
    if start - head == 2 and not _IS_CAPITAL[data[head]]:
        return start
    if head < start and data[head - 1] == _HYPHEN and _IS_CAPITAL[data[head - 2]]:
        return _head_before(data, head)
    return head


@kernel
def _lettered_span(data: np.ndarray, at: int) -> tuple[int, int]:
    """Which neighbour a single letter qualifies. Listed nouns go first, then hyphens, then any beside a capital."""
    letter, before, after = data[at], data[at - 1], data[at + 1]
    is_capital = _IS_CAPITAL[letter]
    if (_IS_ORDINARY_WORD[letter] and not is_capital) or (after == _HYPHEN and _IS_DIGIT[data[at + 2]]):
        return at, at + 1
    start = _head_before(data, at) if _IS_GAP[before] else at
    stop = _head_after(data, at + 1) if _IS_GAP[after] else at + 1
    left, right = _role(data, start, at - 1), _role(data, at + 2, stop)
    has_left, has_right = at - 1 - start >= _MIN_HEAD_BYTES, stop - at - 2 >= _MIN_HEAD_BYTES
    is_listed_right = right & _AFTER_LETTER and not _IS_ORDINARY_WORD[letter]
    if left & _BEFORE_NUMBER or (left & _BEFORE_LETTER and letter != _CAPITAL_I):
        return start, at + 1
    if is_listed_right or (after == _HYPHEN and has_right):
        return at, stop
    if is_capital and before == _HYPHEN and has_left:
        return start, at + 1
    if not is_capital or _IS_ORDINARY_WORD[letter] or _IS_NAME[letter] or _is_in_formula(data, at):
        return at, at + 1
    is_initial = after == _DOT and not _ends_sentence(data, at + 1)
    if at - 1 - start > _MIN_HEAD_BYTES and _IS_SMALL[data[at - 2]] and not (left & _FUNCTION_WORD or is_initial):
        return start, at + 1
    if stop - at - 2 > _MIN_HEAD_BYTES and _IS_SMALL[data[at + 2]] and not right & _FUNCTION_WORD:
        return at, stop
    return at, at + 1


@kernel
def cased_letter(data: np.ndarray, at: int) -> int:
    """A lone letter as its word spells it: C and R are capitals only as names."""
    letter, before, after = data[at], data[at - 1], data[at + 1]
    if not _IS_NAME[letter]:
        return letter
    previous = _head_before(data, at) if before == _SPACE else at
    is_name = not (_TIES_LETTER[before] or _TIES_LETTER[after] or before in (_DOT, _HYPHEN) or _is_in_formula(data, at))
    if after == _DOT:  # an initial, unless it ends a sentence
        is_name &= previous < at and _ends_sentence(data, at + 1)
    elif after == _BRACKET:  # a list marker or a trade mark
        is_name &= previous < at
    if before == _SPACE and _IS_DIGIT[data[at - 2]]:  # degrees
        is_name = False
    for back in range(max(at - len("B, and "), 0), at):  # the third of a series
        is_name &= data[back] != _CAPITAL_B or IS_WORD_BYTE[data[back + 1]] or (data[back:at] == END_OF_TEXT).any()
    return letter if is_name else letter | _CASE_BIT


@kernel
def _is_in_formula(data: np.ndarray, at: int) -> bool:
    before = data[at - 2] if data[at - 1] == _SPACE else data[at - 1]
    after = data[at + 2] if data[at + 1] == _SPACE else data[at + 1]
    return _IS_OPERATOR[before] or _IS_OPERATOR[after] or data[at + 1] == _OPENING


@kernel
def _ends_sentence(data: np.ndarray, dot: int) -> bool:
    """Whether the end of the line or a function word follows a full stop, rather than a surname or a species."""
    if data[dot + 1] in (END_OF_TEXT, _NEWLINE):
        return True
    return data[dot + 2] == END_OF_TEXT or _role(data, dot + 2, _head_after(data, dot + 1)) & _FUNCTION_WORD > 0


@kernel
def _head_before(data: np.ndarray, start: int) -> int:
    """The start of the word that ends one byte before `start`; `start` if there is none that can be a head."""
    head = start - 1
    while head > 0 and _IS_HEAD_BYTE[data[head - 1]] and start - head <= _MAX_HEAD_BYTES:
        head -= 1
    return start if head == start - 1 or IS_WORD_BYTE[data[head - 1]] or _IS_DIGIT[data[head]] else head


@kernel
def _head_after(data: np.ndarray, stop: int) -> int:
    """The end of the word that starts one byte after `stop`; `stop` if there is none that can be a head."""
    end = stop + 1
    while _IS_HEAD_BYTE[data[end]] and end - stop <= _MAX_HEAD_BYTES:
        end += 1
    return stop if end == stop + 1 or IS_WORD_BYTE[data[end]] or _IS_DIGIT[data[stop + 1]] else end


@kernel
def _role(data: np.ndarray, start: int, stop: int) -> int:
    """A word's roles in the gazetteer, found by its polynomial hash."""
    key = 0
    for at in range(start, stop):
        key = (key * 131 + (data[at] | _CASE_BIT)) & _HASH_MASK
    slot = min(int(np.searchsorted(_KEYS, key)), len(_KEYS) - 1)
    return _ROLES[slot] if _KEYS[slot] == key else 0
