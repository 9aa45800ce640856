"""Ask a namer about the clusters of a finished result, from the leaves up."""

from collections import Counter
from dataclasses import dataclass, field

from graphclust.analysis import Analysis
from graphclust.edit.renaming import description_at
from graphclust.model.names import FUNCTION, UNKNOWN, USER, Name, Place
from graphclust.naming.endpoint import without_key
from graphclust.naming.namer import BadAnswer, ClusterFacts, Namer, NoAnswer, checked_answer, one_line, shortened
from graphclust.runtime import progress
from graphclust.text.cleaning import clean_texts

SNIPPETS, SNIPPET_LENGTH = 4, 300
MAX_RELATIVES = 15
MAX_SILENCES = 3  # in a row, after which the namer is left alone


class NamingWarning(UserWarning):
    """A namer gave some clusters no name, so they keep the ones that they had."""


@dataclass
class NamingReport:
    """What came of asking a namer. It prints as sentences. A place is a level and a cluster's id at it."""

    named: list[Place] = field(default_factory=list)
    kept: list[Place] = field(default_factory=list)  # not asked about: the user or this model has named them
    failed: dict[Place, str] = field(default_factory=dict)  # with the reason

    def __str__(self) -> str:
        total = len(self.named) + len(self.kept) + len(self.failed)
        lines = [f"Named {len(self.named):,} of {total:,} cluster{'' if total == 1 else 's'}."]
        if self.kept:
            lines.append(f"{len(self.kept):,} already had a name from you or from this model.")
        for reason, count in Counter(self.failed.values()).most_common():
            lines.append(f"{count:,} kept {'its name' if count == 1 else 'their names'}, because {reason}.")
        return "\n".join(lines)


class Asking:
    """`names` grows with each answer, so that an interruption loses none."""

    def __init__(self, analysis: Analysis, namer: Namer, again: bool):
        self.hierarchy, self.documents, self.namer = analysis.hierarchy, analysis.documents, namer
        self.named_by: str = getattr(namer, "named_by", FUNCTION)
        self.final = {USER} if again or self.named_by == FUNCTION else {USER, self.named_by}
        self.names: dict[Place, Name] = {}
        self.report = NamingReport()

    def run(self) -> None:
        wanted, silences = self._wanted(), 0
        if wanted and (destination := getattr(self.namer, "destination", None)):
            progress.remark(
                f"Sending to {destination}: for each of {len(wanted):,} clusters, its size and keywords, the first "
                f"{SNIPPET_LENGTH} characters of {SNIPPETS} documents, and the names of its siblings and children."
            )
        with progress.step("Asking for names") as advance:
            for done, place in enumerate(wanted):
                advance(done / len(wanted))
                if silences == MAX_SILENCES:
                    self.report.failed[place] = f"asking stopped after {MAX_SILENCES} failures in a row"
                else:
                    silences = 0 if self._ask(place) else silences + 1

    def _wanted(self) -> list[Place]:
        """The clusters to ask about, the finest first. One that recurs at another level is asked about once."""
        hierarchy, wanted = self.hierarchy, []
        seen: set[Place] = set()
        for level in sorted({hierarchy.themes, hierarchy.topics, hierarchy.chosen}, reverse=True):
            for number, about in enumerate(hierarchy.levels[level].descriptions or ()):
                if (place := (level, number)) in seen:
                    continue
                seen.update(hierarchy.recurrences(*place))
                if about.named_by in self.final:
                    self.report.kept.append(place)
                elif about.named_by == UNKNOWN:
                    self.report.failed[place] = "an earlier graphclust did not record which are yours; name a repeat"
                elif not self.documents.has_text:
                    self.report.failed[place] = "the input is only a graph, with no words"
                else:
                    wanted.append(place)
        return wanted

    def _ask(self, place: Place) -> bool:
        """Whether an answer came, good or bad."""
        siblings = self._siblings(place)
        facts = self._facts(place, siblings)
        try:
            name, summary = checked_answer(self.namer(facts))
            if name.casefold() in map(str.casefold, siblings):
                raise BadAnswer("the name was already that of a sibling")
        except (BadAnswer, NoAnswer) as error:
            self.report.failed[place] = str(error)
            return isinstance(error, BadAnswer)
        except Exception as error:  # A user's function may call any service.
            self.report.failed[place] = f"the namer raised {shortened(one_line(without_key(repr(error))), 160)}"
            return False
        for same in self.hierarchy.recurrences(*place):
            if description_at(self.hierarchy, same).named_by != USER:
                self.names[same] = Name(name, summary, self.named_by)
        self.report.named.append(place)
        return True

    def _facts(self, place: Place, siblings: list[str]) -> ClusterFacts:
        (level, number), about = place, description_at(self.hierarchy, place)
        texts = clean_texts([self.documents.texts[row] for row in about.representatives[:SNIPPETS]]).own
        children = self.hierarchy.children(level)[number]
        return ClusterFacts(
            name=about.name,
            size=int(self.hierarchy.levels[level].sizes[number]),
            keywords=tuple(about.keywords),
            snippets=tuple(shortened(one_line(text), SNIPPET_LENGTH) for text in texts),
            siblings=tuple(siblings[:MAX_RELATIVES]),
            children=tuple(self._name((level + 1, child)) for child in children[:MAX_RELATIVES] if len(children) > 1),
        )

    def _siblings(self, place: Place) -> list[str]:
        """Themes are all shown side by side, whatever lies above them."""
        level, number = place
        parents = self.hierarchy.parents[level].tolist()
        return [
            self._name((level, other))
            for other, parent in enumerate(parents)
            if other != number and (parent == parents[number] or level <= self.hierarchy.themes)
        ]

    def _name(self, place: Place) -> str:
        return (self.names.get(place) or description_at(self.hierarchy, place)).name
