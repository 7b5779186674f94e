"""Showing users' text literally. Most Streamlit elements would read it as Markdown."""

from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from typing import Literal

import streamlit as st

from kindof.core import KindofError
from kindof.core.api.jobs import NotReady


def notice(text: str, tone: Literal["info", "warning", "error"] = "info") -> None:
    st.html(
        f'<div class="k-notice {tone}" role="{"alert" if tone == "error" else "status"}">{escape(text)}</div>'
    )


def soft(text: str) -> None:
    st.html(f'<div class="k-soft">{escape(text)}</div>')


def strong(text: str, after: str = "") -> None:
    st.html(f'<b>{escape(text)}</b> <span class="k-soft">{escape(after)}</span>')


def counted(count: int, thing: str) -> str:
    return f"{count:,} {thing}" if count == 1 else f"{count:,} {thing}s"


def subheading(text: str, about: str | None = None) -> None:
    st.subheader(text, anchor=False, help=about)


@contextmanager
def guarded() -> Iterator[None]:
    """Show what went wrong in this block, and go on with the rest of the page."""
    try:
        yield
    except NotReady:
        notice(
            "This needs something that is not prepared yet. Open Explore to start the preparation.", "warning"
        )
    except KindofError as error:
        notice(str(error), "error")
