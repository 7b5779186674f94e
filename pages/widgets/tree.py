"""A taxonomy drawn as a tree that can be searched and opened."""

from collections.abc import Callable, Mapping

import streamlit as st

from kindof.core.api.catalogue import Taxonomy
from kindof.core.api.storage import ASSETS

_SCRIPT = (ASSETS / "tree.js").read_text("utf-8")
_HTML = """<div class="k-tree"><input type="search" placeholder="Search the taxonomy" aria-label="Search the taxonomy">
<ul class="k-branches"></ul></div>"""


def show_tree(
    taxonomy: Taxonomy,
    added: int = 0,
    other_names: Mapping[int, list[str]] = {},
    focus: int | None = None,
    term: str = "",
    verdict: str = "",
    on_pick: Callable[[int], None] = lambda concept: None,
) -> None:
    """The last `added` concepts are marked. The tree opens at `focus`, where the term is drawn as its verdict says."""

    def picked() -> None:
        concept = st.session_state["tree"].get("pick")
        if isinstance(concept, int) and 0 <= concept < len(taxonomy):
            on_pick(concept)

    data = {
        "names": [names[0] for names in taxonomy.names],
        "parents": taxonomy.parents,
        "firstAdded": len(taxonomy) - added,
        "otherNames": other_names,
        "focus": focus,
        "term": term,
        "verdict": verdict,
        "stamp": f"{taxonomy.fingerprint} {focus} {term}",
    }
    component = st.components.v2.component("tree", html=_HTML, js=_SCRIPT, isolate_styles=False)
    component(data=data, key="tree", on_pick_change=picked)
