"""The wording of answers that say nothing: "Nope", "No comment", "Nothing to add at this time"."""

import re

from graphclust.text.language import stop_words

_MAX_VAGUE_WORDS, _MAX_WORDS = 3, 8


def _words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


_NEGATIONS = _words(
    "no not t never cannot cant dont doesnt wont nothing none nil sin sans pas rien nicht nichts kein keine não sem non"
    " nessun niet geen"
)
_ANSWERS = _words(
    "none nothing nil nope nah na n idk dunno dont unsure unknown yes yeah yep ok okay fine good great excellent"
    " satisfied thanks thank really else everything nada ninguno ninguna rien ras nichts niente nulla nenhum niets nvt"
)
# These say nothing only when they are denied.
_DENIED = _words(
    "comment comments issue issues problem problems complaint complaints concern concerns suggestion suggestions"
    " feedback idea ideas opinion answer remarks question questions change changes thoughts clue sure know think"
    " applicable bad particular special specific further additional much comentario comentarios comentários"
    " commentaire commentaires kommentar ahnung weiß sais sé sei commento commentaar idee"
)
_FILLER = re.compile(
    r"\b(?:to (?:add|say|report|mention|note|share)|at (?:this|the) (?:time|moment|point|stage)|at present"
    r"|so far|right now|comes to mind)\b"
)
_WORD = re.compile(r"[^\W_]+")


def says_nothing(text: str, is_vague: bool) -> bool:
    """Whether a text has only the words of non-answers, or a few vague ones. "Not working" is neither."""
    length = len(text.split(maxsplit=_MAX_WORDS))
    if length > _MAX_WORDS:
        return False
    words = set(_WORD.findall(_FILLER.sub(" ", text.lower())))
    rest = words - stop_words("en") - _ANSWERS
    if words & _NEGATIONS:
        return rest <= _NEGATIONS | _DENIED
    return not rest or (is_vague and length <= _MAX_VAGUE_WORDS)
