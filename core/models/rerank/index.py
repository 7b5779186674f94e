"""A taxonomy made searchable: its concepts by vector, by name, and by what their wording has in common."""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Self

import numpy as np

from ...files import cache
from ...files.memory import without_collector
from ...files.words import key
from ...spaces import Space
from ...taxonomy import Taxonomy
from ...taxonomy.wordnet import slurs
from . import lexical
from .senses import sense_vectors

VERSION = 1  # Of the cached tables.
Votes = dict[int, float]  # For some concepts, the strength of one kind of evidence.
MOST_LEVELS, MOST_PARENTS = 12, 20


class TaxonomyIndex:
    """Allowed answers that the taxonomy lacks are numbered after its concepts, and have no edges."""

    def __init__(self, taxonomy: Taxonomy, space: Space, candidates: Sequence[str] | None = None) -> None:
        self.taxonomy, self.space = taxonomy, space
        self.labels = [key(names[0]) for names in taxonomy.names]
        self.terms = list(dict.fromkeys([*taxonomy.senses, *self.labels]))
        self.term_vectors = space.index(self.terms)
        rows = {term: row for row, term in enumerate(self.terms)}
        self._label_rows = np.array([rows[label] for label in self.labels])

        self.listed = None if candidates is None else space.vocabulary_of(candidates)
        self._spellings = {key(word): word for word in self.listed.words} if self.listed else {}
        extras = {row: term for row, term in enumerate(self._spellings) if term not in rows}
        self._extra_rows = np.array(list(extras), int)
        self.labels += extras.values()
        no_edges: list[list[int]] = [[]] * len(extras)
        self.parents, self.children = taxonomy.parents + no_edges, taxonomy.children + no_edges
        self._parents_by_trait = lru_cache(2**14)(self._count_parents)
        self._child_sum = lru_cache(2**15)(
            lambda concept: self._sense_vectors[self.children[concept]].sum(axis=0)
        )

    @cached_property
    def with_forest(self) -> Self:
        """The index, once all of its parts are there. Annoy builds on one core, so the others are made meanwhile."""
        with ThreadPoolExecutor(1) as pool:
            forest = pool.submit(copy_context().run, lambda: self.term_vectors.forest)
            _ = self._sense_vectors, self._tables
            forest.result()
        return self

    # By name

    def named(self, phrase: str) -> list[int]:
        """The concepts with this name, the commonest first. See `lexical.phrase`."""
        return self._tables["name"].get(phrase, [])

    def senses(self, term: str) -> list[int]:
        """The same for a term exactly as the taxonomy or the list of answers has it."""
        return self.taxonomy.senses.get(term) or [
            concept for concept in self.named(lexical.phrase(term)) if self.labels[concept] == term
        ]

    def sense_rank(self, concept: int) -> int:
        senses = self.taxonomy.senses.get(self.labels[concept], [])
        return senses.index(concept) + 1 if concept in senses else 1

    def own(self, term: str) -> list[int]:
        """The concepts that are the term itself, in the singular or the plural."""
        return list(dict.fromkeys(self.taxonomy.find(term) + self.named(lexical.phrase(term))))

    def spelling(self, concept: int) -> str:
        """The concept as an answer. If there is a list of answers, as that spells it; and empty if it is not on it."""
        if not self.listed:
            return self.taxonomy.label(concept)
        names = (
            map(key, self.taxonomy.names[concept]) if concept < len(self.taxonomy) else [self.labels[concept]]
        )
        return next((self._spellings[name] for name in names if name in self._spellings), "")

    @cached_property
    def slurs(self) -> set[int]:
        marked = slurs() if self.taxonomy.lexical else frozenset()
        return {concept for concept, id in enumerate(self.taxonomy.ids) if id in marked}

    # Along edges, of which none may touch a hidden concept

    def first_parent(self, concept: int, hidden: Collection[int]) -> int:
        """A root is its own."""
        for parent in self.parents[concept]:
            if parent not in hidden:
                return parent
        return concept

    def up(self, votes: Votes, hidden: Collection[int], decay: float = 1.0) -> Votes:
        """The votes passed to the parents."""
        passed: Votes = {}
        for concept, vote in votes.items():
            for parent in self.parents[concept]:
                if parent not in hidden:
                    passed[parent] = passed.get(parent, 0) + vote * decay
        return passed

    def climb(self, votes: Votes, hidden: Collection[int], decay: float = 0.7) -> Votes:
        """The votes, and what they pass up to every ancestor."""
        total = dict(votes)
        for _ in range(MOST_LEVELS):
            votes = self.up(votes, hidden, decay)
            for concept, vote in votes.items():
                total[concept] = total.get(concept, 0) + vote
        return total

    def visible_children(self, concepts: list[int], hidden: Collection[int]) -> tuple[np.ndarray, np.ndarray]:
        """How many children each concept has, and the sum of their sense vectors."""
        counts = np.array([len(self.children[concept]) for concept in concepts])
        sums = np.array([self._child_sum(concept) for concept in concepts])
        for child in hidden:
            for at in (concepts.index(parent) for parent in self.parents[child] if parent in concepts):
                counts[at] -= 1
                sums[at] -= self._sense_vectors[child]
        return counts, sums

    def largest_parents(self, hidden: Collection[int]) -> Votes:
        """The child counts of the parents that take a good share of all concepts. A large taxonomy has none."""
        lost = Counter(parent for child in hidden for parent in self.parents[child])
        counts = {parent: len(self.children[parent]) - lost[parent] for parent in self._largest}
        return {parent: count for parent, count in counts.items() if count > len(self.taxonomy) / 120}

    @cached_property
    def _largest(self) -> list[int]:
        sizes = enumerate(map(len, self.taxonomy.children))
        return [concept for concept, size in sizes if size > len(self.taxonomy) / 120]

    def parents_of_alike(self, kind: str, traits: set[str], hidden: set[int]) -> Votes:
        """Of the concepts that have these `lexical.traits`, the share under each of their commonest parents."""
        votes: Votes = {}
        for trait in sorted(traits):
            members, counts = self._parents_by_trait(kind, trait)
            lost = [parent for concept in members & hidden for parent in self.parents[concept]]
            left = sorted(
                (lost.count(parent) - count, parent) for parent, count in counts if parent not in hidden
            )
            total = len(members) - len(members & hidden) + 1
            for negated, parent in left[:MOST_PARENTS]:
                votes[parent] = votes.get(parent, 0) - negated / total
        return votes

    def _count_parents(self, kind: str, trait: str) -> tuple[set[int], list[tuple[int, int]]]:
        members = self._tables[kind].get(trait, [])
        counts = Counter(sorted(parent for concept in members for parent in self.parents[concept]))
        return set(members), counts.most_common(2 * MOST_PARENTS)

    # By vector

    @cached_property
    def _sense_vectors(self) -> np.ndarray:
        return sense_vectors(self.taxonomy, self.terms, self.term_vectors)

    def name_vectors(self, concepts: Sequence[int]) -> np.ndarray:
        inside = np.minimum(np.array(concepts, int), len(self.taxonomy) - 1)
        return self._with_extras(self.term_vectors.vectors[self._label_rows[inside]], concepts)

    def sense_vectors(self, concepts: Sequence[int]) -> np.ndarray:
        inside = np.minimum(np.array(concepts, int), len(self.taxonomy) - 1)
        return self._with_extras(self._sense_vectors[inside], concepts)

    def _with_extras(self, vectors: np.ndarray, concepts: Sequence[int]) -> np.ndarray:
        if self.listed:
            extras = np.array(concepts, int) - len(self.taxonomy)
            vectors[extras >= 0] = self.listed.index.vectors[self._extra_rows[extras[extras >= 0]]]
        return vectors

    def nearest_listed(self, vectors: np.ndarray) -> list[Votes]:
        """For each vector, the allowed answers that are nearest to it, if there is a list of them."""
        if not self.listed:
            return [{} for _ in vectors]
        words = self.listed.words
        return [
            {sense: 1 / rank for rank, row in enumerate(rows, 1) for sense in self.senses(key(words[row]))}
            for rows in self.listed.index.search(vectors, 12)[0].tolist()
        ]

    @cached_property
    def _tables(self) -> dict[str, dict[str, list[int]]]:
        """The concepts under each name, and under each trait."""
        taxonomy = self.taxonomy

        @without_collector()
        def build(folder: Path) -> None:
            tables: dict[str, dict[str, list[int]]] = {
                kind: defaultdict(list) for kind in ("name", *lexical.traits([], ""))
            }
            for term in sorted(taxonomy.senses, key=len):  # So glass comes before glasses.
                tables["name"][lexical.phrase(term)] += taxonomy.senses[term]
            for concept, label in enumerate(self.labels):
                if label not in taxonomy.senses:
                    tables["name"][lexical.phrase(label)].append(concept)
            tables["name"].pop("", None)
            for concept, parents in enumerate(taxonomy.parents):
                if parents:
                    for kind, traits in lexical.traits(
                        taxonomy.names[concept], taxonomy.definitions[concept]
                    ).items():
                        for trait in traits:
                            tables[kind][trait].append(concept)
            (folder / "tables.json").write_text(json.dumps(tables, separators=(",", ":")))

        folder = cache.entry("tables", (VERSION, taxonomy.fingerprint, self.labels[len(taxonomy) :]), build)
        with without_collector():
            return json.loads((folder / "tables.json").read_bytes())
