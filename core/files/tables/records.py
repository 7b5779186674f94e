"""Tables in JSON and JSON Lines. A list under a key counts as a sheet of that name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from .. import limits
from ..memory import without_collector
from ..source import Source
from .delimited import lines
from .grid import Grid, NewColumns, NewRow, as_text, chosen_sheets, filled
from .json_text import JsonEditor, Route, is_json_lines, like, parse

MOST_DEPTH = 3  # Of the keys above a table.
Lists = list[tuple[Route, list[Any]]]


@dataclass(kw_only=True)
class RecordGrid(Grid):
    lists: Lists  # Those that the rows come from, in order. JSON Lines has none.
    single: bool  # Whether the rows are bare values.

    def extended(self, rows: Sequence[NewRow], columns: NewColumns | None = None) -> bytes:
        return self.editor(rows, columns).result()

    def editor(
        self, rows: Sequence[NewRow], columns: NewColumns | None = None, lists: Sequence[dict[int, Any]] = ()
    ) -> JsonEditor:
        """`lists` gives each row the values that are no text, by column."""
        editor = JsonEditor(self.source)
        keys = [*self.keys, *(columns.names if columns else [])] if self.keys else None
        examples = [self._example(at) for at in range(max(len(row.cells) for row in rows))]
        added = defaultdict(list)
        for row, listed in zip(rows, lists or [{}] * len(rows), strict=True):
            values = [listed.get(at, like(text, examples[at])) for at, text in enumerate(row.cells)]
            record = dict(zip(keys, values, strict=False)) if keys else values[0] if self.single else values
            added[self.route(row.beside or len(self.typed))[:-1]].append(record)
        for route, records in added.items():
            if self.lists:
                editor.extend(route, records)
            else:
                editor.edits.append(self.source.appending(map(editor.dumps, records)))
        return editor

    def route(self, line: int) -> Route:
        for route, records in self.lists:
            if line <= len(records):
                return *route, line - 1
            line -= len(records)
        return ()

    def _example(self, at: int) -> Any:
        values = [row[at] for row in self.typed.values() if at < len(row) and row[at] is not None]
        return next((value for value in reversed(values) if value != []), next(iter(values), None))


def record_grids(source: Source) -> Iterator[Grid]:
    if is_json_lines(source):
        texts = list(islice((row for row in lines(source.text) if not row[1].isspace()), limits.ROWS + 1))
        limits.check(len(texts), limits.ROWS, "rows", source.name)
        with without_collector():
            records = {line: parse(text, source.name, line) for line, text in texts}
        yield _grid(source, records, [], "", [])
        return
    with without_collector():
        document = parse(source.text, source.name)
    sheets = _sheets(document)
    sizes = {name: sum(len(records) for _, records in lists) for name, lists in sheets.items()}
    names = sorted(sheets, key=lambda name: (name.count("."), name != "", -sizes[name]))
    for name in chosen_sheets(source, names) or names:
        limits.check(sizes[name], limits.ROWS, "rows", source.name)
        records = dict(enumerate((record for _, records in sheets[name] for record in records), 1))
        yield _grid(source, records, sheets[name], name, names)
    if isinstance(document, dict):
        yield _grid(source, {1: document}, [], "", [])


def _sheets(document: Any) -> dict[str, Lists]:
    """The lists under each chain of keys. One of bare values counts only if nothing is beside it."""
    if isinstance(document, list):
        return {"": [((), document)]}
    found: dict[str, Lists] = defaultdict(list)

    def visit(value: Any, route: Route, keys: list[str]) -> None:
        if isinstance(value, dict) and len(keys) < MOST_DEPTH:
            for key, inner in value.items():
                first = next(iter(inner), None) if isinstance(inner, list) else inner
                if isinstance(first, dict | list) or (isinstance(inner, list) and len(value) == 1):
                    visit(inner, (*route, key), [*keys, key])
        elif isinstance(value, list):
            found[".".join(keys)].append((route, value))
            for at, inner in enumerate(value if len(keys) == 1 and len(value) <= 200 else []):
                if isinstance(inner, dict):
                    visit(inner, (*route, at), keys)

    visit(document, (), [])
    return found


@without_collector()
def _grid(source: Source, records: dict[int, Any], lists: Lists, sheet: str, sheets: list[str]) -> RecordGrid:
    objects = (record for record in records.values() if isinstance(record, dict))
    keys = list(dict.fromkeys(key for record in objects for key in record))
    limits.check(len(keys), limits.COLUMNS, "columns", source.name)
    limits.check(len(keys) * len(records), limits.CELLS, "cells", source.name)

    def values(record: Any) -> list[Any]:
        if isinstance(record, dict):
            return list(map(record.get, keys))
        return record if isinstance(record, list) else [record]

    typed: dict[int, Sequence[Any]] = {line: values(record) for line, record in records.items()}
    return RecordGrid(
        source=source,
        rows=filled(((line, list(map(as_text, row))) for line, row in typed.items()), source),
        suffixes=(".json",) if lists else (".jsonl", ".ndjson"),
        keys=keys or None,
        sheet=sheet,
        sheets=sheets,
        typed=typed,
        lists=lists,
        single=not any(isinstance(record, dict | list) for record in records.values()),
    )
