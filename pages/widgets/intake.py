"""Taking in a user's file: by upload, by pasting, or from the samples. It is saved at once, and chosen."""

import streamlit as st

from kindof.core.api import uploads
from kindof.core.api.files import Source
from kindof.core.api.storage import Item, open_item

from .choices import choose, named
from .text import guarded
from .visitor import shelf


def uploader(kind: str, what: str, forms: str) -> None:
    file = st.file_uploader(f"Upload {what}", key=f"upload {kind}", help=forms)
    if file and st.session_state.get(f"taken {kind}") != file.file_id:
        with guarded():
            _add(kind, Source(file.name, file.getvalue()))
            st.session_state[f"taken {kind}"] = file.file_id


def intake(kind: str, what: str, forms: str, example: str) -> Item | None:
    """Offer every way to add a file of this kind, and return the chosen one of those saved."""
    if chosen := st.session_state.pop(f"chosen {kind}", None):
        st.session_state[f"{kind}_file"] = chosen
    upload, buttons, chooser = st.columns([4, 3, 3], vertical_alignment="bottom")
    with upload:
        uploader(kind, what, forms)
    with buttons.container(horizontal=True):
        with (
            st.popover("Paste", icon=":material/content_paste:", key=f"pasting {kind}"),
            st.form(f"paste {kind}", border=False),
        ):
            text = st.text_area(f"Paste {what}", placeholder=example, height=160)
            pasted = st.form_submit_button("Use this text")
        sampled = st.button("Try the sample", key=f"sample {kind}", icon=":material/science:")
    if pasted or sampled:
        with guarded():
            _add(kind, Source(f"pasted {kind}.txt", text.encode()) if pasted else uploads.sample(kind))
    if not (options := named(shelf().items(kind))):
        return None
    with chooser:
        return open_item(choose("In use", options, f"{kind}_file"))


def _add(kind: str, source: Source) -> None:
    st.session_state[f"{kind}_file"] = uploads.add_upload(shelf(), kind, source).reference
