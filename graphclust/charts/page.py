"""A map, its clusters and their documents as one HTML file that needs no network."""

import json
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import plotly.graph_objects as go
from plotly.offline import get_plotlyjs


def page(figure: go.Figure, contents: Mapping[str, Any]) -> str:
    """`contents` is the title, summary, clusters and documents, as page.html reads them."""
    figure = go.Figure(figure).update_layout(height=None)
    drawing = json.loads(figure.to_json())
    for trace, original in zip(drawing["data"], figure.data, strict=True):
        # The page's script cannot read Plotly's base64.
        trace["customdata"] = [] if original.customdata is None else [int(row) for row in original.customdata]
    # With no "<" in it, no text can end the script element that holds it.
    run = json.dumps({"figure": drawing, **contents}).replace("<", "\\u003c")
    template = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8"))
    return template.safe_substitute(plotly=get_plotlyjs(), run=run)
