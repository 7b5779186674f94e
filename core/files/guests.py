"""The work of a shared server's guests: a folder each, which goes after an hour of absence."""

import hashlib
import os
import time
from collections.abc import Callable
from contextlib import suppress

from .folders import guests_folder, remove
from .saved import Shelf

ABSENCE = 3600  # seconds


def guest_shelf(secret: str) -> Shelf:
    """The shelf's name appears in references and links, so it must not give the browser's secret away."""
    return Shelf(hashlib.sha256(secret.encode()).hexdigest()[:32])


def mark_present(shelf: Shelf) -> None:
    with suppress(OSError):  # They have saved nothing yet.
        os.utime(shelf.folder)


def remove_absent(end_jobs: Callable[[str], None] = lambda guest: None) -> None:
    for folder in guests_folder().glob("*/"):
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > ABSENCE:
                end_jobs(folder.name)
                remove(folder)
