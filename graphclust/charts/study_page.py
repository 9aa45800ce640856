"""The pieces of a study's report as HTML. Whatever text they are given stays text."""

from collections.abc import Iterable, Sequence
from html import escape
from pathlib import Path
from string import Template
from typing import TYPE_CHECKING, Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs

if TYPE_CHECKING:
    import pandas


def page(title: str, about: str, verdict: Sequence[str], parts: Sequence[str]) -> str:
    template = Template(Path(__file__).with_name("study_page.html").read_text(encoding="utf-8"))
    return template.substitute(
        title=escape(title),
        about=escape(about),
        answer=escape(verdict[0]),
        findings="".join(f"<li>{escape(sentence)}</li>" for sentence in verdict[1:]),
        parts="\n".join(parts),
        plotly=get_plotlyjs(),
    )


def heading(text: str) -> str:
    return f"<h2>{escape(text)}</h2>"


def note(text: str) -> str:
    return f'<p class="quiet">{escape(text)}</p>'


def folded(title: str, inner_html: str, is_open: bool) -> str:
    return f"<details{' open' * is_open}><summary>{escape(title)}</summary>{inner_html}</details>"


def figure(drawing: go.Figure, name: str, caption: str) -> str:
    data = drawing.to_json().replace("<", "\\u003c")  # Then no text can end the script element.
    return (
        f"<h3>{escape(name)}</h3>{note(caption)}"
        f'<div class="figure" data-name="{escape(name)}" style="height: {drawing.layout.height}px"></div>'
        f'<script type="application/json">{data}</script>'
    )


def frame(rows: "pandas.DataFrame") -> str:
    return table(list(rows.columns), rows.astype(object).values.tolist())


def table(header: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    head = "".join(f"<th>{escape(name)}</th>" for name in header)
    body = "".join("<tr>" + "".join(f"<td>{escape(_shown(value))}</td>" for value in row) + "</tr>" for row in rows)
    return f'<div class="table"><table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table></div>'


def _shown(value: Any) -> str:
    if value is None or value != value:
        return "–"
    if isinstance(value, float):
        return f"{value:.3f}" if abs(value) < 2 else f"{value:,.2f}".removesuffix(".00")
    return str(value)
