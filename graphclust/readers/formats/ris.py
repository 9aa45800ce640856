"""RIS, the export of most literature databases and reference managers."""

from graphclust.readers.formats import register
from graphclust.readers.formats._literature import DASH, SPACE, Tagged

RIS = Tagged(
    "TY ",
    rf"([A-Z][A-Z0-9]){SPACE}{{1,2}}{DASH}(?:{SPACE}|$)",
    {
        "title": "TI T1 CT BT ST",
        "abstract": "AB N2",
        "authors": "AU A1",
        "year": "PY Y1",
        "journal": "JF T2 JO JA",
        "keywords": "KW",
        "doi": "DO",
        "record_id": "ID",
        "accession_number": "AN",
    },
)

register(RIS.as_format("ris", ".ris"))
