"""What the readers of taxonomy files share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

from ...files import limits
from ...files.table import Skipped
from ...files.words import key
from ..edit import Builder
from ..graph import Taxonomy

MOST_LEVELS = 100


class Addition(NamedTuple):
    term: str
    definition: str
    parent: int


@dataclass(frozen=True)
class TreeFile:
    taxonomy: Taxonomy
    form: str  # In words, for the user.
    grown: Callable[[Sequence[Addition]], bytes]
    skipped: Sequence[Skipped] = ()

    @property
    def summary(self) -> str:
        edges = sum(map(len, self.taxonomy.parents))
        text = (
            f"{self.taxonomy.name}: {len(self.taxonomy):,} concepts and {edges:,} edges, read as {self.form}"
        )
        lines = ", ".join(str(skip.line) for skip in self.skipped[:5])
        return text + (f"; {len(self.skipped):,} rows skipped (line {lines})." if self.skipped else ".")


class PathRow(NamedTuple):
    line: int
    names: list[str]  # From the root down.
    id: str = ""
    definition: str = ""


def from_paths(file: str, rows: Iterable[PathRow]) -> Taxonomy:
    """A concept for each distinct path, so two nodes may share a name. Without an id, the path is the id."""
    builder = Builder()
    for line, names, id, definition in rows:
        limits.check(len(names), MOST_LEVELS, "levels", file, line)
        concept: int | None = None
        for depth, name in enumerate(names, 1):
            limits.check_term(name, definition, file, line)
            parent, concept = (
                concept,
                builder.concept((concept, key(name)), " > ".join(names[:depth]), [name]),
            )
            if parent is not None:
                builder.edge(concept, parent)
        if concept is not None:
            builder.ids[concept] = id or builder.ids[concept]
            builder.definitions[concept] = definition or builder.definitions[concept]
    return builder.build(file)


def fresh_ids(taken: Iterable[str]) -> Iterator[str]:
    """Ids for new concepts: numbers after the highest where ids are numbers, else `new-1` and so on."""
    used = set(filter(None, taken))
    if all(id.isascii() and id.isdigit() and len(id) < 20 for id in used):
        width = min(map(len, used), default=1)
        return (str(number).zfill(width) for number in count(max(map(int, used), default=0) + 1))
    return (id for number in count(1) if (id := f"new-{number}") not in used)
