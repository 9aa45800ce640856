"""Web of Science plain text."""

import pyarrow as pa

from graphclust.readers import names
from graphclust.readers.formats import register
from graphclust.readers.formats._literature import SPACE, Tagged

WEB_OF_SCIENCE = Tagged(
    "PT [A-Z] *$",
    rf"([A-Z][A-Z0-9])(?:{SPACE}|$)",
    {
        "ut": "UT",
        "title": "TI",
        "abstract": "AB",
        "authors": "AU",
        "year": "PY",
        "journal": "SO",
        "keywords": "DE",
        "keywords_plus": "ID",
        "doi": "DI",
    },
    wrapped=("ut", "title", "abstract", "year", "journal", "keywords", "keywords_plus", "doi"),
)


def with_field_names(table: pa.Table) -> pa.Table:
    """A tabbed Web of Science export with the columns of a plain one. Any other table as it is."""
    tags = [name.upper() for name in table.column_names]
    if not {"PT", "TI"} <= set(tags):
        return table
    column_of = {tag: column for column, tag in WEB_OF_SCIENCE.fields.items()}
    return table.rename_columns(names.distinct(column_of.get(tag, tag) for tag in tags))


register(WEB_OF_SCIENCE.as_format("wos", ".ciw", ".isi"))
