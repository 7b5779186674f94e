"""Compare: the paper's three tables beside ours."""

from typing import Any

import streamlit as st

from kindof.core.api import paper
from kindof.core.api.jobs import QUEUE

from ..widgets import choices
from ..widgets.tables import METRICS, table
from ..widgets.text import notice, soft, subheading
from ..widgets.visitor import shelf
from ..widgets.waiting import follow

PUBLISHED_FOR = {
    1: "The published figures are for GloVe, in the size that cross-validation chose.",
    2: "The published figures are for GloVe with 100 dimensions. In another space, compare the pattern, not the level.",
    3: "The published figures are for GloVe with 300 dimensions. In another space, compare the pattern, not the level.",
}


def show() -> None:
    options = choices.spaces() | (
        {} if shelf().guest or "glove-50" in choices.spaces() else {"glove-50": "glove-50 (downloads 862 MB)"}
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        glove = next((space for space, name in options.items() if "glove" in name.lower()), None)
        space = choices.choose(
            "Space", options, "paper_space", glove, width=320, help="The paper used GloVe, 50d to 300d."
        )
        arguments = {"spaces": space}
        job = QUEUE.find(paper.each_row, arguments)
        if st.button("Reproduce the three tables", type="primary", disabled=bool(job and job.active)):
            job = QUEUE.submit("The paper's tables", paper.each_row, arguments, "paper", shelf().guest)
        soft(
            "Some minutes on GloVe 50d. Rows appear as they finish, and finished ones come from the cache next time."
        )
    if job and job.active:
        return follow(job, lambda job: _tables(list(job.rows)))
    if job:
        for note in job.notes:
            notice(note, "warning")
    if job and job.error:
        notice(job.error, "error")
    if job and job.state != "done":
        notice(
            f"These tables are partial: the work ended after {len(job.rows)} rows. Start it again for the rest.",
            "warning",
        )
    _tables(job.rows if job else [])


def _tables(rows: list[dict[str, Any]]) -> None:
    for number, title in paper.TABLES.items():
        subheading(f"Table {number}. {title}, in per cent")
        soft(PUBLISHED_FOR[number])
        if number == 2:
            soft(f"paper_p@k: {METRICS['paper_p@']} p@k: {METRICS['p@']}")
        table(paper.with_published(number, rows), f"table {number}")
