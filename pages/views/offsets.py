from functools import partial
from typing import Any

import streamlit as st

from kindof.core.api import offsets
from kindof.core.api.catalogue import DEFAULT_SPACE, WORDNET, Taxonomy, open_space
from kindof.core.api.files import as_path
from kindof.core.api.preparing import ready_taxonomy
from kindof.core.api.storage import cache
from kindof.pages.widgets import choices
from kindof.pages.widgets.choices import KEPT
from kindof.pages.widgets.frame import heading
from kindof.pages.widgets.tables import plot
from kindof.pages.widgets.text import notice, soft, strong
from kindof.pages.widgets.waiting import ready, remembered

VIEWS = {
    "families": "Hypernyms and their hyponyms (paper's picture 1)",
    "ladders": "Words and their chains (paper's picture 2)",
    "subtree": "A subtree, level by level",
    "listed": "Every pair of the taxonomy or list",
}
# For each view: the words' label and examples, and the number's label and maximum.
ASKS = {
    "families": ("Hypernyms, with commas between", "dog, metal, sport", "Hyponyms each", 500),
    "ladders": ("Words, with commas between", "dog, cat, elephant", "Levels", 20),
    "subtree": ("Top of the subtree", "carnivore", "Levels", 20),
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
                    key = f"sense_{cache.digest(word, some[0])[:6]}"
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
    above = as_path(taxonomy.path(sense)[-2 if taxonomy.lexical else -3 : -1])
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
    label, example, counted, most = ASKS[view]
    if data != WORDNET:
        example = offsets.example_words(taxonomy, view)
    words = boxes[1].text_input(label, example, key=f"{view}_{data[-6:]}", max_chars=2000, **KEPT)
    number = boxes[2].number_input(counted, 1, most, offsets.NUMBERS[view], key=f"{view}_count", **KEPT)
results, below = st.container(), st.container()
with below:
    senses = _choose_senses(taxonomy, offsets.word_senses(view, words, data, space)) if view in ASKS else {}
arguments: dict[str, Any] = {"words": words, "view": view, "number": number, "senses": senses}
if (
    picture := remembered("The plot", offsets.offsets, [space], taxonomy=data, space=space, **arguments)
) is None:
    st.stop()
if picture.notes:
    with results:
        notice(" ".join(picture.notes), "warning")

figures = results.columns([6.5, 1, 1.3, 1, 2], vertical_alignment="center")
with figures[0]:
    strong(picture.finding)
about = f"Those whose words the space knows, up to {offsets.MOST_ARROWS:,}."
figures[1].metric("Pairs", f"{len(picture.layout.arrows):,}", help=about)
with figures[2]:
    colour = choices.choose(
        "Colour by", {"branch": "branch", "level": "level"}, f"{view}_colour", picture.usual_colour
    )
with figures[3]:
    axes = int(choices.choose("Axes", {"2": "2D", "3": "3D"}, "axes"))
with figures[4]:
    hide = choices.choose_many(
        "Hide", {name: name for name in picture.groups(colour)}, "hide", [], placeholder="nothing"
    )

left, right = results.columns(2, gap="medium")
with left:
    soft("Words, with an arrow from each hyponym to its hypernym. Each axis shows its share of the variance.")
    plot(picture.figure(axes, colour, hide), "words", partial(picture.word_lines, axes, colour, hide))
with right:
    soft("The offsets themselves, one point for each pair. Alike offsets lie close together.")
    plot(picture.offsets_figure(axes, colour, hide), "offsets", partial(picture.lines, axes, colour, hide))
