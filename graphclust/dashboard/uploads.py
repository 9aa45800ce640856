"""Uploaded files, and the choice of their columns."""

from typing import Any

import streamlit as st

import graphclust as gc
from graphclust.dashboard import markup


def rewound(uploads: list[Any]) -> Any:
    for upload in uploads:
        upload.seek(0)
    return uploads[0] if len(uploads) == 1 else uploads or None


def previewed(uploads: list[Any], reading: dict[str, str]) -> "gc.Preview":
    return _preview([upload.file_id for upload in uploads], uploads, reading)


@st.cache_data(max_entries=4, show_spinner="Reading the file")
def _preview(file_ids: list[str], _uploads: list[Any], reading: dict[str, str]) -> "gc.Preview":
    return gc.preview(rewound(_uploads), **reading)


def choose_columns(preview: "gc.Preview", key: str) -> dict[str, Any] | None:
    """The options that name the text, id and label columns; None until the text is chosen."""
    columns = list(preview.columns)

    def one(title: str, guess: str | None, help: str) -> str | None:
        index = columns.index(guess) if guess in columns else None
        return st.selectbox(
            title, [*columns, ""], index, lambda name: name or "none", f"{title} {key}", help, placeholder="none"
        )

    with st.container(horizontal=True):
        text = st.multiselect("Text", columns, list(preview.text), key=f"text {key}", help="Several are joined.")
        id = one("Id", preview.id, "With none, the rows are numbered.")
        label = one("Reference classes", preview.label, "They only score the clusters, and never shape them.")
    if not text and not {"source", "target"} <= {name.lower() for name in columns}:
        markup.notice("Choose the column that holds the text.")
        return None
    # An empty name says that there is none, which is needed only to overrule a guess.
    roles: dict[str, Any] = {
        "id": id or ("" if preview.id else None),
        "label": label or ("" if preview.label else None),
    }
    roles["text"] = text[0] if len(text) == 1 else text or None
    return {name: roles[name] for name in ("text", "id", "label") if roles[name] is not None}
