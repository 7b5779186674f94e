"""Grow: the taxonomy and the incoming terms, and what is known of placing terms in it."""

from functools import partial
from typing import Any

import streamlit as st

from kindof.core.api import auditing, uploads
from kindof.core.api.files import open_source
from kindof.core.api.inspecting import taxonomy_in
from kindof.core.api.jobs import QUEUE
from kindof.core.api.placing import MODELS, answering, is_taxonomy, place
from kindof.core.api.reviewing import Review, add_batch, start_review
from kindof.core.api.storage import Item

from ..widgets import choices
from ..widgets.frame import sections
from ..widgets.intake import intake
from ..widgets.jobs import show_jobs
from ..widgets.layout import how_it_was_read
from ..widgets.tables import table
from ..widgets.text import soft, strong
from ..widgets.tree import show_tree
from ..widgets.visitor import shelf
from ..widgets.waiting import ready, remembered
from . import decisions, review
from .runs import delete_button

FORMS = "Paths, an outline, a table of ids or of levels, pairs, nested JSON, SKOS, OWL or OBO."
EXAMPLE = ["Green Apples", "Blueberries", "Woks", "frying pan", "Mortgages"]
ABOUT_MODELS = "`best` also asks a small language model. `rerank` does not, and is far quicker on long lists."
TERM_FORMS = (
    "One term a line, or a table with definitions too: new categories, product titles, or another taxonomy."
)


def show() -> None:
    expected = st.session_state.get("taxonomy_file")
    current = _review_of(expected)
    title = "Files" if not current else "Files: add another batch of terms, or change the taxonomy"
    with st.expander(
        title, not current, key=f"files {current and (current.item.reference, len(current.rows))}"
    ):
        item = _files()
    if item and not expected and _review_of(item.reference):
        st.rerun()  # On a first visit the taxonomy is known only now, and its review should come first.
    show_jobs("placing")
    if not item:
        return None if shelf().items("taxonomy") else _example()
    if not (current := _review_of(item.reference)):
        taxonomy = taxonomy_in(item.reference)
        return sections("step", {"Tree": lambda: show_tree(taxonomy), "Audit": lambda: _audit(item)})
    st.progress(
        len(current.decisions) / len(current.rows),
        f"{len(current.decisions):,} of {len(current.rows):,} decided",
    )
    views = {
        "One by one": review.one_by_one,
        "As a table": decisions.as_table,
        "Download": decisions.downloads,
    }
    sections(
        "step",
        {name: partial(view, current) for name, view in views.items()} | {"Audit": lambda: _audit(item)},
    )


def _example() -> None:
    soft("Bring a category tree in any usual form. Until then, this is how the sample shop takes some terms.")
    sample = str(uploads.sample_path("taxonomy"))
    verdicts, tree = st.columns([6, 5], gap="medium")
    with verdicts:
        if rows := remembered("The example", place, taxonomy=sample, terms=EXAMPLE, model="rerank"):
            shown = ("term", "verdict", "nearest concept", "score")
            st.dataframe([{name: record[name] for name in shown} for record in rows.lines()], hide_index=True)
    with tree:
        taxonomy = taxonomy_in(sample)
        show_tree(taxonomy, focus=taxonomy.find("Apples")[0], term=EXAMPLE[0], verdict="new")


def _reviews(taxonomy: str | None) -> list[Item]:
    return [item for item in shelf().items("review") if item.details["taxonomy"] == taxonomy]


def _review_of(taxonomy: str | None) -> Review | None:
    """The chosen review of this taxonomy, or else the latest, if it has any terms."""
    references = [item.reference for item in _reviews(taxonomy)]
    chosen = st.session_state.get("review")
    found = Review(chosen if chosen in references else references[0]) if references else None
    return found if found and found.rows else None


def _files() -> Item | None:
    item = intake("taxonomy", "a taxonomy", FORMS, "Food > Fruit > Apples\nFood > Bread > Bagels")
    if not item or not how_it_was_read(item):
        return None
    terms = intake("terms", "new terms", TERM_FORMS, "Sourdough\nGreen Apples")
    readable = terms and how_it_was_read(
        terms, "taxonomy" if is_taxonomy(open_source(terms.reference)) else "terms"
    )
    reviews = _reviews(item.reference)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if reviews:
            with st.container(width=260):
                chosen = choices.choose("Review", choices.named(reviews), "review", reviews[0].reference)
            delete_button(next(one for one in reviews if one.reference == chosen))
        else:
            with st.container(width=160):
                space = choices.choose_space()
            with st.container(width=130):
                model = choices.choose("Model", {name: name for name in MODELS}, "placer", help=ABOUT_MODELS)
            wordnet = st.checkbox(
                "Consult WordNet", True, key="wordnet", help="As background knowledge.", **choices.KEPT
            )
        about = "They join the review, whose accepted terms can be their parents." if reviews else None
        if st.button("Place the terms", type="primary", disabled=not readable, help=about) and terms:
            chosen = (
                chosen
                if reviews
                else start_review(shelf(), item.reference, space, wordnet, model).item.reference
            )
            QUEUE.submit(
                "Placing the terms",
                add_batch,
                {"review": chosen, "terms": terms.reference},
                "placing",
                shelf().guest,
            )
            st.rerun()
        last = taxonomy_in(item.reference).names[-1][0]
        choices.go("Explore it", "explore", taxonomy=item.reference, word=last)
        choices.go("Plot it", "offsets", taxonomy=item.reference, view="families")
    return item


def _audit(item: Item) -> None:
    current = _review_of(item.reference)
    chosen = current.item.details if current else st.session_state
    settings: dict[str, Any] = {
        "taxonomy": item.reference,
        "space": chosen["space"],
        "wordnet": chosen["wordnet"],
    }
    model = answering(current.model if current else st.session_state["placer"])
    if not (trial := ready("Trying this taxonomy", auditing.trial, **settings, model=model)):
        return
    soft(
        "How often verdict and target were right, for terms of each kind that were made from your own concepts:"
    )
    with st.container(horizontal=True, gap="large"):
        for found in trial.in_words():
            st.metric(
                found["terms that are"].capitalize(),
                f"{found['right']:.0%}",
                help=f"Of {found['n']} terms.",
                width="content",
            )
    if suspects := ready("Checking each concept", auditing.suspects, **settings):
        for name, title in {
            "duplicates": "near-duplicate concepts",
            "doubtful": "edges that look wrong",
        }.items():
            strong(f"{len(suspects[name]):,} {title}", "The model can err too." if suspects[name] else "")
            if suspects[name]:
                table(suspects[name], name)
