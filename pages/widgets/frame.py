"""What surrounds every page."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager

import streamlit as st
from threadpoolctl import threadpool_limits

from kindof.core.api.storage import ASSETS, cache

from .text import guarded, notice
from .visitor import admit, shelf


@contextmanager
def frame(title: str) -> Iterator[None]:
    _use_one_core_a_tab()
    st.set_page_config(f"{title} · kindof", "🌳", layout="wide")
    st.logo(ASSETS / "logo.svg")
    # Not st.html, whose code the browser fetches later: the page would be laid out twice.
    st.markdown(f"<style>{(ASSETS / 'style.css').read_text('utf-8')}</style>", unsafe_allow_html=True)
    admit()
    if shelf().guest and title not in ("Explore", "Offsets"):
        notice(
            "You are a guest on this server: your work is kept for this browser, until it has been away for an hour."
        )
    # Pages never build; they ask for a job.
    with (
        guarded(),
        cache.for_guest(shelf().guest),
        cache.building(False),
    ):
        yield


@st.cache_resource(show_spinner=False)
def _use_one_core_a_tab() -> None:
    """A page's products are small, and numpy's idle threads would spin on the core that the browser needs."""
    import numpy  # noqa: F401

    threadpool_limits(1, "blas")


def heading(title: str, purpose: str) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.title(title, anchor=False, width="content")
        st.html(f'<span class="k-soft">{purpose}</span>')


def sections(key: str, views: Mapping[str, Callable[[], object]]) -> None:
    """Tabs, of which only the open one runs. It is named in the URL."""
    for tab, view in zip(st.tabs(list(views), key=key, bind="query-params"), views.values(), strict=True):
        if tab.open:
            with tab, guarded():
                view()
