"""Bytes as text."""

import codecs
from collections.abc import Iterator
from contextlib import suppress

import charset_normalizer

from graphclust.model.errors import InputError, brief

_BYTE_ORDER_MARKS = {  # UTF-32 is first, since its little-endian mark starts with that of UTF-16.
    codecs.BOM_UTF32_LE: "utf-32le",
    codecs.BOM_UTF32_BE: "utf-32be",
    codecs.BOM_UTF16_LE: "utf-16le",
    codecs.BOM_UTF16_BE: "utf-16be",
    codecs.BOM_UTF8: "utf-8",
    b"": "utf-8",
}


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The text, with \\n for every line end, and a note if its encoding was a guess."""
    if encoding:
        return _with_plain_line_ends(_decode_as(data, name, encoding)), ()
    mark, marked = next(each for each in _BYTE_ORDER_MARKS.items() if data.startswith(each[0]))
    data = data.removeprefix(mark)
    for tried in _candidates(data, marked):
        with suppress(UnicodeDecodeError, LookupError):
            note = f"Read as {tried}; if letters look wrong, give --encoding."
            return _with_plain_line_ends(data.decode(tried)), () if tried.startswith("utf") else (note,)
    return _with_plain_line_ends(data.decode(marked, "replace")), ()


def _candidates(data: bytes, marked: str) -> Iterator[str]:
    """A statistical guess comes last, because it misreads short and mostly-ASCII files."""
    yield from dict.fromkeys((marked, "utf-8", "windows-1252"))
    if guess := charset_normalizer.detect(data)["encoding"]:
        yield guess.lower()


def _decode_as(data: bytes, name: str, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise InputError(f"There is no encoding {brief(encoding)}; use a name such as utf-8 or cp1251.") from None
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise InputError(f"Line {line:,} of {name} is not valid {encoding}.") from None


def _with_plain_line_ends(text: str) -> str:
    text = text.removeprefix("\ufeff")
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text
