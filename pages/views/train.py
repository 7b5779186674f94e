from dataclasses import Field
from typing import Any

import streamlit as st

from kindof.core.api.catalogue import MODELS, Spec, settings_of
from kindof.core.api.storage import open_item
from kindof.core.api.training import shipped_history, start_training
from kindof.pages.sections import runs
from kindof.pages.widgets import choices
from kindof.pages.widgets.frame import heading
from kindof.pages.widgets.text import guarded, soft, subheading
from kindof.pages.widgets.visitor import shelf

SPLITS = {"test": "Train, dev and test", "kfold": "The same, and ten word-disjoint folds"}
ABOUT_SPLITS = (
    "80% of the data trains, 10% decides when to stop, and 10% tests. Folds apply to lists with false pairs: "
    "no word of a test pair occurs in training. `best` and `rerank` may know it all the same, and each run says "
    "what it could see."
)


def ask(model: str, field: Field[Any]) -> Any:
    label, about = field.name.replace("_", " ").capitalize(), field.metadata
    options: dict[str, Any] = {
        "key": f"{model} {field.name}",
        "help": about["about"],
        "persist_state": "session",
    }
    default: Any = field.default
    if about["choices"]:
        return st.selectbox(label, about["choices"], about["choices"].index(default), **options)
    low, high = map(type(default), about["within"])
    return st.number_input(
        label, low, high, default, format="%g" if isinstance(low, float) else None, **options
    )


heading(
    "Train",
    "How well can a model learn the relation? Watch it learn, then see its scores on pairs that it never saw.",
)
form, results = st.columns([1, 2.1], gap="medium")
with form:
    kind = choices.choose_kind("kind", "predictor")
    left, right = st.columns(2)
    with left:
        model = choices.choose_model(kind, kind, "ffnn1" if kind == "predictor" else "mlp1")
    with right:
        space = choices.choose_space()
    soft(f"{MODELS[kind][model].about}.")
    data = choices.choose_data("data")
    folds = kind == "classifier" and choices.choose("Split", SPLITS, "folds", help=ABOUT_SPLITS) == "kfold"
    usual_name = f"{model} · {choices.spaces()[space]} · {choices.datasets()[data]}"
    name = st.text_input("Name of the run", placeholder=usual_name, max_chars=100).strip() or usual_name
    start = st.button("Train", type="primary", icon=":material/play_arrow:", width="stretch")
    with st.expander("Settings"):
        settings = {key: ask(model, field) for key, field in settings_of(MODELS[kind][model]).items()}
        seed = st.number_input(
            "Seed",
            0,
            2**31 - 1,
            0,
            key="seed",
            help="The same seed gives the same scores.",
            persist_state="session",
        )
        wordnet = not MODELS[kind][model].reads_taxonomy or st.checkbox(
            "Consult WordNet, when the data is something else", True, key="consult", persist_state="session"
        )
    if start:
        with guarded():
            spec = Spec(kind, model, space, data, settings=settings, seed=seed, wordnet=wordnet)
            start_training(shelf(), {"spec": spec.as_dict(), "name": name, "folds": folds})

with results:
    busy = runs.jobs()
    if saved := choices.named(shelf().items("run")):
        runs.saved_run(open_item(choices.choose("Saved run", saved, "run", default=list(saved)[-1])))
    elif not busy:
        subheading("An example: how the rerank predictor learned")
        soft(
            "Press Train, and your own model's curves draw here as it learns. The job goes on if you leave or reload."
        )
        runs.curves(shipped_history(), "example")
