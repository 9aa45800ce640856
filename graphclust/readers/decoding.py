"""Bytes as text."""

import logging

from graphclust.model.errors import InputError, brief

logging.getLogger("bs4.dammit").addHandler(logging.NullHandler())  # It warns of every empty file.


def decode(data: bytes, name: str, encoding: str | None = None) -> tuple[str, tuple[str, ...]]:
    """The text, with \\n for every line end, and a note if its encoding was a guess."""
    if encoding:
        return _with_plain_line_ends(_as_told(data, name, encoding)), ()
    from bs4.dammit import UnicodeDammit

    # Detectors that go by statistics misread short and mostly-ASCII files. This goes by validity, in a fixed order.
    found = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"])
    note = f"Read as {found.original_encoding}; if letters look wrong, give --encoding."
    is_unicode = (found.original_encoding or "utf").startswith("utf")
    return _with_plain_line_ends(found.unicode_markup or ""), () if is_unicode else (note,)


def _as_told(data: bytes, name: str, encoding: str) -> str:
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
