"""A user's list of pairs with the models' scores beside its own columns."""

from collections.abc import Sequence
from typing import Any

from .classifying import Scoring


def beside_own_columns(scorings: Sequence[Scoring], most: int | None = None) -> list[dict[str, Any]]:
    """The user's rows with all their columns, and each model's verdict after them."""
    table = scorings[0].table
    assert table, "only a file has columns of its own"
    names = _distinct(table.names)
    records: list[dict[str, Any]] = [
        dict(zip(names, cells + [""] * (len(names) - len(cells)), strict=True))
        for _, cells in table.rows[:most]
    ]
    for scoring in scorings:
        prefix = f"{scoring.run.spec.model} " if len(scorings) > 1 else ""
        own = ["score", "is_hypernym"] + (["unsure"] if scoring.run.model.unsure_below else [])
        shared = ["known", "note"] if scoring is scorings[-1] else []
        fields = own + shared
        names = _distinct(names + [prefix + field for field in own] + shared)
        for record, row in zip(records, scoring.rows(most), strict=True):
            record.update(zip(names[-len(fields) :], map(row.get, fields), strict=True))
    return records


def _distinct(names: list[str]) -> list[str]:
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} {number}" if number > 1 else name for number in range(1, len(names) + 1))
        taken[next(option for option in numbered if option not in taken)] = None
    return list(taken)
