"""A file's cells as text, row by row: from delimited text, a workbook, JSON or JSON Lines."""

import csv
import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from . import limits, progress
from .errors import InputError
from .export import unescape
from .memory import without_collector
from .source import Source

Row = tuple[int, list[str]]  # A line number and its cells.
DELIMITERS = "\t;,|"
csv.field_size_limit(2**24)


@dataclass(frozen=True)
class Grid:
    form: str  # "xlsx", "json", "jsonl", or the delimiter of a text file ("" for a single column).
    rows: list[Row]
    keys: list[str] | None = None  # The field names of JSON objects.

    @property
    def width(self) -> int:
        return max((len(cells) for _, cells in self.rows), default=0)


@without_collector()
def read_grid(source: Source) -> Grid:
    """Every row that is not empty. Nothing is converted: `007` and `null` stay as typed."""
    if source.data.startswith(b"PK\x03\x04"):
        return Grid("xlsx", _filled(_workbook_rows(source), source))
    if is_json(source):
        return _json_grid(source)
    return text_grid(source, _delimiter(source.text) or "," * (source.suffix == ".csv"))


def text_grid(source: Source, delimiter: str) -> Grid:
    check_lines(source)
    rows = _delimited_rows(source, delimiter) if delimiter else lines(source.text)
    return Grid(delimiter, _filled(rows, source))


def check_lines(source: Source) -> None:
    """Refuse text with too many lines, or too long a one, before it is taken apart."""
    breaks = max(map(source.text.count, "\n\r"))
    limits.check(breaks // 2, limits.ROWS, "rows", source.name)  # Every other line may be empty.
    if long := re.search(rf"(?<![^\r\n])[^\r\n]{{{limits.LINE_CHARACTERS + 1}}}", source.text):
        limits.check(len(long[0]), limits.LINE_CHARACTERS, "characters in a line", source.name)


def is_json(source: Source) -> bool:
    opening = re.match(r'\s*(\[\s*)?(\{\s*"|\[\s*")', source.text)
    return source.suffix in (".json", ".jsonl", ".ndjson") or bool(opening)


def lines(text: str) -> Iterator[Row]:
    return enumerate(([line] for line in io.StringIO(text, newline=None)), 1)


def _filled(rows: Iterable[Row], source: Source) -> list[Row]:
    kept = []
    for line, raw in rows:
        cells = [unescape(cell) if cell[:1] == "'" else cell for cell in map(str.strip, raw)]
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            kept.append((line, cells))
            if len(cells) > limits.COLUMNS or len(kept) > limits.ROWS + 1:  # One row may be the header.
                limits.check(len(cells), limits.COLUMNS, "columns", source.name, line)
                limits.check(len(kept), limits.ROWS, "rows", source.name)
    return kept


def _delimiter(text: str) -> str:
    """The delimiter that splits the most opening lines, and splits them most evenly."""
    sample = [line for line in islice(io.StringIO(text[:200_000], newline=None), 200) if line.strip()]
    sample = [line for line in sample if line[0] != "#"] or sample

    def fit(delimiter: str) -> tuple[int, bool, int, int]:
        widths = Counter(len(row) for row in csv.reader(sample, delimiter=delimiter) if len(row) > 1)
        width, even = widths.most_common(1)[0] if widths else (0, 0)
        return widths.total(), delimiter == "\t", even, width

    best = max(DELIMITERS, key=fit)
    return best if fit(best)[0] else ""


def _delimited_rows(source: Source, delimiter: str) -> list[Row]:
    def parse(quoting: Any) -> list[Row]:
        text = io.StringIO(source.text, newline=None)
        reader = csv.reader(text, delimiter=delimiter, quoting=quoting, skipinitialspace=True, strict=True)
        rows, line = [], 1
        try:
            for cells in reader:
                rows.append((line, cells))
                line = reader.line_num + 1
        except csv.Error as error:
            if delimiter == "\t" and quoting != csv.QUOTE_NONE:
                return parse(csv.QUOTE_NONE)  # Spreadsheets quote the cells of a TSV file; scripts do not.
            raise InputError(
                f"a quotation mark is not closed properly ({error})", source.name, line
            ) from error
        return rows

    return parse(csv.QUOTE_MINIMAL)


def _workbook_rows(source: Source) -> Iterator[Row]:
    """The rows of the first visible sheet that has any."""
    import openpyxl

    try:
        limits.check_archive(zipfile.ZipFile(io.BytesIO(source.data)), limits.WORKBOOK_BYTES, source.name)
        book = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        size = 0
        for sheet in sheets:
            sheet.reset_dimensions()
            filled = False
            for line, values in enumerate(sheet.iter_rows(values_only=True), 1):
                limits.check(size := size + len(values), limits.CELLS, "cells", source.name)
                limits.check(line, 2 * limits.ROWS, "rows", source.name)
                filled = filled or any(values)
                if values.count(None) < len(values):
                    yield line, [_as_text(value) for value in values]
            if filled:
                if len(sheets) > 1:
                    progress.note(f"{source.name} has {len(sheets)} sheets; “{sheet.title}” was read.")
                return
    except InputError:
        raise
    except Exception as error:  # A damaged workbook fails in the zip, XML and cell parsers, each in its way.
        raise InputError(f"this is not a readable xlsx workbook ({error})", source.name) from error


def _json_grid(source: Source) -> Grid:
    def parse(text: str, line: int) -> Any:
        try:
            return json.loads(text, parse_int=str, parse_float=str, parse_constant=str)
        except json.JSONDecodeError as error:
            raise InputError(f"not valid JSON: {error.msg}", source.name, line + error.lineno - 1) from error
        except RecursionError:
            raise InputError("the JSON is nested too deeply", source.name, line) from None

    stripped = ((line, text.strip()) for line, (text,) in lines(source.text) if not text.isspace())
    filled = list(islice(stripped, limits.ROWS + 1))
    first = filled[0][1] if filled else "{}"
    if first[-1] == "}" or (first[-1] == "]" and (len(filled) > 1 or source.suffix == ".jsonl")):
        limits.check(len(filled), limits.ROWS, "rows", source.name)
        form, records = "jsonl", [(line, parse(text, line)) for line, text in filled]
    else:
        whole = parse(source.text, 1)
        whole = whole if isinstance(whole, list) else [whole]
        limits.check(len(whole), limits.ROWS, "rows", source.name)
        form, records = "json", list(enumerate(whole, 1))
    keys = list(dict.fromkeys(key for _, record in records if isinstance(record, dict) for key in record))
    limits.check(len(keys), limits.COLUMNS, "columns", source.name)
    limits.check(len(keys) * len(records), limits.CELLS, "cells", source.name)

    def cells(record: Any) -> list[str]:
        values = map(record.get, keys) if isinstance(record, dict) else record
        return [_as_text(value) for value in (values if isinstance(record, dict | list) else [record])]

    return Grid(form, _filled(((line, cells(record)) for line, record in records), source), keys or None)


def _as_text(value: object) -> str:
    if isinstance(value, bool | list | dict):
        value = json.dumps(value, ensure_ascii=False)
    # JSON can spell half a surrogate pair, which no file or terminal takes.
    return "" if value is None else str(value).encode(errors="replace").decode()
