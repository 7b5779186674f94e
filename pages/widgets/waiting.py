"""Getting results that may have to be built first, without holding up the page."""

import time
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import streamlit as st

from kindof.core.api.catalogue import at_hand, open_space
from kindof.core.api.jobs import QUEUE, Job, NotReady
from kindof.core.api.preparing import STAGES, stages
from kindof.core.api.storage import cache

from .text import notice, soft
from .visitor import shelf

T = TypeVar("T")


def ready(
    title: str, function: Callable[..., T], ask: str = "", default: bool = False, **arguments: Any
) -> T | None:
    """The function's result if the cache allows it. Otherwise None, while a job builds what is missing.

    With `ask`, the job waits for a button of that name. What is `default` comes with the first-time preparation.
    """
    call: tuple[Callable[..., Any], dict[str, Any]] = (stages, {}) if default else (function, arguments)
    job = QUEUE.find(*call)
    just_done = job is not None and job.state == "done" and time.monotonic() - job.ended < 10
    seen = job and (job.active, len(job.rows))
    try:
        with cache.building(False):
            return function(**arguments)
    except NotReady as error:
        key, missing = cache.digest(title, arguments), str(error)
    asked_for = st.session_state.setdefault("cache entries asked for", set())
    in_vain = just_done and missing in asked_for
    if job and (in_vain or job.state in ("failed", "cancelled")):
        notice(
            job.error or ("What was built is gone; is the cache too small?" if in_vain else "Cancelled."),
            "error",
        )
        ask = "Try again"
    if not (job and seen and seen[0]):
        if ask and not st.button(ask, key=f"ask {key}", type="primary"):
            return None
        lane = "prepare" if default else "asked for" if ask else "pages"
        job = QUEUE.submit(title, *call, lane, "" if default else shelf().guest)
        seen = (True, 0)
        asked_for.add(missing)
    _wait(job, seen, title, key, default)
    return None


def remembered(
    title: str,
    function: Callable[..., T],
    made_in: Iterable[str] = (),
    ask: str = "",
    default: bool = False,
    **arguments: Any,
) -> T | None:
    """As `ready`, and the tab keeps the last result: for those that take a moment even from the cache.

    The result is dropped when the file behind one of the spaces that it was `made_in` changes.
    """
    contents = [space and space.fingerprint for space in (at_hand(open_space, name) for name in made_in)]
    slot, key = f"result of {function.__name__} {title}", cache.digest(contents, arguments)
    if st.session_state.get(slot, (None,))[0] != key:
        if (result := ready(title, function, ask, default, **arguments)) is None:
            return None
        st.session_state[slot] = key, result
    return st.session_state[slot][1]


@st.fragment(run_every=1)
def _wait(job: Job, seen: tuple[bool, int], title: str, key: str, default: bool) -> None:
    if (job.active, len(job.rows)) != seen:
        st.rerun()
    if default:
        stage = min(len(job.rows) + 1, len(STAGES))
        title = f"{title} will appear here. First-time preparation, step {stage} of {len(STAGES)}"
    show_progress(job, title, None if default else key)


def show_progress(job: Job, title: str, cancel_key: str | None) -> None:
    soft(f"{title}: {'waiting for an earlier job' if job.state == 'queued' else job.step}…")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.progress(job.share)
        if cancel_key:
            st.button("Cancel", key=f"cancel {cancel_key}", on_click=job.cancel, type="tertiary")


@st.fragment(run_every=1)
def follow(job: Job, draw: Callable[[Job], None] | None = None) -> None:
    """An active job's progress, and what it has given so far. The page reruns when it ends."""
    if not job.active:
        st.rerun()
    show_progress(job, job.title, job.key)
    if draw:
        draw(job)
