"""The `best` classifier: is the second word among the ancestors that the predictor expects of the first?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...datasets import Pairs
from ...files import progress
from ..base import Classifier, Weights
from ..classifiers import learn_to_classify, probability
from ..network import Training, apply, preset
from .entries import entries
from .places import Places
from .practice import practice_pairs

MOST_PAIRS, MOST_TERMS = 40_000, 150_000


@dataclass
class BestClassifier(Classifier):
    about = "Asks where the best predictor would place each word, and compares the two places"
    recipe = 3
    epochs: int = preset("epochs", 30)

    def learn(self) -> Weights:
        train, dev = self._practice(self.material.train), self.material.dev[:2000]
        parts = [
            (np.vstack([*self._features(pairs)] or [np.zeros((0, 1))]), pairs.labels)
            for pairs in (train, dev)
        ]
        settings = Training(
            self.epochs, 0.01, max(64, len(train) // 32), l2=0.5, dropout=0.2, optimiser="adam"
        )
        return learn_to_classify(settings, [128, 64], self.material.seed, *parts, relu=True)

    def score(self, pairs: Pairs) -> np.ndarray:
        scores = (probability(apply(self.weights, part, relu=True)) for part in self._features(pairs))
        return np.concatenate([[], *scores])

    def _features(self, pairs: Pairs) -> Iterator[np.ndarray]:
        """A batch at a time. Each word is placed once, unless there are too many to hold."""
        size = len(pairs) + 1 if len(pairs.terms[0]) <= MOST_TERMS else MOST_TERMS // 2
        for block in (pairs[start : start + size] for start in range(0, len(pairs), size)):
            terms, x, y = block.terms
            places = Places(self.material.teacher, terms)
            for part in progress.batches(len(block), 2048, "Scoring pairs"):
                columns = [places.features(x[part], y[part])]
                if wordnet := self.material.consulted:
                    columns.append(entries(wordnet, block[part]))
                yield np.hstack(columns).astype(np.float32)

    def _practice(self, pairs: Pairs) -> Pairs:
        draw = np.random.default_rng(self.material.seed)
        lexical = self.material.teacher.material.taxonomy.lexical
        if len(pairs) > MOST_PAIRS and lexical and not self.material.background:
            pairs = practice_pairs(pairs, self.material.taxonomy, draw)
        return pairs[draw.permutation(len(pairs))[:MOST_PAIRS]]
