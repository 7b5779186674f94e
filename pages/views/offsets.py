from collections import Counter
from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from core.api import offsets
from core.api.preparing import ready_taxonomy
from core.datasets import WORDNET
from core.files.cache import digest
from core.spaces import DEFAULT_SPACE, open_space
from core.taxonomy import Taxonomy
from pages.figures.geometry import arrow_map, offset_map, shown_rows
from pages.figures.style import COLOURS
from pages.widgets import choices
from pages.widgets.choices import KEPT
from pages.widgets.frame import heading
from pages.widgets.tables import plot
from pages.widgets.text import notice, soft, strong
from pages.widgets.waiting import ready, remembered

VIEWS = {
    "families": "Hypernyms and their hyponyms (paper's picture 1)",
    "ladders": "Words and their chains (paper's picture 2)",
    "subtree": "A subtree, level by level",
    "listed": "Every pair of the taxonomy or list",
}
# For each view: the words' label and examples, and the number's label, default and maximum.
ASKS = {
    "families": ("Hypernyms, with commas between", "dog, metal, sport", "Hyponyms each", 8, 500),
    "ladders": ("Words, with commas between", "dog, cat, elephant", "Levels", 4, 20),
    "subtree": ("Top of the subtree", "carnivore", "Levels", 2, 20),
}


def _choose_senses(taxonomy: Taxonomy, senses: dict[str, list[int]]) -> dict[str, str]:
    """Say in which sense each ambiguous word is drawn, and let the user choose another."""
    ambiguous, chosen = {word: some for word, some in senses.items() if len(some) > 1}, {}
    if ambiguous:
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.popover("Change a sense", type="tertiary", icon=":material/edit:"):
                for word, some in list(ambiguous.items())[:20]:
                    strong(word)
                    options = {taxonomy.ids[sense]: _described(taxonomy, sense) for sense in some}
                    key = f"sense_{digest(word, some[0])[:6]}"
                    chosen[word] = choices.choose(
                        "Sense", options, key, label_visibility="collapsed", width=480
                    )
            soft(
                "; ".join(
                    f"{word}: {_described(taxonomy, taxonomy.position[id], 0)}" for word, id in chosen.items()
                )
            )
    return chosen


def _described(taxonomy: Taxonomy, sense: int, letters: int = 60) -> str:
    above = " > ".join(taxonomy.path(sense)[-2 if taxonomy.lexical else -3 : -1])
    return " – ".join(
        filter(None, [f"a kind of {above}" if above else "a root", taxonomy.definitions[sense][:letters]])
    )


heading("Offsets", "Does “is a kind of” point one way? An offset is a hypernym's vector minus its hyponym's.")
boxes = st.columns([3.8, 3, 1.4, 1.7, 1.7])
with boxes[0]:
    view = choices.choose("Pairs", VIEWS, "view")
with boxes[3]:
    data = choices.choose_taxonomy()
with boxes[4]:
    space = choices.choose_space()
taxonomy = ready("The plot", ready_taxonomy, default=data == WORDNET, data=data)
if taxonomy is None or not ready("The plot", open_space, default=space == DEFAULT_SPACE, space=space):
    st.stop()

words, number = "", 0
if view in ASKS:
    label, example, counted, usual, most = ASKS[view]
    if data != WORDNET:
        example = offsets.example_words(taxonomy, view)
    words = boxes[1].text_input(label, example, key=f"{view}_{data[-6:]}", max_chars=2000, **KEPT)
    number = boxes[2].number_input(counted, 1, most, usual, key=f"{view}_count", **KEPT)
results, below = st.container(), st.container()
with below:
    senses = _choose_senses(taxonomy, offsets.word_senses(view, words, data, space)) if view in ASKS else {}
arguments: dict[str, Any] = {
    "view": view,
    "words": words,
    "number": number,
    "data": data,
    "space": space,
    "senses": senses,
}
if (layout := remembered("The plot", offsets.picture, [space], **arguments)) is None:
    st.stop()
if layout.notes:
    with results:
        notice(" ".join(layout.notes), "warning")

figures = results.columns([6.5, 1, 1.3, 1, 2], vertical_alignment="center")
with figures[0]:
    strong(layout.finding())
figures[1].metric(
    "Pairs",
    f"{len(layout.arrows):,}",
    help=f"Those whose words the space knows, up to {offsets.MOST_ARROWS:,}.",
)
with figures[2]:
    by = choices.choose(
        "Colour by",
        {"branch": "branch", "level": "level"},
        f"{view}_colour",
        "level" if view == "ladders" else "branch",
    )
with figures[3]:
    dimensions = int(choices.choose("Axes", {"2": "2D", "3": "3D"}, "axes"))
labels = np.array(
    [arrow.branch if by == "branch" else f"level {arrow.level}" for arrow in layout.arrows], object
)
largest = {name for name, _ in Counter(labels).most_common(len(COLOURS) - 1)}
labels[[name not in largest for name in labels]] = "(the rest)"
groups = {
    name: np.flatnonzero(labels == name) for name in sorted(dict.fromkeys(labels), key="(the rest)".__eq__)
}
with figures[4]:
    hidden = choices.choose_many("Hide", {name: name for name in groups}, "hide", [], placeholder="nothing")
shown = [name for name in groups if name not in hidden]
rows = shown_rows(groups, shown)

left, right = results.columns(2, gap="medium")
with left:
    soft("Words, with an arrow from each hyponym to its hypernym. Each axis shows its share of the variance.")
    plot(
        arrow_map(layout, groups, shown, dimensions), "words", partial(layout.word_records, rows, dimensions)
    )
with right:
    soft("The offsets themselves, one point for each pair. Alike offsets lie close together.")
    plot(
        offset_map(layout, groups, shown, dimensions),
        "offsets",
        partial(layout.offset_records, rows, dimensions),
    )
