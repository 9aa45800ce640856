"""Users' text on a page.

Streamlit reads Markdown in nearly every label, caption and alert, remote images included. So whatever comes from
a document, a name or an error goes through here, where it is escaped and sent as HTML.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import Any

import streamlit as st

import graphclust as gc


def tag(name: str, style: str, text: object) -> str:
    # Streamlit takes the indentation off lines of HTML, so line ends go as entities.
    return f'<{name} class="gc-{style}">{escape(str(text)).replace(chr(10), "&#10;")}</{name}>'


def heading(title: str, below: str = "") -> None:
    st.html(tag("h2", "heading", title) + (tag("p", "quiet", below) if below else ""))


def note(text: str) -> None:
    st.html(tag("p", "quiet", text))


def paragraph(text: str) -> None:
    st.html(tag("p", "text", text))


def notice(text: str, is_error: bool = False) -> None:
    st.html(f'<div role="alert">{tag("p", "notice gc-error" if is_error else "notice", text)}</div>')


@contextmanager
def errors_shown() -> Iterator[None]:
    try:
        yield
    except gc.GraphclustError as error:
        notice(str(error), is_error=True)


def chips(words: Iterable[object]) -> str:
    return f'<div class="gc-chips">{"".join(tag("span", "chip", word) for word in words)}</div>'


def figures(values: Mapping[str, str]) -> None:
    """A row of large numbers, each above its name."""
    cells = "".join(
        f"<div>{tag('b', 'figure', value)}{tag('p', 'quiet', name)}</div>" for name, value in values.items()
    )
    st.html(f'<div class="gc-figures">{cells}</div>')


def table(header: Iterable[str], rows: Iterable[Iterable[object]]) -> None:
    """For sentences, which Streamlit's own grid would cut off."""
    head = "".join(tag("th", "cell", name) for name in header)
    body = "".join(f"<tr>{''.join(tag('td', 'cell', value) for value in row)}</tr>" for row in rows)
    st.html(f'<table class="gc-table">{f"<tr>{head}</tr>" if head else ""}{body}</table>')


def card(
    key: str,
    title: object,
    on_click: Callable[[], None] | None,
    *,
    color: str,
    aside: str = "",
    body: str = "",
    words: Iterable[str] = (),
    share: float | None = None,
) -> bool:
    """A box that is a button. `share` fills its background from the left. The key is also what a screen reader says."""
    top = f'<div class="gc-top">{tag("b", "title", title)}{tag("span", "aside", aside)}</div>'
    rest = (tag("p", "body", body) if body else "") + (chips(words) if words else "")
    with st.container(key=f"card-{key}", gap=None):
        st.html(f'<div class="gc-card" style="--color:{escape(color)};--share:{share or 0:.1%}">{top}{rest}</div>')
        return st.button(f"Open {key}", key=key, on_click=on_click)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def number(value: Any) -> str:
    return "–" if value is None or value != value else f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3f}"
