"""Query expansion, so that "covid" finds COVID-19 and "vitamin" finds vitamin D."""

from dataclasses import dataclass

from graphclust.text.coded_terms import heads_of
from graphclust.text.counts import TermCounts
from graphclust.text.tokens import NO_STEM, stems_of
from graphclust.text.words import split_words


@dataclass(frozen=True, eq=False)
class HeadIndex:
    families: dict[str, tuple[int, ...]]  # a head's stem -> its own term, if any, and the coded terms that have it
    counts: TermCounts

    @classmethod
    def of(cls, counts: TermCounts) -> "HeadIndex":
        pairs = [(head, term) for term, spelling in enumerate(counts.spellings) for head in heads_of(spelling)]
        families: dict[str, list[int]] = {}
        for stem, (_, term) in zip(stems_of([head for head, _ in pairs], counts.language), pairs, strict=False):
            if stem != NO_STEM:
                families.setdefault(stem, [counts.column_of[stem]] if stem in counts.column_of else []).append(term)
        return cls({stem: tuple(dict.fromkeys(terms)) for stem, terms in families.items()}, counts)

    def expanded(self, query: str, terms: list[int]) -> list[tuple[int, ...]]:
        """Groups of terms that each count as one: the query's `terms`, and the family of each of its words and heads.

        So for "vitamin d", a text with vitamin D matches two groups, and a text with another vitamin one.
        """
        words = [part for word in split_words([query]).spellings if word for part in (word, *heads_of(word))]
        stems = {*stems_of(words, self.counts.language), *(self.counts.terms[term] for term in terms)}
        own = {stem: (self.counts.column_of[stem],) for stem in stems if stem in self.counts.column_of}
        return [group for stem in sorted(stems) if (group := self.families.get(stem, own.get(stem)))]
