"""Adding a space, and describing those that there are."""

import streamlit as st

from kindof.core.api import uploads
from kindof.core.api.catalogue import DEFAULT_SPACE, GLOVE_SPACES, open_space
from kindof.core.api.files import Source
from kindof.core.api.jobs import QUEUE
from kindof.core.api.storage import Item, open_item

from ..widgets import choices
from ..widgets.jobs import show_jobs
from ..widgets.text import guarded, notice, soft, strong, subheading
from ..widgets.visitor import shelf
from ..widgets.waiting import ready, remembered
from .runs import delete_button, rename_button

FORMS = (
    "GloVe, word2vec (text or binary) or fastText .vec, plain or in .gz or .zip; or the Embedding Projector's two TSV "
    "files together. Pickles are refused, and no code from a file or a model is ever run."
)


def show() -> None:
    left, right = st.columns(2, gap="medium")
    with left, guarded():
        files = st.file_uploader("Upload vectors", accept_multiple_files=True, help=FORMS)
        with st.container(horizontal=True):
            if st.button("Add as a space", type="primary", disabled=not files):
                _load(uploads.add_vectors(shelf(), [Source(file.name, file.getvalue()) for file in files]))
            if st.button("Try the sample", key="sample space", icon=":material/science:"):
                _load(uploads.add_vectors(shelf(), [uploads.sample("space")]))
    if not shelf().guest:
        with right, guarded():
            _by_name()
    _loading()
    subheading("Your spaces", "Each is on every page, under Space.")
    for space, name in choices.spaces().items():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            with st.container(), guarded():
                _describe(space, name)
            if space not in (DEFAULT_SPACE, *GLOVE_SPACES):
                rename_button(open_item(space))
                delete_button(open_item(space))


def _load(item: Item) -> None:
    QUEUE.submit(
        f"Adding {item.name}", uploads.load_space, {"space": item.reference}, "spaces", shelf().guest
    )


def _loading() -> None:
    """The spaces that are being read, and why one could not be."""
    show_jobs("spaces")
    for item in shelf().items("space"):
        if item.details.get("loading") and not QUEUE.using(item.reference) and "recipe" not in item.details:
            with st.container(horizontal=True, vertical_alignment="center"):
                notice(f"Reading {item.name} was interrupted.", "warning")
                st.button("Read it again", key=f"load {item.reference}", on_click=_load, args=[item])
                delete_button(item)


def _by_name() -> None:
    with st.form("place", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        label = "Or a large file's path, or a sentence encoder's hub name or folder"
        place = st.text_input(label, placeholder="sentence-transformers/all-mpnet-base-v2").strip()
        if st.form_submit_button("Add") and place:
            _load(uploads.add_place(shelf(), place))
    if missing := {name: name for name in GLOVE_SPACES if name not in choices.spaces()}:
        glove = choices.choose(
            "Or GloVe, from Stanford: one download of 862 MB holds every size", missing, "glove"
        )
        ready(f"Getting {glove}", open_space, ask="Get GloVe", space=glove)


def _describe(space: str, name: str) -> None:
    found = remembered(
        f"Reading {name}", uploads.describe_space, [space], default=space == DEFAULT_SPACE, space=space
    )
    if found:
        search = (
            f"Annoy finds {found['recall']:.1%} of the ten nearest" if found["recall"] else "searched exactly"
        )
        size = f"{found['words']:,} words, {found['dimension']} dimensions"
        strong(name, f"{size}; has {found['coverage']:.1%} of WordNet's nouns; {search}.")
        for note in found["notes"]:
            soft(note)
