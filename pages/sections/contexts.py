"""Spaces: what counts as a word's context."""

import streamlit as st

from kindof.core.api.embedding import contexts_in, shared_contexts
from kindof.core.api.storage import ASSETS

from ..widgets import choices
from ..widgets.tables import table
from ..widgets.text import guarded, soft, subheading
from ..widgets.visitor import shelf
from ..widgets.waiting import remembered

TYPED = "Young astronomers discover comets with small telescopes"


def show() -> None:
    left, right = st.columns([3, 2], gap="medium")
    with left, guarded():
        _in_a_sentence()
    with right, guarded():
        _shared()


def _in_a_sentence() -> None:
    subheading(
        "Contexts in a sentence",
        "`comets/obj` is a dependent; `discover/obj-1` is the head that the word depends on.",
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        parsed = (
            choices.choose("Sentence", {"parsed": "parsed, in CoNLL-U", "typed": "typed"}, "sentence_form")
            == "parsed"
        )
        window = st.number_input("Window", 1, 10, 2, key="reach", **choices.KEPT)
    if parsed:
        example = (ASSETS / "samples" / "sentence.conllu").read_text("utf-8")
        text = st.text_area(
            "Its parse", example, height=130, max_chars=20_000, key="parse", persist_state="session"
        )
    else:
        text = st.text_input("Its words", TYPED, max_chars=2000, key="sentence", **choices.KEPT)
    table(contexts_in(text, window, parsed), "contexts")


def _shared() -> None:
    subheading(
        "Contexts that two words share",
        "The numbers are PPMI: how much commoner than chance the context is with the word.",
    )
    counted = [
        item for item in shelf().items("space") if item.details.get("recipe", {}).get("method") == "ppmi"
    ]
    if not counted:
        return soft(
            "Train PPMI vectors under “Train vectors”, and this shows why two words are near each other."
        )
    space = choices.choose("Count space", choices.named(counted), "counted")
    left, right = st.columns(2)
    first = left.text_input("First word", "dog", key="first", max_chars=300, **choices.KEPT)
    second = right.text_input("Second word", "cat", key="second", max_chars=300, **choices.KEPT)
    rows = remembered("Counting", shared_contexts, space=space, first=first, second=second)
    if rows:
        table(rows, "shared contexts")
    elif rows is not None:
        soft("They share no context.")
