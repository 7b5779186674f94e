"""A table with a column for each level. A level that repeats the row above may be left empty."""

import re
from collections.abc import Sequence

from ...files import limits
from ...files.errors import InputError
from ...files.tables import NewRow, Table
from ...files.tables.grid import NewColumns, cell
from ...files.tables.header import words_of
from ...files.words import key
from . import roles
from .fresh_ids import FreshIds
from .tree import Names, NewConcept, PathRow, TreeFile, from_paths

_NUMBERED = re.compile(
    r"(?:level|lvl|l|tier|category|cat|categorylevel|subcategory)(\d\d?)(?:name|title|label|category)?"
)
_LEVEL = re.compile(
    r"(main|top)?(sub)*(category|department|group|class|segment|family|sector|section)(name|title)?"
)
NO_LEVELS = {
    *roles.ABOUT,
    *"id code sku note notes comments status owner pos source language url slug image".split(),
}
NO_LEVELS |= {"label", "relation", "split", "fold", "verdict", "synonyms", "remark", "remarks"}
CODE_WORDS = {"id", "code", "uri", "segment", "family", "class", "commodity"}
SHARED_NAMES = 1.3  # Names such as "Other" stand under several parents.


def read(table: Table) -> TreeFile | None:
    if table.given & {"path", "code", "parent"} or table.width < 2:
        return None
    for number, at in enumerate([] if "level 1" in table.given else _find_levels(table), 1):
        table.assign(f"level {number}", [at])
    levels = [table.columns[role] for n in range(1, 100) if (role := f"level {n}") in table.columns]
    if len(levels) < 2:
        return None
    table.check_cells()
    paths = _paths(table, levels)
    for row, path in zip(table.rows, paths, strict=True):
        if not path:
            table.skip(row, "no level")
        elif not all(path):
            raise InputError("a level is empty although a deeper one is filled", table.file, row[0])
    table.rows = [row for row, path in zip(table.rows, paths, strict=True) if path]
    paths = list(filter(None, paths))
    if len(set(map(tuple, paths))) > 0.95 * len(paths):
        numbered = [0] if not table.header and table.shapes[0] in ("number", "code") else []
        table.assign("id", [*table.headed(roles.ID), *numbered])
        table.assign_by_header({"definition": roles.ABOUT})
    lines = (line for line, _ in table.rows)
    taxonomy, _ = from_paths(
        table.file, map(PathRow, lines, paths, table.column("id"), table.column("definition"))
    )

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        return _write(table, levels, paths, added)

    reading = table.reading("columns of levels")
    return TreeFile(
        table.grid.source, taxonomy, reading, write, table.grid.suffixes, has_ids="id" in table.columns
    )


def _find_levels(table: Table) -> list[int]:
    numbers = {at: int(match[1]) for at in table.free() if (match := _NUMBERED.fullmatch(table.headers[at]))}
    numbers = {at: number for at, number in numbers.items() if table.shapes[at] != "number"}
    others = [
        at
        for at in table.free("name", "sentence")[:40]
        if at not in numbers and not NO_LEVELS & {table.headers[at], *words_of(table.names[at])[-1:]}
        if table.shapes[at] == "name" or _LEVEL.fullmatch(table.headers[at])
    ]
    if any(map(roles.PARENT.fullmatch, table.headers)):
        others = []
    numbered = sorted(numbers, key=numbers.__getitem__)
    named = [at for at in others if _LEVEL.fullmatch(table.headers[at])]
    if len(numbered) > 1 and min(numbers.values()) <= 1:
        return [at for at in named if at < numbered[0]] + numbered
    downward = _chain(table, others)
    upward = _chain(table, others[::-1]) if table.header else []
    if len(upward) > max(len(downward), 2):
        return upward + numbered
    # Two columns are levels only if their headers say so, the broader first; otherwise they may be pairs.
    is_named = len(named) > 1 and not table.headers[named[0]].startswith("sub")
    if len(downward) > 2 or (len(downward) == 2 and (is_named or _is_indented(table, downward))):
        return downward + numbered
    return named + numbered if is_named or (named and numbered) else []


def _is_indented(table: Table, levels: list[int]) -> bool:
    first, second = map(table.values, levels)
    return bool(first[0]) and first.count("") > len(first) / 3 and not table.header and not all(second)


def _chain(table: Table, columns: list[int]) -> list[int]:
    """The longest run of these columns, from the first, in which a name nearly always has the same one above it."""
    chain = columns[:1]
    for at in columns[1:]:
        paths = [path for path in _paths(table, [*chain, at]) if len(path) > len(chain)]
        links = {(path[-2], path[-1]) for path in paths}
        parents, children = ({link[side] for link in links} for side in (0, 1))
        named = all(_LEVEL.fullmatch(table.headers[column]) for column in (chain[-1], at))
        branches = len(children) > len(parents) or len(paths) < len(table.rows) / 2
        widens = named and len(children) >= len(parents)
        is_tree = branches and len(links) <= SHARED_NAMES * len(children)
        if links and all(map(all, paths)) and (widens or is_tree):
            chain.append(at)
    return chain


def _paths(table: Table, levels: list[int]) -> list[list[str]]:
    paths: list[list[str]] = []
    above: list[str] = []
    for _, cells in table.rows:
        names = [cells[at] if at < len(cells) else "" for at in levels]
        while names and not names[-1]:
            names.pop()
        if names and not names[0]:
            indent = next(depth for depth, name in enumerate(names) if name)
            names[:indent] = [cell(above, depth) for depth in range(indent)]
        paths.append(names)
        above = names or above
    return paths


def _write(table: Table, levels: list[int], paths: list[list[str]], added: Sequence[NewConcept]) -> bytes:
    missing = range(len(levels), max(len(new.path) for new in added))
    limits.check(table.width + len(missing), limits.COLUMNS, "columns", table.file)
    columns = NewColumns(
        table.header_row, table.width, [_next_header(table, levels, depth) for depth in missing]
    )
    places = [*levels, *range(table.width, table.width + len(missing))]
    codes = _level_codes(table, paths)
    rows = []
    for new in added:
        cells = table.new_row(id=new.id, definition=new.definition) + [""] * len(missing)
        for at, name in zip(places, new.path, strict=False):
            cells[at] = name
        for at, (depth, known, fresh) in codes.items():
            if depth <= len(new.path):
                branch = tuple(map(key, new.path[:depth]))
                cells[at] = known[branch] = known.get(branch) or fresh.under("", new.term)
        rows.append(NewRow(cells))
    return table.grid.extended(rows, columns if missing else None)


def _next_header(table: Table, levels: list[int], depth: int) -> str:
    last = table.names[levels[-1]]
    if _NUMBERED.fullmatch(table.headers[levels[-1]]):
        return re.sub(r"\d+", lambda number: str(int(number[0]) + depth - len(levels) + 1), last, count=1)
    return f"Level {depth + 1}"


def _level_codes(
    table: Table, paths: list[list[str]]
) -> dict[int, tuple[int, dict[tuple[str, ...], str], FreshIds]]:
    """The columns that hold a code for each concept of one level, with that level and those codes."""
    found = {}
    for at in table.free("number", "code", "address"):
        if not table.header or CODE_WORDS.isdisjoint(words_of(table.names[at])):
            continue
        for depth in range(1, max(map(len, paths)) + 1):
            cells = zip(paths, table.values(at), strict=True)
            links = {
                (tuple(map(key, path[:depth])), text) for path, text in cells if text and len(path) >= depth
            }
            if links and len(links) == len(codes := dict(links)):
                found[at] = depth, codes, FreshIds(sorted(codes.values()))
                break
    return found
