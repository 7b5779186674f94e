"""Training runs that are saved. Each leaves a note while it runs, so that one cut off by a restart is not lost."""

import json
import threading
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..datasets import Dataset, open_dataset
from ..evaluation.reports import kept_epoch
from ..evaluation.splits import PARTS
from ..figures.scores import learning_curves
from ..files import progress
from ..files.cache import digest
from ..files.folders import remove, write_file, writing
from ..files.saved import Item, Shelf
from ..models import MODELS
from ..runs import archives, training
from ..runs.jobs import QUEUE
from ..runs.spec import Spec
from ..runs.training import HISTORY, WEIGHTS, is_outdated, shipped_history
from .evaluating import reports, setup_of
from .reports import Report

__all__ = [
    "archive_of",
    "dismiss",
    "history_of",
    "interrupted",
    "is_outdated",
    "kept_epoch",
    "learning_curves",
    "reports_of",
    "shipped_history",
    "start_training",
    "train_and_save",
]


def train_and_save(spec: Mapping[str, Any], name: str, folds: bool = False, guest: str = "") -> str:
    """Train on the training part, test on every part, and keep the run. Returns its reference."""
    wanted = Spec(**spec).but(holdout="test")
    with progress.recording() as events:
        run = training.train(wanted)
    if not any("epoch" in event for event in events):  # It was trained before, so show the curve that it had.
        for epoch in run.history:
            progress.epoch(**epoch)
    setup = setup_of(wanted)
    with progress.without_epochs():
        found = list(reports(setup, () if folds else PARTS))
    notes = [_what_it_saw(wanted)]
    if folds and all(report.split != "kfold" for report in found):
        notes.insert(0, f"Folds were left out, because {_why_no_folds(run.dataset)}.")
    details = {"key": run.key, "spec": wanted.as_dict(), "reports": found, "notes": notes}
    return Shelf(guest).add("run", name, run.files, **details).reference


def _why_no_folds(dataset: Dataset) -> str:
    if not dataset.labelled:
        return "this data has no false pairs"
    if (dataset.pairs.splits != "").any():
        return "this data comes with its own split"
    return "too few pairs share no word with a fold"


def _what_it_saw(spec: Spec) -> str:
    dataset, model = open_dataset(spec.data), MODELS[spec.kind][spec.model]
    if not model.reads_taxonomy:
        return "This run saw only the training part and the space's vectors."
    if dataset.is_wordnet:
        seen = "WordNet, with the edges of the dev and test words taken out"
    elif not spec.wordnet:
        seen = "the training part, but not WordNet"
    elif dataset.hides_its_words:
        seen = "the training part, and WordNet without this data's words"
    else:
        seen = "the training part and all of WordNet, where it may find a test pair"
    caveat = " Its language model may know the test words too." if model.stand_in else ""
    return f"This run could see {seen}.{caveat}"


def reports_of(run: Item) -> list[Report]:
    return list(map(Report, run.details["reports"]))


def history_of(run: Item) -> list[dict[str, Any]]:
    return json.loads((run.folder / HISTORY).read_bytes())


def archive_of(run: Item) -> bytes:
    """A saved run as a file that `load` and `--model` take."""
    files = {file: (run.folder / file).read_bytes() for file in (WEIGHTS, HISTORY)}
    return archives.pack(run.name, run.details, files)


def start_training(shelf: Shelf, order: dict[str, Any]) -> None:
    """`order` has the run's `spec`, its `name`, and whether `folds` are wanted."""
    note = _note(shelf, digest(order))
    with writing(note):
        note.parent.mkdir(parents=True, exist_ok=True)
    write_file(note, json.dumps(order).encode())
    job = QUEUE.submit(order["name"], train_and_save, order | {"guest": shelf.guest}, "training", shelf.guest)

    def clear_up() -> None:
        job.over.wait()
        remove(note)

    threading.Thread(target=clear_up, daemon=True).start()


def interrupted(shelf: Shelf) -> dict[str, dict[str, Any]]:
    """The orders that were under way when an earlier server stopped, each under its key."""
    orders = {}
    for note in shelf.folder.glob("training/*.json"):
        with suppress(OSError, ValueError):
            orders[note.stem] = json.loads(note.read_bytes())
    return {
        key: order
        for key, order in orders.items()
        if not QUEUE.find(train_and_save, order | {"guest": shelf.guest})
    }


def dismiss(shelf: Shelf, key: str) -> None:
    remove(_note(shelf, key))


def _note(shelf: Shelf, key: str) -> Path:
    return shelf.folder / "training" / f"{key}.json"
