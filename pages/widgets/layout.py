"""Showing how an upload was read, and letting the user say otherwise."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import Any

import streamlit as st

from kindof.core import InputError
from kindof.core.api import uploads
from kindof.core.api.files import Layout, Source, open_source
from kindof.core.api.inspecting import first_rows, inspect, some_concepts
from kindof.core.api.storage import Item
from kindof.core.api.uploads import Table

from .tables import table
from .text import guarded, notice, soft, strong
from .visitor import shelf

ROLES = {
    "pairs": ["hyponym", "hypernym", "label", "split", "definition"],
    "terms": ["term", "definition"],
}
FORMS = {
    "a table of ids": ["id", "parent", "name", "definition", "parent 2", "children", "synonyms", "retired"],
    "a column of paths": ["path", "id", "definition"],
    "columns of levels": [*(f"level {number}" for number in range(1, 9)), "id", "definition"],
    "a table of nested codes": ["code", "name", "definition", "synonyms", "retired"],
    "pairs": ["hyponym", "hypernym", "label", "definition"],
}
PREVIEW, MOST_LABELS = 6, 30


def how_it_was_read(item: Item, kind: str = "") -> bool:
    """Say how the file was read, as its own kind or this one, or why it could not be. Returns whether it could."""
    source = open_source(item.reference)
    found, refusal = _inspected(source, kind or item.kind)
    if refusal:
        # The options that the message names are a command's; here the form below takes their place.
        notice(re.sub(r"[;.]? (?:Or s|S|s|If [\w ]+, s)ay [^.]*--[^.]*", "", refusal), "error")
    else:
        soft(found["summary"].removesuffix(" ".join(["", *found["notes"]])) + _labels_in_words(found))
    for note in found.get("notes", []):
        notice(re.sub(r" with --[^.]*", " below", note), "warning")
    title = "Say how to read it" if refusal else "See how it was read, or change that"
    box = st.expander(title, bool(refusal), key=f"layout {item.reference}", on_change="rerun")
    if box.open:
        with box, guarded():
            _details(item, source, found)
    return not refusal


@lru_cache(6)
def _inspected(source: Source, kind: str) -> tuple[dict[str, Any], str]:
    try:
        return inspect(source, kind), ""
    except InputError as error:
        return {}, str(error)


def _labels_in_words(found: dict[str, Any]) -> str:
    if found["kind"] != "pairs":
        return ""
    if "label" not in found["columns"]:
        return " No labels, so all count as true."
    unlabelled = found["rows"] - found["true"] - found["false"]
    return f" {found['true']:,} true, {found['false']:,} false" + (
        f", {unlabelled:,} without a label." if unlabelled else "."
    )


def _details(item: Item, source: Source, found: dict[str, Any]) -> None:
    if found.get("kind") == "taxonomy":
        st.dataframe(some_concepts(source, PREVIEW), hide_index=True)
    if found.get("language"):
        _language(item, found["language"])
    elif item.kind != "taxonomy" or not found or found["form"] in FORMS:
        _table_layout(item, source, found)
    if found.get("skipped"):
        strong("Skipped rows")
        table(found["skipped"], f"skipped {item.kind}")


def _language(item: Item, language: str) -> None:
    with (
        st.form(f"language {item.reference}", border=False),
        st.container(horizontal=True, vertical_alignment="bottom"),
    ):
        chosen = st.text_input("Language of the names", language, max_chars=20, width=200)
        if st.form_submit_button("Read it this way"):
            _change(item, Layout(language=chosen.strip()))


def _table_layout(item: Item, source: Source, found: dict[str, Any]) -> None:
    def seen(layout: Layout) -> Table | None:
        return _table(replace(source, layout=layout))

    layout = Layout(sheet=sheet) if (sheet := found.get("sheet")) else Layout()
    if not (read := seen(layout)):
        return
    key = item.reference
    with st.container(horizontal=True):
        if len(sheets := list(read.grid.sheets)) > 1:
            layout["sheet"] = st.selectbox(
                "Sheet", sheets, sheets.index(read.grid.sheet), key=f"sheet {key}", width=220
            )
            key += layout["sheet"]
            if not (read := seen(layout)):
                return notice("This sheet has no rows.", "warning")
        if not read.grid.keys:
            usual = (
                found["header_row"]
                if found and layout.get("sheet", "") == found["sheet"]
                else read.header_row
            )
            about = "The line that names the columns; 0 if there is none."
            line = st.number_input(
                "Header row", 0, None, usual or 0, key=f"header {key}", help=about, width=140
            )
            layout |= {"header_row": line} if line else {"header": False}
        roles = ROLES.get(item.kind) or FORMS[_choose_form(key, found)]
    if not (read := seen(layout)):
        return notice("There is no table with its header in this line.", "warning")
    names = [f"{at + 1}: {name}" if read.header else name for at, name in enumerate(read.names)]
    st.dataframe(first_rows(read, names, PREVIEW), hide_index=True)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layout["columns"] = _choose_columns(f"{key} {read.header_row}", roles, read, names, found)
        if "label" in layout["columns"]:
            layout |= _choose_labels(key, read.values(layout["columns"]["label"]), source.layout or {})
    with st.container(horizontal=True):
        if st.button("Read it this way", key=f"read {key}", type="primary"):
            _change(item, layout)
        if source.layout and st.button("Let kindof work it out", key=f"reset {key}", type="tertiary"):
            _change(item, None)


@lru_cache(4)
def _table(source: Source) -> Table | None:
    return uploads.raw_table(source)


def _choose_form(key: str, found: dict[str, Any]) -> str:
    forms = list(FORMS)
    return st.selectbox("Form", forms, forms.index(found.get("form", forms[0])), key=f"form {key}", width=220)


def _choose_columns(
    key: str, roles: list[str], read: Table, names: list[str], found: dict[str, Any]
) -> dict[str, int]:
    present = found.get("columns") or {role: read.names[at] for role in roles for at in read.headed([role])}
    chosen = {}
    for role in roles:
        usual = read.names.index(present[role]) if present.get(role) in read.names else None
        name = st.selectbox(
            role.capitalize(), names, usual, key=f"{role} {key}", placeholder="none", width=170
        )
        if name:
            chosen[role] = names.index(name)
    return chosen


def _choose_labels(key: str, labels: list[str], before: Layout) -> Layout:
    distinct = sorted(set(labels) - {""})
    if len(distinct) > MOST_LABELS:
        return Layout()
    true, false = (
        st.multiselect(
            label,
            distinct,
            [text for text in told if text in distinct],
            key=f"{label} {key} {distinct}",
            placeholder=otherwise,
            width=190,
        )
        for label, told, otherwise in [
            ("Labels that mean true", before.get("true", []), "the usual ones"),
            ("Labels that mean false", before.get("false", []), "all the others"),
        ]
    )
    return (Layout(true=true) if true else Layout()) | (Layout(false=false) if false else Layout())


def _change(item: Item, layout: Layout | None) -> None:
    st.session_state[f"chosen {item.kind}"] = uploads.change_layout(shelf(), item, layout).reference
    st.rerun()
