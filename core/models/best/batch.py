"""Queries with their vectors, and what must be hidden from each: its own name, concepts and edges."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from ...datasets.lists import Query
from ...files.words import key
from .atlas import Atlas, described
from .sparse import Votes, from_lists, masked, pick


class Batch:
    def __init__(self, atlas: Atlas, queries: Sequence[Query], keep_synonyms: Sequence[bool] = ()) -> None:
        """With `keep_synonyms`, a query stands for a new word for a known concept, which stays visible."""
        self.atlas, self.queries = atlas, queries
        self.terms = [key(query.term) for query in queries]
        self.names = atlas.space.embed_texts(self.terms)
        self.texts = self.names.copy()
        if defined := [at for at, query in enumerate(queries) if query.definition]:
            self.texts[defined] = atlas.space.embed_texts(
                [described(self.terms[at], queries[at].definition) for at in defined]
            )
        self.own = [atlas.own(term) for term in self.terms]
        for at in np.flatnonzero(keep_synonyms):
            self.own[at] = [concept for concept in self.own[at] if atlas.labels[concept] == self.terms[at]]
        self.hidden = from_lists(self.own, atlas.size)
        self.parents_of_hidden = self.hidden @ atlas.up
        self.hidden_names = from_lists(
            [[atlas.rows[t]] if t in atlas.rows else [] for t in self.terms], len(atlas.rows)
        )

    @cached_property
    def absent(self) -> Votes:
        """The hidden concepts, and the parents that have no other edge: beside a new term, neither would exist."""
        atlas, lost = self.atlas, self.parents_of_hidden.copy()
        edges = atlas.child_counts[lost.indices] + np.diff(atlas.up.indptr)[lost.indices]
        lost.data = (lost.data == edges).astype(np.float32)
        return self.hidden.maximum(lost)

    def parents(self, votes: Votes) -> Votes:
        """Votes passed one step up, never from or to a hidden concept."""
        return masked(masked(votes, self.hidden) @ self.atlas.up, self.hidden)

    def children(self, concepts: np.ndarray) -> np.ndarray:
        """How many children each query's candidates have, apart from its own concepts."""
        return self.atlas.child_counts[concepts] - pick(self.parents_of_hidden, concepts)

    def grandchildren(self, concepts: np.ndarray) -> np.ndarray:
        """How many grandchildren, apart from its own concepts and their children."""
        atlas = self.atlas
        lost = (self.parents_of_hidden + self.hidden.multiply(atlas.child_counts)) @ atlas.up
        return np.maximum(atlas.grandchild_counts[concepts] - pick(lost.tocsr(), concepts), 0)

    def sum_of_children(self, concepts: np.ndarray) -> np.ndarray:
        """The sum of those children's vectors."""
        atlas = self.atlas
        rows = np.minimum(np.searchsorted(atlas.inner, concepts), len(atlas.inner) - 1)
        sums = atlas.tables["children"][rows]
        for query, own in enumerate(self.own):
            for concept in (concept for concept in own if concept < len(atlas.taxonomy)):
                for parent in atlas.taxonomy.parents[concept]:
                    sums[query, concepts[query] == parent] -= atlas.texts.vectors[concept]
        sums[self.children(concepts) == 0] = 0
        return sums
