"""Taxonomies written as `A > B > C`: one path a line, or a column of them."""

import re
from collections.abc import Sequence

from ...files import limits
from ...files.errors import InputError
from ...files.grid import Grid, check_lines, is_json, lines
from ...files.source import Source
from ...files.table import DEFINITION, Roles, Skipped, cell, find_table, named_columns
from .tree import Addition, PathRow, TreeFile, fresh_ids, from_paths

ROLES: Roles = {
    "path": ("path", "fullpath", "categorypath", "breadcrumb", "category", "taxonomy"),
    "id": ("id", "categoryid", "code"),
    "definition": DEFINITION,
}
_NUMBERED = re.compile(r"([A-Za-z]{0,4}[-_]?\d[\w.-]*)( +[-–:] +|: +|\t|, ?|; ?)(.+)")
_SPACED = re.compile(r"(\d+)( +)(.+)")


def read_lines(source: Source) -> TreeFile | None:
    if source.data.startswith(b"PK\x03\x04") or source.suffix in (".csv", ".tsv") or is_json(source):
        return None
    check_lines(source)
    body = [(line, text) for line, (raw,) in lines(source.text) if (text := raw.strip()) and text[0] != "#"]
    if not (separator := _separator([text for _, text in body])) or "\t" in body[0][1].partition(">")[2]:
        return None
    limits.check(len(body), limits.ROWS, "rows", source.name)
    matches = max(([form.fullmatch(text) for _, text in body] for form in (_NUMBERED, _SPACED)), key=_count)
    if not (numbered := _count(matches) > 0.8 * len(body)):
        matches = [None] * len(body)
    rows = [
        PathRow(
            line, _split(match[3] if match else text, separator, source.name, line), match[1] if match else ""
        )
        for (line, text), match in zip(body, matches, strict=True)
    ]
    taxonomy = from_paths(source.name, rows)

    def grown(additions: Sequence[Addition]) -> bytes:
        ids, gap = fresh_ids(row.id for row in rows), next((match[2] for match in matches if match), "")
        newline = "\r\n" if "\r\n" in source.text else "\n"
        added = [
            (next(ids) + gap if numbered else "") + _join(taxonomy.path(new.parent), new.term, separator)
            for new in additions
        ]
        return newline.join([source.text.rstrip("\r\n"), *added, ""]).encode()

    return TreeFile(taxonomy, "paths", grown)


def read_column(source: Source, grid: Grid) -> TreeFile | None:
    sample = [cells for _, cells in grid.rows[:2000] if cells[0][:1] != "#"]
    width = min(grid.width, 20)
    separators = [_separator([cell(cells, at) for cells in sample]) for at in range(width)]
    if not any(separators):
        return None
    at, separator = next((at, separator) for at, separator in enumerate(separators) if separator)
    if source.suffix in (".csv", ".tsv") and not at and not any(map(_is_header, sample[:20])) and width > 1:
        # No header and nothing in front: the commas belong to the names.
        return read_lines(Source(f"{source.name} ", source.data))
    table = find_table(source, grid, ROLES, _is_header, width=1)
    if width > 1 and table.header and {"hyponym", "term", "child"} & {name.lower() for name in table.header}:
        return None
    table.columns = ({"id": 0} if at and not table.header else table.columns) | {"path": at}
    table.skipped += [
        Skipped(line, "a comment", cells[0]) for line, cells in table.rows if cells[0][:1] == "#"
    ]
    table.rows = [row for row in table.rows if row[1][0][:1] != "#"]
    texts = table.column("path")
    columns = zip(table.rows, texts, table.column("id"), table.column("definition"), strict=True)
    rows = [
        PathRow(line, _split(text, separator, source.name, line), *rest) for (line, _), text, *rest in columns
    ]
    taxonomy = from_paths(source.name, rows)

    def grown(additions: Sequence[Addition]) -> bytes:
        ids = fresh_ids(row.id for row in rows)
        added = [
            table.row(
                path=_join(taxonomy.path(new.parent), new.term, separator),
                id=next(ids),
                definition=new.definition,
            )
            for new in additions
        ]
        return table.rewrite(table.original + added)

    return TreeFile(taxonomy, "a column of paths", grown, table.skipped)


def _count(matches: list[re.Match[str] | None]) -> int:
    return sum(map(bool, matches))


def _is_header(cells: list[str]) -> bool:
    return "path" in named_columns(cells, ROLES)


def _separator(texts: list[str]) -> str | None:
    """` > ` or a bare `>`, if enough lines have it. Roots have none, and markup such as `<b>` does not count."""
    for separator in (" > ", ">"):
        if sum(separator in text and "<" not in text for text in texts) > 0.3 * len(texts):
            return separator
    return None


def _split(text: str, separator: str, file: str, line: int) -> list[str]:
    names = [
        name.strip() for name in re.split(r"(?<!\s)\s+>\s*|(?<![\w/])>\s+" if " " in separator else ">", text)
    ]
    names = names[:-1] if not names[-1] else names
    if not all(names):
        raise InputError("a level of this path is empty", file, line)
    return names


def _join(path: list[str], term: str, separator: str) -> str:
    if len(_split(term, separator, term, 0)) > 1 or "\n" in term:
        raise InputError(f"“{term}” cannot be written into a path, because it holds “>” or a line break")
    return separator.join([*path, term])
