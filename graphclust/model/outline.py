"""Themes and their topics as an indented list, for a terminal or a notebook."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from graphclust.model.hierarchy import Hierarchy, grade_of

_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


class Entry(NamedTuple):
    id: int  # at its own level
    name: str
    size: int
    stability: float | None
    topics: tuple["Entry", ...] = ()  # of a theme, the largest first

    @property
    def details(self) -> str:
        if self.stability is None:
            return f"({self.size:,})"
        return f"({self.size:,}, {grade_of(self.stability)})"


@dataclass(frozen=True, repr=False)
class Outline:
    """It iterates over the themes. In a result of one level they have no topics."""

    themes: tuple[Entry, ...]

    @classmethod
    def of(cls, hierarchy: Hierarchy) -> "Outline":
        def entries(level: int) -> list[Entry]:
            found = hierarchy.levels[level]
            stabilities = (hierarchy.stability_of(level, number) for number in range(found.cluster_count))
            return list(map(Entry, range(found.cluster_count), found.names, found.sizes.tolist(), stabilities))

        if hierarchy.themes == hierarchy.topics:
            return cls(tuple(entries(hierarchy.themes)))
        topics = entries(hierarchy.topics)
        pairs = zip(entries(hierarchy.themes), hierarchy.children(hierarchy.themes), strict=True)
        return cls(tuple(theme._replace(topics=tuple(topics[child] for child in inside)) for theme, inside in pairs))

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.themes)

    def __repr__(self) -> str:
        return "\n".join(self.lines())

    def lines(self, most: int | None = None) -> list[str]:
        """With `most`, each theme shows only so many of its largest topics as keep the whole within so many lines."""
        longest = max((len(theme.topics) for theme in self), default=0)
        fits = (
            cap
            for cap in range(longest, 0, -1)
            if most is None or sum(1 + min(len(theme.topics), cap + 1) for theme in self) <= most
        )
        cap, lines = next(fits, 1), []
        for theme in self:
            shown = theme.topics if len(theme.topics) <= cap + 1 else theme.topics[:cap]
            lines.append(f"{theme.id:>2}  {theme.name} {theme.details}")
            lines += [f"    {topic.id:>4}  {topic.name} {topic.details}" for topic in shown]
            if rest := theme.topics[len(shown) :]:
                lines.append(f"          ... and {len(rest):,} more ({sum(topic.size for topic in rest):,})")
        return [_UNPRINTABLE.sub(" ", line) for line in lines]

    def _repr_html_(self) -> str:
        def item(entry: Entry) -> str:
            # MathJax would read a name between two dollar signs as a formula.
            name = html.escape(entry.name).replace("$", "<span>$</span>")
            inside = f"<ul>{''.join(map(item, entry.topics))}</ul>" if entry.topics else ""
            return f"<li><code>{entry.id}</code> <b>{name}</b> {entry.details}{inside}</li>"

        return f"<ul>{''.join(map(item, self))}</ul>"
