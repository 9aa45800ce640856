"""Start: cluster the sample or an uploaded file."""

import shlex
from typing import Any

import streamlit as st

import graphclust as gc
from graphclust.dashboard import address, controls, markup, stored
from graphclust.dashboard.uploads import choose_columns, previewed, rewound


def show() -> None:
    markup.heading(
        "Cluster documents", "Everything stays on this computer. Each run is stored, to explore and compare."
    )
    left, right = st.columns([3, 2], gap="large")
    with left:
        uploads, reading = _choose_documents()
    with right:
        algorithm, options = _choose_algorithm()
        title = "Cluster the sample" if not uploads else "Cluster the file" + "s" * (len(uploads) > 1)
        if st.button(title, key="cluster", type="primary", width="stretch", disabled=reading is None):
            with markup.errors_shown():
                with controls.showing_progress():
                    run = stored.database().run(rewound(uploads), algorithm, **(reading or {}), **options)
                address.open_page("Explore", run=run.run_id)
        _show_code([upload.name for upload in uploads], algorithm, (reading or {}) | options)


def _choose_documents() -> tuple[list[Any], dict[str, Any] | None]:
    """The uploads, if any, and how to read them; None while they cannot be read."""
    uploads = st.file_uploader(
        "Your documents: CSV, Excel, Parquet, JSON, text, RIS, BibTeX, BPMN and more", accept_multiple_files=True
    )
    if not uploads:
        st.html(markup.tag("p", "subheading", "Or try the sample"))
        _show_rows(gc.preview(gc.SAMPLE))
        return [], {}
    found = st.container()
    with st.expander("If it is misread", type="compact"), st.container(horizontal=True):
        sheet = st.text_input("Sheet", placeholder="automatic")
        encoding = st.text_input("Encoding", placeholder="such as shift_jis")
    reading = {name: value for name, value in (("table", sheet), ("encoding", encoding)) if value}
    with found, markup.errors_shown():
        file_ids = [upload.file_id for upload in uploads]
        preview = previewed(uploads, reading)
        _show_rows(preview)
        roles = choose_columns(preview, f"{file_ids} {reading}")
        return uploads, None if roles is None else reading | roles
    return uploads, None


def _show_rows(preview: "gc.Preview") -> None:
    markup.note(" ".join([f"{preview.name}: {markup.counted(preview.document_count, 'document')}.", *preview.notes]))
    st.dataframe(preview.rows, hide_index=True, placeholder="")


def _choose_algorithm() -> tuple[str, dict[str, Any]]:
    name = st.selectbox("Algorithm", controls.algorithm_names(), key="algorithm")
    algorithm = gc.ALGORITHMS[name]
    markup.note(algorithm.summary)
    options = controls.parameter_form(algorithm.parameters, name)
    with st.expander("Words and graph"):
        own = {parameter.name for parameter in algorithm.parameters}
        options |= controls.parameter_form([each for each in gc.options_of(algorithm) if each.name not in own], "any")
    return name, options


def _show_code(files: list[str], algorithm: str, options: dict[str, Any]) -> None:
    path = str(stored.database().path)
    options = options if algorithm == gc.DEFAULT_ALGORITHM else {"algorithm": algorithm} | options
    words = ["graphclust", "run", *(f"./{name}" if name.startswith("-") else name for name in files), "--db", path]
    for name, value in options.items():
        flag = name.replace("_", "-")
        if isinstance(value, bool):
            words.append(f"--{flag}" if value else f"--no-{flag}")
        else:
            words += [
                word for each in (value if isinstance(value, list) else [value]) for word in (f"--{flag}", str(each))
            ]
    several = len(files) > 1
    source = [f"[{', '.join(f'Path({name!r})' for name in files)}]"] if several else list(map(repr, files))
    arguments = ", ".join([*source, *(f"{name}={value!r}" for name, value in options.items())])
    imports = "from pathlib import Path\n" * several + "import graphclust as gc"
    markup.note("The same on the command line, and in Python:")
    st.code(shlex.join(words), "bash", wrap_lines=True)
    st.code(f"{imports}\nrun = gc.Database({path!r}).run({arguments})", "python", wrap_lines=True)


if __name__ == "__main__":
    show()
