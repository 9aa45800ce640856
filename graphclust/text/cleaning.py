"""Separates what a text says from its markup, mail parts and links. Each text is cleaned by itself."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphclust.runtime.kernels import in_parallel
from graphclust.text.links import LINK_HINT, split_links
from graphclust.text.mail import HINT_PATTERNS, MAIL_HINT, Hints, find_attribution, is_forward, needs_quote, split_mail
from graphclust.text.markup import Passage, Role, decode_entities, parse_markup

_BATCH = 20_000  # Texts that the prefilter copies at a time.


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
    own = list(texts)
    aside: dict[int, list[str]] = {}
    has_markup, has_mail, has_links = np.zeros((3, len(own)), bool)

    for number in [number for number, text in enumerate(own) if "<" in text or "&" in text]:
        text = own[number]
        passages = parse_markup(text)
        own[number], parts = (decode_entities(text), []) if passages is None else _split_passages(passages)
        has_markup[number] = own[number] is not text
        if parts:
            aside[number] = parts

    hinted = _matching(own, range(len(own)), f"{MAIL_HINT}|{LINK_HINT}")
    mails = _matching(own, hinted, MAIL_HINT)
    quoting, with_footer, with_closing = (set(_matching(own, mails, pattern)) for pattern in HINT_PATTERNS)
    in_containers = list(aside)
    for number in mails:
        hints = Hints(number in quoting, number in with_footer, number in with_closing)
        own[number], parts = split_mail(own[number], hints, is_mail=number in aside)
        if parts:
            aside.setdefault(number, []).extend(parts)
    restored = [number for number in in_containers if needs_quote(own[number])]
    for number in restored:
        own[number], aside[number] = split_mail(readable(texts[number]), Hints(), is_mail=True)
        if not aside[number]:
            del aside[number]
    has_mail[list(aside)] = True
    searchable = {number: "\n\n".join(parts) for number, parts in aside.items()}
    for number in _matching(searchable, list(searchable), LINK_HINT):
        text, words = split_links(searchable[number])
        searchable[number] = "\n\n".join([text, *words]).strip()

    for number in _matching(own, sorted({*hinted, *restored}), LINK_HINT):
        text, words = split_links(own[number])
        has_links[number] = text is not own[number]
        if words and not any(map(str.isalpha, text)):
            text, words = "\n\n".join(words).strip(), []
        own[number] = text
        if any(words):
            searchable[number] = "\n\n".join([searchable.get(number, ""), *words]).strip()
    return CleanedTexts(own, searchable, has_markup, has_mail, has_links)


def _matching(texts: list[str] | dict[int, str], numbers: Sequence[int], pattern: str) -> list[int]:
    """Those of the numbered texts that hold the pattern. Arrow's RE2 reads each once, and releases the GIL."""

    def search(start: int) -> list[int]:
        batch = numbers[start : start + _BATCH]
        chosen = [texts[number] for number in batch]
        try:
            array = pa.array(chosen, pa.large_string())
        except UnicodeEncodeError:  # The tokenizer reports lone surrogates.
            array = pa.array([text.encode(errors="replace") for text in chosen], pa.large_string())
        return [batch[index] for index in pc.indices_nonzero(pc.match_substring_regex(array, pattern)).to_pylist()]

    return [number for found in in_parallel(search, range(0, len(numbers), _BATCH)) for number in found]


def _split_passages(passages: list[Passage]) -> tuple[str, list[str]]:
    """The body of a marked-up text, and its quotes and signatures."""
    body: list[str] = []
    aside: list[str] = []
    for number, (role, text) in enumerate(passages):
        previous = body[-1] if body and role is not Role.BODY else ""
        attribution = find_attribution(previous[-300:] + ">") if previous.endswith(":") else None
        if attribution:
            start = max(len(previous) - 300, 0) + attribution[0]
            body[-1] = previous[:start].rstrip()
            aside.append(previous[start:])
        # A plain blockquote is a quoted reply only below an attribution, or if it ends the text unannounced.
        ends_text = number == len(passages) - 1 and not previous.endswith(":")
        is_reply = role is Role.BLOCKQUOTE and (attribution or ends_text)
        if is_forward(text) or not (is_reply or role is Role.MAIL):
            body.append(text)
        else:
            aside.append(text)
    return "\n\n".join(body), aside
