"""What is round every page: the menu, the style, and errors as sentences."""

from pathlib import Path

import streamlit as st

from graphclust.dashboard import markup, stored
from graphclust.dashboard.address import page_file
from graphclust.dashboard.privacy import never_look_up_own_address

_HERE = Path(__file__).parent
_PAGES = {
    "Start": "add_circle",
    "Runs": "table_rows",
    "Explore": "scatter_plot",
    "Compare": "compare_arrows",
    "Study": "science",
    "Search": "search",
    "SQL": "terminal",
}


def show_app() -> None:
    never_look_up_own_address()
    logo = (_HERE / "logo.svg").read_text(encoding="utf-8")
    st.set_page_config(page_title="graphclust", page_icon=logo, layout="wide")
    st.logo(logo, size="large")
    st.html(_HERE / "style.css")
    pages = [st.Page(page_file(title), title=title, icon=f":material/{icon}:") for title, icon in _PAGES.items()]
    page = st.navigation(
        [st.Page(_home, title="graphclust", default=True, visibility="hidden"), *pages], position="top"
    )
    with markup.errors_shown():
        page.run()


def _home() -> None:
    st.switch_page(page_file("Explore" if len(stored.runs()) else "Start"), query_params=st.query_params.to_dict())
