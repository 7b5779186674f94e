"""Train: jobs under way, and the runs that have been kept."""

import io
import json
import zipfile
from typing import Any

import streamlit as st

from core.api import uploads
from core.evaluation.reports import flat
from core.files.saved import Damaged, Item
from core.runs.jobs import QUEUE, Job
from core.runs.training import HISTORY

from ..figures.scores import learning_curves
from ..widgets.tables import METRICS, about_metric, downloads, plot, table
from ..widgets.text import guarded, notice, soft
from ..widgets.visitor import shelf
from ..widgets.waiting import follow


def curves(history: list[dict[str, Any]], name: str) -> None:
    """The learning curves of the latest stage of training."""
    if not history:
        return
    epochs = [epoch for epoch in history if epoch["stage"] == history[-1]["stage"]]
    with st.container(horizontal=True):
        for measure, value in epochs[-1].items():
            if measure != "stage":
                st.metric(measure, f"{value:.4g}", width="content")
        downloads(f"history {name}", lambda: history, "history")
    for number, (column, figure) in enumerate(zip(st.columns(2), learning_curves(epochs), strict=False)):
        with column:
            plot(figure, f"curve {name} {number}")


def jobs() -> bool:
    """Show this visitor's jobs that have not ended well, and say whether any is active."""
    mine = [job for job in QUEUE.jobs("training") if job.owner == shelf().guest]
    for job in mine:
        if job.active:
            with st.container(border=True):
                follow(job, _live)
        elif job.state == "done":
            st.session_state["run"] = job.result
            QUEUE.forget(job)
        else:
            notice(f"{job.title}: {job.error or 'cancelled.'}", "error" if job.error else "info")
            st.button("Dismiss", key=f"dismiss {job.key}", on_click=QUEUE.forget, args=[job], type="tertiary")
    return any(job.active for job in mine)


def _live(job: Job) -> None:
    curves(list(job.epochs), job.key)


def saved_run(item: Item) -> None:
    spec, reports = item.details["spec"], item.details["reports"]
    settings = "".join(f", {name} {value}" for name, value in spec["settings"].items())
    where = f" in {reports[0]['space']}, on {reports[0]['task']}" if reports else ""
    soft(f"The {spec['kind']} {spec['model']}{where}, seed {spec['seed']}{settings}.")
    curves(json.loads((item.folder / HISTORY).read_bytes()), "saved")
    rows = [
        {name: value for name, value in flat(report).items() if name not in ("task", "model", "space")}
        for report in reports
    ]
    table(rows, "scores", lambda: [flat(report, every_interval=True) for report in reports])
    if any("paper_p@1" in row for row in rows):
        soft(f"p@k: {about_metric('p@')} paper_p@k: {METRICS['paper_p@']}")
    with st.container(horizontal=True, vertical_alignment="bottom"), guarded():
        name = st.text_input("Name", item.name, key=f"name {item.reference}", max_chars=100).strip()
        if name and name != item.name:
            item.update(name)
            st.rerun()
        st.download_button(
            "Download run", lambda: _archive(item), "run.zip", on_click="ignore", icon=":material/download:"
        )
        delete_button(item)


def delete_button(item: Item | Damaged) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"delete {item.reference}"), guarded():
        if st.button("Delete for good", key=f"really delete {item.reference}", type="primary"):
            uploads.delete(shelf(), item)
            st.rerun()


def _archive(item: Item) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        for file in sorted(item.folder.iterdir()):
            archive.write(file, file.name)
    return data.getvalue()
