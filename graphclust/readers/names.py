"""What columns are usually called. Names are compared without case, spaces or punctuation."""

from collections.abc import Iterable, Sequence

from graphclust.model.errors import InputError, brief

_MAX_LISTED = 30


def plain(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold())) or name.strip()


def _names(listed: str) -> tuple[str, ...]:
    return tuple(map(plain, listed.split(",")))


ABSTRACTS = _names("abstract, abstract note, abstract text")
BODIES = _names(
    "body, content, contents, description, message, full text, document, comment, comments, review, snippet, "
    "sentence, tweet, feedback, narrative, texte, texto"
)
TITLES = _names("title, document title, article title, item title, primary title, headline, summary, subject")
# In order of preference. Only `id` is taken on its name alone; the others must also be complete and distinct.
IDS = _names(
    "id, doc id, document id, pmid, eid, ut, UT (Unique WOS ID), key, issue key, uid, uuid, record id, "
    "accession number, doi, item doi"
)
CLASSES = _names("label, labels, class, classes, category, categories, topic, topics, target, cluster, tag, tags")
LITERATURE = _names("doi, item doi, pmid, eid, authors, journal, source title")
KNOWN = frozenset(("text", "source", "weight", "year", *ABSTRACTS, *BODIES, *TITLES, *IDS, *CLASSES, *LITERATURE))


def find(wanted: object, names: Sequence[str], where: str, kind: str = "column") -> str:
    """The name that the user means: the same, or else the only one that differs in case or spacing alone."""
    if str(wanted) in names:
        return str(wanted)
    alike = [name for name in names if plain(name) == plain(str(wanted))]
    if len(alike) != 1:
        raise InputError(f"There is no {kind} {brief(wanted)} in {where}; it has {listing(names)}.")
    return alike[0]


def listing(names: Sequence[str], limit: int = _MAX_LISTED) -> str:
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(brief(name, 100) for name in names[:limit]) + more


def distinct(header: Iterable[object]) -> list[str]:
    """A name for every column, without stray spaces, and no two alike."""
    names: dict[str, None] = {}
    for index, cell in enumerate(header, 1):
        name = base = " ".join(str(cell).split()) or f"column{index}"
        copy = 1
        while name in names:
            copy += 1
            name = f"{base}_{copy}"
        names[name] = None
    return list(names)
