"""Who is looking: the owner, or a guest of a server that other computers can reach.

A guest is known by a secret in a cookie, so their work outlasts a reload, and no link opens it to others.
"""

import re
import secrets
import threading
import time

import streamlit as st
from streamlit.runtime import get_instance
from streamlit.runtime.scriptrunner import get_script_run_ctx

from kindof.core.api.jobs import QUEUE
from kindof.core.api.storage import Shelf, guests, is_loopback

COOKIE = "kindof_guest"
_SET_COOKIE = """export default ({ data }) => {
  document.cookie = `${data}; path=/; SameSite=Lax`;
}"""


def shelf() -> Shelf:
    return Shelf() if is_loopback(st.get_option("server.address")) else guests.guest_shelf(_secret())


def admit() -> None:
    """Give a guest's browser its cookie, and keep their work while this tab is connected."""
    if shelf().guest and (context := get_script_run_ctx()):
        with st.container(key="cookie"):
            st.components.v2.component("cookie", js=_SET_COOKIE)(
                data=f"{COOKIE}={_secret()}", key="guest cookie"
            )
        guests.mark_present(shelf())
        _tabs()[context.session_id] = shelf(), time.monotonic()


def _secret() -> str:
    if COOKIE not in st.session_state:
        sent = st.context.cookies.get(COOKIE, "")
        st.session_state[COOKIE] = sent if re.fullmatch(r"[0-9a-f]{64}", sent) else secrets.token_hex(32)
    return st.session_state[COOKIE]


@st.cache_resource(show_spinner=False)
def _tabs() -> dict[str, tuple[Shelf, float]]:
    """Each session's shelf, and when it was last connected. A thread removes the work of those who have left."""
    tabs: dict[str, tuple[Shelf, float]] = {}

    def watch() -> None:
        while True:
            for session, (own, seen) in list(tabs.items()):
                if get_instance().is_active_session(session):
                    tabs[session] = own, time.monotonic()
                    guests.mark_present(own)
                elif time.monotonic() - seen > guests.ABSENCE:
                    del tabs[session]
            guests.remove_absent(QUEUE.forget_all)
            time.sleep(30)

    threading.Thread(target=watch, daemon=True).start()
    return tabs
