import streamlit as st

from kindof.core import KindofError
from kindof.core.api.catalogue import (
    DEFAULT_SPACE,
    MODELS,
    NEW_WORDS,
    SAMPLE,
    WORDNET,
    Kind,
    Spec,
    at_hand,
    language_model_is_wanted,
    open_dataset,
    open_space,
)
from kindof.core.api.comparing import choices_for, compare_runs, is_transfer
from kindof.core.api.preparing import PAPER_MODELS
from kindof.core.api.storage import Item
from kindof.core.api.training import is_outdated
from kindof.pages.sections import comparison, paper
from kindof.pages.widgets import choices
from kindof.pages.widgets.frame import heading, sections
from kindof.pages.widgets.text import notice, soft
from kindof.pages.widgets.visitor import shelf
from kindof.pages.widgets.waiting import ready, remembered

SPLITS = {"kfold": "ten word-disjoint folds", "test": "test", "dev": "dev"}
ABOUT_DATA = (
    f"`{NEW_WORDS}`, and benchmarks without a training part such as `bless`, test the models that learned from "
    "WordNet. On other data they are trained and tested."
)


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
        data = choices.choose(
            "Data", {NEW_WORDS: NEW_WORDS} | choices.datasets(), "compared", help=ABOUT_DATA
        )
    if not (dataset := ready("The data", open_dataset, data=data)):
        return
    transfer = is_transfer(data)
    boxes = right.columns([7.2, 2] if transfer else [2.2, 5, 2])
    kind: Kind = "classifier" if dataset.labelled else "predictor"
    if not transfer:
        if wanted := st.session_state.pop("compared_kind", None):
            st.session_state[f"kind_{kind}"] = wanted
        with boxes[0]:
            kind = choices.choose_kind(f"kind_{kind}", kind)
    splits, columns = choices_for(data, kind)
    with boxes[-2]:
        runs, is_example = _choose_runs(data, kind, transfer, columns)
    if not runs:
        return soft("Choose two or more runs.")
    with boxes[-1]:
        split = choices.choose("Split", {name: SPLITS[name] for name in SPLITS if name in splits}, "split")
    specs = {name: run for name, run in runs.items() if isinstance(run, Spec)}
    spaces = sorted({spec.space for spec in specs.values()})
    if not all(
        ready("The space", open_space, default=space == DEFAULT_SPACE, space=space) for space in spaces
    ):
        return
    ask = "" if is_example else "Train what is missing and compare"
    plain = {name: run.as_dict() if isinstance(run, Spec) else run for name, run in runs.items()}
    if result := remembered(
        "The comparison", compare_runs, spaces, ask, data=data, runs=list(plain.items()), split=split
    ):
        if data == NEW_WORDS:
            soft(
                "The paper's predictors beside ours, on everyday words that WordNet lacks, with model-labelled answers."
            )
        comparison.show(
            result, specs if transfer else {name: spec.but(holdout="test") for name, spec in specs.items()}
        )


def _choose_runs(
    data: str, kind: Kind, transfer: bool, columns: list[str]
) -> tuple[dict[str, Spec | str], bool]:
    """Each chosen run's spec or column under its name, and whether they are an example that needs no asking."""
    learned_from = WORDNET if transfer else data
    saved = [item for item in shelf().items("run") if item.details["spec"]["data"] == learned_from]
    own = [item for item in saved if item.details["spec"]["kind"] == kind and _can_be_compared(item)]
    offered: dict[str, Spec | str] = {f"your column {column}": column for column in columns}
    for space, name in choices.spaces().items():
        offered |= {f"{model} · {name}": Spec(kind, model, space, learned_from) for model in MODELS[kind]}
    names = choices.named(own, {name: name for name in offered})
    default = [
        *list(offered)[: min(len(columns), 1)],
        *(f"{model} · {DEFAULT_SPACE}" for model in _examples(kind, transfer)),
    ]
    offered |= {item.reference: Spec.saved(item.details["spec"]) for item in own}
    key = f"{kind}s_{data[-8:]}"
    if first := st.session_state.pop("first_run", None):
        st.session_state[key] = [first, *default[:2]]
    about = f"Your saved runs, your file's scores, and every model in every space.\n\n{choices.about_models(kind)}"
    chosen = choices.choose_many("Runs", names, key, default, max_selections=6, help=about)
    for item in own:
        is_at_hand = at_hand(open_space, item.details["spec"]["space"]) is not None
        if item.reference in chosen and is_at_hand and is_outdated(item):
            notice(
                f"The model or the files of “{item.name}” have changed since it was saved, so it is trained again "
                "for this comparison. Its saved scores are on Train.",
                "warning",
            )
    return {names[key]: offered[key] for key in chosen}, data in (SAMPLE, NEW_WORDS) and chosen == default


def _examples(kind: Kind, transfer: bool) -> list[str]:
    if not transfer:
        return ["mlp1", "svm", "hypernym-only"] if kind == "classifier" else ["offset", "nn", "constant"]
    ours = ["rerank", "best"] if language_model_is_wanted() else ["rerank"]
    return ["hypernym-only", *ours] if kind == "classifier" else [*PAPER_MODELS, *ours]


heading(
    "Compare",
    "Is one model really better than another? Runs are scored on the same items, with a paired test.",
)
sections("tab", {"Runs side by side": side_by_side, "The paper's tables": paper.show})
