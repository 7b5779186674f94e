"""Spaces: vectors and pairs from a corpus."""

from dataclasses import asdict

import streamlit as st

from kindof.core.api.embedding import (
    GLOSSES,
    METHODS,
    RANGES,
    Recipe,
    embed_and_save,
    mine_and_save,
    mined_pairs,
)
from kindof.core.api.jobs import QUEUE
from kindof.core.api.storage import UPLOAD, open_item

from ..widgets import choices
from ..widgets.intake import uploader
from ..widgets.jobs import show_jobs
from ..widgets.tables import table
from ..widgets.text import notice, soft
from ..widgets.visitor import shelf
from .runs import rename_button

NUMBERS = {
    "window": (
        "Window",
        "Words on each side that count as context. 2 finds words that behave alike; 5, words on one topic.",
    ),
    "dimension": ("Dimension", "Numbers in each vector."),
    "negatives": ("Negatives", "For skip-gram and CBOW: random words that each context is told apart from."),
    "min_count": ("Minimum count", "Rarer words get no vector."),
}
ABOUT_METHODS = (
    "PPMI counts each word's contexts, and keeps what is commoner than chance. Skip-gram learns to predict "
    "the contexts from the word, and CBOW the word from its contexts."
)


def choose_corpus() -> tuple[str, str]:
    left, right = st.columns([3, 2], vertical_alignment="bottom")
    with left:
        uploader("corpus", "a corpus", "Plain text, or CoNLL-U for dependency contexts.")
    with right:
        options = choices.named(shelf().items("corpus"), {GLOSSES: "WordNet's glosses"})
        corpus = choices.choose("Corpus", options, "corpus_file")
    return corpus, options[corpus]


def training() -> None:
    corpus, name = choose_corpus()
    boxes = st.columns([1.4, 1.4, 1, 1, 1, 1])
    with boxes[0]:
        method = choices.choose("Method", METHODS, "method", help=ABOUT_METHODS)
    with boxes[1]:
        contexts = {"window": "window"} | ({"dependency": "dependency"} if method == "ppmi" else {})
        context = choices.choose(
            "Contexts", contexts, "contexts", help="Dependency contexts need PPMI and a CoNLL-U corpus."
        )
    unused = {"window": context != "window", "negatives": method == "ppmi"}
    numbers = {
        key: box.number_input(
            label,
            *RANGES[key],
            getattr(Recipe, key),
            key=key,
            help=about,
            disabled=unused.get(key, False),
            **choices.KEPT,
        )
        for box, (key, (label, about)) in zip(boxes[2:], NUMBERS.items(), strict=True)
    }
    recipe = Recipe(method, context, **numbers)
    arguments = {
        "corpus": corpus,
        "recipe": asdict(recipe),
        "name": f"{recipe}, {name}",
        "guest": shelf().guest,
    }
    if st.button("Train vectors", type="primary"):
        QUEUE.submit(f"Training {arguments['name']}", embed_and_save, arguments, "vectors", shelf().guest)
    show_jobs("vectors")
    for item in shelf().items("space"):
        if "recipe" in item.details and not item.details.get("loading"):
            with st.container(horizontal=True, vertical_alignment="center"):
                notes = item.details.get("notes", [])
                notice(
                    " ".join([f"On every page, under Space: {item.name}.", *notes]),
                    "warning" if notes else "info",
                )
                rename_button(item)
                data = (item.folder / UPLOAD).read_bytes
                st.download_button(
                    "word2vec text",
                    data,
                    "vectors.txt",
                    key=item.reference,
                    on_click="ignore",
                    icon=":material/download:",
                )


def mining() -> None:
    soft(
        "Phrases such as “birds such as herons” and “herons and other birds” state that one thing is a kind of another."
    )
    corpus, name = choose_corpus()
    if st.button("Find pairs", type="primary"):
        arguments = {"corpus": corpus, "guest": shelf().guest}
        QUEUE.submit(f"Looking for patterns in {name}", mine_and_save, arguments, "mining", shelf().guest)
    found = st.session_state.setdefault("mined", {})
    found |= {job.call["arguments"]["corpus"]: job.result for job in show_jobs("mining")}
    if (mined := found.get(corpus)) in choices.named(shelf().items("pairs")):
        pairs = mined_pairs(mined)
        with st.container(horizontal=True, vertical_alignment="center"):
            soft(f"{len(pairs):,} pairs, saved as the pair list “{open_item(mined).name}”.")
            choices.go("Score them", "your_data", pairs_file=mined)
        table(pairs, "mined pairs")
