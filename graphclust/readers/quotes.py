"""Quotes that break the rules of CSV. Parsers would drop them in silence, or swallow the rows after them."""

import re

from graphclust.model.errors import InputError


def valid_quoting(separator: str, spaced: bool, one_line_a_row: bool = False) -> re.Pattern[str]:
    """A pattern that matches up to the first cell that opens a quote and does not end with it."""
    ends = re.escape(separator) + r"\n"
    inside = r'[^"\n]*+' if one_line_a_row else '[^"]*+'
    quoted_cell = rf'"{inside}(?:""{inside})*+" *+(?![^{ends}])'
    within_a_cell = rf"(?<=[^{ends}])" + (rf"(?<![{ends}] )" if spaced else "") + '"'
    return re.compile(rf'(?:[^"]*+(?:{within_a_cell}|{quoted_cell}))*+[^"]*+')


def end_of(pattern: re.Pattern[str], text: str, start: int) -> int:
    found = pattern.match(text, start)
    return found.end() if found else start


def with_quotes_escaped(
    text: str, start: int, separator: str, spaced: bool, width: int, name: str
) -> tuple[str, tuple[str, ...]]:
    """IEEE Xplore, among others, does not double a quote inside a cell.

    Such quotes are taken as part of the text if their line then has exactly the header's width.
    """
    valid, between = valid_quoting(separator, spaced), re.escape(separator)
    cell = re.compile(rf'{between}(?:"(.*?)"(?={between}(?! )|$)|([^{between}]*))')
    pieces, lines, line, done = [], [], 1, 0
    while (stray := end_of(valid, text, max(start, done))) < len(text):
        first, last = text.rfind("\n", 0, stray) + 1, (text.find("\n", stray) + 1 or len(text) + 1) - 1
        line += text.count("\n", done, first)
        row = text[first:last]
        cells = [quoted.replace('""', '"') or bare for quoted, bare in cell.findall(separator + row)]
        if len(cells) != width or (row.count('"') % 2 and not row.endswith(('"', separator))):
            raise InputError(
                f"Line {line:,} of {name} opens a quote that does not close at the end of its cell; "
                "inside a quoted cell, write a quote twice."
            )
        pieces += [text[done:first], separator.join('"' + each.replace('"', '""') + '"' for each in cells)]
        lines.append(line)
        done = last
    if not lines:
        return text, ()
    note = f"Rows with stray quotes, which were kept as text: {len(lines):,}, from line {lines[0]:,}."
    return "".join([*pieces, text[done:]]), (note,)
