"""BibTeX files, with LaTeX's accents and escapes turned into the characters that they stand for."""

import logging
import re
from functools import lru_cache
from typing import Any

from pylatexenc.latex2text import LatexNodes2Text

from graphclust.model.errors import InputError
from graphclust.readers.formats import Format, register
from graphclust.readers.formats._literature import literature_records
from graphclust.readers.records import File, Records

_OPENING = r"(?m)^\s?@[A-Za-z]+ ?(?:\{|\(\S+,)"
_COLUMNS = {"author": "authors"}
_VERBATIM = ("url", "doi", "file", "eprint")
# Abstracts are seldom valid LaTeX (a bare % would hide the rest), so macros are converted one by one.
_ACCENTED = r"""\\(?:[`'^"~=.]|[Hbcdkruv](?![a-zA-Z]) ?)(?:\{\\?[a-zA-Z]\}|\\?[a-zA-Z])"""
_MARKUP = re.compile(rf"({_ACCENTED})|\\([a-zA-Z]+)( ?)|\\(.)|[{{}}]")
_LATEX = LatexNodes2Text()
_SILENT = logging.NullHandler()


def read_bibtex(file: File) -> Records:
    import bibtexparser  # Late: it takes 14 ms.
    from bibtexparser import middlewares, model

    logging.getLogger("bibtexparser").addHandler(_SILENT)  # We report its failures ourselves.
    entries = []
    for block in bibtexparser.parse_string(file.text).blocks:
        found: Any = block
        if isinstance(block, model.ParsingFailedBlock):
            found = block.ignore_error_block  # Repeated keys and fields are common, and lose nothing.
            if found is None:
                line = (block.start_line or 0) + 1
                raise InputError(
                    f"The entry at line {line:,} of {file.name} has no key, or a brace or comma is missing."
                )
            found = middlewares.RemoveEnclosingMiddleware().transform(bibtexparser.Library([found])).blocks[0]
        if isinstance(found, model.Entry):
            entries.append(_fields(found))
    return literature_records(entries, file.name)


def _fields(entry: Any) -> dict[str, str]:
    fields = {"key": entry.key.strip(), "entry_type": entry.entry_type}
    for field in entry.fields:
        column = _COLUMNS.get(field.key.lower(), field.key.lower())
        value = " ".join(str(field.value).split())
        value = value if column in _VERBATIM else _MARKUP.sub(_as_characters, value)
        column = "sort_key" if column == "key" else column
        fields[column] = f"{fields[column]}; {value}" if fields.get(column, value) != value else value
    return fields


def _as_characters(markup: re.Match[str]) -> str:
    accented, macro, space, escaped = markup.groups()
    if accented:
        return _letter(accented)
    if macro:
        symbol = _symbol(macro)
        return symbol if symbol.isalpha() and ord(symbol[0]) < 0x250 else symbol + space  # as in Stra\ss e
    return (escaped if escaped in "%&$#_{} " else " " if escaped in "\\,;" else "") if escaped else ""


@lru_cache(4096)
def _letter(accented: str) -> str:
    return _LATEX.latex_to_text(accented)


@lru_cache(4096)
def _symbol(macro: str) -> str:
    """What a macro stands for. One that only formats its argument leaves nothing."""
    symbol = getattr(_LATEX.latex_context.get_macro_spec(macro), "simplify_repl", None)
    return symbol if isinstance(symbol, str) and "%" not in symbol else ""


register(Format("bibtex", read_bibtex, suffixes=(".bib", ".bibtex"), opening=_OPENING))
