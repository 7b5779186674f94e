"""The taxonomy itself, and the questions that it answers. A concept is its position in the columns."""

import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from ..files.words import key
from . import forms

Lexicon = Mapping[str, Mapping[str, list[str]]]  # relation (or "examples") → concept id → ids (or sentences)
MOST_PATHS = 200  # WordNet needs 12; a pair list with many shortcuts has exponentially many.


@dataclass(frozen=True, eq=False, repr=False)
class Taxonomy:
    name: str
    fingerprint: str
    ids: list[str]
    names: list[list[str]]
    definitions: list[str]
    parents: list[list[int]]
    pos: str  # One letter a concept; see `forms.PARTS_OF_SPEECH`.
    senses: dict[str, list[int]]  # From a term's key to its concepts, the commonest first.
    instances: frozenset[int] = frozenset()
    irregular: forms.Irregular = field(default_factory=dict)
    lexicon: Callable[[], Lexicon] = dict
    lexical: bool = False  # Concepts that share a name are senses of a word, not separate places in a tree.

    def __len__(self) -> int:
        return len(self.ids)

    def label(self, concept: int) -> str:
        return self.names[concept][0]

    @cached_property
    def position(self) -> dict[str, int]:
        return {id: concept for concept, id in enumerate(self.ids)}

    @cached_property
    def children(self) -> list[list[int]]:
        children: list[list[int]] = [[] for _ in self.ids]
        for concept, parents in enumerate(self.parents):
            for parent in parents:
                children[parent].append(concept)
        return children

    def readings(self, term: str) -> dict[int, str]:
        """The concepts that a term can mean, each with the lemma that led there: *geese* finds *goose*."""
        wanted = key(term)
        found = dict.fromkeys(self.senses.get(wanted, ()), wanted)
        for pos in forms.PARTS_OF_SPEECH:
            for lemma in forms.lemmas(wanted, pos, self.irregular):
                for concept in self.senses.get(lemma, ()):
                    if self.pos[concept] == pos:
                        found.setdefault(concept, lemma)
        if not found and self.lexical:
            return self._loosely(wanted)
        if len(set(found.values())) > 1 and term.islower():  # "banks" means banks before Joseph Banks.
            return dict(sorted(found.items(), key=lambda sense: sense[0] in self.instances))
        return found

    def _loosely(self, term: str) -> dict[int, str]:
        """*café* is *cafe*, and *to whisper* is the verb."""
        if term.startswith("to "):
            return {
                concept: lemma
                for concept, lemma in self.readings(term[3:]).items()
                if self.pos[concept] == "v"
            }
        plain = "".join(
            sign for sign in unicodedata.normalize("NFKD", term) if not unicodedata.combining(sign)
        )
        return self.readings(plain) if plain != term and plain.isascii() else {}

    def find(self, term: str) -> list[int]:
        return list(self.readings(term))

    def ancestors(self, concepts: Iterable[int]) -> dict[int, int]:
        """Everything above these concepts, with the fewest steps that reach it."""
        return _reach(concepts, self.parents)

    def descendants(self, concepts: Iterable[int]) -> dict[int, int]:
        return _reach(concepts, self.children)

    def paths(self, concept: int) -> list[list[int]]:
        """Every way up from a concept to a root. A way that meets a cycle ends there."""
        return list(islice(self._walk(concept), MOST_PATHS))

    def path(self, concept: int) -> list[str]:
        """One path as names, from the root down to the concept."""
        return [self.label(step) for step in reversed(next(self._walk(concept)))]

    def _walk(self, concept: int) -> Iterator[list[int]]:
        trail = {concept: iter(self.parents[concept])}
        climbing = True
        while trail:
            parent = next((above for above in trail[next(reversed(trail))] if above not in trail), None)
            if parent is None:
                if climbing:
                    yield list(trail)
                trail.popitem()
            else:
                trail[parent] = iter(self.parents[parent])
            climbing = parent is not None

    def lowest_common(self, first: Iterable[int], second: Iterable[int]) -> int | None:
        """The nearest concept that is, or is above, one of `first` and one of `second`."""
        one, other = (
            {**self.ancestors(side), **dict.fromkeys(side, 0)} for side in (list(first), list(second))
        )
        return min(
            one.keys() & other.keys(), key=lambda above: (one[above] + other[above], above), default=None
        )

    def related(self, concept: int, relation: str) -> list[int]:
        ids = self.lexicon().get(relation, {}).get(self.ids[concept], ())
        return [self.position[id] for id in ids if id in self.position]

    def examples(self, concept: int) -> list[str]:
        return self.lexicon().get("examples", {}).get(self.ids[concept], [])

    def cycle_note(self, concepts: Iterable[int]) -> str | None:
        """Names a cycle among these concepts, if there is one."""
        from graphlib import CycleError, TopologicalSorter

        try:
            TopologicalSorter({concept: self.parents[concept] for concept in concepts}).prepare()
        except CycleError as error:
            return f"{self.name} has a cycle: {' → '.join(map(self.label, reversed(error.args[1])))}."
        return None


def _reach(start: Iterable[int], edges: list[list[int]]) -> dict[int, int]:
    steps: dict[int, int] = {}
    level, distance = list(start), 0
    while level:
        distance += 1
        fresh = {end: distance for concept in level for end in edges[concept] if end not in steps}
        steps |= fresh
        level = list(fresh)
    return steps
