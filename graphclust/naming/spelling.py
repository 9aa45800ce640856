"""How a stretch of the texts is written in a name."""

from collections.abc import Iterable

from graphclust.text.tokens import NO_TERM, Tokens

_LONGEST_ACRONYM = 4


def is_full_name(tokens: Tokens, start: int, stop: int) -> bool:
    """Whether a phrase has several words, which the collection always capitalises, as it does an author's."""
    if stop - start == 1:
        return False
    terms = tokens.word_term[tokens.words.sequence[start:stop]].tolist()
    return all(term != NO_TERM and tokens.spellings[term].istitle() for term in terms)


def spelled(tokens: Tokens, start: int, stop: int) -> str:
    """A phrase as its text has it. If that shouts it, each word gets its usual case."""
    phrase = tokens.words.phrase(start, stop)
    if not phrase.isupper():
        return phrase
    words, spellings = tokens.words.sequence[start:stop].tolist(), tokens.words.spellings
    if all(len(spellings[word]) <= _LONGEST_ACRONYM for word in words):
        return phrase
    joints = [*(tokens.words.joints[word] for word in words[:-1]), ""]
    usual = ["" if term == NO_TERM else tokens.spellings[term] for term in tokens.word_term[words]]
    return "".join(
        _cased_like(spellings[word], like) + joint for word, like, joint in zip(words, usual, joints, strict=True)
    )


def _cased_like(word: str, usual: str) -> str:
    if word == usual.upper():
        return usual
    return word.lower() if usual == usual.lower() else word.title() if usual.istitle() else word


def language_at(tokens: Tokens, position: int) -> str:
    if len(tokens.languages) == 1:
        return tokens.language
    return tokens.languages[tokens.text_language[tokens.words.offsets.searchsorted(position, "right") - 1]]


def terms_in(tokens: Tokens, spans: Iterable[tuple[int, int]]) -> frozenset[int]:
    words = [word for start, stop in spans for word in tokens.words.sequence[start:stop]]
    return frozenset(tokens.word_term[words].tolist()) - {NO_TERM}
