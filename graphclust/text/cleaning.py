"""Separates what a text says from its markup, mail parts and links. Each text is cleaned by itself."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from graphclust.text.links import split_links
from graphclust.text.mail import find_attribution, is_forward, is_signed, mail_cues, needs_quote, split_mail
from graphclust.text.markup import Passage, Role, decode_entities, parse_markup

_BATCH = 2_000  # Texts that are copied to bytes at a time.
_LETTER = re.compile(r"[^\W\d_]")


@dataclass(frozen=True, eq=False)
class CleanedTexts:
    own: list[str]
    """What is clustered and embedded: the readable text less mail parts and links. The same object if it has none."""
    aside: dict[int, str]
    """By text number, what stays searchable: mail parts, and the words of links and addresses."""
    has_markup: np.ndarray
    """Tags or entities."""
    has_mail: np.ndarray
    has_links: np.ndarray


def readable(text: str) -> str:
    """A text for display, with markup parsed away and entities decoded. The same object if it has neither."""
    passages = parse_markup(text)
    return decode_entities(text) if passages is None else "\n\n".join(passage for _, passage in passages)


def clean_texts(texts: Sequence[str]) -> CleanedTexts:
    cleaned = CleanedTexts([], {}, *np.zeros((3, len(texts)), bool))
    for start in range(0, len(texts), _BATCH):
        batch = slice(start, start + _BATCH)
        own = list(texts[batch])
        aside = _clean(own, cleaned.has_markup[batch], cleaned.has_mail[batch], cleaned.has_links[batch])
        cleaned.own.extend(own)
        cleaned.aside.update({start + number: text for number, text in aside.items() if text})
    return cleaned


def _clean(own: list[str], has_markup: np.ndarray, has_mail: np.ndarray, has_links: np.ndarray) -> dict[int, str]:
    """Cleans a batch and sets its flags in place. Returns what is set aside."""
    aside: dict[int, str] = {}
    quoting: dict[int, list[Passage]] = {}
    for number, text in [(number, text) for number, text in enumerate(own) if "<" in text or "&" in text]:
        passages = parse_markup(text)
        own[number], parts = (decode_entities(text), []) if passages is None else _split_passages(passages)
        has_markup[number] = own[number] is not text
        if passages and parts:
            aside[number], quoting[number] = "\n\n".join(parts), passages

    packed = _pack(own)
    cues = mail_cues(*packed)
    for number in {*np.flatnonzero(cues).tolist(), *quoting}:
        own[number], parts = split_mail(own[number], cues.item(number), is_mail=number in quoting)
        if number in quoting and needs_quote(own[number], aside[number]):
            whole = "\n\n".join(text for _, text in quoting[number])
            own[number], parts = split_mail(whole, mail_cues(*_pack([whole])).item(), is_mail=True)
            del aside[number]
        if parts:
            aside[number] = "\n\n".join([aside[number], *parts] if number in aside else parts)

    if quoting or aside:
        numbers = list(aside)
        has_mail[numbers] = True
        for index, text, words in _links(*_pack(list(aside.values()))):
            aside[numbers[index]] = f"{text}\n\n{words}".strip()
        packed = _pack(own)
    for number, text, words in _links(*packed):
        has_links[number] = True
        own[number], words = (words, "") if words and not _LETTER.search(text) else (text, words)
        if words:
            aside[number] = f"{aside[number]}\n\n{words}" if number in aside else words
    return aside


def _pack(texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
    """The texts' UTF-8 bytes, and their offsets."""
    try:
        array = pa.array(texts, pa.large_binary())
    except UnicodeEncodeError:  # The tokenizer reports lone surrogates.
        array = pa.array([text.encode(errors="surrogatepass") for text in texts], pa.large_binary())
    _, offsets, data = array.buffers()
    return np.frombuffer(data, np.uint8), np.frombuffer(offsets, np.int64, len(texts) + 1)


def _links(data: np.ndarray, offsets: np.ndarray) -> Iterator[tuple[int, str, str]]:
    """For each text with links: its number, the text without them, and their words."""
    kept, words = np.empty((2, 2 * len(data)), np.uint8)
    kept_view, words_view = kept.data, words.data
    kept_start = words_start = 0
    for number, kept_end, words_end in split_links(data, offsets, kept, words).tolist():
        text = str(kept_view[kept_start:kept_end], "utf-8", "surrogatepass")
        yield number, text, str(words_view[words_start:words_end], "utf-8", "ignore").rstrip()
        kept_start, words_start = kept_end, words_end


def _split_passages(passages: list[Passage]) -> tuple[str, list[str]]:
    """The body of a marked-up text, and its quotes and signatures."""
    if len(passages) == 1 and passages[0][0] is Role.BODY:
        return passages[0][1], []
    body: list[str] = []
    aside: list[str] = []
    for number, (role, text) in enumerate(passages):
        previous = body[-1] if body and role is not Role.BODY else ""
        attribution = find_attribution(previous[-300:] + ">") if previous.endswith(":") else None
        if attribution:
            start = max(len(previous) - 300, 0) + attribution[0]
            body[-1] = previous[:start].rstrip()
            aside.append(previous[start:])
        # A plain blockquote is a quoted reply only below an attribution or a signature.
        follows_mail = number > 0 and passages[number - 1][0] is Role.MAIL and bool(aside)
        is_reply = role is Role.BLOCKQUOTE and (attribution or follows_mail or is_signed(previous))
        if not (is_reply or role is Role.MAIL) or is_forward(text):
            body.append(text)
        else:
            aside.append(text)
    return "\n\n".join(body), aside
