import streamlit as st

from core.api.evaluating import compare
from core.api.preparing import EXAMPLE_CLASSIFIERS
from core.datasets import open_dataset
from core.datasets.catalogue import SAMPLE
from core.models import MODELS, Kind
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


def side_by_side() -> None:
    boxes = st.columns([2, 2.2, 5, 2])
    saved = shelf().items("run")
    with boxes[0]:
        data = choices.choose_data("compared", saved[0].details["spec"]["data"] if saved else SAMPLE)
    own = [item for item in saved if item.details["spec"]["data"] == data]
    if not (dataset := ready("The data", open_dataset, data=data)):
        return
    with boxes[1]:
        usual: Kind = (
            own[0].details["spec"]["kind"] if own else "classifier" if dataset.labelled else "predictor"
        )
        kind = choices.choose_kind(f"kind_{usual}", usual)
    own = [item for item in own if item.details["spec"]["kind"] == kind]
    stock = {
        f"{model} · {name}": Spec(kind, model, space, data)
        for space, name in choices.spaces().items()
        for model in MODELS[kind]
    }
    specs = stock | {item.reference: Spec.saved(item.details["spec"]) for item in own}
    names = choices.named(own, {name: name for name in stock})
    examples = EXAMPLE_CLASSIFIERS if kind == "classifier" else ("offset", "nn", "constant")
    default = [item.reference for item in own[:3]] + [f"{model} · {DEFAULT_SPACE}" for model in examples]
    with boxes[2]:
        about = (
            f"Your saved runs on this data, and every model in every space.\n\n{choices.about_models(kind)}"
        )
        chosen = choices.choose_many(
            "Runs", names, f"{kind}s_{data[-8:]}", default[:3], max_selections=6, help=about
        )
    if not chosen:
        return soft("Choose two or more runs.")
    with boxes[3]:
        split = choices.choose(
            "Split", {name: SPLITS[name] for name in SPLITS if name in splits_of(specs[chosen[0]])}, "split"
        )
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
    ask = "" if data == SAMPLE and chosen == default[:3] else "Train what is missing and compare"
    if result := remembered(
        "The comparison", compare, spaces, ask, specs=[run.as_dict() for run in runs.values()], split=split
    ):
        comparison.show(runs, result)


heading(
    "Compare",
    "Is one model really better than another? Runs are scored on the same items, with a paired test.",
)
sections("tab", {"Runs side by side": side_by_side, "The paper's tables": paper.show})
