"""A file's cells as text, row by row. Nothing is converted: `007` and `null` stay as typed."""

import json
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from .. import limits
from ..errors import InputError
from ..export import unescape
from ..source import Source

Row = tuple[int, list[str]]  # A line number and its cells.


class NewRow(NamedTuple):
    cells: list[str]
    beside: int = 0  # The line of a row that it belongs with.


class NewColumns(NamedTuple):
    header_row: int | None
    start: int
    names: list[str]


@dataclass(kw_only=True)
class Grid(ABC):
    source: Source
    rows: list[Row]  # Those that are not empty.
    suffixes: tuple[str, ...]  # That a file of this form may have.
    delimiter: str = ""
    keys: list[str] | None = None  # The field names of JSON objects.
    sheet: str = ""
    sheets: Sequence[str] = ()
    typed: dict[int, Sequence[Any]] = field(default_factory=dict)  # Each line's values, if they have types.
    # A column, and a line where a formula has no value.
    uncalculated: dict[int, int] = field(default_factory=dict)

    @cached_property
    def width(self) -> int:
        return max((len(cells) for _, cells in self.rows), default=0)

    @abstractmethod
    def extended(self, rows: Sequence[NewRow], columns: NewColumns | None = None) -> bytes:
        """The file as it is, plus these rows and columns."""


def cell(cells: Sequence[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def filled(rows: Iterable[Row], source: Source, guarded: bool = False) -> list[Row]:
    """Where cells are `guarded` against being formulas, that apostrophe is taken off."""
    kept = []
    for line, raw in rows:
        cells = [unescape(cell) if guarded and cell[:1] == "'" else cell for cell in map(str.strip, raw)]
        while cells and not cells[-1]:
            cells.pop()
        if cells and not cells[0].startswith("```"):  # Text that was pasted from Markdown has fences.
            kept.append((line, cells))
            if len(cells) > limits.COLUMNS or len(kept) > limits.ROWS + 1:  # One row may be the header.
                limits.check(len(cells), limits.COLUMNS, "columns", source.name, line)
                limits.check(len(kept), limits.ROWS, "rows", source.name)
    return kept


def as_text(value: object) -> str:
    if value is None:
        return ""
    text = json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else str(value)
    if text.isascii():
        return text
    # JSON can spell half a surrogate pair, which no file or terminal takes.
    return unicodedata.normalize("NFC", text.encode(errors="replace").decode())


def chosen_sheets(source: Source, sheets: Sequence[str]) -> list[str]:
    """The one that the user named, if any."""
    wanted = (source.layout or {}).get("sheet")
    found = [name for name in sheets if wanted and name.lower() == wanted.lower()]
    if wanted and not found:
        raise InputError(f"there is no sheet “{wanted}”, only {', '.join(sheets)}", source.name)
    return found
