"""Your data: score a list of pairs."""

from typing import Any

import numpy as np
import streamlit as st

from core.api import uploads
from core.api.classifying import Scoring, scored_file
from core.api.scored_lists import beside_own_columns
from core.datasets import WORDNET
from core.datasets.lists import PAIR_ROLES, raw_table, read_pairs
from core.evaluation.metrics import metrics
from core.files.errors import InputError
from core.files.saved import Item
from core.files.source import Source, open_source
from core.files.table import Table, cell
from core.models import MODELS
from core.runs.spec import Spec

from ..widgets import choices
from ..widgets.intake import intake
from ..widgets.tables import MOST_ROWS, about_metric, table
from ..widgets.text import guarded, notice, soft, strong, subheading
from ..widgets.visitor import shelf
from ..widgets.waiting import remembered

FORMS = "CSV, TSV, xlsx, JSON or JSON Lines, with hyponym, hypernym and, optionally, label and split."


def show() -> None:
    item = intake("pairs", "a list of pairs", FORMS, "dog, animal, 1\nwheel, car, 0")
    if not item:
        soft(
            "Is each first word a kind of the second? Until you add a list, this is how the sample is scored."
        )
        file, specs = str(uploads.sample_path("pairs")), [Spec("classifier").as_dict()]
        if scorings := remembered("The example", scored_file, default=True, file=file, specs=specs):
            _results(scorings)
    elif how_it_was_read(item, open_source(item.reference)):
        _score(item)


def how_it_was_read(item: Item, source: Source) -> bool:
    try:
        pairs, read = read_pairs(source)
    except InputError as error:
        notice(str(error), "error")
        with st.expander("Say which column is which", expanded=True):
            _columns(item, raw_table(source))
        return False
    true, false, none = len(pairs.true), int((pairs.labels < 0.5).sum()), int(np.isnan(pairs.labels).sum())
    labels = (
        f"{true:,} true, {false:,} false"
        + f", {none:,} without a label" * bool(none)
        + ", graded" * pairs.graded
    )
    soft(f"{read.summary()} {labels if 'label' in read.columns else 'No labels, so all count as true'}.")
    with st.expander("See how it was read, or correct the columns"):
        _columns(item, read)
        skipped_rows(read.skipped, "skipped pairs")
    return True


def skipped_rows(skipped: Any, name: str) -> None:
    if skipped:
        strong("Skipped rows")
        table([row._asdict() for row in skipped], name)


def _columns(item: Item, read: Table) -> None:
    names = [f"{at + 1}: {name}" if read.header else f"column {at + 1}" for at, name in enumerate(read.names)]
    st.dataframe(
        [{name: cell(cells, at) for at, name in enumerate(names)} for _, cells in read.rows[:5]],
        hide_index=True,
    )
    with (
        st.form(f"columns {item.reference}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        chosen = {}
        for number, role in enumerate(PAIR_ROLES):
            options = names if number < 2 else [*names, "none"]
            chosen[role] = st.selectbox(
                role.capitalize(), options, min(read.columns.get(role, len(names)), len(options) - 1)
            )
        header = st.checkbox("Has a header", bool(read.header))
        if st.form_submit_button("Read it this way"):
            with guarded():
                columns = {role: names.index(name) for role, name in chosen.items() if name in names}
                st.session_state["chosen pairs"] = uploads.correct_columns(
                    shelf(), item, header, columns
                ).reference
                st.rerun()


def _score(item: Item) -> None:
    boxes = st.columns([4, 2, 2, 4], vertical_alignment="bottom")
    with boxes[0]:
        options = {name: name for name in MODELS["classifier"]}
        models = choices.choose_many(
            "Models", options, "scorers", ["best"], help=choices.about_models("classifier")
        )
    with boxes[1]:
        space = choices.choose_space()
    with boxes[2]:
        data = choices.choose(
            "Trained on", choices.named(shelf().items("pairs", "taxonomy"), {WORDNET: "WordNet"}), "teacher"
        )
    with boxes[3], st.container(horizontal=True):
        choices.go("Train on it", "train", data=item.reference, kind="classifier")
        choices.go("Plot it", "offsets", taxonomy=item.reference, view="listed")
        choices.go("Compare on it", "compare", compared=item.reference)
    if data == item.reference:
        notice(
            "These models have seen these very pairs, so the metrics flatter. Compare tests on held-out pairs.",
            "warning",
        )
    specs = [Spec("classifier", model, space, data).as_dict() for model in models]
    if specs and (scorings := remembered("Scoring", scored_file, [space], file=item.reference, specs=specs)):
        _results(scorings)


def _results(scorings: list[Scoring]) -> None:
    first = scorings[0]
    if unknown := first.spellings.unknown:
        with st.expander(f"{len(unknown):,} words are not in the space, so their rows have no score"):
            table([{"term": term, "note": first.spellings.notes[term]} for term in unknown], "unknown words")
    labelled = first.table is not None and "label" in first.table.columns and len(first.outcome.pairs) > 0
    left, right = st.columns([3, 2], gap="medium") if labelled else (st.container(), st.container())
    with left:
        subheading(
            "Scored rows",
            "`score` is the model's. `known` is what the taxonomy that it learned from says itself.",
        )
        table(
            beside_own_columns(scorings, MOST_ROWS + 1), "scored pairs", lambda: beside_own_columns(scorings)
        )
    if labelled:
        with right:
            subheading("Against your labels", about_metric("accuracy"))
            table([_summary(scoring) for scoring in scorings], "metrics")
            if "f1" not in metrics(first.outcome):
                soft("F1 and average precision need both true and false pairs.")
            subheading("Worst errors")
            table(
                [error for scoring in scorings for error in scoring.worst_errors()],
                "worst errors",
                height=220,
            )


def _summary(scoring: Scoring) -> dict[str, Any]:
    found = {name: round(value, 3) for name, value in metrics(scoring.outcome).items()}
    return {"model": scoring.run.spec.model, "n": len(scoring.outcome.pairs), **found}
