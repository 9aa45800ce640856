"""A study's figure as a file for a paper. Matplotlib draws it, since Plotly would need a browser for that."""

import html
import io

import plotly.graph_objects as go
from matplotlib import rc_context
from matplotlib.figure import Figure

_INCHES = (3.4, 2.7)
# Real fonts, as publishers ask, and the same bytes every time.
_SETTINGS = {"font.size": 8, "pdf.fonttype": 42, "svg.hashsalt": "graphclust", "text.parse_math": False}
_UNDATED = {"pdf": {"CreationDate": None}, "svg": {"Date": None}, "png": {}}


def printed(figure: go.Figure, format: str, dpi: int = 300) -> bytes:
    """The panels side by side."""
    panels = list(dict.fromkeys(trace.xaxis for trace in figure.data))
    with rc_context(_SETTINGS):  # type: ignore[arg-type]
        sheet = Figure((_INCHES[0] * len(panels), _INCHES[1]), layout="constrained")
        axes = dict(
            zip(panels, sheet.subplots(1, len(panels), sharex=True, sharey=True, squeeze=False)[0], strict=True)
        )
        for trace in figure.data:
            panel = axes[trace.xaxis]
            if trace.mode == "lines":
                panel.plot(trace.x, trace.y, "--", color="black", linewidth=0.8, label=trace.name)
                panel.legend(frameon=False)
            else:
                panel.scatter(trace.x, trace.y, s=8, color=trace.marker.color, alpha=0.7, linewidths=0)
                panel.set(title=html.unescape(trace.name), xlabel=figure.layout.xaxis.title.text)
                panel.spines[["top", "right"]].set_visible(False)
        axes[panels[0]].set_ylabel(figure.layout.yaxis.title.text)
        sink = io.BytesIO()
        sheet.savefig(sink, format=format, dpi=dpi, metadata=_UNDATED[format])
    return sink.getvalue()
