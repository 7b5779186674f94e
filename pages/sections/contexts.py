"""Spaces: what counts as a word's context."""

from collections import defaultdict

import streamlit as st

from core.api.embedding import shared_contexts
from core.corpus import conllu
from core.corpus.contexts import dependency_contexts, window_contexts
from core.corpus.reading import tokens
from core.files.folders import ASSETS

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
        tree = next(conllu.trees(text.splitlines(), "the parse"), [])
        linked = defaultdict(list)
        for at, context in dependency_contexts(tree):
            linked[at].append(context)
        words = [token.word for token in tree if token.word]
        more = [{"dependency contexts": ", ".join(linked[at])} for at, token in enumerate(tree) if token.word]
    else:
        words = tokens(st.text_input("Its words", TYPED, max_chars=2000, key="sentence", **choices.KEPT))
        more = [{}] * len(words)
    rows = zip(words, window_contexts(words, window), more, strict=True)
    table(
        [{"word": word, "window contexts": ", ".join(near), **rest} for word, near, rest in rows], "contexts"
    )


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
    if (rows := remembered("Counting", shared_contexts, space=space, first=first, second=second)) is not None:
        table(rows, "shared contexts") if rows else soft("They share no context.")
