"""The negation that belongs to a phrase, so that "not delivered" is never shortened to "delivered".

As in NegEx (Chapman and others, 2001), a listed cue negates the words within a short window.
"""

from functools import cache
from itertools import repeat

import numpy as np

from graphclust.runtime.kernels import inlined_kernel, kernel
from graphclust.text.words import PAUSE, Words

_PRECEDES, _FOLLOWS, _FILLER, _CONTRACTED, _PHRASAL_VERB, _PARTICLE = 1, 2, 4, 8, 16, 32
_WORDS = {
    _PRECEDES: "no not non never cannot without unable neither nor cant dont doesnt didnt wont isnt wasnt hasnt havent"
    " nicht kein keine keinen keinem keiner keines nie niemals ohne ne pas jamais sans aucun aucune nunca ningún"
    " ninguna não nenhum nenhuma senza nessun nessuna nessuno niet geen nooit zonder inte ikke ingen inget aldrig aldri"
    " utan uden uten bez brak nigdy není fără nélkül ilman не нет ни без никогда δεν χωρίς"
    " لا لم لن ليس بدون",
    _FOLLOWS: "nicht nie pas jamais niet nooit inte ikke aldrig aldri nélkül değil yok",
    _FILLER: "t a an the any my be been being get getting yet even always really longer able to"
    " actually ever quite very fully properly correctly completely successfully currently significantly automatically"
    " mehr ganz de d l le la est été encore se me ha he han sido lo è ho stato foi meer",
    # These negate only before an apostrophe.
    _CONTRACTED: "can don doesn didn won isn aren wasn weren hasn haven hadn couldn wouldn shouldn ain n",
    _PHRASAL_VERB: "log logging sign signing",
    _PARTICLE: "in out up on",
}
_ONLY_IN = {"es": "sin ni", "pt": "sem nem", "it": "mai", "ro": "nu", "fi": "ei", "et": "ei", "hu": "nem", "sv": "ej"}
_WINDOW = 3  # words before the phrase


def negation_roles(words: Words, language: str) -> np.ndarray:
    """For each word, the bits that `negated_span` reads."""
    roles = np.frombuffer(bytearray(map(_roles_by_spelling(language).get, words.spellings, repeat(0))), np.uint8)
    for word in (roles == _CONTRACTED).nonzero()[0].tolist():
        roles[word] = _PRECEDES if words.joints[word] in ("'", "\u2019") else 0
    return roles


@cache
def _roles_by_spelling(language: str) -> dict[str, int]:
    roles: dict[str, int] = {}
    for role, listed in [*_WORDS.items(), (_PRECEDES, _ONLY_IN.get(language, ""))]:
        for word in listed.split():
            for spelling in (word, word.capitalize(), word.upper()):
                roles[spelling] = roles.get(spelling, 0) | role
    return roles


@inlined_kernel
def negated_span(sequence: np.ndarray, roles: np.ndarray, start: int, stop: int) -> tuple[int, int]:
    """A span of words, widened to take in its negation. It is the same span if there is none."""
    cue = start - 1  # Before the first text, this wraps round to the pause that ends the last.
    while start - cue < _WINDOW and roles[sequence[cue]] == _FILLER:
        cue -= 1
    if roles[sequence[cue]] & _PRECEDES:
        start = cue
    last, following = roles[sequence[stop - 1]], roles[sequence[stop]]
    is_cut_short = last == _PRECEDES and sequence[stop] != PAUSE  # "never", without "arrived"
    has_particle = roles[sequence[start]] & _PRECEDES and last == _PHRASAL_VERB and following == _PARTICLE
    return start, stop + 1 if following & _FOLLOWS or is_cut_short or has_particle else stop


@kernel
def usual_negation(sequence: np.ndarray, roles: np.ndarray, starts: np.ndarray, length: int) -> tuple[int, int]:
    """The shortest negated span of a phrase, if at least half of its occurrences are negated; else (0, 0)."""
    negated = best_start = best_stop = 0
    for at in starts:
        start, stop = negated_span(sequence, roles, np.int64(at), at + length)
        if stop - start > length:
            negated += 1
            if negated == 1 or stop - start < best_stop - best_start:
                best_start, best_stop = start, stop
    return (best_start, best_stop) if 2 * negated >= len(starts) else (0, 0)
