"""Finding a table's header and what each column holds, for every kind of list."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from . import export, limits
from .errors import InputError
from .grid import Grid, Row
from .source import Source

Roles = Mapping[str, Sequence[str]]  # For each role, the headers that name it, the likeliest first.
HEADER_WITHIN = 20  # rows from the top
DEFINITION = ("definition", "gloss", "description", "meaning", "def")


class Skipped(NamedTuple):
    line: int
    reason: str
    text: str


@dataclass
class Table:
    """How a file was read."""

    file: str
    form: str
    header: list[str] | None
    rows: list[Row]
    columns: dict[str, int]
    titles: list[Row] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)
    original: list[list[str]] = field(default_factory=list)  # Every row under the header, skipped ones too.

    @cached_property
    def width(self) -> int:
        return max([len(self.header or []), *(len(cells) for _, cells in self.rows)])

    @property
    def names(self) -> list[str]:
        """A name for every column."""
        header = self.header or []
        roles = {position: role for role, position in self.columns.items()}
        return [cell(header, at) or roles.get(at, f"column {at + 1}") for at in range(self.width)]

    def column(self, role: str) -> list[str]:
        at = self.columns.get(role, limits.COLUMNS)
        return [cells[at] if at < len(cells) else "" for _, cells in self.rows]

    def require(self, *roles: str) -> None:
        """Set aside the rows that lack one of these cells, and refuse overlong ones."""
        positions = [(role, self.columns[role]) for role in roles]
        definition = self.columns.get("definition", limits.COLUMNS)
        kept = []
        for line, cells in self.rows:
            for role, at in positions:
                if not (text := cell(cells, at)):
                    self.skipped.append(Skipped(line, f"no {role}", " | ".join(cells)))
                    break
                if len(text) > limits.TERM_CHARACTERS or definition < len(cells):
                    limits.check_term(text, cell(cells, definition), self.file, line)
            else:
                kept.append((line, cells))
        self.rows = kept
        if not kept:
            raise InputError(f"no row has its {' and '.join(roles)} filled in", self.file)

    def summary(self) -> str:
        used = ", ".join(f"{role} = column {at + 1}" for role, at in self.columns.items())
        text = f"{self.file}: {len(self.rows):,} rows read ({used})"
        if self.skipped:
            some = "; ".join(f"line {skip.line}: {skip.reason}" for skip in sorted(self.skipped)[:3])
            text += f", {len(self.skipped):,} skipped ({some}{'; …' if len(self.skipped) > 3 else ''})"
        return text + "."

    def row(self, **values: str) -> list[str]:
        """A new row with these roles' cells filled, as far as the table has columns for them."""
        placed = {at: values.get(role, "") for role, at in self.columns.items()}
        return [placed.get(at, "") for at in range(self.width)]

    def rewrite(self, rows: Sequence[Sequence[str]], more_headers: Sequence[str] = ()) -> bytes:
        """These rows in the file's own form, under its titles and header."""
        header = [*self.header, *more_headers] if self.header else None
        return export.to_bytes(self.form, header, rows, [cells for _, cells in self.titles])


def cell(cells: Sequence[str], position: int) -> str:
    return cells[position] if position < len(cells) else ""


def plain(header: str) -> str:
    return re.sub(r"[\W_]+", "", header.lower())


def named_columns(header: Sequence[str], roles: Roles) -> dict[str, int]:
    names = [plain(name) for name in header]
    found: dict[str, int] = {}
    for role, aliases in roles.items():
        free = [names.index(alias) for alias in aliases if alias in names]
        if free := [at for at in free if at not in found.values()]:
            found[role] = free[0]
    return found


def find_table(
    source: Source, grid: Grid, roles: Roles, is_header: Callable[[list[str]], bool], width: int
) -> Table:
    """Split a grid into titles, header and rows of at least `width` cells, and name the header's columns."""
    layout = source.layout or {}
    top = grid.rows[:HEADER_WITHIN]
    body = next((at for at, (_, cells) in enumerate(top) if sum(map(bool, cells)) >= width), 0)
    found = next((at for at, (_, cells) in enumerate(top) if is_header(cells)), None)
    if found is not None and sum(len(cells) >= max(2, len(top[found][1])) for _, cells in top[:found]) > 2:
        found = None  # Rows of data come first, so this one is data that happens to read like a header.
    if "header" in layout:
        found = (body if found is None else found) if layout["header"] else None
    if grid.keys:
        header, titles, rows = grid.keys, [], grid.rows
    elif found is None:
        header, titles, rows = None, grid.rows[:body], grid.rows[body:]
    else:
        header, titles, rows = grid.rows[found][1], grid.rows[:found], grid.rows[found + 1 :]
    table = Table(source.name, grid.form, header, [], {}, titles)
    table.columns = dict(layout.get("columns") or named_columns(header or [], roles))
    table.skipped = [Skipped(line, "a title", " | ".join(cells)) for line, cells in titles]
    for line, cells in rows:
        if cells == header and not grid.keys and len(header) > 1:
            table.skipped.append(Skipped(line, "the header again", " | ".join(cells)))
        else:
            table.rows.append((line, cells))
    table.original = [cells for _, cells in table.rows]
    if not table.rows:
        raise InputError("the file has no rows", source.name)
    limits.check(len(table.rows), limits.ROWS, "rows", source.name)
    _check_widths(table)
    return table


def _check_widths(table: Table) -> None:
    """A few rows wider than the header mean that a cell holds the delimiter without quotes."""
    if table.header and len(table.form) == 1:
        wide = [(line, len(cells)) for line, cells in table.rows if len(cells) > len(table.header)]
        if wide and (len(wide) < len(table.rows) or len(wide) == 1):
            line, count = wide[0]
            cause = f"{count} cells under {len(table.header)} headers; put quotes around a cell with {table.form!r}"
            raise InputError(cause, table.file, line)
