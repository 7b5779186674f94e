"""Who is looking: the owner, or a guest of a server that other computers can reach."""

import secrets

import streamlit as st

from core.files.folders import remove
from core.files.network import is_loopback
from core.files.saved import Shelf
from core.runs.jobs import QUEUE


def shelf() -> Shelf:
    return Shelf() if is_loopback(st.get_option("server.address")) else _guest_shelf()


def _leave(gone: Shelf) -> None:
    QUEUE.forget_all(gone.guest)
    remove(gone.folder)


@st.cache_resource(scope="session", on_release=_leave, show_spinner=False)
def _guest_shelf() -> Shelf:
    return Shelf(secrets.token_hex(16))
