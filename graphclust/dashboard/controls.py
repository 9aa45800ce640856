"""Controls that several pages share."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import pandas as pd
import pyarrow as pa
import streamlit as st

import graphclust as gc
from graphclust.dashboard import markup

TABLE_FORMATS = {"xlsx": "Excel", "csv": "CSV", "parquet": "Parquet"}


def chart(figure: Any, key: str, on_select: Callable[[Any], None] | None = None, tools: bool = False) -> None:
    """`on_select` gets what was clicked. `tools` are for moving about and selecting."""
    # The buttons are listed because Plotly's own set has one that uploads the chart.
    buttons = [["pan2d", "lasso2d", "select2d", "resetScale2d", "toImage"]] if tools else [["toImage"]]
    config = {"displayModeBar": tools or "hover", "modeBarButtons": buttons, "displaylogo": False, "scrollZoom": tools}
    settings: dict[str, Any] = {"config": config}
    if on_select:
        settings["on_select"] = lambda: on_select(st.session_state[key]["selection"])
        settings["selection_mode"] = "points"
    st.plotly_chart(figure, key=key, height=figure.layout.height or "content", **settings)


def clicked(selection: Mapping[str, Any]) -> int | None:
    """The customdata of the point that was clicked."""
    value = selection["points"][0].get("customdata") if selection["points"] else None
    return value[0] if isinstance(value, list) else value


def downloads(name: str, make: Callable[[str], bytes], formats: Mapping[str, str] = TABLE_FORMATS) -> None:
    """A file is made only when its button is pressed."""
    with st.popover("Download", icon=":material/download:"), st.container(gap=None):
        for ending, title in formats.items():
            st.download_button(
                title,
                lambda ending=ending: make(ending),  # type: ignore[misc]
                f"{name}.{ending}",
                key=f"download {name} {ending}",
                on_click="ignore",
                type="tertiary",
            )


def frame_downloads(name: str, make: Callable[[], pd.DataFrame]) -> None:

    downloads(name, lambda ending: gc.table_bytes(pa.Table.from_pandas(make(), preserve_index=False), ending))


@contextmanager
def showing_progress() -> Iterator[None]:
    place, own_thread = st.empty(), threading.current_thread()

    def report(step: str, done: float | None) -> None:
        if threading.current_thread() is own_thread:  # No other can draw on this page.
            with place.container(gap="xsmall"):
                markup.note(step)
                st.progress(done or 0.0)

    try:
        with gc.reporting_to(report):
            yield
    finally:
        place.empty()


def algorithm_names() -> list[str]:
    """The default first."""
    usable = [name for name, algorithm in gc.ALGORITHMS.items() if not algorithm.uses_labels]
    return sorted(usable, key=lambda name: name != gc.DEFAULT_ALGORITHM)


def parameter_form(parameters: Sequence["gc.Parameter"], prefix: str) -> dict[str, Any]:
    """A field for each declared parameter. Returns the values that are not the default."""
    values, parameters = {}, sorted(parameters, key=lambda parameter: parameter.kind is bool)
    for start in range(0, len(parameters), 2):
        for parameter, column in zip(parameters[start:], st.columns(2, vertical_alignment="bottom"), strict=False):
            with column:
                value = _field(parameter, f"{prefix} {parameter.name}")
            if value not in (parameter.default, None, "", []) and (value is not False or parameter.default):
                values[parameter.name] = value
    return values


def _field(parameter: "gc.Parameter", key: str) -> Any:
    label, default = parameter.name.replace("_", " "), parameter.default
    shared: dict[str, Any] = {"key": key, "help": parameter.help}
    if parameter.kind is bool:
        return st.checkbox(label, bool(default), **shared)
    shared["placeholder"] = "none" if parameter.kind is tuple else "default"
    if parameter.choices:
        index = None if default is None else parameter.choices.index(default)
        return st.selectbox(label, parameter.choices, index, **shared)
    if parameter.kind is tuple:
        return st.multiselect(label, default or [], default, accept_new_options=True, **shared)
    if parameter.kind is str:
        return st.text_input(label, default or "", **shared)
    least, most, value = (
        None if v is None else parameter.kind(v) for v in (parameter.minimum, parameter.maximum, default)
    )
    return st.number_input(label, least, most, value, 1 if parameter.kind is int else 0.05, **shared)
