"""Your data: score a list of pairs."""

import streamlit as st

from kindof.core.api import uploads
from kindof.core.api.catalogue import MODELS, WORDNET, Spec
from kindof.core.api.classifying import Scoring, scored_file
from kindof.core.api.scored_lists import beside_own_columns
from kindof.core.api.storage import Item

from ..widgets import choices
from ..widgets.intake import intake
from ..widgets.layout import how_it_was_read
from ..widgets.tables import MOST_ROWS, about_metric, table
from ..widgets.text import notice, soft, subheading
from ..widgets.visitor import shelf
from ..widgets.waiting import remembered

FORMS = "CSV, TSV, xlsx, JSON or JSON Lines, with hyponym, hypernym and, optionally, label and split."


def show() -> None:
    item = intake("pairs", "a list of pairs", FORMS, "dog, animal, 1\nwheel, car, 0")
    if not item:
        soft(
            "Is each first word a kind of the second? Until you add a list, this is how rerank scores the sample."
        )
        file, specs = str(uploads.sample_path("pairs")), [Spec("classifier", "rerank").as_dict()]
        if scorings := remembered("The example", scored_file, file=file, specs=specs):
            _results(scorings)
    elif how_it_was_read(item):
        _score(item)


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
            table([scoring.summary() for scoring in scorings], "metrics")
            if "f1" not in first.summary():
                soft("F1 and average precision need both true and false pairs.")
            subheading("Worst errors")
            table(
                [error for scoring in scorings for error in scoring.worst_errors()],
                "worst errors",
                height=220,
            )
