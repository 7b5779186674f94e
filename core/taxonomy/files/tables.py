"""Taxonomies in tables: `id, parent_id, name`, or a column for each level."""

import re
from collections.abc import Sequence

from ...files.errors import InputError
from ...files.grid import Grid
from ...files.source import Source
from ...files.table import DEFINITION, HEADER_WITHIN, Roles, cell, find_table, named_columns, plain
from ..edit import Builder
from .tree import Addition, PathRow, TreeFile, fresh_ids, from_paths

ID_ROLES: Roles = {
    "id": ("id", "categoryid", "conceptid", "nodeid", "termid", "code"),
    "parent": ("parentid", "parentcode", "parentcategoryid", "broaderid", "parent"),
    "name": ("name", "label", "title", "preflabel", "categoryname", "term", "category"),
    "definition": DEFINITION,
}
LEVEL_ROLES: Roles = {role: ID_ROLES[role] for role in ("id", "definition")}
NO_PARENT = {"", "0", "-1", "null", "none", "nan", "na", "n/a", "-", "root", "\\n"}
_LEVEL = re.compile(r"(level|lvl|l|tier|category|cat|categorylevel)\d+|(sub)*category|department")


def read_ids(source: Source, grid: Grid) -> TreeFile | None:
    def is_header(cells: list[str]) -> bool:
        named = named_columns(cells, ID_ROLES).keys()
        return {"id", "parent", "name"} <= named or ("id" in named and "parentid" in map(plain, cells))

    if not any(map(is_header, _top(grid))):
        return None
    table = find_table(source, grid, ID_ROLES, is_header, width=2)
    if "name" not in table.columns:
        raise InputError("a table of ids needs a column called “name”", source.name)
    table.require("id", "name")
    builder = Builder()
    lines, ids = [line for line, _ in table.rows], table.column("id")
    for line, id, name, definition in zip(
        lines, ids, table.column("name"), table.column("definition"), strict=True
    ):
        if builder.names[builder.concept(id, id, [name], definition)] != [name]:
            raise InputError(f"the id {id} already has another name", source.name, line)
    parents = table.column("parent")
    if plain(table.names[table.columns["parent"]]) == "parent" and not set(parents) & set(ids):
        return None  # The parents are names: a pair list with row numbers.
    for line, id, parent in zip(lines, ids, parents, strict=True):
        # A column with empty cells comes out of pandas as 12.0 for 12.
        above = builder.position.get(parent, builder.position.get(parent.removesuffix(".0")))
        if above is not None:
            builder.edge(builder.position[id], above)
        elif parent.lower().removesuffix(".0") not in NO_PARENT:
            raise InputError(f"no row has the parent's id, {parent}", source.name, line)
    taxonomy = builder.build(source.name)

    def grown(additions: Sequence[Addition]) -> bytes:
        fresh = fresh_ids(ids)
        added = [
            table.row(
                id=next(fresh), parent=taxonomy.ids[new.parent], name=new.term, definition=new.definition
            )
            for new in additions
        ]
        return table.rewrite(table.original + added)

    return TreeFile(taxonomy, "a table of ids", grown, table.skipped)


def read_levels(source: Source, grid: Grid) -> TreeFile | None:
    if not any(map(_names_levels, _top(grid))) and not _looks_like_levels(grid):
        return None
    table = find_table(source, grid, LEVEL_ROLES, _names_levels, width=1)
    if table.header:
        levels = [at for at, name in enumerate(table.header) if _LEVEL.fullmatch(plain(name))]
    else:
        table.columns = {"id": 0} if _numbered(grid) else {}
        levels = list(range(len(table.columns), table.width))
    rows: list[PathRow] = []
    for (line, cells), *rest in zip(table.rows, table.column("id"), table.column("definition"), strict=True):
        names = [cell(cells, at) for at in levels]
        while names and not names[-1]:
            names.pop()
        indent = next((at for at, name in enumerate(names) if name), 0)
        names[:indent] = (rows[-1].names if rows else [])[:indent]  # An outline leaves repeated levels empty.
        if not all(names) or len(names) <= indent > 0:
            raise InputError("a level is empty although a deeper one is filled", source.name, line)
        rows.append(PathRow(line, names, *rest))
    taxonomy = from_paths(source.name, rows)

    def grown(additions: Sequence[Addition]) -> bytes:
        fresh, added = fresh_ids(row.id for row in rows), []
        places, width = list(levels), table.width
        for new in additions:
            path = [*taxonomy.path(new.parent), new.term]
            if len(path) > len(places):
                places.append(width)
            cells = [
                *table.row(id=next(fresh), definition=new.definition),
                *[""] * (len(places) - len(levels)),
            ]
            for at, name in zip(places, path, strict=False):
                cells[at] = name
            added.append(cells)
        deeper = [f"level {len(places)}"] if len(places) > len(levels) else []
        return table.rewrite(table.original + added, deeper)

    return TreeFile(taxonomy, "columns of levels", grown, table.skipped)


def _top(grid: Grid) -> list[list[str]]:
    return [grid.keys] if grid.keys else [cells for _, cells in grid.rows[:HEADER_WITHIN]]


def _names_levels(cells: list[str]) -> bool:
    levels = [name for name in map(plain, cells) if _LEVEL.fullmatch(name)]
    return len(levels) >= 2 and levels != ["subcategory", "category"]


def _numbered(grid: Grid) -> bool:
    return all(cells[0].isdigit() for _, cells in grid.rows)


def _looks_like_levels(grid: Grid) -> bool:
    """Without a header: three or more columns, where a name always has the same one to its left,
    and each column has more names than the last. A pair list with a label or a definition is not so."""
    if grid.keys or not grid.form:
        return False
    skip = int(_numbered(grid))
    rows = [cells[skip:] for _, cells in grid.rows]
    top, middle, low = ({cell(cells, at) for cells in rows} - {""} for at in range(3))
    branches = {(cells[0], cells[1]) for cells in rows if len(cells) > 1}
    named = len(low) > 2 and any(name[0].isalpha() for name in low)
    return named and len(top) < len(middle) <= 1.5 * len(low) and len(branches) < 1.2 * len(middle)
