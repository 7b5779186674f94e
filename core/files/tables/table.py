"""A grid with its header found, whose columns get their roles from the user, the headers or the values."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from .. import limits
from ..errors import InputError
from ..layout import Layout, Reading, Skipped
from .delimited import SPREADSHEETS
from .grid import Grid, Row, cell
from .header import WITHIN, find_header, plain
from .shapes import Shape, column_shape, spread

Roles = Mapping[str, Sequence[str]]  # For each role, the headers that name it, the likeliest first.
DEFINITION = ("definition", "gloss", "description", "meaning", "def", "scopenote", "desc")
ROLES = "hyponym hypernym label split term definition verdict target id parent children name code path synonyms retired"


@dataclass
class Table:
    grid: Grid
    header: list[str] | None
    header_row: int | None
    body: list[Row]  # Every row under the header.
    rows: list[Row]  # Those that are not skipped.
    skipped: list[Skipped]
    columns: dict[str, int] = field(default_factory=dict)
    given: frozenset[str] = frozenset()  # The roles that the user has decided.
    labels: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def file(self) -> str:
        return self.grid.source.name

    @property
    def layout(self) -> Layout:
        return self.grid.source.layout or {}

    @cached_property
    def width(self) -> int:
        return max([len(self.header or []), *(len(cells) for _, cells in self.body)])

    @property
    def names(self) -> list[str]:
        """A name for every column."""
        return [cell(self.header or [], at) or f"column {at + 1}" for at in range(self.width)]

    @cached_property
    def headers(self) -> list[str]:
        """Each column's header in the form under which it is compared, or nothing."""
        return [plain(cell(self.header or [], at)) for at in range(self.width)]

    @cached_property
    def shapes(self) -> list[Shape]:
        sample = spread(self.body)
        found = [column_shape(cell(cells, at) for _, cells in sample) for at in range(self.width)]
        for at, shape in enumerate(found):
            if shape == "empty" and len(sample) < len(self.body):
                found[at] = column_shape(spread([text for text in self.values(at) if text]))
        return found

    def copy(self) -> "Table":
        """For trying one form without leaving a trace on the next."""
        copied = replace(self, columns=dict(self.columns), skipped=list(self.skipped), notes=list(self.notes))
        copied.width, copied.shapes = self.width, self.shapes
        return copied

    def values(self, at: int) -> list[str]:
        return [cells[at] if at < len(cells) else "" for _, cells in self.rows]

    def column(self, role: str) -> list[str]:
        return self.values(self.columns.get(role, limits.COLUMNS))

    def free(self, *shapes: Shape) -> list[int]:
        """The columns that have no role yet; with `shapes`, those that look so."""
        taken = set(self.columns.values())
        return [
            at for at in range(self.width) if at not in taken and (not shapes or self.shapes[at] in shapes)
        ]

    def assign(self, role: str, candidates: Iterable[int]) -> None:
        """Give the role to the first of these columns that is free, unless the role is decided already."""
        if role not in self.columns and role not in self.given and "columns" not in self.layout:
            first = next((at for at in candidates if at not in self.columns.values()), None)
            if first is not None:
                self.columns[role] = first

    def headed(self, aliases: Sequence[str]) -> list[int]:
        return [at for alias in aliases for at, header in enumerate(self.headers) if header == alias]

    def position(self, name: str) -> int | None:
        """Of the column that a user means by a header, or by a number from 1."""
        exact = [at for at, header in enumerate(self.names) if header == name]
        if found := exact or self.headed([plain(name) or name]):
            return found[0]
        return int(name) - 1 if name.isdecimal() and int(name) else None

    def assign_by_header(self, roles: Roles) -> None:
        for role, aliases in roles.items():
            self.assign(role, self.headed(aliases))

    def skip(self, row: Row, reason: str) -> None:
        self.skipped.append(Skipped(row[0], reason, " | ".join(row[1])))

    def require(self, *roles: str) -> None:
        """Set aside the rows that lack one of these cells."""
        self.check_cells()
        positions = [(role, self.columns[role]) for role in roles]
        kept = []
        for row in self.rows:
            for role, at in positions:
                if at >= len(row[1]) or not row[1][at]:
                    self.skip(row, f"no {role}")
                    break
            else:
                kept.append(row)
        self.rows = kept
        if not kept:
            raise InputError(f"no row has its {' and '.join(roles)} filled in", self.file)

    def check_lengths(self, *roles: str) -> None:
        for role in roles:
            if role in self.columns:
                longest, line = max(
                    zip(self.column(role), (line for line, _ in self.rows), strict=True), key=_length
                )
                term, definition = ("", longest) if role == "definition" else (longest, "")
                limits.check_term(term, definition, self.file, line)

    def check_cells(self) -> None:
        """Refuse cells that cannot be what the user sees in them."""
        if uncalculated := self.grid.uncalculated.keys() & self.columns.values():
            raise self.uncalculated(min(uncalculated))
        if self.header and self.grid.delimiter:
            # A few rows wider than the header mean that a cell holds the delimiter without quotes.
            width = max(len(self.header), max(self.columns.values()) + 1)
            wide = [(line, len(cells)) for line, cells in self.rows if len(cells) > width]
            if wide and self.grid.delimiter != "\t" and (len(wide) < len(self.rows) or len(wide) == 1):
                line, count = wide[0]
                advice = f"put quotes around a cell with {self.grid.delimiter!r}"
                raise InputError(f"{count} cells under {len(self.header)} headers; {advice}", self.file, line)

    def uncalculated(self, at: int) -> InputError:
        cause = f"“{self.names[at]}” holds formulas that were never calculated; open the workbook and save it again"
        return InputError(cause, self.file, self.grid.uncalculated[at])

    def seen(self) -> str:
        """The columns and what they hold, for a message."""
        kinds = {"empty": "nothing", "address": "addresses", "truth": "labels"}
        described = (
            f"{name} ({kinds.get(shape, shape + 's')})"
            for name, shape in zip(self.names[:12], self.shapes, strict=False)
        )
        return ", ".join(described)

    def reading(self, form: str) -> Reading:
        names = self.names
        columns = {role: names[at] for role, at in self.columns.items()}
        sheet = self.grid.sheet if len(self.grid.sheets) > 1 else ""
        return Reading(
            self.file, form, sheet, self.header_row, columns, self.labels, "", self.skipped, self.notes
        )

    def summary(self, form: str = "a list") -> str:
        return self.reading(form).summary(f"{len(self.rows):,} rows read")

    def new_row(self, **values: str) -> list[str]:
        """A row with these roles' cells filled, as far as the table has columns for them."""
        placed = {at: values[role] for role, at in self.columns.items() if role in values}
        return [placed.get(at, "") for at in range(self.width)]


