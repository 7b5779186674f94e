"""Users' tables. A grid holds a file's cells and can take more rows; a table adds the header and the roles."""

from collections.abc import Callable, Iterator
from typing import TypeVar

from ..errors import InputError
from ..source import Source
from .delimited import delimited_grid
from .grid import Grid, NewRow
from .json_text import is_json
from .records import record_grids
from .table import Table, find_table
from .workbook import sheet_grids

__all__ = ["Grid", "NewRow", "Table", "find_table", "first_readable", "grids", "is_plain_text"]

T = TypeVar("T")


def is_plain_text(source: Source) -> bool:
    return not source.is_workbook and not is_json(source)


def grids(source: Source) -> Iterator[Grid]:
    """The sheet that the user named, or else every sheet, the likeliest first. Text has one."""
    if source.is_workbook:
        yield from sheet_grids(source)
    elif is_json(source):
        yield from record_grids(source)
    else:
        yield delimited_grid(source)


def first_readable(source: Source, read: Callable[[Grid], T]) -> T:
    """What `read` makes of the first sheet that it does not refuse."""
    refusals = []
    for grid in grids(source):
        try:
            return read(grid)
        except InputError as refusal:
            refusals.append(refusal)
    raise refusals[0] if refusals else InputError("the file has no rows", source.name)
