"""The `best` classifier: is the second word among the ancestors that the `best` predictor expects of the first?"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ...datasets import Pairs
from ...datasets.lists import Query
from ...datasets.negatives import follows
from ...files import progress
from ...files.words import key
from ...spaces.search import unit
from ..base import Classifier, Weights, setting
from ..classifiers import learn_to_classify, probability
from ..network import Training, apply
from . import cues
from .exercises import held_out
from .heads import FEWEST_CONCEPTS
from .predictor import BestPredictor
from .sparse import Votes, from_lists, leaders, pick, shares

MOST_PAIRS = 30_000
ANCESTORS = 32


@dataclass
class BestClassifier(Classifier):
    about = "Asks where the best predictor would place each word, and compares the two places"
    steps: int = setting(1500, "Steps of training", within=(10, 100_000))

    def learn(self) -> Weights:
        train, dev = self._practice(self.material.train), self.material.dev[:2000]
        parts = [(self.features(pairs), pairs.labels) for pairs in (train, dev)]
        size = 128 if len(train) > 2_000 else 64
        epochs = min(max(self.steps * size // len(train), 1), 40)
        settings = Training(epochs, learning_rate=5e-3, batch_size=size, l2=0.1, optimiser="adam")
        return learn_to_classify(settings, [64], self.material.seed, *parts, relu=True)

    def score(self, pairs: Pairs) -> np.ndarray:
        return probability(apply(self.weights, self.features(pairs), relu=True))

    def _practice(self, pairs: Pairs) -> Pairs:
        """Of a large taxonomy's own pairs, those about words that the predictor's heads have not seen."""
        taxonomy = self.material.teacher.material.taxonomy
        if len(pairs) > MOST_PAIRS and len(taxonomy) >= FEWEST_CONCEPTS and not self._consults_wordnet:
            unseen = {
                key(name)
                for concept in np.flatnonzero(held_out(taxonomy))
                for name in taxonomy.names[concept]
            }
            fresh = np.array([word in unseen for word in pairs.keys[0]])
            # A false pair follows the true pair that it was made from.
            pairs = pairs[np.where(pairs.labels > 0, fresh, np.roll(fresh, 1))]
        return pairs[np.random.default_rng(self.material.seed).permutation(len(pairs))[:MOST_PAIRS]]

    @cached_property
    def _consults_wordnet(self) -> bool:
        return self.material.background is not None

    def features(self, pairs: Pairs) -> np.ndarray:
        parts = [self._features(pairs[part]) for part in self._blocks(pairs)] or [np.zeros((0, 1))]
        return np.vstack(parts).astype(np.float32)

    def _blocks(self, pairs: Pairs) -> list[slice]:
        return [slice(start, start + 200_000) for start in range(0, len(pairs), 200_000)]

    def _features(self, pairs: Pairs) -> np.ndarray:
        terms, first, second = pairs.terms
        places = Places(self.material.teacher, terms)
        columns = []
        for part in progress.batches(len(pairs), 2048, "Scoring pairs"):
            x, y = first[part], second[part]
            columns.append(
                np.column_stack([*places.towards(x, y), *places.towards(y, x), *places.between(x, y)])
            )
        features = np.vstack(columns)
        if self._consults_wordnet:
            features = np.hstack([features, _wordnet_entries(self.material.background, pairs)])
        return features


class Places:
    """Where the predictor would put each of some terms, with the term's own edges hidden."""

    def __init__(self, predictor: BestPredictor, terms: list[str]) -> None:
        self.atlas = atlas = predictor.atlas
        self.words = [cues.words_of(term) for term in terms]
        self.vectors = atlas.space.embed_texts([key(term) for term in terms])
        own = [atlas.own(term) for term in terms]
        self.senses = from_lists(own, atlas.size, by_rank=True)
        hidden = self.senses.sign()
        beliefs = predictor.beliefs([Query(term) for term in terms])
        self.sure = beliefs.max(axis=1).toarray()
        self.parents = shares(beliefs, prior=0.05)
        self.near, self.above = atlas.climb(self.parents, hidden, 0.6), atlas.climb(self.parents, hidden)
        self.heads = predictor.heads and [
            predictor.heads.project(side, self.vectors, self.vectors) for side in ("hyponym", "hypernym")
        ]
        self.children = np.log1p(hidden @ atlas.child_counts) / 3
        self.grandchildren = hidden @ (atlas.down @ atlas.child_counts)
        self.leading, filled = leaders(self.near + self.above / 10, ANCESTORS)
        self.weights = np.sqrt(pick(self.above, self.leading)) * filled

    def towards(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """Evidence that x is a kind of y."""
        usual, named = self.senses[y], self.senses[y].sign()
        columns = [
            _overlap(votes[x], senses)
            for votes in (self.parents, self.near, self.above)
            for senses in (usual, named)
        ]
        columns.append(np.log(columns[-1] ** 2 + 1e-4) / 5)
        # y may be a word that the taxonomy lacks, but close to the name or the definition of an ancestor.
        for vectors in (self.atlas.name_vectors, self.atlas.text_vectors):
            cosines = np.einsum("pad,pd->pa", vectors(self.leading[x]), self.vectors[y])
            weights = self.weights[x]
            columns += [2 * (cosines * weights**power).max(axis=1) for power in (0.25, 1)]
            columns.append(3 * (cosines * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-9))
        if self.heads:
            columns.append(3 * (self.heads[0][x] * self.heads[1][y]).sum(axis=1))
        ends = [self.words[a][-len(self.words[b]) :] == self.words[b] for a, b in zip(x, y, strict=True)]
        general = [self.children[y], np.log1p(self.grandchildren[y]) / 4, self.above[y].sum(axis=1) / 10]
        return [*columns, *general, self.sure[x], np.array(ends), _overlap(self.above[x], self.parents[y])]

    def between(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        columns = [
            2 * (self.vectors[x] * self.vectors[y]).sum(axis=1),
            _overlap(self.parents[x], self.parents[y]),
        ]
        for votes in (self.near, self.above):
            lengths = np.sqrt(votes.multiply(votes).sum(axis=1)) + 1e-9
            columns.append(2 * _overlap(votes[x], votes[y], most=np.inf) ** 2 / (lengths[x] * lengths[y]))
        if self.heads:
            columns += [2 * (unit(side[x]) * side[y]).sum(axis=1) for side in self.heads]
        return columns


def _overlap(one: Votes, other: Votes, most: float = 1) -> np.ndarray:
    return np.sqrt(np.minimum(one.multiply(other).sum(axis=1), most))


def _wordnet_entries(wordnet: BestPredictor, pairs: Pairs) -> np.ndarray:
    """What WordNet itself says of each pair, and of its reverse."""
    atlas, known = wordnet.atlas, follows(wordnet.material.taxonomy)
    terms, x, y = pairs.terms
    senses = from_lists([atlas.taxonomy.find(term) for term in terms], atlas.size, by_rank=True)
    parents = senses @ atlas.up
    above = atlas.climb(parents, senses * 0, 0.8)
    columns = [np.array([known(*pair) for pair in pairs]), np.array([known(b, a) for a, b in pairs])]
    for one, other in ((x, y), (y, x)):
        columns += [_overlap(above[one], senses[other]), _overlap(parents[one], senses[other])]
    return np.column_stack([*columns, _overlap(senses[x], senses[y]), _overlap(parents[x], parents[y])])