def _length(cell_and_line: tuple[str, int]) -> int:
    return len(cell_and_line[0])


def find_table(grid: Grid) -> Table:
    """Split a grid into titles, header and rows, and give the columns the roles that the user named."""
    at = None if grid.keys else _header_place(grid)
    header = grid.keys or (None if at is None else grid.rows[at][1])
    titles = grid.rows[: _first_row(grid) if at is None else at]
    body = grid.rows[len(titles) + (at is not None) :]
    table = Table(grid, header, None if at is None else grid.rows[at][0], [], [], [])
    for row in titles:
        table.skip(row, "a title")
    for row in body:
        if row[1] == header and at is not None and len(header) > 1:
            table.skip(row, "the header again")
        else:
            table.body.append(row)
    if not table.body:
        raise InputError("the file has no rows", table.file)
    limits.check(len(table.body), limits.ROWS, "rows", table.file)
    table.rows = table.body
    _take_roles(table)
    return table


def _header_place(grid: Grid) -> int | None:
    layout = grid.source.layout or {}
    if not layout.get("header", True):
        return None
    if line := layout.get("header_row"):
        place = next((at for at, row in enumerate(grid.rows) if row[0] == line), None)
        if place is None:
            raise InputError("this row is empty, so it cannot be the header", grid.source.name, line)
        return place
    spreadsheet = grid.source.is_workbook or grid.source.suffix in SPREADSHEETS
    found = find_header(grid.rows, spreadsheet)
    return _first_row(grid) if found is None and "header" in layout and grid.rows else found


def _first_row(grid: Grid) -> int:
    """Without a header, titles are the lone cells on top of wider rows that nothing below repeats."""
    top = [cells for _, cells in grid.rows[: 10 * WITHIN]]
    lone = next((at for at, cells in enumerate(top[:WITHIN]) if len(cells) > 1 and cells[0][:2] != "# "), 0)
    below = {cells[0] for cells in top[lone:]}
    if any(len(cells) == 1 and cells[0][:1] != "#" for cells in top[lone:]) or "" in below:
        return next((at for at, cells in enumerate(top[:lone]) if cells[0][:1] != "#"), lone)
    return next((at for at, cells in enumerate(top[:lone]) if cells[0] in below), lone)


def _take_roles(table: Table) -> None:
    table.columns = dict(table.layout.get("columns", {}))
    named = {
        " ".join(re.findall(r"[a-z]+|\d+", role.lower())): name
        for role, name in table.layout.get("named", {}).items()
    }
    for role, name in named.items():
        if role not in ROLES.split() and not re.fullmatch(r"(level|parent) [1-9]\d?", role):
            raise InputError(
                f"“{role}” is no role. The roles are {', '.join(ROLES.split())}, level1, level2 and so on."
            )
        if (at := table.position(name)) is not None:
            table.columns[role] = at
        elif name != "none":
            raise InputError(f"there is no column “{name}”, only {', '.join(table.names)}", table.file)
    if max(table.columns.values(), default=0) >= table.width:
        raise InputError(f"there are only {table.width} columns", table.file)
    if len(set(table.columns.values())) < len(table.columns):
        raise InputError("one column cannot serve two purposes", table.file)
    table.given = frozenset([*named, *table.columns])
