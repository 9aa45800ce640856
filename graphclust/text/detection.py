"""Which languages a collection is in, and which of them each text is in, by common words and alphabets.

Each distinct word of a text votes for the languages that have it as a stop word, and if it goes beyond ASCII also for
those whose alphabets can spell it. Sets of languages are bit masks.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import repeat

import numpy as np

from graphclust.model.ragged import evenly_spaced, offsets_of, spans
from graphclust.runtime.kernels import kernel
from graphclust.text.language import LANGUAGES, fold, listed_stop_words
from graphclust.text.words import PAUSE, Words

_CODES = tuple(dict.fromkeys(("en", "zh", "ru", "es", "de", "fr", *LANGUAGES)))  # The earlier one wins a tie.
_ACCENTED_LETTERS = {
    "ca": "àçèéíïòóúü", "cs": "áčďéěíňóřšťúůýž", "da": "åæéø", "de": "äöü", "es": "áéíñóúü", "et": "äõöšüž",
    "eu": "ñ", "fi": "äö", "fr": "àâçèéêëîïôœùû", "ga": "áéíóú", "hu": "áéíóöőúüű", "it": "àèéìòù",
    "lt": "ąčėęįšūųž", "nl": "éëï", "no": "åæéø", "pl": "ąćęłńóśźż", "pt": "àáâãçéêíóôõú", "ro": "âăîşșţț",
    "sv": "åäéö", "tr": "âçğıöşü\u0307", "vi": "àáâãèéêìíòóôõùúýăđĩũơưạ-ỹ",
}  # fmt: skip
_OTHER_SCRIPTS = {
    "ar": "\u0621-\u0652", "el": "\u0370-\u03ff\u1f00-\u1fff", "he": "\u0591-\u05f4", "hi": "\u0900-\u097f",
    "fa": "\u0621-\u0628\u062a-\u0652پچژکگیۀ\u200c", "hy": "\u0561-\u0587", "ja": "\u3005\u3041-\u30ff\u4e00-\u9fff",
    "ko": "\uac00-\ud7a3", "ru": "а-яё", "th": "\u0e01-\u0e4e", "uk": "а-щьюяєіїґ", "zh": "\u3400-\u9fff",
}  # fmt: skip
_LETTER_VOTES = np.array([2 if code in _OTHER_SCRIPTS else 1 for code in _CODES])  # Accents are often borrowed.
_LATIN = sum(1 << bit for bit, code in enumerate(_CODES) if code not in _OTHER_SCRIPTS)

_SAMPLED_TEXTS, _SAMPLED_WORDS = 2000, 80  # The words are those in the middle of a text.
_MIN_VOTES_PER_WORD = 0.1  # Running text is a third or more stop words. A far lower share is chance.
# One text needs more, and most in another script, where every word votes and garbled characters do too.
_MIN_VOTES_PER_WORD_OF_A_TEXT = np.array([0.6 if code in _OTHER_SCRIPTS else 0.15 for code in _CODES])
_CLEAR_LEAD = 3  # in votes, for a text to count as evidence of a language
_MIN_EVIDENCE, _MIN_EVIDENCE_PER_TEXT = 2 * _CLEAR_LEAD, 0.01  # the sum of such leads


def find_languages(words: Words) -> tuple[str, ...]:
    """The main language, English when none stands out, then the others by greedy forward selection."""
    texts = evenly_spaced(len(words.offsets) - 1, _SAMPLED_TEXTS)
    votes, sizes, variety = _votes(words, texts)
    total = votes.sum(axis=0)
    best = int(total.argmax())
    stands_out = total[best] >= _MIN_VOTES_PER_WORD * sizes.sum() and variety[best] >= _CLEAR_LEAD
    chosen = [best if stands_out else _CODES.index("en")]
    enough = max(_MIN_EVIDENCE, _MIN_EVIDENCE_PER_TEXT * len(texts))
    while (evidence := _evidence(votes, sizes, chosen)).max() >= enough:
        chosen.append(int(evidence.argmax()))
    if len(chosen) > 1:
        # The first choice may have been a compromise, such as Catalan for Spanish with French.
        own = votes[:, chosen]
        winners = own.argmax(axis=1)[own.any(axis=1)] if stands_out else _choose(votes, sizes, chosen)
        uses = np.bincount(winners, minlength=len(chosen))
        chosen = [chosen[at] for at in np.argsort(-uses, kind="stable")]
        for language in chosen[:0:-1]:
            others = [other for other in chosen if other != language]
            if _evidence(votes, sizes, others)[language] < enough:
                chosen = others
    return tuple(_CODES[language] for language in chosen)


def language_of_each(words: Words, languages: Sequence[str]) -> np.ndarray:
    """Each text's place in `languages`, which depends on that text alone."""
    count = len(words.offsets) - 1
    if len(languages) == 1:
        return np.zeros(count, np.int8)
    votes, sizes, _ = _votes(words, np.arange(count))
    return _choose(votes, sizes, list(map(_CODES.index, languages)))


