"""The `rerank` classifier: is the second word among the ancestors that the predictor expects of the first?"""

from dataclasses import dataclass

import numpy as np

from ...datasets import Pairs
from ...datasets.lists import Query
from ...files import progress
from ..base import Base, Classifier, TrainingData, Weights
from ..classifiers import learn_to_classify, probability
from ..network import Training, apply, preset
from .pair_features import NAMES, Entry, Placement, entries, pair_features
from .training_pairs import training_pairs

LEXICON_CONCEPTS, MOST_PAIRS = 8_000, 40_000  # To learn from.
BLOCK = 10_000  # Pairs whose words' placements are held at once.


@dataclass
class RerankClassifier(Classifier):
    about = "Asks where the rerank predictor would place each word, and compares the two places"
    feature_names = NAMES
    reads_taxonomy = True
    unsure_below = 0.7
    epochs: int = preset("epochs", 30)

    def score(self, pairs: Pairs) -> np.ndarray:
        blocks = progress.batches(len(pairs), BLOCK, "Scoring pairs")
        outputs = (apply(self.weights, self.describe(pairs[block]), relu=True) for block in blocks)
        return np.concatenate([[], *map(probability, outputs)])

    def describe(self, pairs: Pairs) -> np.ndarray:
        """A row of features for each pair."""
        terms, first, second = pairs.terms
        index, wordnet = self.base.index, self.material.wordnet
        placed = [
            Placement(index, *one) for one in self.base.probabilities(list(map(Query, terms)), exact=True)
        ]
        known = entries(wordnet, list(pairs)) if wordnet else [Entry()] * len(pairs)
        rows = [
            [*pair_features(index, placed[x], placed[h]), *entry]
            for x, h, entry in zip(first, second, known, strict=True)
        ]
        return np.array(rows, np.float32).reshape(len(pairs), len(NAMES))

    def learn(self) -> Weights:
        seed = self.material.seed
        if not self.material.labelled and self.material.taxonomy.lexical:
            train = training_pairs(self.material.taxonomy, LEXICON_CONCEPTS, seed)
        else:
            train = self.material.train[
                np.random.default_rng(seed).permutation(len(self.material.train))[:MOST_PAIRS]
            ]
        parts = [(self.describe(pairs), pairs.labels) for pairs in (train, self.material.dev[:2000])]
        settings = Training(
            self.epochs, 0.01, max(64, len(train) // 32), l2=0.5, dropout=0.2, optimiser="adam"
        )
        return learn_to_classify(settings, [128, 64], seed, *parts, relu=True)

    def builds_on(self, data: TrainingData) -> Base:
        """A list with false pairs is seldom much of a taxonomy, so its words are placed in WordNet."""
        return Base("predictor", "rerank", {}, on_wordnet=data.may_use_wordnet and data.labelled)
