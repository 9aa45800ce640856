"""SQL: typed queries, which run under guard."""

from decimal import Decimal

import pandas as pd
import pyarrow as pa
import streamlit as st

import graphclust as gc
from graphclust.dashboard import controls, markup, stored

_FIRST_QUERY = (
    "SELECT name, size, expected_density, keywords\nFROM clusters\nWHERE run_id = chosen_run()\nORDER BY size DESC"
)
_MAIN_TABLES = ("documents", "edges", "runs", "clusters", "memberships", "scores", "run_scores")
_SCHEMA = """
    SELECT table_name, list(column_name ORDER BY column_index), list(lower(data_type) ORDER BY column_index)
    FROM duckdb_columns() WHERE NOT internal AND schema_name = 'main' GROUP BY ALL ORDER BY table_name
"""


def show() -> None:
    listed = stored.runs_or_stop()
    left, right = st.columns([3, 1], gap="medium")
    with right:
        _show_schema()
    with left:
        _offer_examples(st.session_state.get("last run") if st.session_state.get("last run") in listed.index else None)
        st.session_state.setdefault("query-text", st.session_state.get("last query", _FIRST_QUERY))
        with st.form("query", border=False):
            query = st.text_area("Query", key="query-text", height=220, label_visibility="collapsed")
            with st.container(horizontal=True, vertical_alignment="center"):
                is_asked = st.form_submit_button("Run the query", type="primary", icon=":material/play_arrow:")
                markup.note("Or press Ctrl+Enter. A query can only read this database, and stops after 10 seconds.")
    if is_asked or st.session_state.pop("example chosen", False) or "last query" not in st.session_state:
        st.session_state.update({"last query": query, "answer": None})
        with markup.errors_shown(), st.spinner("Running"):
            st.session_state["answer"] = stored.database().sql_guarded(query)
    if answer := st.session_state["answer"]:
        _show_answer(answer.table.rename_columns(gc.distinct_names(answer.table.column_names)), answer.is_complete)


def _offer_examples(run_id: int | None) -> None:
    examples = {example.question: example for example in gc.example_queries().values()}

    def chosen() -> None:
        if question := st.session_state["example"]:
            st.session_state.update({"query-text": examples[question].about(run_id), "example chosen": True})

    st.selectbox("Example queries", examples, None, key="example", on_change=chosen, placeholder="Choose a question")


def _show_schema() -> None:
    rows = stored.database().sql_arrow(_SCHEMA)
    tables = {
        name: (columns, types) for name, columns, types in zip(*(c.to_pylist() for c in rows.columns), strict=True)
    }
    ordered = [*_MAIN_TABLES, *(name for name in tables if name not in _MAIN_TABLES)]
    name = st.selectbox("Tables and views", ordered, _MAIN_TABLES.index("clusters"), key="table")
    with st.container(height=275, border=False):
        markup.table([], zip(*tables[name], strict=True))


def _show_answer(table: pa.Table, is_complete: bool) -> None:
    frame = pd.DataFrame({name: _displayable(table[name]) for name in table.column_names})
    with st.container(horizontal=True, vertical_alignment="center"):
        count = markup.counted(len(frame), "row")
        markup.note(count if is_complete else f"The first {count}; the rest were left out, of the download too.")
        controls.downloads("answer", lambda ending: gc.table_bytes(table, ending))
    st.dataframe(frame, hide_index=True, height=min(38 + 35 * len(frame), 320), placeholder="")
    numeric = [name for name in frame if frame[name].dtype.kind in "iuf"]
    if not numeric or len(frame) < 2:
        return
    with st.container(border=True):
        across = next((name for name in frame if name not in numeric), frame.columns[0])
        measured = [name for name in numeric if name != across and not name.endswith("_id")] or numeric
        with st.container(horizontal=True, vertical_alignment="bottom"):
            x = st.selectbox("Across", frame.columns, frame.columns.get_loc(across))
            y = st.selectbox("Up", numeric, numeric.index(measured[0]))
            kind = st.segmented_control("Chart", ["bar", "line", "scatter"], default="bar", required=True)
        controls.chart(gc.table_chart(frame, x, y, kind), "answer chart")


def _displayable(column: pa.ChunkedArray) -> pd.Series:
    """Numbers and lists of words as they are, and the many other types of DuckDB as text."""
    kind = column.type
    if pa.types.is_integer(kind):
        return column.to_pandas(types_mapper=pd.ArrowDtype)
    if pa.types.is_floating(kind) or pa.types.is_boolean(kind) or kind in (pa.string(), pa.list_(pa.string())):
        return column.to_pandas()
    try:
        values = column.to_pylist()
    except (OverflowError, ValueError):  # such as the date "infinity"
        return pd.Series([repr(value.value) if hasattr(value, "value") else "?" for value in column])
    return pd.Series([float(v) if isinstance(v, Decimal) else None if v is None else str(v) for v in values])


if __name__ == "__main__":
    show()
