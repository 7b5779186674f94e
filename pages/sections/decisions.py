"""Grow: all the verdicts and decisions as a table, and the downloads."""

from pathlib import PurePath
from typing import Any

import pandas as pd
import streamlit as st

from kindof.core.api import auditing
from kindof.core.api.files import Source
from kindof.core.api.placing import answering, as_record
from kindof.core.api.reviewing import Choice, Review

from ..widgets import tables
from ..widgets.text import counted, guarded, notice, soft, strong
from ..widgets.waiting import ready
from .review import decide, history, in_words, undo_button

VERDICTS = {"new": "additions", "same": "other names", "outside": "strays"}


def as_table(review: Review) -> None:
    sure, everything = st.columns(2, gap="medium")
    with sure, guarded():
        _confident(review)
    with everything:
        _everything(review)


def _confident(review: Review) -> None:
    label = "Verdicts with a confidence of at least"
    threshold = st.slider(label, 0, 100, 70, 5, "%d%%", key="threshold", persist_state="session") / 100
    sure = review.sure(threshold)
    if sure:
        records = [
            {
                "accept": True,
                "term": review.name(row),
                "verdict": _planned(review, choice),
                "%": round(100 * review.rows[row]["score"]),
            }
            for row, choice in sure.items()
        ]
        key = f"confident {review.item.reference} {hash(tuple(sure))}"
        checked = st.data_editor(
            pd.DataFrame(records),
            hide_index=True,
            disabled=["term", "verdict", "%"],
            key=key,
            height=_height(records, 250),
        )
        sure = {
            row: choice
            for (row, choice), accept in zip(sure.items(), checked["accept"], strict=True)
            if accept
        }
    with st.container(horizontal=True):
        st.button(
            f"Accept these {len(sure):,}",
            type="primary",
            disabled=not sure,
            on_click=decide,
            args=[review, sure],
        )
        undo_button(review)
    if trial := ready(
        "Measuring precision", auditing.trial, **review.settings, model=answering(review.model)
    ):
        counts = {name: trial.above(threshold, verdict) for verdict, name in VERDICTS.items()}
        shares = [
            f"{right / total:.0%} of {total} {name}" for name, (right, total) in counts.items() if total
        ]
        soft(
            f"Measured precision at this confidence: {', '.join(shares) or 'no verdict was so sure'}. It is "
            "measured on your own concepts, taken out as leaves and from under leaves or respelled, and on strays."
        )


def _height(records: list[Any], most: int) -> int:
    return min(35 * (len(records) + 1) + 3, most)


def _planned(review: Review, choice: Choice) -> str:
    if choice.target and choice.target not in review.taxonomy.position:  # A term that is accepted with it.
        return f"another name for {review.name(int(choice.target.removeprefix('row:')))}"
    return in_words(review, choice)


def _everything(review: Review) -> None:
    def reconsider() -> None:
        for row in st.session_state[key].selection.rows:
            st.session_state.update(reconsidered=(review.item.reference, row), step="One by one")

    strong("Every term", "Tick one to decide on it now, or to change its decision.")
    key = f"terms {review.item.reference} {len(history(review))}"
    records = [
        {
            "term": review.name(row),
            "decision": in_words(review, review.decisions[row]) if row in review.decisions else "",
        }
        for row in range(len(review.rows))
    ]
    st.dataframe(
        records,
        hide_index=True,
        key=key,
        on_select=reconsider,
        selection_mode="single-row",
        height=_height(records, 380),
    )


def downloads(review: Review) -> None:
    growth, name = review.growth(), PurePath(review.tree.source.name)
    names = len(growth.names) if review.tree.holds_names else 0
    st.download_button(
        f"Download the taxonomy with {counted(len(growth.additions), 'new term')}"
        + (f" and {counted(names, 'other name')}" if names else ""),
        growth.file,
        f"{name.stem}-grown{name.suffix}",
        on_click="ignore",
        type="primary",
        icon=":material/download:",
    )
    soft("It is your own file, with only the additions changed.")
    for decision, outcome in zip(review.as_decisions(review.decisions), growth.outcomes, strict=True):
        if outcome.startswith("left out:") or (outcome == "there already" and decision.verdict == "new"):
            notice(f"“{decision.term}” is {outcome}.", "warning")
    if growth.names and not names:
        notice(
            f"This form has no place for other names, so those {len(growth.names):,} are only in the additions."
        )
    offered = {
        "additions": ("The additions alone", growth.added),
        "decisions": ("Your decisions", lambda: review.records(review.stored)),
        "verdicts": ("Each term's verdict and nearest concept", lambda: list(map(as_record, review.rows))),
    }
    for stem, (title, records) in offered.items():
        with st.container(horizontal=True, vertical_alignment="center"):
            st.text(title, width=290)
            tables.downloads(stem, records)
    about = "A table with `term`, `verdict` and `target`, such as the one above."
    file = st.file_uploader(
        "Upload decisions", help=about, key=f"decisions {review.item.reference}", width=520
    )
    if file and st.session_state.get("taken decisions") != file.file_id:
        history(review).append(review.take_decisions(Source(file.name, file.getvalue())))
        st.session_state["taken decisions"] = file.file_id
        st.rerun()
