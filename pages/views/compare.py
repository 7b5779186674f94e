from typing import Any

import streamlit as st

from core.api.evaluating import compare
from core.api.preparing import PAPER_MODELS
from core.datasets import WORDNET, open_dataset
from core.datasets.catalogue import NEW_WORDS, SAMPLE
from core.files.errors import KindofError
from core.files.saved import Item
from core.models import MODELS, Kind, language
from core.runs.spec import Spec
from core.runs.testing import splits_of
from core.runs.training import is_outdated
from core.spaces import DEFAULT_SPACE, open_space
from pages.sections import comparison, paper
from pages.widgets import choices
from pages.widgets.frame import heading, sections
from pages.widgets.text import notice, soft
from pages.widgets.visitor import shelf
from pages.widgets.waiting import ready, remembered

SPLITS = {"kfold": "ten word-disjoint folds", "test": "test", "dev": "dev"}


def _can_be_compared(run: Item) -> bool:
    try:
        Spec.saved(run.details["spec"])
    except (KindofError, KeyError, TypeError) as error:
        notice(f"“{run.name}” cannot be compared: {error}", "warning")
        return False
    return True


def side_by_side() -> None:
    """No default depends on what is saved, so a link always shows the same runs."""
    left, right = st.columns([2, 9.2])
    with left:
        about = f"`{NEW_WORDS}` tests the models that learned from WordNet. On other data they are trained and tested."
        data = choices.choose("Data", {NEW_WORDS: NEW_WORDS} | choices.datasets(), "compared", help=about)
    if not (dataset := ready("The data", open_dataset, data=data)):
        return
    learned_from, tested_on = (WORDNET, data) if data == NEW_WORDS else (data, None)
    boxes = right.columns([7.2, 2] if tested_on else [2.2, 5, 2])
    with boxes[0]:
        usual: Kind = "classifier" if dataset.labelled else "predictor"
        if wanted := st.session_state.pop("compared_kind", None):
            st.session_state[f"kind_{usual}"] = wanted
        kind = "predictor" if tested_on else choices.choose_kind(f"kind_{usual}", usual)
    saved = [item for item in shelf().items("run") if item.details["spec"]["data"] == data]
    own = [item for item in saved if item.details["spec"]["kind"] == kind and _can_be_compared(item)]
    stock = {
        f"{model} · {name}": Spec(kind, model, space, learned_from)
        for space, name in choices.spaces().items()
        for model in MODELS[kind]
    }
    specs = stock | {item.reference: Spec.saved(item.details["spec"]) for item in own}
    names = choices.named(own, {name: name for name in stock})
    default = [f"{model} · {DEFAULT_SPACE}" for model in _examples(kind, tested_on)]
    key = f"{kind}s_{data[-8:]}"
    if first := st.session_state.pop("first_run", None):
        st.session_state[key] = [first, *default[:2]]
    with boxes[-2]:
        about = (
            f"Your saved runs on this data, and every model in every space.\n\n{choices.about_models(kind)}"
        )
        chosen = choices.choose_many("Runs", names, key, default, max_selections=6, help=about)
    if not chosen:
        return soft("Choose two or more runs.")
    splits = ["test"] if tested_on else splits_of(specs[chosen[0]])
    with boxes[-1]:
        split = choices.choose("Split", {name: SPLITS[name] for name in SPLITS if name in splits}, "split")
    runs = {names[key]: specs[key] for key in chosen}
    spaces = sorted({run.space for run in runs.values()})
    if not all(
        ready("The space", open_space, default=space == DEFAULT_SPACE, space=space) for space in spaces
    ):
        return
    for item in (item for item in own if item.reference in chosen and is_outdated(item)):
        notice(
            f"The model or the files of “{item.name}” have changed since it was saved, so it is trained again "
            "for this comparison. Its saved scores are on Train.",
            "warning",
        )
    ask = "" if data in (SAMPLE, NEW_WORDS) and chosen == default else "Train what is missing and compare"
    arguments: dict[str, Any] = {
        "specs": [run.as_dict() for run in runs.values()],
        "split": split,
        "tested_on": tested_on,
    }
    if result := remembered("The comparison", compare, spaces, ask, **arguments):
        if tested_on:
            soft(
                "The paper's predictors beside ours, on everyday words that WordNet lacks, with model-labelled answers."
            )
        comparison.show(runs, result, "none" if tested_on else "test")


def _examples(kind: Kind, tested_on: str | None) -> tuple[str, ...]:
    if tested_on:
        return (*PAPER_MODELS, "rerank", *(["best"] if language.is_wanted() else []))
    return ("mlp1", "svm", "hypernym-only") if kind == "classifier" else ("offset", "nn", "constant")


heading(
    "Compare",
    "Is one model really better than another? Runs are scored on the same items, with a paired test.",
)
sections("tab", {"Runs side by side": side_by_side, "The paper's tables": paper.show})
