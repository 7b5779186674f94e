"""Saved work: uploads, runs and reviews. Each is a folder with an `item.json`; docs/storage.md has the format."""

import json
import re
import secrets
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, NamedTuple

from .damage import fault_of
from .errors import InputError
from .folders import draft, guests_folder, remove, saved_folder, write_file, writing

FORMAT = 2
RECORD, UPLOAD = "item.json", "upload"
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


class Damaged(NamedTuple):
    reference: str
    folder: Path
    name: str
    reason: str


@dataclass(frozen=True)
class Shelf:
    """One person's saved work: the owner's, or that of the guest of this name."""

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
        """Items of these kinds, or of all, newest first. Damaged ones are left out."""
        found = [item for item in self._everything() if isinstance(item, Item)]
        chosen = [item for item in found if not kinds or item.kind in kinds]
        return sorted(chosen, key=lambda item: item.created, reverse=True)

    def damaged(self) -> list[Damaged]:
        return [item for item in self._everything() if isinstance(item, Damaged)]

    def delete(self, item: Item | Damaged) -> None:
        """Delete an item, unless it is whole and other saved work is built on it."""
        users = [other.name for other in self.items() if item.reference in json.dumps(other.details)]
        if users and isinstance(item, Item):
            raise InputError(f"“{item.name}” is used by {', '.join(users)}. Delete that first.")
        with writing(item.folder):
            remove(item.folder.rename(item.folder.with_name(f".{item.folder.name}.deleted")))

    def _everything(self) -> list[Item | Damaged]:
        references = (self._reference(folder.name) for folder in sorted(self.folder.glob("*/")))
        return [_open(reference) for reference in references if is_saved(reference)]

    def _reference(self, key: str) -> str:
        return f"saved:{self.guest}/{key}" if self.guest else f"saved:{key}"


def is_saved(reference: object) -> bool:
    return isinstance(reference, str) and _REFERENCE.fullmatch(reference) is not None


def open_item(reference: str) -> Item:
    if not is_saved(reference) or not _folder_of(reference).is_dir():
        raise InputError(f"there is no saved item {reference}")
    if isinstance(item := _open(reference), Damaged):
        raise InputError(f"“{item.name}” cannot be opened: {item.reason}", str(item.folder))
    return item


def _folder_of(reference: str) -> Path:
    guest, _, key = reference.removeprefix("saved:").rpartition("/")
    return Shelf(guest).folder / key


def _open(reference: str) -> Item | Damaged:
    folder = _folder_of(reference)
    name = folder.name
    try:
        record = json.loads((folder / RECORD).read_bytes())
        name = str(record.get("name", name))
        if record["format"] > FORMAT:
            return Damaged(reference, folder, name, "it was saved by a newer kindof; upgrade to open it")
        if record["format"] == 1 and record["kind"] == "review":
            record["details"]["decisions"] = _with_verdicts(record["details"]["decisions"])
        item = Item(reference, folder, record["kind"], record["name"], record["created"], record["details"])
        reason = fault_of(item.kind, record, folder)
    except FileNotFoundError as error:
        reason = f"its file {Path(error.filename).name} is missing"
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        reason = f"its {RECORD} cannot be read ({error!r})"
    return Damaged(reference, folder, name, reason) if reason else item


def _with_verdicts(parents: dict[str, str]) -> dict[str, dict[str, str]]:
    """In format 1 a decision is a parent's id, or nothing for a term that is left out."""
    return {
        row: {"verdict": "new" if id else "outside", "target": id, "name": ""} for row, id in parents.items()
    }


def _record(item: Item) -> bytes:
    fields = {"kind": item.kind, "name": item.name, "created": item.created, "details": item.details}
    return json.dumps({"format": FORMAT, **fields}).encode()
