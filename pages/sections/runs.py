"""Train: jobs under way, and the runs that have been kept."""

from typing import Any

import streamlit as st

from kindof.core.api import uploads
from kindof.core.api.jobs import Job
from kindof.core.api.results import Rows
from kindof.core.api.storage import Damaged, Item, open_item
from kindof.core.api.training import (
    archive_of,
    dismiss,
    history_of,
    interrupted,
    kept_epoch,
    learning_curves,
    reports_of,
    start_training,
)

from ..widgets import choices
from ..widgets.jobs import own_jobs, show_jobs
from ..widgets.tables import METRICS, about_metric, downloads, plot, table
from ..widgets.text import guarded, notice, soft
from ..widgets.visitor import shelf


def curves(history: list[dict[str, Any]], name: str, finished: bool = True) -> None:
    """The learning curves of the latest stage of training, and the figures of the epoch that is kept."""
    if not history:
        return
    start = max(at for at, epoch in enumerate(history) if epoch["epoch"] == 1)
    epochs = history[start:]
    kept = kept_epoch(epochs) if finished else epochs[-1]
    with st.container(horizontal=True):
        for measure, value in kept.items():
            if measure != "stage":
                label = "kept epoch" if finished and measure == "epoch" else measure
                about = (
                    "The model is kept as it was at its lowest dev loss." if label == "kept epoch" else None
                )
                st.metric(label, f"{value:.4g}", width="content", help=about)
        downloads(f"history {name}", lambda: history, "history")
    figures = learning_curves(epochs, kept["epoch"] if finished else None)
    for number, (column, figure) in enumerate(zip(st.columns(2), figures, strict=False)):
        with column:
            plot(figure, f"curve {name} {number}")


def jobs() -> bool:
    """Show this visitor's trainings that have not ended well, and say whether any is active."""
    for job in show_jobs("training", _live):
        st.session_state["run"] = job.result
    for key, cut_off in interrupted(shelf()).items():
        with st.container(horizontal=True, vertical_alignment="center"):
            notice(f"Training “{cut_off['name']}” was cut off when the server stopped.", "warning")
            st.button("Train it again", key=f"again {key}", on_click=start_training, args=[shelf(), cut_off])
            st.button("Dismiss", key=f"forget {key}", on_click=dismiss, args=[shelf(), key], type="tertiary")
    return any(job.active for job in own_jobs("training"))


def _live(job: Job) -> None:
    curves(list(job.epochs), job.key, finished=False)


def saved_run(item: Item) -> None:
    spec, reports = item.details["spec"], reports_of(item)
    settings = "".join(f", {name} {value}" for name, value in spec["settings"].items())
    where = f" in {reports[0].space}, on {reports[0].task}" if reports else ""
    soft(f"The {spec['kind']} {spec['model']}{where}, seed {spec['seed']}{settings}.")
    for note in item.details.get("notes", []):
        soft(note)
    curves(history_of(item), "saved")
    alike = ("task", "model", "space")
    rows = [{name: value for name, value in report.line().items() if name not in alike} for report in reports]
    table(rows, "scores", Rows(reports).lines)
    if any("paper_p@1" in row for row in rows):
        soft(f"p@k: {about_metric('p@')} paper_p@k: {METRICS['paper_p@']}")
    with st.container(horizontal=True, vertical_alignment="bottom"), guarded():
        _name_box(item)
        st.download_button(
            "Download run", lambda: archive_of(item), "run.zip", on_click="ignore", icon=":material/download:"
        )
        delete_button(item)
        choices.go(
            "Compare it",
            "compare",
            compared=spec["data"],
            compared_kind=spec["kind"],
            first_run=item.reference,
        )
    if not shelf().guest:
        load = f'{spec["kind"].capitalize()}.load("{item.reference}")'
        soft(f"Use it elsewhere with --model {item.reference}, or with {load}.")


def _name_box(item: Item) -> None:
    """Only typing renames. The box starts afresh when another tab has renamed the item."""

    def rename() -> None:
        with guarded():
            open_item(item.reference).update(st.session_state[key].strip())

    key = f"name {item.reference} {item.name}"
    st.text_input("Name", item.name, key=key, max_chars=100, on_change=rename)


def rename_button(item: Item) -> None:
    with st.popover("Rename", icon=":material/edit:", key=f"rename {item.reference}"):
        _name_box(item)


def delete_button(item: Item | Damaged) -> None:
    with st.popover("Delete", icon=":material/delete:", key=f"delete {item.reference}"), guarded():
        if st.button("Delete for good", key=f"really delete {item.reference}", type="primary"):
            uploads.delete(shelf(), item)
            st.rerun()
