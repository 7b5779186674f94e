"""Explore's word, sentence and sense. They change together, as one step in the browser's history."""

import streamlit as st

PARTS = {"word": "dog", "context": "", "sense": ""}


def read_view() -> None:
    """Before the boxes are drawn: follow a link that was opened, or Back, or else go on from the last view."""
    state = st.session_state
    linked = {part: st.query_params.get(part, "") for part in PARTS}
    if linked["word"] and linked != state.get("view in the URL") and not state.pop("view changed", False):
        state["explored"] = linked
    state.pop("view changed", None)
    view = state.setdefault("explored", dict(PARTS))
    state.update({"word box": view["word"], "context box": view["context"]})
    if linked != view:
        # Empty parts stay in the URL only where they were, since taking one out would be a step of its own.
        st.query_params.update({part: value for part, value in view.items() if value or linked[part]})
    state["view in the URL"] = dict(view)


def current() -> dict[str, str]:
    return st.session_state.get("explored", PARTS)


def go_to(word: str, context: str = "", sense: str = "") -> None:
    st.session_state.update(
        {"explored": {"word": word, "context": context, "sense": sense}, "view changed": True}
    )


def typed_word() -> None:
    """Another word starts afresh, unless its sentence was typed along with it."""
    word, context = st.session_state["word box"], st.session_state["context box"]
    go_to(word, "" if context == st.session_state["view in the URL"]["context"] else context)


def typed_context() -> None:
    """A new sentence chooses the sense again."""
    go_to(st.session_state["word box"], st.session_state["context box"])
