"""Links, e-mail addresses and DOIs, and the words in them that are worth searching for: one scan of UTF-8 bytes."""

import re

import numpy as np

from graphclust.runtime.kernels import inlined_kernel, kernel

PAUSE = "…"
_PAUSE = np.frombuffer(PAUSE.encode(), np.uint8)
_DOT, _AT, _COLON, _SLASH, _PERCENT, _SPACE, _NEWLINE, _HASH, _QUERY = b".@:/% \n#?"

# Classes of bytes, as bits. Only two-byte letters count, since Chinese follows a link with no space.
_DIGIT, _WORD, _HOST, _USER, _PATH, _PUNCTUATION, _MARK = (1 << bit for bit in range(7))
_LETTER = rb"[A-Za-z0-9\xc3-\xc9\x80-\xbf]"
_PATTERNS = (
    rb"\d",
    _LETTER + rb"|[\xcd-\xd3]",
    _LETTER + rb"|[.-]",
    _LETTER + rb"|[._+%-]",
    _LETTER + rb"|[!#-;=?-\[\]_~\xcd-\xd3]",
    rb"[.,;:!?)\]'*-]",
    rb"[.@:]",
)
_CLASSES = np.array(
    [sum(bool(re.match(p, bytes([byte]))) << bit for bit, p in enumerate(_PATTERNS)) for byte in range(256)], np.uint8
)
_HEX = np.array(["0123456789abcdef".find(chr(byte).lower()) for byte in range(256)])

# Roles of short words, as bits, by the word's bytes packed into one number.
_SCHEME, _PREFIX, _WWW, _GENERIC, _COUNTRY, _SECOND_LEVEL, _DOI, _NO_SITE, _NOISE = (1 << bit for bit in range(9))
_WORDS = [
    words.split()
    for words in (
        b"http https ftp sftp",
        b"mailto doi",
        b"www www1 www2 www3",
        b"com org edu gov",
        b"uk de fr nl ly be co",
        b"co com org net edu gov ac",
        b"10",
        b"dot",
        b"http https www www1 www2 www3 com org doi dx index htm html shtml xhtml php asp aspx jsp pdf",
    )
]
_SORTED = sorted({word for words in _WORDS for word in words}, key=int.from_bytes)
_KEYS = np.array([*map(int.from_bytes, _SORTED), 1 << 62])
_ROLES = np.array([sum((word in words) << bit for bit, words in enumerate(_WORDS)) for word in _SORTED])


@kernel
def _role(text: np.ndarray, start: int, end: int) -> int:
    if end - start > 6:
        return 0
    key = 0
    for position in range(start, end):
        key = key << 8 | text[position] | 32
    index = 0
    while _KEYS[index] < key:
        index += 1
    return _ROLES[index] if _KEYS[index] == key else 0


@inlined_kernel
def _is(text: np.ndarray, position: int, kind: int) -> bool:
    return position < len(text) and _CLASSES[text[position]] & kind != 0


@kernel
def _run_end(text: np.ndarray, position: int, kind: int) -> int:
    """Where a run of bytes of one class ends, less closing punctuation."""
    end = position
    while _is(text, position, kind) and not (
        kind == _HOST and text[position] == _DOT and position > end
    ):  # No host holds "...".
        position += 1
        if not _CLASSES[text[position - 1]] & _PUNCTUATION:
            end = position
    return end


@kernel
def _run_start(text: np.ndarray, position: int, limit: int, kind: int) -> int:
    """Where a run of bytes of one class starts, less opening punctuation and the rest of a foreign character."""
    start = position
    while position > limit and _CLASSES[text[position - 1]] & kind:
        position -= 1
        if not _CLASSES[text[position]] & _PUNCTUATION and text[position] >> 6 != 2:
            start = position
    return start


@kernel
def _suffix(text: np.ndarray, start: int, end: int) -> tuple[int, int, bool]:
    """Where a host's suffix starts (at its end if it has none), its last label's role, and if it is surely a suffix."""
    last = _run_start(text, end, start, _WORD) - 1
    if last <= start or text[last] != _DOT or end - last < 3 or _is(text, last + 1, _DIGIT):
        return end, 0, False
    role = _role(text, last + 1, end)
    second = _run_start(text, last, start, _WORD) - 1
    if second > start and end - last == 3 and text[second] == _DOT and _role(text, second + 1, last) & _SECOND_LEVEL:
        return second, role, True
    return last, role, role & _GENERIC != 0


