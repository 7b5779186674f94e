"""The jobs that a visitor has started, whatever the page's settings are now."""

from collections.abc import Callable

import streamlit as st

from kindof.core.api.jobs import QUEUE, Job

from .text import notice
from .visitor import shelf
from .waiting import follow


def own_jobs(lane: str) -> list[Job]:
    return [job for job in QUEUE.jobs(lane) if job.owner == shelf().guest]


def show_jobs(lane: str, draw: Callable[[Job], None] | None = None) -> list[Job]:
    """Show a lane's progress and its failures. Each job that has ended well is returned once."""
    done = []
    for job in own_jobs(lane):
        if job.active:
            with st.container(border=draw is not None):
                follow(job, draw)
        elif job.state == "done":
            done.append(job)
            QUEUE.forget(job)
        else:
            with st.container(horizontal=True, vertical_alignment="center"):
                notice(f"{job.title}: {job.error or 'cancelled.'}", "error" if job.error else "info")
                st.button(
                    "Dismiss", key=f"dismiss {job.key}", on_click=QUEUE.forget, args=[job], type="tertiary"
                )
    return done
