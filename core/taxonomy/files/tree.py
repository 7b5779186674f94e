"""What the forms of taxonomy files share."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...files import limits
from ...files.layout import Reading
from ...files.source import Source
from ...files.words import as_path, key
from ..edit import Builder, subset
from ..graph import Taxonomy
from .fresh_ids import FreshIds

MOST_LEVELS = 100


class Addition(NamedTuple):
    term: str
    definition: str
    parent: int  # A concept or, counting on from the last concept, an earlier addition.


class OtherName(NamedTuple):
    term: str
    concept: int  # Counted in the same way.


class NewConcept(NamedTuple):
    """An addition as a form writes it."""

    id: str
    path: list[str]  # Names from the root down, its own last.
    definition: str
    parent: str  # An id.

    @property
    def term(self) -> str:
        return self.path[-1]


Names = Sequence[tuple[str, str]]  # Other names, each after its concept's id.


@dataclass(frozen=True)
class TreeFile:
    source: Source
    whole: Taxonomy  # With the retired concepts.
    reading: Reading
    write: Callable[[Sequence[NewConcept], Names], bytes]
    suffixes: tuple[str, ...] = ()  # That a file of this form may have, beside the source's own.
    retired: Collection[int] = ()
    holds_names: bool = False  # Whether the form has a place for a concept's other names.
    has_ids: bool = True
    refusal: Callable[[str], str | None] = lambda term: None  # Why a term cannot be written, if it cannot.

    @cached_property
    def taxonomy(self) -> Taxonomy:
        """Without the retired concepts, whose children hang from the nearest concepts above them."""
        if not self.retired:
            return self.whole
        return subset(
            self.whole, [concept for concept in range(len(self.whole)) if concept not in self.retired]
        )

    @property
    def summary(self) -> str:
        edges = sum(map(len, self.taxonomy.parents))
        retired = f", apart from {len(self.retired):,} retired," if self.retired else ""
        return self.reading.summary(f"{len(self.taxonomy):,} concepts and {edges:,} edges{retired} read")

    def obstacle(self, term: str) -> str | None:
        """Why this term cannot be written into the file, if it cannot."""
        if not self.source.can_hold(term):
            return "the file's encoding lacks one of its letters; save the file as UTF-8"
        return self.refusal(term)

    def new_concepts(self, additions: Sequence[Addition]) -> list[NewConcept]:
        taxonomy, fresh = self.taxonomy, FreshIds.of(self.whole)
        added: list[NewConcept] = []
        for term, definition, parent in additions:
            if parent < len(taxonomy):
                above, path = taxonomy.ids[parent], [*taxonomy.path(parent), term]
            else:
                earlier = added[parent - len(taxonomy)]
                above, path = earlier.id, [*earlier.path, term]
            id = fresh.under(above, term) if self.has_ids else as_path(path)
            added.append(NewConcept(id, path, definition, above))
        return added

    def grown(self, additions: Sequence[Addition], names: Sequence[OtherName] = ()) -> bytes:
        """The file's own bytes, plus the additions and, if it has a place for them, the other names."""
        added = self.new_concepts(additions)
        ids = [*self.taxonomy.ids, *(new.id for new in added)]
        named = [(ids[concept], term) for term, concept in names if self.holds_names]
        return self.write(added, named) if added or named else self.source.data


class PathRow(NamedTuple):
    line: int
    names: list[str]  # From the root down.
    id: str = ""
    definition: str = ""


def from_paths(file: str, rows: Iterable[PathRow]) -> tuple[Taxonomy, list[int]]:
    """A concept for each distinct path, so two nodes may share a name; and the concept of each row.

    Without an id, the path is the id.
    """
    builder = Builder()
    known: dict[tuple[int | None, str], int] = {}
    ends = []
    for line, names, id, definition in rows:
        limits.check(len(names), MOST_LEVELS, "levels", file, line)
        concept: int | None = None
        for depth, name in enumerate(names, 1):
            parent, concept = concept, known.get((concept, name))
            if concept is None:
                limits.check_term(name, "", file, line)
                concept = builder.concept((parent, key(name)), as_path(names[:depth]), [name])
                known[parent, name] = concept
                if parent is not None:
                    builder.edge(concept, parent)
        assert concept is not None, "a path has a name"
        builder.ids[concept] = id or builder.ids[concept]
        builder.definitions[concept] = (
            definition[: limits.DEFINITION_CHARACTERS] or builder.definitions[concept]
        )
        ends.append(concept)
    return builder.build(file), ends
