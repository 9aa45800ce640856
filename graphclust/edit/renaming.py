"""Names that a person or a namer gives to clusters."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from graphclust.model.clustering import Clustering, Description
from graphclust.model.errors import InputError, brief
from graphclust.model.hierarchy import Hierarchy
from graphclust.model.names import UNKNOWN, USER, Name, Place

LONGEST_NAME = 500


def checked_name(name: Any) -> str:
    """The name on one line."""
    if not isinstance(name, str) or not name.strip() or len(name) > LONGEST_NAME:
        raise InputError(f"A cluster's name must be text of 1 to {LONGEST_NAME} characters, not {brief(name)}.")
    return " ".join(name.encode(errors="replace").decode().split())


def name_of(about: Description) -> Name:
    return Name(about.name, about.summary, about.named_by)


def new_name(
    hierarchy: Hierarchy, cluster: Any, name: Any, level: int | None, named_by: str | None = USER
) -> dict[Place, Name]:
    """The name also goes to every level at which the same documents are a cluster. A summary stays."""
    at = hierarchy.choose_for(cluster, level)
    places, name = at.recurrences(at.chosen, at.clustering.number_of(cluster)), checked_name(name)
    return {place: Name(name, description_at(hierarchy, place).summary, named_by) for place in places}


def description_at(hierarchy: Hierarchy, place: Place) -> Description:
    return (hierarchy.levels[place[0]].descriptions or ())[place[1]]


def with_names(hierarchy: Hierarchy, names: Mapping[Place, Name]) -> Hierarchy:
    levels = {level for level, _ in names}

    def change(level: int, clustering: Clustering) -> Clustering:
        descriptions = (
            replace(about, **names[level, number]._asdict()) if (level, number) in names else about
            for number, about in enumerate(clustering.descriptions or ())
        )
        return replace(clustering, descriptions=tuple(descriptions)) if level in levels else clustering

    return hierarchy.map(change)


def with_inherited_names(new: Hierarchy, old: Hierarchy) -> Hierarchy:
    """A cluster with the very same documents as an old one takes the name that a user or a namer gave to that."""
    known = {rows: description_at(old, place) for place, rows in _rows_by_place(old).items()}
    names = {
        place: name_of(about)
        for place, rows in _rows_by_place(new).items()
        # A merge that is repeated cannot tell who gave its name, so it says the user did.
        if (about := known.get(rows)) and (about.named_by not in (None, UNKNOWN) or description_at(new, place).named_by)
    }
    return with_names(new, names)


def _rows_by_place(hierarchy: Hierarchy) -> dict[Place, bytes]:
    return {
        (level, number): each.row[end - size : end].tobytes()
        for level, each in enumerate(hierarchy.levels)
        for number, (size, end) in enumerate(zip(each.sizes, each.sizes.cumsum(), strict=True))
    }
