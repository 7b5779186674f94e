"""Your data: everything that is saved, and the cache."""

from functools import partial
from typing import Any

import streamlit as st

from kindof.core.api.reviewing import Review
from kindof.core.api.storage import UPLOAD, cache, cache_use

from ..widgets.tables import downloads
from ..widgets.text import notice, soft, strong, subheading
from ..widgets.visitor import shelf
from .runs import delete_button


def _decisions(reference: str) -> list[dict[str, Any]]:
    review = Review(reference)
    return review.records(review.stored)


def show() -> None:
    items = shelf().items()
    soft(f"{len(items)} saved items." if shelf().guest else f"{len(items)} saved items, in {shelf().folder}.")
    for damaged in shelf().damaged():
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            notice(f"“{damaged.name}” cannot be opened: {damaged.reason}.", "warning")
            delete_button(damaged)
    for item in items:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            strong(item.name, f"{item.kind}, {item.created[:16].replace('T', ' ')} UTC")
            if (file := item.folder / UPLOAD).is_file():
                st.download_button(
                    "Download",
                    partial(file.read_bytes),
                    item.details["file"],
                    key=item.reference,
                    on_click="ignore",
                )
            if item.kind == "review":
                downloads(f"decisions {item.folder.name}", partial(_decisions, item.reference), "Decisions")
            delete_button(item)
    if not shelf().guest:
        subheading(
            "Cache", "Vectors, indexes and trained models. All of it can be built again; saved work is apart."
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            soft(f"{cache_use()}.")
            with st.popover("Clear the cache"):
                st.button("Clear it; preparing again takes a few minutes", on_click=cache.clear)
