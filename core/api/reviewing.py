"""A review: new terms with their suggested parents, and the user's decision on each. Every decision is saved."""

import json
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from threading import Lock
from typing import Any

from ..files.saved import Shelf, open_item
from ..files.source import open_source
from ..runs import training
from .growing import grow
from .placing import placer
from .predicting import predictions, sure_parent
from .terms import as_queries

SUGGESTIONS = "suggestions.json"
SKIP = ""  # In place of a parent's id: the term is left out.
_deciding = Lock()


def start_review(taxonomy: str, terms: str, space: str, wordnet: bool, name: str, guest: str = "") -> str:
    """Place a list of terms in a saved taxonomy, and keep the suggestions. Returns the review's reference."""
    queries = list(dict.fromkeys(as_queries(open_source(terms))))
    rows = predictions(training.train(placer(taxonomy, space, wordnet)), queries, k=10)
    suggestions = [row | {"definition": query.definition} for query, row in zip(queries, rows, strict=True)]
    details = {"taxonomy": taxonomy, "terms": terms, "space": space, "wordnet": wordnet, "decisions": {}}
    return (
        Shelf(guest).add("review", name, {SUGGESTIONS: json.dumps(suggestions).encode()}, **details).reference
    )


class Review:
    def __init__(self, reference: str) -> None:
        self.item = open_item(reference)
        self.rows = _suggestions(self.item.folder)

    @property
    def decisions(self) -> dict[int, str]:
        """For each decided row, the id of its parent or `SKIP`."""
        return {int(row): parent for row, parent in self.item.details["decisions"].items()}

    @property
    def taxonomy_file(self) -> str:
        return open_item(self.item.details["taxonomy"]).details["file"]

    def confidence(self, row: int) -> float:
        return next((answer["score"] for answer in self.rows[row]["hypernyms"]), 0.0)

    def open_rows(self) -> list[int]:
        """The undecided rows, least sure first."""
        return sorted(set(range(len(self.rows))) - self.decisions.keys(), key=self.confidence)

    def sure(self, threshold: float) -> dict[int, str]:
        """The first suggestion for each open row that reaches the threshold and is not in the taxonomy already."""
        return {row: id for row in self.open_rows() if (id := sure_parent(self.rows[row], threshold))}

    def decide(self, changes: Mapping[int, str | None]) -> None:
        """Record decisions; None takes one back. Those made meanwhile in another tab are kept."""
        with _deciding:
            self.item = open_item(self.item.reference)
            merged = {**self.decisions, **changes}
            self.item = self.item.update(
                decisions={str(row): id for row, id in merged.items() if id is not None}
            )

    def grown(self) -> bytes:
        placed = [(self.rows[row], id) for row, id in sorted(self.decisions.items()) if id != SKIP]
        return grow(
            self.item.details["taxonomy"], [(row["term"], id, row["definition"]) for row, id in placed]
        )


@lru_cache(4)
def _suggestions(folder: Path) -> list[dict[str, Any]]:
    return json.loads((folder / SUGGESTIONS).read_bytes())
