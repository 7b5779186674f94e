"""Trainings in the background. Each leaves a note while it runs, so that one cut off by a restart is not lost."""

import json
import threading
from contextlib import suppress
from pathlib import Path
from typing import Any

from ..files.cache import digest
from ..files.folders import remove, write_file, writing
from ..files.saved import Shelf
from ..runs.jobs import QUEUE
from .evaluating import train_and_save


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
