"""Where the predictor would put each of some terms, and what follows for a pair of them."""

import numpy as np

from ...datasets.lists import Query
from ...files.words import key
from . import cues
from .lineage import Lineage
from .predictor import BestPredictor
from .sparse import Votes, from_lists, leaders, pick, shares

ANCESTORS, SENSES = 24, 4


class Places:
    """Each term is placed with its own edges hidden. Pairs are given as rows `x` and `y` of the terms."""

    def __init__(self, predictor: BestPredictor, terms: list[str]) -> None:
        self.atlas = atlas = predictor.atlas
        self.heads = predictor.heads
        self.phrases = [f" {cues.phrase(term)}" for term in terms]
        self.lengths = np.log1p([len(term) for term in terms]) / 2
        self.vectors = atlas.space.embed_texts([key(term) for term in terms])
        self.senses = from_lists([atlas.own(term) for term in terms], atlas.size, by_rank=True)
        hidden = self.senses.sign()
        beliefs = predictor.beliefs([Query(term) for term in terms])
        self.sure = beliefs.max(axis=1).toarray()
        self.parents = shares(beliefs, prior=0.05)
        self.near, self.above = atlas.climb(self.parents, hidden, 0.6), atlas.climb(self.parents, hidden)
        self.leading, filled = leaders(self.near + self.above / 10, ANCESTORS)
        self.weights = np.sqrt(pick(self.above, self.leading)) * filled
        sides = ("hyponym", "hypernym")
        self.projected = (
            [self.heads.project(side, self.vectors, self.vectors) for side in sides] if self.heads else []
        )
        self.lineage = Lineage(self.heads.weights, self.vectors) if self.heads else None

    def features(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        columns = [
            *self._towards(x, y),
            *self._towards(y, x),
            *self._between(x, y),
            *self._under_senses(x, y),
        ]
        return np.column_stack(columns + (self.lineage.features(x, y) if self.lineage else []))

    def _towards(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """Evidence that y is among the expected ancestors of x. How many children y has is left out:
        every true hypernym in training has some, so a classifier would say no to all that have none yet."""
        usual, named = self.senses[y], self.senses[y].sign()
        columns = [
            _overlap(votes[x], senses)
            for votes in (self.parents, self.near, self.above)
            for senses in (usual, named)
        ]
        columns.append(np.log(columns[-1] ** 2 + 1e-4) / 5)
        # y may be a word that the taxonomy lacks, but close to the name or the definition of an ancestor.
        weights = self.weights[x]
        for vectors in (self.atlas.name_vectors, self.atlas.text_vectors):
            cosines = _dot(vectors(self.leading[x]), self.vectors[y])
            columns += [2 * (cosines * weights**power).max(axis=1) for power in (0.25, 1)]
            columns.append(3 * (cosines * weights).sum(axis=1) / (weights.sum(axis=1) + 1e-9))
        if self.projected:
            columns.append(3 * (self.projected[0][x] * self.projected[1][y]).sum(axis=1))
        ends = np.array(
            [self.phrases[one].endswith(self.phrases[other]) for one, other in zip(x, y, strict=True)]
        )
        return [
            *columns,
            self.above[y].sum(axis=1) / 10,
            self.sure[x],
            self.lengths[x],
            ends,
            _overlap(self.above[x], self.parents[y]),
        ]

    def _between(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """How alike the two words and their places are."""
        columns = [2 * (vectors[x] * vectors[y]).sum(axis=1) for vectors in (self.vectors, *self.projected)]
        for one, other in ((votes[x], votes[y]) for votes in (self.parents, self.near, self.above)):
            lengths = np.sqrt(one.multiply(one).sum(axis=1) * other.multiply(other).sum(axis=1))
            columns.append(2 * np.sqrt(one.multiply(other).sum(axis=1) / (lengths + 1e-9)))
        return columns

    def _under_senses(self, x: np.ndarray, y: np.ndarray) -> list[np.ndarray]:
        """How well x fits under each concept that y names, and in the branch above that concept."""
        atlas = self.atlas
        concepts, filled = leaders(self.senses[y], SENSES)
        fits = [2 * _dot(atlas.text_vectors(concepts), self.vectors[x])]
        if self.heads:
            fits.append(3 * _dot(self.heads.hypernyms.vectors[concepts], self.projected[0][x]))
        above, step = self.above[x], concepts
        for _ in range(4):
            step = atlas.first_parent[step]
            fits.append(np.sqrt(pick(above, step)) * atlas.traits["depth"][step])
        best = [np.where(filled, fit, -1).max(axis=1) * filled[:, 0] for fit in fits]
        return [
            *best,
            *(fit[:, 0] * filled[:, 0] for fit in fits),
            atlas.traits["depth"][concepts[:, 0]] * filled[:, 0],
        ]


def _overlap(one: Votes, other: Votes) -> np.ndarray:
    return np.sqrt(np.minimum(one.multiply(other).sum(axis=1), 1))


def _dot(several: np.ndarray, one: np.ndarray) -> np.ndarray:
    return np.einsum("psd,pd->ps", several, one)
