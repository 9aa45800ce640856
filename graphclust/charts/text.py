"""Users' text in a figure. Plotly reads its own HTML in every label, and LaTeX between dollar signs."""


def plain(text: object, longest: int | None = None) -> str:
    """On one line, cut to `longest` characters, and shown as typed."""
    line = " ".join(str(text).split())
    if longest and len(line) > longest:
        line = line[: longest - 1].rstrip() + "…"
    return line.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;").replace("$", "&#36;")
