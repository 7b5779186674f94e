"""Tables in text: CSV, TSV, words with spaces between them, or one cell a line."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from .. import limits
from ..errors import InputError
from ..export import escape
from ..memory import without_collector
from ..source import Edit, Source
from .grid import Grid, NewColumns, NewRow, Row, filled

DELIMITERS = "\t;,|"
SUFFIXES = {"\t": (".tsv", ".tab"), ";": (".csv",), ",": (".csv",), "|": (".csv", ".psv")}
SPREADSHEETS = (".csv", ".tsv")
csv.field_size_limit(2**24)


@dataclass(kw_only=True)
class TextGrid(Grid):
    quoted: bool = False  # Whether quotation marks enclose cells, rather than belong to them.

    def extended(self, rows: Sequence[NewRow], columns: NewColumns | None = None) -> bytes:
        all_quoted = self.quoted and self._quotes_every_cell()
        edits = list(self._widening(columns, all_quoted)) if columns else []
        lines = [self.delimiter.join(self._spelled(text, all_quoted) for text in row.cells) for row in rows]
        return self.source.edited([*edits, self.source.appending(lines)])

    def _quotes_every_cell(self) -> bool:
        last = self.source.text.rstrip()
        return last.endswith('"') and f'"{self.delimiter}"' in last[-1000:] and last[0] == '"'

    def _spelled(self, text: str, always_quoted: bool) -> str:
        if self.delimiter == " ":
            return text.replace(" ", "_")
        if self.delimiter or self.source.suffix in SPREADSHEETS:
            text = escape(text)
        if self.delimiter == "\t":  # Scripts split such a line at its tabs, so it gets no needless quotes.
            needs_quotes = text.startswith('"')
        else:
            needs_quotes = any(mark in text for mark in ('"', "\n", *DELIMITERS[1:3], self.delimiter))
        if self.quoted and (always_quoted or needs_quotes):
            return '"' + text.replace('"', '""') + '"'
        return text

    def _widening(self, columns: NewColumns, all_quoted: bool) -> Iterator[Edit]:
        """The header gains the names, and each row below it as many empty cells."""
        if not columns.header_row:
            return
        ends, width = self.source.line_ends(), columns.start + len(columns.names)
        for first, last, cells in _records(self.source, self.delimiter, self.quoted):
            if first >= columns.header_row and any(cells):
                names = columns.names if first == columns.header_row else [""] * len(columns.names)
                added = ([""] * columns.start + names)[len(cells) : width]
                spelled = (self.delimiter + self._spelled(name, all_quoted) for name in added)
                yield Edit(ends[last - 1], "".join(spelled))


@without_collector()
def delimited_grid(source: Source) -> TextGrid:
    check_lines(source)
    if not (delimiter := _delimiter(source)):
        return line_grid(source)

    def read(quoted: bool) -> TextGrid:
        rows = filled(((line, cells) for line, _, cells in _records(source, delimiter, quoted)), source, True)
        return TextGrid(
            source=source, rows=rows, suffixes=SUFFIXES[delimiter], delimiter=delimiter, quoted=quoted
        )

    try:
        return read(quoted=True)
    except _OpenQuote:
        if delimiter != "\t":
            raise
        return read(quoted=False)  # Spreadsheets quote the cells of a TSV file; scripts do not.


@without_collector()
def line_grid(source: Source) -> TextGrid:
    """Each line is one cell, commas and quotes included."""
    check_lines(source)
    rows: Iterator[Row] = ((line, [text]) for line, text in lines(source.text))
    return TextGrid(source=source, rows=filled(rows, source, source.suffix in SPREADSHEETS), suffixes=())


def spaced_grid(grid: Grid) -> TextGrid:
    """The words of a single column, each as a cell."""
    rows = [(line, cells[0].split()) for line, cells in grid.rows]
    return TextGrid(source=grid.source, rows=filled(rows, grid.source), suffixes=(), delimiter=" ")


def lines(text: str) -> Iterator[tuple[int, str]]:
    return enumerate(io.StringIO(text, newline=None), 1)


def check_lines(source: Source) -> None:
    """Refuse text with too many lines, or too long a one, before it is taken apart."""
    breaks = max(map(source.text.count, "\n\r"))
    limits.check(breaks // 2, limits.ROWS, "rows", source.name)  # Every other line may be empty.
    if len(source.text) > limits.LINE_CHARACTERS:
        long = re.search(rf"(?<![^\r\n])[^\r\n]{{{limits.LINE_CHARACTERS + 1}}}", source.text)
        limits.check(len(long[0]) if long else 0, limits.LINE_CHARACTERS, "characters in a line", source.name)


class _OpenQuote(InputError):
    pass


def _records(source: Source, delimiter: str, quoted: bool) -> Iterator[tuple[int, int, list[str]]]:
    """Each row's first line, last line and cells."""
    quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
    text = io.StringIO(source.text, newline=None)
    reader = csv.reader(text, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield line, reader.line_num, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise _OpenQuote(f"a quotation mark is not closed properly ({error})", source.name, line) from error


def _delimiter(source: Source) -> str:
    """The delimiter that splits the most opening lines, and splits them most evenly."""
    opening = io.StringIO(source.text[:200_000], newline=None)
    sample = [line for line in islice(opening, 200) if line.strip()]
    sample = [line for line in sample if line[0] != "#"] or sample

    def fit(delimiter: str) -> tuple[int, bool, int, int]:
        widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1)
        width, even = widths.most_common(1)[0] if widths else (0, 0)
        return widths.total(), delimiter == "\t", even, width

    best = max(DELIMITERS, key=fit)
    if fit(best)[0] > (0 if best == "\t" else len(sample) / 3):
        return best
    return "," if source.suffix == ".csv" else ""
