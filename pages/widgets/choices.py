"""Choosing a space, a dataset or a model. Choices are in the URL, and last across pages."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from kindof.core.api.catalogue import MODELS, TASKS, WORDNET, Kind, stock_spaces, stock_tasks
from kindof.core.api.storage import Item

from .view import go_to
from .visitor import shelf

KEPT: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}
ABOUT_SPACES = (
    "A space gives each term a vector. minilm is a sentence encoder and takes any term. Add more on Spaces."
)


def choose(label: str, options: Mapping[str, str], key: str, default: str | None = None, **more: Any) -> str:
    """One of the options' keys, whatever the URL or the browser sends."""
    values = list(options)
    # Streamlit leaves a choice that another page made out of the URL.
    if (made := st.session_state.get("choices made", {}).pop(key, None)) in options:
        st.query_params[key] = options[made]
    if key in st.session_state and st.session_state[key] not in options:
        del st.session_state[key]
    index = values.index(default) if default and default in options else 0
    chosen = st.selectbox(label, values, index, lambda value: options.get(value, ""), key=key, **KEPT, **more)
    return chosen if chosen in options else values[index]


def choose_many(
    label: str, options: Mapping[str, str], key: str, default: list[str], **more: Any
) -> list[str]:
    if key in st.session_state and not set(st.session_state[key]) <= options.keys():
        del st.session_state[key]
    default = [value for value in default if value in options]
    chosen = st.multiselect(
        label, list(options), default, lambda value: options.get(value, ""), key=key, **KEPT, **more
    )
    return [value for value in chosen if value in options]


def go(label: str, page: str, **chosen: str) -> None:
    """A button that opens another page with these choices made."""
    if st.button(label, type="tertiary", icon=":material/arrow_forward:"):
        if word := chosen.pop("word", ""):
            go_to(word)
        st.session_state.update({**chosen, "choices made": chosen})
        st.switch_page(f"pages/views/{page}.py")


def named(items: list[Item], taken: Mapping[str, str] = {}) -> dict[str, str]:
    """The options given, followed by saved items under names that tell them apart."""
    names = dict(taken)
    for item in reversed(items):
        name = item.name
        while name in names.values():
            name += " (newer)"
        names[item.reference] = name
    return names


def spaces() -> dict[str, str]:
    """The spaces that need no download."""
    loaded = [item for item in shelf().items("space") if not item.details.get("loading")]
    return named(loaded, {name: name for name in stock_spaces()})


def datasets(for_training: bool = False) -> dict[str, str]:
    tasks = stock_tasks(for_training, may_download=not shelf().guest)
    return named(shelf().items("pairs", "taxonomy"), {task: task for task in tasks})


def choose_space() -> str:
    return choose("Space", spaces(), "space", help=ABOUT_SPACES)


def choose_taxonomy() -> str:
    options = named(shelf().items("taxonomy", "pairs"), {WORDNET: "WordNet"})
    return choose("Taxonomy", options, "taxonomy", help="Add your own on Grow.")


def choose_data(key: str, default: str = WORDNET) -> str:
    options = datasets(for_training=True)
    about = "\n".join(f"- `{task}`: {text}" for task, text in TASKS.items() if task in options)
    return choose("Data", options, key, default, help=f"{about}\n\nAdd your own on Your data.")


def choose_kind(key: str, default: Kind) -> Kind:
    options = {"predictor": "Predictor: rank hypernyms", "classifier": "Classifier: score pairs"}
    return "predictor" if choose("Kind of model", options, key, default) == "predictor" else "classifier"


def about_models(kind: Kind) -> str:
    return "\n".join(f"- `{name}`: {model.about}" for name, model in MODELS[kind].items())


def choose_model(kind: Kind, key: str, default: str = "best") -> str:
    return choose("Model", {name: name for name in MODELS[kind]}, key, default, help=about_models(kind))
