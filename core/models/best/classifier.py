"""The `best` classifier: is the second word among the ancestors that the predictor expects of the first?"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from ...datasets import Pairs
from ...files import progress
from ...files.words import key
from ...taxonomy import Taxonomy
from ..base import Classifier, Weights
from ..classifiers import learn_to_classify, probability
from ..network import Training, apply, preset
from .entries import entries
from .exercises import held_out
from .places import Places

MOST_PAIRS, MOST_TERMS = 40_000, 150_000


@dataclass
class BestClassifier(Classifier):
    about = "Asks where the best predictor would place each word, and compares the two places"
    recipe = 2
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
        """The pairs to learn from. Of WordNet's own, those that are new to the predictor's heads,
        and mostly in a word's usual sense: from rare senses it would learn that a common word can be anything."""
        draw, taxonomy = np.random.default_rng(self.material.seed), self.material.taxonomy
        if (
            len(pairs) > MOST_PAIRS
            and self.material.teacher.material.taxonomy.lexical
            and not self.material.background
        ):
            unseen = {
                key(name)
                for concept in np.flatnonzero(held_out(taxonomy))
                for name in taxonomy.names[concept]
            }
            kept = np.array(
                [
                    label > 0 and x in unseen and draw.random() < _usualness(taxonomy, x, y)
                    for x, y, label in zip(*pairs.keys, pairs.labels, strict=True)
                ]
            )
            # A made-up false pair follows the true pair that it came from.
            pairs = pairs[kept[np.maximum.accumulate(np.arange(len(pairs)) * (pairs.labels > 0))]]
        return pairs[draw.permutation(len(pairs))[:MOST_PAIRS]]


def _usualness(taxonomy: Taxonomy, hyponym: str, hypernym: str) -> float:
    """1 if the pair holds for the hyponym's first sense, 1/4 for its second, and so on."""
    above = taxonomy.senses.get(hypernym, ())
    senses = enumerate(taxonomy.senses.get(hyponym, ()), 1)
    return next(
        (rank**-2 for rank, sense in senses if not taxonomy.ancestors([sense]).keys().isdisjoint(above)), 0
    )
