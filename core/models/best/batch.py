"""Queries with their vectors, and what must be hidden from each: its own name and concepts."""

from collections.abc import Sequence

import numpy as np

from ...datasets.lists import Query
from ...files.words import key
from .atlas import Atlas, described
from .sparse import Votes, from_lists, masked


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
        self.hidden_names = from_lists(
            [[atlas.rows[t]] if t in atlas.rows else [] for t in self.terms], len(atlas.rows)
        )

    def parents(self, votes: Votes) -> Votes:
        """Votes passed one step up, never from or to a hidden concept."""
        return masked(masked(votes, self.hidden) @ self.atlas.up, self.hidden)
