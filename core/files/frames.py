"""Tables that a Python caller holds in memory, written as the file that they stand for."""

import csv
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from .errors import InputError
from .layout import Layout


class AsFile(NamedTuple):
    name: str
    data: bytes
    layout: Layout | None


def is_frame(table: object) -> bool:
    """Whether it is a DataFrame, of pandas or of a library that converts to it. This loads neither."""
    return hasattr(table, "columns") or hasattr(table, "column_names")


def as_file(table: Any) -> AsFile:
    """A DataFrame, or a list of rows or of records, is a CSV file. A Series or a list of texts is their lines."""
    import pandas as pd

    if hasattr(table, "to_pandas"):
        table = table.to_pandas()
    if isinstance(table, pd.DataFrame):
        return _csv("DataFrame", table)
    if isinstance(table, Mapping | bytes) or not isinstance(table, Iterable) or hasattr(table, "read"):
        raise InputError(f"Give a path, a DataFrame, a Series or a list, not {type(table).__name__}.")
    rows = list(table)
    if not rows:
        raise InputError("The list is empty.")
    if all(isinstance(row, str) for row in rows):
        return AsFile("list.txt", "".join(" ".join(row.splitlines()) + "\n" for row in rows).encode(), None)
    for row in rows:
        if isinstance(row, str) or not isinstance(row, Iterable):
            odd = next((one for one in rows if not isinstance(one, Iterable)), row)
            raise InputError(f"A list must hold texts only, or rows only, not {odd!r}.")
    return _csv("list", pd.DataFrame(rows))


def _csv(name: str, frame: Any) -> AsFile:
    if frame.columns.nlevels > 1:
        raise InputError("The DataFrame has several levels of column names. Give each column one name.")
    if any(level is not None for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    named = any(isinstance(column, str) for column in frame.columns)
    # pandas holds whole numbers with gaps as floats, and a parent 1.0 would not find the id 1.
    text = frame.convert_dtypes().to_csv(
        index=False, header=named, quoting=csv.QUOTE_ALL, lineterminator="\n"
    )
    return AsFile(f"{name}.csv", text.encode(), {"header_row": 1} if named else {"header": False})
