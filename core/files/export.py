"""Writing tables so that no cell becomes a formula, and every cell reads back as it was."""

import csv
import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, zip_longest
from pathlib import Path
from typing import Any

from .errors import InputError
from .folders import write_file

Cells = Sequence[Any]
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?(e[+-]?\d+)?")
FORMS = {".csv": ",", ".tsv": "\t", ".xlsx": "xlsx"}


def escape(text: str) -> str:
    """Spreadsheets take a cell that starts with an apostrophe for text."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and escape(text[1:]) == text else text


def form_of(path: str | Path) -> str:
    if (form := FORMS.get(Path(path).suffix.lower())) is None:
        raise InputError(f"the name must end in one of {', '.join(FORMS)}", str(path))
    return form


def write_records(path: str | Path, records: Sequence[Mapping[str, Any]]) -> None:
    write_file(Path(path).expanduser(), records_to_bytes(form_of(path), records))


def records_to_bytes(form: str, records: Sequence[Mapping[str, Any]]) -> bytes:
    header = list(dict.fromkeys(chain.from_iterable(records)))
    return to_bytes(form, header, ([record.get(name) for name in header] for record in records))


def to_bytes(form: str, header: Cells | None, rows: Iterable[Cells], titles: Sequence[Cells] = ()) -> bytes:
    """A table as `xlsx`, `json`, `jsonl`, or text with `form` as its delimiter."""
    if form in ("json", "jsonl"):
        records = [dict(zip_longest(header, row[: len(header)])) if header else row for row in rows]
        lines = [json.dumps(record, ensure_ascii=False) for record in records]
        return ("[\n" + ",\n".join(lines) + "\n]\n" if form == "json" else "\n".join(lines) + "\n").encode()
    padded = (
        row if not header or len(row) >= len(header) else [*row, *[""] * (len(header) - len(row))]
        for row in rows
    )
    every = chain(titles, [header] if header else [], padded)
    if form == "xlsx":
        return _workbook(every)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=form or ",")
    writer.writerows([escape(cell) if isinstance(cell, str) else cell for cell in row] for row in every)
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII can do without.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _workbook(rows: Iterable[Cells]) -> bytes:
    import xlsxwriter

    data = io.BytesIO()
    with xlsxwriter.Workbook(data, {"constant_memory": True, "nan_inf_to_errors": True}) as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(rows):
            for position, cell in enumerate(row):
                if cell and isinstance(cell, str):
                    sheet.write_string(number, position, escape(cell) if cell[:1] == "'" else cell)
                else:
                    sheet.write(number, position, cell)
    return data.getvalue()
