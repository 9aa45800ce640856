"""The names of a table's columns."""

from collections.abc import Sequence


def distinct_names(names: Sequence[str]) -> list[str]:
    """A name that an earlier one has, in any letter case, gets the first free ending of _1, _2, ..."""
    taken, seen, distinct = {name.casefold() for name in names}, set(), []
    for name in names:
        if name.casefold() in seen:
            name = next(new for n in range(1, len(names) + 1) if (new := f"{name}_{n}").casefold() not in taken)
            taken.add(name.casefold())
        seen.add(name.casefold())
        distinct.append(name)
    return distinct
