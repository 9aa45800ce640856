"""Cut texts into words, in any script.

A kernel cuts the bytes into pieces at ASCII spaces and punctuation, and Arrow numbers the pieces. Only the
distinct ones that go beyond ASCII then pass through the slower Unicode rules, however long the texts are.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

from graphclust.model.errors import InputError
from graphclust.model.ragged import offsets_of, tally
from graphclust.runtime.kernels import in_parallel, kernel
from graphclust.text.coded_terms import (
    END_OF_TEXT,
    IS_WORD_BYTE,
    LETTER_NAMES,
    SEPARATOR,
    cased_letter,
    coded_span,
    may_be_mark,
)

PAUSE = 0  # The word number of punctuation. No phrase runs across it.

_BATCH_CHARACTERS = 4_000_000
_JOINERS = "-'_"
_IS_JOINER = np.array([chr(byte) in _JOINERS for byte in range(256)])
_PLUS, _HASH, _SPACE, _NEWLINE, _FULL_STOP = b"+# \n."
_JOINT_OF_LAST_BYTE = bytes(byte if _IS_JOINER[byte] else _SPACE for byte in range(256))
_WITHOUT_JOINER = pc.TrimOptions(_JOINERS)
# Typographic signs would hide a coded term from the kernel, which knows only those of ASCII.
_PLAIN_SIGNS = {"\u2010": "-", "\u2011": "-", "\u00a0": " "} | dict.fromkeys("“”„«»—…", '"')

_UNSPACED_SCRIPTS = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_UNSPACED = regex.compile(f"[{_UNSPACED_SCRIPTS}]")
_WORD_OR_PAUSE = regex.compile(
    r"([\p{L}\p{N}][\p{L}\p{M}\p{N}\u00ad\u200c\u200d+#]*)"  # a word
    r"([\u2019\u2010\u2011](?=[\p{L}\p{N}]))?"  # the curly apostrophe or hyphen that ties it to the next
    r"|[^\p{L}\p{N}\s]+"
)


@dataclass(frozen=True, eq=False)
class Words:
    """Texts as runs of word numbers. Each text ends with a PAUSE."""

    spellings: list[str]  # word -> its letters as they were typed. A coded term is one word.
    joints: list[str]  # word -> what came between it and the next: a space, a hyphen, nothing...
    sequence: np.ndarray
    offsets: np.ndarray  # text -> where it starts in `sequence`

    def phrase(self, start: int, stop: int) -> str:
        """A stretch of `sequence`, as the text has it."""
        *leading, last = self.sequence[start:stop].tolist()
        return "".join(self.spellings[word] + self.joints[word] for word in leading) + self.spellings[last]


def split_words(texts: Sequence[str]) -> Words:
    pieces, piece_sequence = _numbered_pieces(texts)
    ends, letters = np.frombuffer(pieces.buffers()[1], np.int32, len(pieces) + 1), pieces.buffers()[2]

    # A plain piece is a word under its own number. The words of the others are numbered after those.
    spellings: list[str] = pc.call_function("ascii_rtrim", [pieces], _WITHOUT_JOINER).to_pylist()
    data = np.frombuffer(letters, np.uint8, ends[-1])
    joints = list(data[ends[1:] - 1].tobytes().translate(_JOINT_OF_LAST_BYTE).decode())
    beyond_ascii = dict.fromkeys((ends.searchsorted((data > 127).nonzero()[0], "right") - 1).tolist())
    compound = [piece for piece in beyond_ascii if not spellings[piece].isalnum() or _UNSPACED.search(spellings[piece])]
    compound = [piece for piece in compound if not SEPARATOR.search(spellings[piece])]
    spellings[:2] = "", ""
    word_counts = np.ones(len(pieces), np.int64)
    number: dict[tuple[str, str], int] = {("", " "): PAUSE}
    compound_words = [PAUSE]  # for piece 1, which is punctuation
    for piece in compound:
        parts = _split_piece(spellings[piece], joints[piece])
        spellings[piece], word_counts[piece] = "", len(parts)
        for part in parts:
            if part not in number:
                number[part] = len(spellings)
                spellings.append(part[0])
                joints.append(part[1])
            compound_words.append(number[part])
    is_compound = np.zeros(len(pieces), bool)
    is_compound[[1, *compound]] = True
    piece_words = np.repeat(np.arange(len(pieces), dtype=np.int32), word_counts)
    piece_words[np.repeat(is_compound, word_counts)] = compound_words

    sequence = np.empty(tally(piece_sequence, len(pieces)) @ word_counts, np.int32)
    offsets = np.zeros(len(texts) + 1, np.int64)
    _spell_out(piece_sequence, offsets_of(word_counts), piece_words, sequence, offsets)
    return Words(spellings, joints, sequence, offsets)


def _numbered_pieces(texts: Sequence[str]) -> tuple[pa.StringArray, np.ndarray]:
    """The distinct pieces, and the number of each piece of the texts in turn."""
    if sum(map(len, texts)) < _BATCH_CHARACTERS:
        whole = _cut_pieces(texts)
        return whole.dictionary, np.from_dlpack(whole.indices)[2:].copy()
    ends = np.cumsum(np.fromiter(map(len, texts), np.int64, len(texts))) // _BATCH_CHARACTERS
    cuts = [0, *(np.flatnonzero(np.diff(ends)) + 1).tolist(), len(texts)]
    batches = in_parallel(_cut_pieces, [texts[start:stop] for start, stop in pairwise(cuts)])
    unified = pa.concat_arrays([batch.dictionary for batch in batches]).dictionary_encode()
    numbers, sequence = np.from_dlpack(unified.indices), np.empty(sum(len(batch) - 2 for batch in batches), np.int32)
    filled = 0
    while batches:  # Each is let go once it is copied.
        batch = batches.pop(0)
        sequence[filled : filled + len(batch) - 2] = numbers[np.from_dlpack(batch.indices)[2:].view(np.int32)]
        numbers, filled = numbers[len(batch.dictionary) :], filled + len(batch) - 2
    pa.default_memory_pool().release_unused()
    return unified.dictionary, sequence


def _cut_pieces(texts: Sequence[str]) -> pa.DictionaryArray:
    try:
        data = bytes([END_OF_TEXT]).join(
            [*((text if text.isascii() else _plain(text)).encode() for text in texts), b""]
        )
    except UnicodeEncodeError as error:
        broken = error.object[max(error.start - 20, 0) : error.end]
        raise InputError(f"A text holds half of a Unicode character, at the end of {broken!a}.") from None
    letters, ends = np.empty(len(data) + 2, np.uint8), np.empty(len(data) + 3, np.int32)
    # These two come first, so that the end of a text is always piece 0 and punctuation piece 1.
    letters[:2], ends[:3] = (_NEWLINE, _FULL_STOP), (0, 1, 2)
    count = _cut(np.frombuffer(data, np.uint8), letters, ends)
    buffers = [None, pa.py_buffer(ends), pa.py_buffer(letters)]
    return pa.Array.from_buffers(pa.string(), count, buffers).dictionary_encode()


def _plain(text: str) -> str:
    for sign, plain in _PLAIN_SIGNS.items():
        text = text.replace(sign, plain)
    return text


def _split_piece(piece: str, last_joint: str) -> list[tuple[str, str]]:
    """The (spelling, joint) of each word in a piece. Punctuation has no spelling."""
    parts = []
    for word, joint in _WORD_OR_PAUSE.findall(piece):
        if _UNSPACED.search(word):
            from icu4py.breakers import WordBreaker

            *leading, word = WordBreaker(word, "en")  # ICU picks its dictionary by script, not by locale.
            parts += [(segment, "") for segment in leading]
        elif word in LETTER_NAMES:  # as in °C
            word = word.lower()
        parts.append((word, joint or " "))
    if parts and parts[-1][0]:
        parts[-1] = (parts[-1][0], last_joint)
    return parts


@kernel
def _cut(data: np.ndarray, letters: np.ndarray, ends: np.ndarray) -> int:
    """Append each piece to `letters`: a word with its joiner, a full stop for a pause, a newline for an end."""
    count = filled = 2
    position = line_breaks = coded_until = 0
    while position < len(data):
        byte = data[position]
        if IS_WORD_BYTE[byte]:
            start = position
            while IS_WORD_BYTE[byte]:
                letters[filled] = byte
                filled, position = filled + 1, position + 1
                byte = data[position]
            if may_be_mark(data[start - 1], data[start], position - start) and byte != _PLUS and byte != _HASH:
                first, last = coded_span(data, start, position)
                if last - first > position - start and first >= coded_until:
                    count -= _pieces_between(data, first, start)
                    filled = ends[count]
                    for at in range(first, last):
                        letters[filled] = data[at]
                        filled += 1
                    position, coded_until, byte = last, last, data[last]
                elif position - start == 1:
                    letters[filled - 1] = cased_letter(data, start)
            kept = 0  # What follows and belongs to the word: a joiner, or the signs of "C++" and "C#".
            if _IS_JOINER[byte]:
                kept = 1 if IS_WORD_BYTE[data[position + 1]] else 0
            elif byte == _HASH:
                kept = 0 if IS_WORD_BYTE[data[position + 1]] or filled - ends[count] > 1 else 1
            elif byte == _PLUS and data[position + 1] == _PLUS:
                kept = 2
            for _ in range(kept):
                letters[filled] = data[position]
                filled, position = filled + 1, position + 1
            line_breaks = 0
        else:
            position += 1
            line_breaks += byte == _NEWLINE
            is_pause = byte > _SPACE or line_breaks > 1
            if byte != END_OF_TEXT and (not is_pause or letters[filled - 1] == _FULL_STOP):
                continue
            letters[filled] = _NEWLINE if byte == END_OF_TEXT else _FULL_STOP
            filled += 1
        count += 1
        ends[count] = filled
    return count


@kernel
def _pieces_between(data: np.ndarray, first: int, mark: int) -> int:
    """How many pieces were cut from the part of a coded term that comes before its mark."""
    if data[first] == _FULL_STOP:  # The dot of .NET is a piece only if no other punctuation came before it.
        return int(data[first - 1] == _SPACE and IS_WORD_BYTE[data[first - 2]])
    pieces = 0
    for byte in data[first:mark]:
        pieces += (not IS_WORD_BYTE[byte]) + (byte == _FULL_STOP)
    return pieces


@kernel
def _spell_out(
    pieces: np.ndarray, starts: np.ndarray, words: np.ndarray, sequence: np.ndarray, offsets: np.ndarray
) -> None:
    length = texts = 0
    for piece in pieces:
        for slot in range(starts[piece], starts[piece + 1]):
            sequence[length] = words[slot]
            length += 1
        if piece == PAUSE:
            texts += 1
            offsets[texts] = length