def _evidence(votes: np.ndarray, sizes: np.ndarray, chosen: list[int]) -> np.ndarray:
    """For each language, the sum of its clear leads over all of the chosen ones."""
    lead = votes - votes[:, chosen].max(axis=1, keepdims=True)
    return (lead * (lead >= _CLEAR_LEAD) * (votes >= sizes[:, None] * _MIN_VOTES_PER_WORD_OF_A_TEXT)).sum(axis=0)


def _choose(votes: np.ndarray, sizes: np.ndarray, chosen: list[int]) -> np.ndarray:
    """The first language keeps a text against one stray word, if it shares the Latin script with such strays."""
    own = votes[:, chosen]
    best, most = own.argmax(axis=1), own.max(axis=1)
    margin = 1 if _CODES[chosen[0]] in _OTHER_SCRIPTS else 2
    is_told = (most - own[:, 0] >= margin) & (most >= _MIN_VOTES_PER_WORD_OF_A_TEXT[chosen][best] * sizes)
    return (best * is_told).astype(np.int8)


def _votes(words: Words, texts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The votes, texts by languages; each text's number of distinct words; and the votes of all as one text."""
    starts = words.offsets[texts]
    lengths = words.offsets[texts + 1] - starts
    kept = np.minimum(lengths, _SAMPLED_WORDS)
    sequence = words.sequence[spans(starts + (lengths - kept) // 2, kept)]
    is_used = np.zeros(len(words.spellings), bool)
    is_used[sequence] = True
    used = is_used.nonzero()[0]
    masks = np.zeros((2, len(is_used)), np.int64)
    masks[:, used] = _languages_of(list(map(words.spellings.__getitem__, used.tolist())))
    votes, sizes = np.zeros((len(texts), len(_CODES)), np.int16), np.zeros(len(texts), np.int64)
    variety = np.zeros(len(_CODES), np.int64)
    _count_votes(sequence, offsets_of(kept), masks, _LETTER_VOTES, np.full(len(is_used), -1), votes, sizes, variety)
    return votes, sizes, variety


def _languages_of(spellings: list[str]) -> np.ndarray:
    """For each word, the languages that have it as a stop word, and those that its letters point to."""
    masks, listed = np.zeros((2, len(spellings)), np.int64), _languages_by_stop_word()
    masks[0] = np.fromiter(map(listed.get, spellings, repeat(0)), np.int64, len(spellings))
    places = (~np.frombuffer(bytes(map(str.isascii, spellings)), bool)).nonzero()[0]
    if len(places):
        beyond_ascii = list(map(spellings.__getitem__, places.tolist()))
        folded = fold(beyond_ascii)
        masks[0, places] = [listed.get(word.replace("\u0307", ""), 0) for word in folded]  # İ folds to i and a dot.
        letters = np.frombuffer("\n".join(["", *folded]).encode("utf-32-le"), np.uint32)
        of_letters = _languages_by_letter().take(letters, mode="clip")
        spelling = np.bitwise_and.reduceat(of_letters, (letters == ord("\n")).nonzero()[0])
        # Names such as José are at home in any language, and so are single Greek letters.
        spelling[[word.istitle() or form.isascii() for word, form in zip(beyond_ascii, folded, strict=True)]] &= ~_LATIN
        is_symbol = [len(word) == 1 and word.islower() for word in folded]
        masks[1, places] = np.where(is_symbol, 0, spelling)
    return masks


@cache
def _languages_by_stop_word() -> dict[str, int]:
    """ASCII words are listed in each case, to spare them folding. A single ASCII letter says nothing."""
    languages: dict[str, int] = {}
    for bit, code in enumerate(_CODES):
        for word in fold(listed_stop_words(code)):
            if len(word) > 1 or not word.isascii():
                for form in (word, word.title(), word.upper()) if word.isascii() else (word,):
                    languages[form] = languages.get(form, 0) | 1 << bit
    return languages


@cache
def _languages_by_letter() -> np.ndarray:
    languages = np.zeros(2**16, np.int64)
    languages[ord("\n")] = -1
    alphabets = {code: f"a-z{letters}" for code, letters in _ACCENTED_LETTERS.items()} | _OTHER_SCRIPTS
    for code, letters in alphabets.items():
        for first, last in re.findall("(.)(?:-(.))?", letters):
            languages[ord(first) : ord(last or first) + 1] |= 1 << _CODES.index(code)
    return languages


@kernel
def _count_votes(
    sequence: np.ndarray,
    offsets: np.ndarray,
    masks: np.ndarray,
    letter_votes: np.ndarray,
    last_text: np.ndarray,
    votes: np.ndarray,
    sizes: np.ndarray,
    variety: np.ndarray,
) -> None:
    for text in range(len(offsets) - 1):
        for word in sequence[offsets[text] : offsets[text + 1]]:
            if word == PAUSE or last_text[word] == text:
                continue
            listing, spelling = masks[0, word], masks[1, word]
            if listing | spelling:
                for language in range(len(variety)):
                    vote = (listing >> language & 1) + (spelling >> language & 1) * letter_votes[language]
                    votes[text, language] += vote
                    variety[language] += vote * (last_text[word] < 0)
            last_text[word] = text
            sizes[text] += 1
