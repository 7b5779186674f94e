"""The `rerank` predictor."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...datasets.lists import Query
from ...files import progress
from ...files.errors import InputError
from ...spaces import DEFAULT_SPACE
from ..base import Answer, Base, Predictor, TrainingData, Weights, setting
from .background import Background
from .describe import Features, describe, rule_of_thumb
from .explain import explain
from .index import TaxonomyIndex, Votes
from .rank import Lists, learn_ranker, rank
from .retrieve import Retrieved, retrieve
from .training_queries import training_queries

BATCH = 512
HIDDEN = (96, 48)
LEXICON_QUERIES, OTHER_QUERIES = 30_000, 4_000  # To learn from, at most.


@dataclass
class RerankPredictor(Predictor):
    about = "Gathers candidates from spelling, the definition and neighbours, and re-ranks them"
    feature_names = Features._fields
    reads_taxonomy = True
    unsure_below = 0.2
    epochs: int = setting(30, "Epochs for the ranker, at most; large taxonomies need fewer", within=(1, 500))

    def rank(self, queries: Sequence[Query], k: int, exact: bool = False) -> list[list[Answer]]:
        return [explain(self.index, found, scores, k) for found, scores in self.probabilities(queries, exact)]

    def probabilities(
        self, queries: Sequence[Query], exact: bool, hidden: Sequence[set[int]] = ()
    ) -> Iterator[tuple[Retrieved, Votes]]:
        """For each query, what was retrieved, and the probability that each candidate is a direct hypernym."""
        for found in self._retrieve(queries, exact, hidden):
            scores = rank(self.weights, describe(self.index, found))
            yield found, dict(zip(found.candidates, scores.tolist(), strict=True))

    def learn(self) -> Weights:
        return learn_ranker(self.training_lists(), rule_of_thumb(), HIDDEN, self.epochs, self.material.seed)

    def training_lists(self) -> Lists:
        taxonomy, seed = self.material.taxonomy, self.material.seed
        if not any(taxonomy.parents):
            raise InputError("training needs true pairs, and the training part has none", taxonomy.name)
        asked = training_queries(self.index, LEXICON_QUERIES if taxonomy.lexical else OTHER_QUERIES, seed)
        retrieved = self._retrieve([one.query for one in asked], True, [one.hidden for one in asked])
        features, labels = [], []
        for one, found in zip(asked, retrieved, strict=True):
            if found.candidates:
                features.append(describe(self.index, found).astype(np.float16))
                labels.append([one.labels.get(concept, 0.0) for concept in found.candidates])
        if not labels:
            needs = f"training needs two or more true pairs whose words {self.material.space.name} knows"
            raise InputError(needs, taxonomy.name)
        return Lists.of(features, labels)

    def _retrieve(
        self, queries: Sequence[Query], exact: bool, hidden: Sequence[set[int]]
    ) -> Iterator[Retrieved]:
        index = self.index if exact else self.index.with_forest
        for part in progress.batches(len(queries), BATCH, "Placing terms"):
            background = []
            if self.base:
                for found, predicted in self.base.probabilities(queries[part], exact):
                    background.append(self.background.votes(found.query.term, predicted))
            yield from retrieve(index, queries[part], exact, background, hidden[part])

    def builds_on(self, data: TrainingData) -> Base | None:
        """WordNet's own predictor. Terms reach it by name, so it may as well be the one that is shipped."""
        if data.may_use_wordnet:
            return Base("predictor", "rerank", {}, on_wordnet=True, space=DEFAULT_SPACE)
        return None

    @cached_property
    def index(self) -> TaxonomyIndex:
        return TaxonomyIndex(self.material.taxonomy, self.material.space, self.material.candidates)

    @cached_property
    def background(self) -> Background:
        return Background(self.index, self.base.index)