@kernel
def _link_at(text: np.ndarray, mark: int, limit: int) -> tuple[int, int, int, int, int]:
    """The link around a ".", "@" or ":": its start, first word, suffix, path and end. If none, it starts at its end."""
    start = first = _run_start(text, mark, limit, _USER if text[mark] == _AT else _HOST)
    host = mark + 1
    if text[mark] == _COLON:
        start, first, host = _run_start(text, mark, limit, _WORD), mark + 3, mark + 3
        if not (_is(text, host, _WORD) and text[mark + 2] == _SLASH and _role(text, start, mark) & _SCHEME):
            return mark, mark, mark, mark, mark
    end = path = _run_end(text, host, _HOST)
    suffix, role, is_site = _suffix(text, host if text[mark] == _AT else first, path)
    opening = _role(text, _run_start(text, mark, start, _WORD), mark)
    has_path = _is(text, path + 1, _WORD) and text[path] == _SLASH
    if text[mark] == _AT:
        if start == mark or suffix == path or (suffix == host + 2 and _is(text, host, _DIGIT)):  # As in logo@2x.png.
            return mark, mark, mark, mark, mark
    elif text[mark] == _COLON or opening & _WWW or (has_path and (is_site or role & _COUNTRY)):
        end = _run_end(text, path, _PATH)
    elif opening & _DOI and has_path and 4 <= path - host <= 9 and _run_end(text, host, _DIGIT) == path:
        if _run_end(text, path + 1, _DIGIT) == _run_end(text, path + 1, _HOST):  # A fraction.
            return end, end, end, end, end
        first = suffix = path = end = _run_end(text, path, _PATH)
    elif is_site and text[end - 1] >= 97 and not (opening & _NO_SITE or (end < len(text) and text[end] == _AT)):
        return suffix, -1, end, end, end  # Only in lower case, since WIN.COM is a program.
    else:
        return end, end, end, end, end
    if start > limit and text[start - 1] == _COLON:
        prefix = _run_start(text, start - 1, limit, _WORD)
        start = prefix if _role(text, prefix, start - 1) & _PREFIX else start
    return start, first, suffix, path, end


@kernel
def _copy(text: np.ndarray, start: int, end: int, out: np.ndarray, size: int) -> int:
    source, target = text[start:end], out[size:]
    for index in range(len(source)):
        target[index] = source[index]
    return size + len(source)


@kernel
def _write_words(text: np.ndarray, position: int, end: int, out: np.ndarray, size: int) -> int:
    """Appends the words up to a query, percent-decoded, each with a space. Codes and technical words are left out."""
    word, digits = size, 0
    while position <= end:
        byte = text[position] if position < end else _HASH
        if byte == _PERCENT and position + 2 < end and min(_HEX[text[position + 1]], _HEX[text[position + 2]]) >= 0:
            byte = _HEX[text[position + 1]] * 16 + _HEX[text[position + 2]]
            position += 2
        position += 1
        if byte >= 128 or _CLASSES[byte] & _WORD:
            out[size] = byte
            size += 1
            digits += _CLASSES[byte] & _DIGIT
            continue
        if 1 < size - word < 25 and digits < 2 and not _role(out, word, size) & _NOISE:
            out[size] = _SPACE
            word = size + 1
        size, digits = word, 0
        if byte in (_HASH, _QUERY):
            break
    return size


@kernel
def split_links(data: np.ndarray, offsets: np.ndarray, kept: np.ndarray, words: np.ndarray) -> np.ndarray:
    """Writes the texts that have links to `kept`, with a pause for each link, and the links' words to `words`.

    A bare site name loses only its suffix. A row of the result is a text's number, and its ends in the two buffers,
    which need twice the size of the data.
    """
    rows = np.empty((len(offsets), 3), np.int64)
    count = kept_size = words_size = np.int64(0)
    for number in range(len(offsets) - 1):
        text = data[offsets[number] : offsets[number + 1]]
        done = seen = np.int64(0)
        for mark in range(len(text) - 1):
            byte = text[np.uint64(mark)]
            if not _CLASSES[byte] & _MARK or (mark < seen and byte == _DOT) or mark < done:
                continue
            if not (text[mark + 1] == _SLASH if byte == _COLON else _CLASSES[text[mark + 1]] & _WORD):
                continue
            start, first, suffix, path, seen = _link_at(text, mark, max(done, mark - 64))
            if start == seen:
                continue
            kept_size, done = _copy(text, done, start, kept, kept_size), seen
            if first >= 0:
                kept_size = _copy(_PAUSE, 0, len(_PAUSE), kept, kept_size)
                size = _write_words(text, path, seen, words, _write_words(text, first, suffix, words, words_size))
                if size > words_size:
                    words[size - 1] = words[size] = _NEWLINE
                    words_size = size + 1
        if done:
            kept_size = _copy(text, done, len(text), kept, kept_size)
            rows[count, 0], rows[count, 1], rows[count, 2] = number, kept_size, words_size
            count += 1
    return rows[:count]
