"""Saved work: uploads, runs and reviews. Each is a folder with an `item.json`; docs/storage.md has the format."""

import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from . import progress
from .errors import InputError
from .folders import draft, guests_folder, remove, saved_folder, write_file, writing

FORMAT = 1
RECORD = "item.json"
_REFERENCE = re.compile(r"saved:(?:([0-9a-f]{32})/)?([0-9a-f]{12})")


@dataclass(frozen=True)
class Item:
    reference: str  # Stands wherever a file's path may.
    folder: Path
    kind: str
    name: str
    created: str
    details: dict[str, Any]

    def update(self, name: str | None = None, **details: Any) -> "Item":
        changed = replace(self, name=name or self.name, details=self.details | details)
        write_file(self.folder / RECORD, _record(changed))
        return changed


@dataclass(frozen=True)
class Shelf:
    """One person's saved work: the owner's, or that of the guest with this token."""

    guest: str = ""

    @property
    def folder(self) -> Path:
        return guests_folder() / self.guest if self.guest else saved_folder()

    def add(self, kind: str, name: str, files: Mapping[str, bytes] = {}, **details: Any) -> Item:
        key = secrets.token_hex(6)
        created = datetime.now(UTC).isoformat(timespec="microseconds")
        item = Item(self._reference(key), self.folder / key, kind, name, created, details)
        with draft(item.folder) as folder:
            folder.mkdir(parents=True)
            for file, data in {**files, RECORD: _record(item)}.items():
                (folder / file).write_bytes(data)
        return item

    def items(self, *kinds: str) -> list[Item]:
        """Items of these kinds, or of all, newest first."""
        found = []
        for record in self.folder.glob(f"[0-9a-f]*/{RECORD}"):
            try:
                found.append(open_item(self._reference(record.parent.name)))
            except InputError as error:
                progress.note(str(error))
        chosen = [item for item in found if not kinds or item.kind in kinds]
        return sorted(chosen, key=lambda item: item.created, reverse=True)

    def delete(self, item: Item) -> None:
        """Delete an item, unless other saved work is built on it."""
        if users := [other.name for other in self.items() if item.reference in json.dumps(other.details)]:
            raise InputError(f"“{item.name}” is used by {', '.join(users)}. Delete that first.")
        with writing(item.folder):
            remove(item.folder.rename(item.folder.with_name(f".{item.folder.name}.deleted")))

    def _reference(self, key: str) -> str:
        return f"saved:{self.guest}/{key}" if self.guest else f"saved:{key}"


def is_saved(reference: object) -> bool:
    return isinstance(reference, str) and _REFERENCE.fullmatch(reference) is not None


def open_item(reference: str) -> Item:
    match = _REFERENCE.fullmatch(reference)
    if not match or not (folder := Shelf(match[1] or "").folder / match[2]).is_dir():
        raise InputError(f"there is no saved item {reference}")
    try:
        record = json.loads((folder / RECORD).read_bytes())
        if record["format"] > FORMAT:
            raise InputError("it was saved by a newer kindof; upgrade to open it", str(folder))
        return Item(reference, folder, record["kind"], record["name"], record["created"], record["details"])
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(f"its {RECORD} cannot be read ({error})", str(folder)) from error


def _record(item: Item) -> bytes:
    fields = {"kind": item.kind, "name": item.name, "created": item.created, "details": item.details}
    return json.dumps({"format": FORMAT, **fields}).encode()
