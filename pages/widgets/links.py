"""Markup in which every term is a link to its own Explore page."""

from collections.abc import Iterable
from functools import partial
from html import escape
from urllib.parse import urlencode

import streamlit as st

from kindof.core.api.storage import ASSETS

from .view import current, go_to

_SCRIPT = (ASSETS / "links.js").read_text("utf-8")


def target(word: str, sense: str = "") -> str:
    """The attributes that make an element lead to a word, or to one sense of it."""
    view = {name: value for name, value in st.query_params.items() if name in ("taxonomy", "space", "model")}
    address = urlencode(view | {"word": word} | ({"sense": sense} if sense else {}))
    return f'href="./?{escape(address)}" data-word="{escape(word)}" data-sense="{escape(sense)}"'


def link(word: str, sense: str = "", about: str = "") -> str:
    return f'<a {target(word, sense)} title="{escape(about)}">{escape(word)}</a>'


def line(left: str, mark: str = "", score: float | None = None, below: str = "") -> str:
    """An item of a list: markup, a badge and a score, over a line of plain text."""
    badge = f'<span class="k-mark {escape(mark)}">{escape(mark)}</span>' if mark else ""
    number = "" if score is None else f'<span class="k-score">{score:.2f}</span>'
    return (
        f'<li><div class="k-line">{left}{badge}{number}</div><div class="k-soft">{escape(below)}</div></li>'
    )


def show_list(items: Iterable[str], key: str) -> None:
    show(f'<ol class="k-scroll">{"".join(items)}</ol>', key)


def show(markup: str, key: str) -> None:
    component = st.components.v2.component(
        "links", html='<div class="k-links"></div>', js=_SCRIPT, isolate_styles=False
    )
    component(data=markup, key=key, on_follow_change=partial(_follow, key))


def _follow(key: str) -> None:
    clicked = st.session_state[key].get("follow") or {}
    word = str(clicked.get("word", ""))
    go_to(word, current()["context"] if word == current()["word"] else "", str(clicked.get("sense", "")))
    st.session_state["followed"] = True
