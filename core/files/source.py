"""A user's file in memory, wherever it came from: a path, an upload, pasted text or saved work."""

import hashlib
import sys
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any

from . import limits, saved
from .errors import InputError

UPLOAD = "upload"  # The name of the user's file inside a saved item.


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    # The user's corrections: {"header": bool, "columns": {role: position}}.
    layout: dict[str, Any] | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        limits.check(len(self.data), limits.FILE_BYTES, "bytes in a file", self.name)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.data).hexdigest() + self.suffix + str(self.layout)

    @cached_property
    def text(self) -> str:
        return decode(self.data, self.name)


def encoding_of(data: bytes, file: str) -> str:
    from charset_normalizer import from_bytes

    # Its test for "messy" text is off (threshold): lists of symbols and codes are messy but valid.
    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=100).best()
    if match is None or "\0" in str(match):
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", file)
    return match.encoding


def decode(data: bytes, file: str) -> str:
    return unicodedata.normalize("NFC", data.decode(encoding_of(data, file)).lstrip("\ufeff"))


def existing_file(path: str | Path) -> Path:
    try:
        found = Path(path).expanduser()
        found.open("rb").close()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', error)})", str(path)) from error
    return found


def open_source(file: "str | Path | Source") -> Source:
    """Read a path, a saved upload's reference, or `-` for standard input."""
    if isinstance(file, Source):
        return file
    if file == "-":
        return Source("standard input", sys.stdin.buffer.read(limits.FILE_BYTES + 1))
    if saved.is_saved(file):
        item = saved.open_item(str(file))
        data = existing_file(item.folder / UPLOAD).read_bytes()
        return Source(item.details["file"], data, item.details.get("layout"))
    path = existing_file(file)
    limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes in a file", str(file))
    with path.open("rb") as handle:
        return Source(str(file), handle.read(limits.FILE_BYTES + 1))
