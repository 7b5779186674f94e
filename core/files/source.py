"""A user's file in memory, wherever it came from: a path, a pipe, an upload, pasted text or saved work."""

import atexit
import codecs
import hashlib
import os
import re
import stat
import sys
import tempfile
import unicodedata
from collections.abc import Iterable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cache as once
from functools import cached_property
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from . import limits, saved
from .errors import InputError
from .folders import remove, writing
from .frames import as_file, is_frame
from .layout import Layout
from .saved import UPLOAD

STANDARD_INPUT = "-"
_held: dict[str, "Source"] = {}


class Edit(NamedTuple):
    at: int  # In `Source.verbatim`.
    text: str
    replaces: int = 0  # So many characters.


@dataclass(frozen=True)
class Source:
    name: str
    data: bytes = field(repr=False)
    # It is not hashed, but two layouts of one file are unequal all the same.
    layout: Layout | None = field(default=None, hash=False)

    def __post_init__(self) -> None:
        limits.check(len(self.data), limits.FILE_BYTES, "bytes in a file", self.name)

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def is_workbook(self) -> bool:
        return self.data.startswith(b"PK\x03\x04")

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.data).hexdigest() + self.suffix + str(self.layout)

    @property
    def reference(self) -> str:
        """Stands for this source wherever a path may, as long as the process lives."""
        reference = f"held:{self.fingerprint}/{self.name}"
        _held[reference] = self
        return reference

    @cached_property
    def _decoded(self) -> tuple[str, str]:
        return decode(self.data, self.name)

    @cached_property
    def verbatim(self) -> str:
        """The text character for character, after any byte-order mark."""
        return self._decoded[0].removeprefix("\ufeff")

    @cached_property
    def text(self) -> str:
        return unicodedata.normalize("NFC", self.verbatim.lstrip("\ufeff"))

    @cached_property
    def newline(self) -> str:
        first = re.search(r"\r\n|\r|\n", self.verbatim)
        return first[0] if first else "\n"

    def can_hold(self, text: str) -> bool:
        """Whether the file's encoding has every character of the text."""
        if self.is_workbook:
            return True
        encoding = self._decoded[1]
        return text.encode(encoding, "replace").decode(encoding) == text

    def edited(self, edits: Iterable[Edit]) -> bytes:
        """The file's own bytes, with these changes in its encoding. Edits at one place keep their order."""
        pieces, done = [], 0
        for at, text, replaces in sorted(edits, key=lambda edit: edit.at):
            pieces += [self.verbatim[done:at], text]
            done = at + replaces
        text = "".join([*pieces, self.verbatim[done:]])
        marks = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
        mark = next((mark for mark in marks if self.data.startswith(mark)), b"")
        return mark + text.encode(marks.get(mark, self._decoded[1]), "replace")

    def line_ends(self) -> list[int]:
        """Where each line's text ends. Line 1 is first."""
        return [match.start() for match in re.finditer(r"\r\n|\r|\n|\Z", self.verbatim)]

    def appending(self, lines: Iterable[str]) -> Edit:
        added = "".join(line + self.newline for line in lines)
        if added and not self.verbatim.endswith(("\n", "\r")):
            added = self.newline + added
        return Edit(len(self.verbatim), added)


# A path, a reference, a file in memory, or what `frames.as_file` takes: a DataFrame, a Series or a list.
File = str | os.PathLike[str] | Source | Iterable[Any]


def decode(data: bytes, file: str) -> tuple[str, str]:
    """The text, and the name of its encoding."""
    import ftfy

    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old .xls workbook, or one with a password; save it as plain xlsx", file)
    try:
        text, encoding = ftfy.guess_bytes(data)
    except UnicodeDecodeError as error:
        raise InputError("this text in UTF-16 is damaged or cut short", file) from error
    if "\0" in text:
        raise InputError("this is not text in UTF-8, UTF-16 or Windows-1252", file)
    return text, encoding


def existing_file(path: str | Path, most_bytes: int = limits.UNPACKED_VECTOR_BYTES) -> Path:
    """A file that can be read more than once. A pipe, or `-` for standard input, is copied to one."""
    try:
        if path == STANDARD_INPUT:
            return _copy_of_pipe(None, id(sys.stdin), most_bytes)
        found = Path(path).expanduser()
        status = found.stat()
        if stat.S_ISFIFO(status.st_mode) or stat.S_ISCHR(status.st_mode):
            return _copy_of_pipe(found, status.st_ino, most_bytes)
        found.open("rb").close()
    except (OSError, ValueError, RuntimeError) as error:
        raise InputError(f"cannot be read ({getattr(error, 'strerror', error)})", str(path)) from error
    return found


@once
def _copy_of_pipe(pipe: Path | None, identity: int, most_bytes: int) -> Path:
    with (
        pipe.open("rb") if pipe else nullcontext(sys.stdin.buffer) as stream,
        writing(Path(tempfile.gettempdir())),
    ):
        handle, name = tempfile.mkstemp(prefix="kindof-")
        atexit.register(remove, Path(name))
        with os.fdopen(handle, "wb") as copy:
            while block := stream.read(2**20):
                copy.write(block)
                limits.check(copy.tell(), most_bytes, "bytes in a file", str(pipe or "standard input"))
    return Path(name)


def is_reference(file: object) -> bool:
    return file in _held or saved.is_saved(file)


def is_file(given: object) -> bool:
    """Whether it names or holds a whole file or table, rather than being some terms or pairs themselves."""
    return isinstance(given, str | os.PathLike | Source) or is_frame(given)


def name_of(file: File) -> str:
    """Text that opens the file again. A task's name stays as it is."""
    return os.fspath(file) if isinstance(file, str | os.PathLike) else open_source(file).reference


def open_source(file: File, layout: Layout | None = None) -> Source:
    """Read a path, a reference, `-` for standard input, or a table in memory. A `layout` replaces its own."""
    if isinstance(file, str | os.PathLike):
        source = _held.get(os.fspath(file)) or _read(os.fspath(file))
    elif isinstance(file, Source):
        source = file
    else:
        source = Source(*as_file(file))
    return replace(source, layout=layout) if layout else source


def _read(file: str) -> Source:
    if saved.is_saved(file):
        item = saved.open_item(str(file))
        if "file" not in item.details:
            raise InputError(f"“{item.name}” is a saved {item.kind}, not a file")
        data = existing_file(item.folder / UPLOAD).read_bytes()
        return Source(item.details["file"], data, item.details.get("layout"))
    if file == "":
        raise InputError("The name of a file is empty.")
    name = "standard input" if file == STANDARD_INPUT else str(file)
    path = existing_file(file, limits.FILE_BYTES)
    limits.check(path.stat().st_size, limits.FILE_BYTES, "bytes in a file", name)
    with path.open("rb") as handle:
        return Source(name, handle.read(limits.FILE_BYTES + 1))
