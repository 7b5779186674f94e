"""Spaces: one word's neighbours in several spaces, and how much hypernymy each holds."""

import streamlit as st

from kindof.core.api.catalogue import WORDNET
from kindof.core.api.comparing import hypernymy_scores
from kindof.core.api.preparing import ready_taxonomy
from kindof.core.api.similarity import Neighbour, overlap

from ..widgets import choices
from ..widgets.tables import downloads, table
from ..widgets.text import guarded, soft, strong, subheading
from ..widgets.waiting import ready, remembered
from . import guesses


def show() -> None:
    options = choices.spaces()
    left, right = st.columns([1, 3])
    word = left.text_input("Word or phrase", "dog", key="term", max_chars=300, **choices.KEPT).strip()
    with right:
        spaces = choices.choose_many(
            "Spaces", options, f"spaces{len(options)}", list(options)[-5:], max_selections=6
        )
    if len(options) == 1:
        soft("There is one space so far. Train one on WordNet's glosses, or add GloVe, in the tabs above.")
    if not (
        word and spaces and (taxonomy := ready("Neighbours", ready_taxonomy, default=True, data=WORDNET))
    ):
        return
    found: dict[str, list[Neighbour]] = {}
    for space, column in zip(spaces, st.columns(max(len(spaces), 3), gap="medium"), strict=False):
        with column, guarded():
            strong(options[space])
            found[options[space]] = guesses.nearest(taxonomy, word, space, 10)
    downloads(
        "neighbours",
        lambda: [{"space": name, **near} for name in found for near in found[name]],
        "neighbours",
    )
    subheading(
        "Overlap",
        "How many of the ten neighbours two spaces share. Each column is the space with that number.",
    )
    table(overlap(found), "overlap", width="content")
    subheading(
        "Hypernymy scores",
        "The `offset` predictor and the `svm` classifier, on test words of WordNet that all these spaces know.",
    )
    if scores := remembered(
        "Scoring the spaces", hypernymy_scores, spaces, ask="Score these spaces", spaces=spaces
    ):
        table(scores, "hypernymy scores", width="content")
