"""A user's list of pairs, every row and column of it, with the models' scores beside them."""

import re
from collections.abc import Sequence
from datetime import datetime, time
from typing import Any

from ..files.tables import Table
from ..files.tables.grid import as_text, cell
from ..files.tables.json_text import Number
from .classifying import Scoring

_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d{1,15})?")


def beside_own_columns(scorings: Sequence[Scoring], most: int | None = None) -> list[dict[str, Any]]:
    """The user's rows with all their columns, and each model's verdict after them."""
    table = scorings[0].table
    assert table, "only a file has columns of its own"
    roles = {at: role for role, at in table.columns.items()}
    names = _distinct(
        [cell(table.header or [], at) or roles.get(at, name) for at, name in enumerate(table.names)]
    )
    columns = [_typed(table, at, most) for at in range(table.width)]
    records = [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]
    for scoring in scorings:
        prefix = f"{scoring.run.spec.model} " if len(scorings) > 1 else ""
        own = ["score", "is_hypernym"] + (["unsure"] if scoring.run.model.unsure_below else [])
        shared = ["known", "note"] if scoring is scorings[-1] else []
        fields = own + shared
        names = _distinct(names + [prefix + field for field in own] + shared)
        for record, row in zip(records, scoring.rows(most), strict=True):
            record.update(zip(names[-len(fields) :], map(row.get, fields), strict=True))
    return records


def _typed(table: Table, at: int, most: int | None) -> list[Any]:
    """A column's values with the types that the file gave them. In text, only a column of plain numbers has one."""
    rows = table.body[:most]
    if table.grid.typed:
        return [
            _value(values[at]) if at < len(values := table.grid.typed[line]) else None for line, _ in rows
        ]
    texts = [cell(cells, at) for _, cells in rows]
    is_word = at in (table.columns["hyponym"], table.columns["hypernym"])
    if not is_word and all(_PLAIN_NUMBER.fullmatch(text) for text in set(texts) if text):
        return [_number(text) if text else None for text in texts]
    return texts


def _value(value: Any) -> Any:
    if isinstance(value, Number):
        return _number(value) if _PLAIN_NUMBER.fullmatch(value) else str(value)
    if isinstance(value, datetime) and value.time() == time():
        return value.date()
    return as_text(value) if isinstance(value, str | list | dict) else value


def _number(text: str) -> int | float:
    return _Decimal(text) if "." in text else int(text)


class _Decimal(float):
    """A number that is written out as it was typed: 1.50 stays 1.50 in CSV."""

    def __init__(self, text: str) -> None:
        self.text = text

    def __repr__(self) -> str:
        return self.text


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} {number}" if number > 1 else name for number in range(1, len(names) + 1))
        taken[next(option for option in numbered if option not in taken)] = None
    return list(taken)
