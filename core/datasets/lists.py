"""Reading users' lists of pairs and of terms."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..files import limits
from ..files.errors import InputError
from ..files.grid import Grid, is_json, read_grid, text_grid
from ..files.source import Source
from ..files.table import DEFINITION, Roles, Table, cell, find_table, named_columns, plain
from .labels import is_label, read_labels, read_splits
from .pairs import Pairs

PAIR_ROLES: Roles = {
    "hyponym": (
        "hyponym",
        "child",
        "term",
        "word1",
        "word",
        "narrower",
        "subcategory",
        "hypo",
        "term1",
        "name",
    ),
    "hypernym": ("hypernym", "parent", "category", "word2", "broader", "hyper", "term2", "parentname"),
    "label": ("label", "gold", "avgscore", "rating", "grade", "score", "ishypernym", "relation"),
    "split": ("split", "fold", "partition"),
    "definition": DEFINITION,
}
TERM_ROLES: Roles = {
    "term": ("term", "terms", "word", "hyponym", "name", "child", "word1"),
    "definition": DEFINITION,
}
TABLE_SUFFIXES = (".csv", ".tsv")


class Query(NamedTuple):
    term: str
    definition: str = ""  # Or a sentence that uses the term.


@lru_cache(2)
def read_pairs(source: Source) -> tuple[Pairs, Table]:
    table = pair_table(source)
    table.require("hyponym", "hypernym")
    columns = table.column("hyponym"), table.column("hypernym")
    return Pairs.of(*columns, read_labels(table), read_splits(table), table.column("definition")), table


def pair_table(source: Source) -> Table:
    grid = read_grid(source)
    if grid.form in ("", ",") and grid.width < 2:
        grid = _spaced_grid(source)
    table = find_table(source, grid, PAIR_ROLES, _is_pair_header, width=2)
    if not source.layout:
        _complete(table)
    if len(set(table.columns.values())) < len(table.columns):
        raise InputError("one column cannot serve two purposes", table.file)
    return table


def raw_table(source: Source) -> Table:
    """The file's cells as they stand, for a user who will say which column is which."""
    return pair_table(replace(source, layout={"header": False, "columns": {"hyponym": 0, "hypernym": 1}}))


def read_terms(source: Source) -> tuple[list[Query], Table]:
    grid = _term_grid(source)
    tabular = bool(grid.form) or source.suffix in TABLE_SUFFIXES
    table = find_table(source, grid, TERM_ROLES, lambda cells: tabular and _is_term_header(cells), width=1)
    if "term" not in table.columns:
        if table.header and len(table.header) > 1:
            raise InputError(f"no column is called “term” (there are {', '.join(table.header)})", table.file)
        table.columns = {"term": 0} | ({"definition": 1} if table.width > 1 else {})
    table.require("term")
    return list(map(Query, table.column("term"), table.column("definition"))), table


def _is_pair_header(cells: list[str]) -> bool:
    """Both columns are named, or one of them by a word that is hardly ever data."""
    named = named_columns(cells, PAIR_ROLES)
    technical = {"hyponym", "hypernym", "word1", "word2"}.intersection(map(plain, cells))
    labelled = named.get("label", 0) > 1 and not is_label(cells[named["label"]])
    return {"hyponym", "hypernym"} <= named.keys() or labelled or (len(named) > 1 and bool(technical))


def _is_term_header(cells: list[str]) -> bool:
    named = named_columns(cells, TERM_ROLES)
    return "term" in named and (len(cells) > 1 or plain(cells[0]) in ("term", "terms"))


def _complete(table: Table) -> None:
    """Give the columns that no header names their usual places."""
    free = [at for at in range(table.width) if at not in table.columns.values()]
    if len(free) > 2 and all(cell(cells, free[0]).isdigit() for _, cells in table.rows):
        free.pop(0)  # Row numbers.
    for role in ("hyponym", "hypernym"):
        if role not in table.columns:
            if not free:
                raise InputError(
                    "a pair needs two columns, hyponym and hypernym", table.file, table.rows[0][0]
                )
            table.columns[role] = free.pop(0)
    if table.header:
        return
    widths = np.array([len(cells) for _, cells in table.rows])
    if free and np.mean([is_label(cell(cells, free[0])) for _, cells in table.rows[:1000]]) >= 0.5:
        table.columns["label"] = free[0]
        line, first = table.rows[0]
        if len(table.rows) > 1 and (title := cell(first, free[0])) and not is_label(title):
            raise InputError(
                f"“{title}” is no label; if this is a header, use hyponym, hypernym, label", table.file, line
            )
    elif 0 < (widths > 2).sum() <= len(widths) / 2 and table.form in (",", ";"):
        cause = f"more cells than the other rows have; put quotes around a term with {table.form!r}"
        raise InputError(cause, table.file, table.rows[int(np.argmax(widths > 2))][0])


def _spaced_grid(source: Source) -> Grid:
    """Pairs with only spaces between the words can be read as long as no term has a space."""
    rows = [(line, cells[0].split()) for line, cells in text_grid(source, "").rows]
    if not rows or not _is_pair_header(rows[0][1]):
        for line, cells in rows:
            if len(cells) > 2 and not (
                len(cells) == 3 and re.fullmatch(r"[\d.-]+|true|false", cells[2].lower())
            ):
                raise InputError(
                    "put a comma or a tab between the hyponym and the hypernym", source.name, line
                )
    return Grid(" ", rows)


def _term_grid(source: Source) -> Grid:
    """A table if the file is plainly one; otherwise each line is a term, commas and quotes included."""
    if source.data.startswith(b"PK\x03\x04") or is_json(source):
        return read_grid(source)
    try:
        grid = read_grid(source)
    except InputError:
        if source.suffix == ".csv":
            raise
        return text_grid(source, "")
    if grid.form and any(_is_term_header(cells) for _, cells in grid.rows[:20] if len(cells) > 1):
        return grid
    if grid.form == "\t":
        return grid
    if source.suffix == ".csv":
        split = sum(len(cells) > 1 for _, cells in grid.rows)
        if not split:
            return grid
        if split == len(grid.rows) > 1:
            limits.check(len(grid.rows[0][1]), 2, "columns in a list without a “term” header", source.name, 1)
            return grid
    return text_grid(source, "")
