"""Your data: place new terms in your own taxonomy."""

from typing import Any

import streamlit as st

from core.api import placing, uploads
from core.api.reviewing import Review, start_review
from core.datasets.user_files import open_tree
from core.files.source import open_source

from ..widgets import choices
from ..widgets.intake import intake
from ..widgets.layout import how_it_was_read
from ..widgets.tables import table
from ..widgets.text import guarded, soft, subheading
from ..widgets.visitor import shelf
from ..widgets.waiting import on_request, ready
from . import review

FORMS = "One `A > B > C` path a line, pairs, columns of levels, an `id, parent_id, name` table, or SKOS."
TERM_FORMS = "One term a line, or a table with a `term` column and, if you have them, a `definition` column."


def show() -> None:
    subheading("1. Your taxonomy")
    item = intake("taxonomy", "a taxonomy", FORMS, "Food > Fruit > Apples\nFood > Bread > Bagels")
    if not item:
        soft(
            "Upload a category tree and new terms: kindof suggests parents, and you review them. The sample begins:"
        )
        st.code("\n".join(uploads.sample("taxonomy").text.splitlines()[:6]), language=None)
        return
    if not how_it_was_read(item):
        return
    tree = open_tree(open_source(item.reference))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        with st.container(width=200):
            space = choices.choose_space()
        wordnet = st.checkbox(
            "Consult WordNet", True, key="wordnet", help="As background knowledge.", **choices.KEPT
        )
        choices.go("Explore it", "explore", taxonomy=item.reference, word=tree.taxonomy.names[-1][0])
        choices.go("Plot it", "offsets", taxonomy=item.reference, view="families")
    settings: dict[str, Any] = {"taxonomy": item.reference, "space": space, "wordnet": wordnet}
    with guarded():
        _quality(settings)

    subheading("2. New terms")
    terms = intake("terms", "new terms", TERM_FORMS, "Sourdough\nBlood oranges")
    if terms and how_it_was_read(terms):
        names = {"terms": terms.reference, "name": f"{terms.name} in {item.name}", "guest": shelf().guest}
        if started := on_request("Place the terms", "Placing the terms", start_review, **settings, **names):
            st.session_state["review"] = started
    if reviews := [saved for saved in shelf().items("review") if saved.details["taxonomy"] == item.reference]:
        subheading("3. Review")
        options = choices.named(reviews)
        chosen = (
            choices.choose("Review", options, "review", reviews[0].reference)
            if len(options) > 1
            else reviews[0].reference
        )
        review.show(Review(chosen), tree.taxonomy)


def _quality(settings: dict[str, Any]) -> None:
    if not (trial := ready("Learning this taxonomy", placing.trial, **settings)):
        return
    if found := trial.metrics():
        with st.container(horizontal=True, vertical_alignment="center", gap="large"):
            st.metric("Right parent first", f"{found['hit@1']:.0%}", width="content")
            st.metric("Among the first ten", f"{found['hit@10']:.0%}", width="content")
            soft(
                f"Measured on {len(trial.ranks):,} of your own leaves: taken out, trained without, and placed again."
            )
    else:
        soft("This taxonomy has too few leaves to measure how well terms are placed in it.")
    with (edges := st.expander("Edges that look wrong", key="edges", on_change="rerun")):
        if (
            edges.open
            and (doubtful := ready("Checking the edges", placing.doubtful_edges, **settings)) is not None
        ):
            soft(
                f"{len(doubtful):,} concepts that the model would firmly put in another branch. It too can err."
            )
            if doubtful:
                table(doubtful, "doubtful edges")
