"""Writing tables so that no cell becomes a formula, and every cell reads back as it was."""

import csv
import io
import re
import tempfile
from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from itertools import chain
from pathlib import Path
from typing import Any

from .errors import InputError
from .folders import write_file, writing

Cells = Sequence[Any]
_FORMULA = re.compile(r"'*([=@\t\r]|[+-]+[^+-])")
_NUMBER = re.compile(r"[+-]?(\d[\d.,]*|\.\d+)([eE][+-]?\d+|%)?")
_DATES = {date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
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


def to_bytes(form: str, header: Cells | None, rows: Iterable[Cells]) -> bytes:
    """A table as `xlsx`, or as text with `form` as its delimiter."""
    every = chain([header] if header else [], rows)
    if form == "xlsx":
        return _workbook(every)
    text = io.StringIO()
    writer = csv.writer(text, delimiter=form)
    writer.writerows([escape(cell) if isinstance(cell, str) else cell for cell in row] for row in every)
    # Excel reads UTF-8 only after a byte-order mark, which plain ASCII can do without.
    return text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig")


def _workbook(rows: Iterable[Cells]) -> bytes:
    import xlsxwriter

    data = io.BytesIO()
    options = {"constant_memory": True, "nan_inf_to_errors": True, "remove_timezone": True}
    with writing(Path(tempfile.gettempdir())), xlsxwriter.Workbook(data, options) as book:
        sheet = book.add_worksheet()
        styles = {kind: book.add_format({"num_format": style}) for kind, style in _DATES.items()}
        for number, row in enumerate(rows):
            for position, cell in enumerate(row):
                if cell and isinstance(cell, str):
                    sheet.write_string(number, position, escape(cell) if cell[:1] == "'" else cell)
                else:
                    sheet.write(number, position, cell, styles.get(type(cell)))
    return data.getvalue()
