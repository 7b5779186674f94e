"""Your data: deciding on each new term's parent, least sure first."""

from pathlib import PurePath
from typing import Any

import streamlit as st

from core.api import placing
from core.api.predicting import evidence_in_words
from core.api.reviewing import SKIP, Review
from core.taxonomy import Taxonomy

from ..widgets.tables import table
from ..widgets.text import guarded, notice, soft, strong
from ..widgets.waiting import ready

SHOWN = 5


def show(review: Review, taxonomy: Taxonomy) -> None:
    waiting, decisions = review.open_rows(), review.decisions
    st.progress(len(decisions) / len(review.rows), f"{len(decisions):,} of {len(review.rows):,} decided")
    one, many = st.columns([3, 2], gap="medium")
    with one, st.container(border=True):
        ticked = st.session_state.get("reconsider", {}).get(review.item.reference, [])
        if ticked or waiting:
            _card(review, taxonomy, (ticked or waiting)[0])
        else:
            notice("Every term is decided. Download the grown taxonomy.")
    with many, st.container(border=True), guarded():
        _in_bulk(review)
        added = sum(parent != SKIP for parent in decisions.values())
        name = PurePath(review.taxonomy_file)
        st.download_button(
            f"Download the taxonomy with {added:,} new terms",
            review.grown(),  # Now, not on the click, so that a term which the format cannot hold is named.
            f"{name.stem}-grown{name.suffix}",
            on_click="ignore",
            type="primary",
            icon=":material/download:",
        )
    order = [*waiting, *reversed(decisions)]
    soft("Tick a row to decide on it now, or to change a decision.")

    def pick() -> None:
        rows = st.session_state[key].selection.rows
        st.session_state["reconsider"] = {review.item.reference: [order[row] for row in rows]}

    key = f"terms {review.item.reference} {len(decisions)} {st.session_state.get('decided', 0)}"
    records = [_record(review, taxonomy, row, decisions.get(row)) for row in order]
    table(records, "review", key=key, on_select=pick, selection_mode="single-row")


def _decide(review: Review, changes: dict[int, Any]) -> None:
    with guarded():
        review.decide(changes)
        st.session_state.update(
            reconsider={},
            undo=(review.item.reference, list(changes)),
            decided=st.session_state.get("decided", 0) + 1,
        )


def _card(review: Review, taxonomy: Taxonomy, row: int) -> None:
    term = review.rows[row]
    strong(term["term"], term["definition"])
    if term["known"]:
        notice(f"The taxonomy has this term already, under {', '.join(term['known'])}.", "warning")
    if "note" in term:
        soft(term["note"])
    for rank, answer in enumerate(term["hypernyms"][:SHOWN]):
        text, score, button = st.columns([6, 1, 1.6], vertical_alignment="center")
        with text:
            strong(" > ".join(answer["path"]), evidence_in_words(answer))
        score.text(f"{answer['score']:.0%}")
        button.button(
            "Accept",
            key=f"accept {row} {rank}",
            type="secondary" if rank else "primary",
            on_click=_decide,
            args=[review, {row: answer["id"]}],
        )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        key = f"other {row} {st.session_state.get('decided', 0)}"
        st.selectbox(
            "Or choose another parent",
            taxonomy.ids,
            None,
            _paths(taxonomy.fingerprint, taxonomy).__getitem__,
            key=key,
            placeholder="Type to search",
            on_change=lambda: _decide(review, {row: st.session_state[key]}),
        )
        st.button("Leave it out", key=f"leave {row}", on_click=_decide, args=[review, {row: SKIP}])


@st.cache_resource(max_entries=4, show_spinner=False)
def _paths(fingerprint: str, _taxonomy: Taxonomy) -> dict[str, str]:
    return {id: " > ".join(_taxonomy.path(concept)) for concept, id in enumerate(_taxonomy.ids)}


def _in_bulk(review: Review) -> None:
    threshold = (
        st.slider(
            "Accept all with a confidence of at least",
            0,
            100,
            70,
            5,
            "%d%%",
            key="threshold",
            persist_state="session",
        )
        / 100
    )
    settings = {name: review.item.details[name] for name in ("taxonomy", "space", "wordnet")}
    if trial := ready("Measuring precision", placing.trial, **settings):
        right, sure = trial.above(threshold)
        soft(
            f"Measured precision: {right / sure:.0%} ({right} of {sure} hidden leaves this sure were placed rightly)."
            if sure
            else "No hidden leaf was placed this surely, so the precision is not measured."
        )
    chosen = review.sure(threshold)
    with st.container(horizontal=True):
        st.button(
            f"Accept these {len(chosen):,}", disabled=not chosen, on_click=_decide, args=[review, chosen]
        )
        reference, last = st.session_state.get("undo", ("", []))
        if reference == review.item.reference and last and last[0] in review.decisions:
            st.button("Undo", icon=":material/undo:", on_click=_decide, args=[review, dict.fromkeys(last)])


def _record(review: Review, taxonomy: Taxonomy, row: int, decision: str | None) -> dict[str, Any]:
    term = review.rows[row]
    first: dict[str, Any] = next(iter(term["hypernyms"]), {})
    return {
        "term": term["term"],
        "confidence": round(review.confidence(row), 2),
        "suggested": " > ".join(first.get("path", [])),
        "decision": "left out"
        if decision == SKIP
        else _paths(taxonomy.fingerprint, taxonomy).get(decision or "", ""),
    }
