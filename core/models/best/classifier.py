"""The `best` classifier: a logistic regression on the verdict of `rerank` and the language model's scores."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...datasets import Pairs
from ...files import progress
from .. import language
from ..base import Base, Classifier, TrainingData, Weights
from ..network import preset, sigmoid
from ..rerank import lexical
from ..rerank.training_pairs import training_pairs
from .everyday import everyday_pairs

BATCH = 256
TOKENS = 28  # That the language model reads for a pair.
LEXICON_CONCEPTS, MOST_PAIRS = 300, 2_000  # To learn from.
LEXICON_WEIGHT = 0.3  # Of a pair of the lexicon's mostly rare words, beside an everyday pair.


class Features(NamedTuple):
    """Each has a value for each pair. `language` says what its own four mean."""

    rerank: np.ndarray  # The log-odds of the `rerank` classifier.
    cosine: np.ndarray
    ending: np.ndarray  # The hyponym's last words are the hypernym.
    likelihood: np.ndarray
    prior: np.ndarray
    agreement: np.ndarray
    association: np.ndarray
    # The hyponym's prior. With its length, it shows whether the model knows the word.
    familiarity: np.ndarray
    length: np.ndarray


@dataclass
class BestClassifier(Classifier):
    about = "rerank, joined with what a small language model says of the pair"
    version = 6
    feature_names = Features._fields
    reads_taxonomy = True
    unsure_below = 0.7
    stand_in = "rerank"
    epochs: int = preset("epochs", 30)

    def score(self, pairs: Pairs) -> np.ndarray:
        return sigmoid(self.describe(pairs) @ self.weights["slopes"] + self.weights["shift"])

    def describe(self, pairs: Pairs) -> np.ndarray:
        """A row of features for each pair."""
        language.announce(len(pairs), "pairs", TOKENS)
        chances = self.base.score(pairs).clip(1e-3, 1 - 1e-3)
        rows = [np.zeros((0, len(self.feature_names)))]
        for part in progress.batches(len(pairs), BATCH, "Asking the language model"):
            hyponyms, hypernyms = (keys[part].tolist() for keys in pairs.keys)
            asked = list(zip(hyponyms, hypernyms, strict=True))
            first, second = map(self.material.space.embed_texts, (hyponyms, hypernyms))
            features = Features(
                rerank=np.log(chances[part] / (1 - chances[part])),
                cosine=5 * (first * second).sum(axis=1),
                ending=np.array([lexical.ends_in(x, h) for x, h in asked]),
                likelihood=language.likelihood(asked),
                prior=language.prior(hypernyms),
                agreement=language.agreement(asked),
                association=language.association(asked),
                familiarity=language.prior(hyponyms),
                length=np.array([min(len(hyponym), 30) for hyponym in hyponyms]),
            )
            rows.append(np.column_stack(features))
        return np.vstack(rows)

    def learn(self) -> Weights:
        from sklearn.linear_model import LogisticRegression

        data = self.material
        if len(self.own_examples):
            # Another seed, so that these are not the pairs that rerank has learned from.
            parts = [self.own_examples, training_pairs(data.taxonomy, LEXICON_CONCEPTS, data.seed + 1)]
            weights = np.repeat([1, LEXICON_WEIGHT], list(map(len, parts)))
        else:
            parts = [data.train[np.random.default_rng(data.seed).permutation(len(data.train))[:MOST_PAIRS]]]
            weights = np.ones(len(parts[0]))
        table = np.vstack([self.describe(pairs) for pairs in parts])
        labels = np.concatenate([pairs.labels for pairs in parts])
        # A graded pair counts partly as true and partly as false.
        fitted = LogisticRegression(max_iter=1000).fit(
            np.vstack([table, table]),
            np.repeat([1, 0], len(table)),
            np.r_[labels * weights, (1 - labels) * weights],
        )
        return {"slopes": fitted.coef_[0], "shift": fitted.intercept_}

    @cached_property
    def own_examples(self) -> Pairs:
        on_lexicon = not self.material.labelled and self.material.taxonomy.lexical
        return everyday_pairs() if on_lexicon else Pairs.from_rows([])

    def builds_on(self, data: TrainingData) -> Base:
        return Base("classifier", "rerank", {"epochs": self.epochs})
