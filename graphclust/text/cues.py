"""A prefilter for mail: one scan of UTF-8 bytes that walks a trie of phrases from each capital and line start."""

import re

import numpy as np

from graphclust.runtime.kernels import inlined_kernel, kernel

# What a text may hold, as bits. The last three only mark phrases in the trie.
GREETING, ATTRIBUTION, HEADER, DEVICE, DISCLAIMER, POSTSCRIPT = (1 << bit for bit in range(6))
CLOSING_LINE, INLINE_CLOSING, NAME_LINE, COMMA_LINE, CLOSING, OPENER, VERB = (1 << bit for bit in range(6, 13))
SIGNATURE = CLOSING_LINE | INLINE_CLOSING | NAME_LINE | COMMA_LINE
MAX_CLOSING_CHARACTERS = 50
MAX_SIGNATURE_CHARACTERS = 600
MAX_ATTRIBUTION_CHARACTERS = 200
_NEWLINE, _SPACE, _COMMA, _BAR = b"\n ,|"


def build_trie(patterns: dict[int, str]) -> tuple[np.ndarray, np.ndarray]:
    """Each node's children by case-folded byte, and the cues of the phrases that end at it."""
    children: dict[tuple[int, int], int] = {}
    ends = []
    for cue, pattern in patterns.items():
        for phrase in _phrases(pattern):
            node = 0
            for byte in phrase.encode():
                node = children.setdefault((node, byte | 32), len(children) + 1)
            ends.append((node, cue))
    trie, cues = np.zeros((len(children) + 1, 256), np.int16), np.zeros(len(children) + 1, np.int64)
    trie[tuple(zip(*children, strict=True))] = list(children.values())
    for node, cue in ends:
        cues[node] |= cue
    return trie, cues


def _phrases(pattern: str) -> list[str]:
    """All that a pattern matches, if it has only groups, alternatives, sets and "?"."""
    stack: list[tuple[list[str], list[str]]] = []
    done: list[str] = []
    current = [""]
    for token, optional in re.findall(r"(\(\?:|\[.*?\]|.)(\??)", pattern):
        if token == "(?:":
            stack.append((done, current))
            done, current = [], [""]
        elif token == "|":
            done, current = done + current, [""]
        else:
            endings = done + current if token == ")" else list(token.strip("[]"))
            if token == ")":
                done, current = stack.pop()
            current = [start + ending for start in current for ending in endings + [""] * len(optional)]
    return done + current


@inlined_kernel
def _is_capital(byte: int) -> bool:
    return (65 <= byte <= 90) | (byte == 0xC3)  # Or any accented letter.


@inlined_kernel
def _cues_at(text: np.ndarray, start: int, opens_line: bool, trie: np.ndarray, cues: np.ndarray) -> int:
    found = node = 0
    for position in range(start, len(text)):
        node = trie[node, text[position] | 32]
        if not node:
            break
        end = position + 1
        if not cues[node] or (end < len(text) and 97 <= text[end] | 32 <= 122 and text[end] < 128):
            continue
        found |= cues[node]
        if cues[node] & CLOSING:
            while end < len(text) and text[end] != _NEWLINE and text[end] in (9, 13, 32, 33, 44, 46, 0xC2, 0xA0):
                end += 1  # Blanks and punctuation.
            ends_line = end == len(text) or text[end] == _NEWLINE
            if ends_line and opens_line:
                found |= CLOSING_LINE
            elif ends_line or _is_capital(text[end]):
                found |= INLINE_CLOSING
    return found


@kernel
def _opens_with_name(text: np.ndarray, start: int) -> bool:
    """Whether two to four words, the last with a capital, reach a line's end, a comma or a bar."""
    spaces, has_capital = 0, False
    for position in range(start + 1, min(start + 60, len(text))):
        byte = text[position]
        if byte in (_NEWLINE, _COMMA, _BAR):
            return has_capital and spaces <= 3
        if text[position - 1] == _SPACE and byte > _SPACE:
            spaces, has_capital = spaces + 1, _is_capital(byte)
    return False


@kernel
def _follows_comma_line(text: np.ndarray, start: int) -> bool:
    """Whether the line above is short, ends in a comma and is not the first."""
    end = start - 1
    while end > 0 and (text[end] <= _SPACE or text[end] in (0xC2, 0xA0)):
        end -= 1
    return end > 0 and text[end] == _COMMA and _NEWLINE in text[max(end - MAX_CLOSING_CHARACTERS - 2, 0) : end]


@kernel
def find_cues(data: np.ndarray, offsets: np.ndarray, trie: np.ndarray, cues: np.ndarray) -> np.ndarray:
    """For each text, the mail parts that are worth a search."""
    found = np.zeros(len(offsets) - 1, np.int64)
    for number in range(len(found)):
        text = data[offsets[number] : offsets[number + 1]]
        anywhere = in_tail = verbs_until = 0
        breaks, is_first = 1, True
        for position in range(len(text)):
            byte = text[np.uint64(position)]
            if not ((byte == _NEWLINE) | (breaks > 0) | _is_capital(byte) | (position < verbs_until)):
                continue
            if byte <= _SPACE or byte in (0xC2, 0xA0):
                breaks += byte == _NEWLINE
                continue
            if breaks or not 65 <= text[position - 1] <= 122:
                here = _cues_at(text, position, breaks > 0, trie, cues)
                if breaks > 1 and _is_capital(byte) and _opens_with_name(text, position):
                    here |= NAME_LINE
                if breaks and _is_capital(byte) and _follows_comma_line(text, position):
                    here |= COMMA_LINE
                if here & VERB and position < verbs_until:
                    here |= ATTRIBUTION
                if here & OPENER and _is_capital(byte):
                    verbs_until = position + MAX_ATTRIBUTION_CHARACTERS
                anywhere |= here if is_first else here & ~GREETING
                if len(text) - position <= MAX_SIGNATURE_CHARACTERS:
                    in_tail |= here
            breaks, is_first = 0, False
        # Only a quote, a footer or a postscript can stand below a signature. A quote can have its own greeting.
        if anywhere & (ATTRIBUTION | HEADER):
            anywhere |= GREETING
        elif not anywhere & (DISCLAIMER | POSTSCRIPT):
            anywhere &= in_tail | ~SIGNATURE
        if anywhere & (GREETING | DEVICE | DISCLAIMER | SIGNATURE):
            found[number] = anywhere
    return found
