"""The page's address holds what is being looked at, so that a view can be bookmarked and tabs share nothing."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn

import streamlit as st


def page_file(title: str) -> Path:
    return Path(__file__).parent / "views" / f"{title.lower()}.py"


def open_page(title: str, **values: Any) -> NoReturn:
    st.switch_page(page_file(title), query_params={name: str(value) for name, value in values.items()})


def pick(name: str, options: Sequence[Any] | range, default: Any = None) -> Any:
    """The option that the address names, or the default."""
    asked = st.query_params.get(name)
    return default if asked is None else next((option for option in options if str(option) == asked), default)


def update(**values: Any) -> None:
    """None takes a name out."""
    changed = st.query_params.to_dict() | values
    kept = {name: str(value) for name, value in changed.items() if value is not None}
    if kept != st.query_params.to_dict():
        st.query_params.from_dict(kept)


def bound(
    widget: Callable[..., Any],
    label: str,
    name: str,
    options: Sequence[Any],
    default: Any,
    clears: Sequence[str] = (),
    **settings: Any,
) -> Any:
    """A choice that the address holds as `name`. Changing it also takes the names in `clears` out."""
    st.session_state[name] = pick(name, options, default)

    def changed() -> None:
        update(**dict.fromkeys(clears), **{name: st.session_state[name]})

    return widget(label, options, key=name, on_change=changed, **settings)
