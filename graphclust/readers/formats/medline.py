"""MEDLINE, the export of PubMed."""

from graphclust.readers.formats import register
from graphclust.readers.formats._literature import DASH, SPACE, Tagged

MEDLINE = Tagged(
    "PMID",
    rf"(?=.{{4}}{DASH})([A-Z]{{2,4}}){SPACE}*{DASH}(?:{SPACE}|$)",
    {
        "pmid": "PMID",
        "title": "TI BTI TT",
        "abstract": "AB OAB",
        "authors": "FAU AU",
        "year": "DP",
        "journal": "JT TA",
        "keywords": "OT",
        "mesh": "MH",
    },
    continuation=r"(?<! ) *\n {6}",
    has_one_title=True,
)

register(MEDLINE.as_format("medline", ".nbib", ".medline"))
