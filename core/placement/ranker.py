"""The network that shares a term's probability out: under each candidate, the same as each, outside, or elsewhere."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..models.base import Weights
from ..models.network import Training, apply, layers, seeded, train
from .cases import Case
from .features import CANDIDATES, Described

if TYPE_CHECKING:
    from torch import Tensor

WIDTH, MEMBERS = 96, 3
NARROWER = 0.8  # Now and then a longer name means the same, as *domestic dog* does.
SETTINGS = Training(epochs=5, learning_rate=3e-3, batch_size=64, l2=0.3, dropout=0.25, optimiser="adam")


Ranked = list[tuple[int, float]]  # Concepts with their probabilities, the likeliest first.


class Placement(NamedTuple):
    parents: Ranked
    matches: Ranked
    outside: float
    vector: np.ndarray  # The term's.

    @property
    def verdict(self) -> str:
        return max(self._options, key=lambda verdict: self._options[verdict][1])

    @property
    def target(self) -> int | None:
        return self._options[self.verdict][0]

    @property
    def score(self) -> float:
        """The probability that the verdict and the target are both right."""
        return self._options[self.verdict][1]

    @property
    def _options(self) -> dict[str, tuple[int | None, float]]:
        firsts = {
            verdict: ranked[0]
            for verdict, ranked in {"same": self.matches, "new": self.parents}.items()
            if ranked
        }
        return {"outside": (None, self.outside), **firsts}

    def with_narrower(self, concepts: set[int]) -> "Placement":
        """Most of the probability of being one of these concepts goes to being a kind of it."""
        moved = {concept: NARROWER * score for concept, score in self.matches if concept in concepts}

        def shifted(ranked: Ranked, sign: int) -> Ranked:
            scores = [(concept, score + sign * moved.get(concept, 0)) for concept, score in ranked]
            return sorted(scores, key=lambda one: -one[1])

        return self._replace(parents=shifted(self.parents, 1), matches=shifted(self.matches, -1))

    def without_parents(self, concepts: set[int]) -> "Placement":
        return self._replace(parents=[ranked for ranked in self.parents if ranked[0] not in concepts])


def rank(weights: Weights, described: Described) -> Placement:
    if not len(described.concepts) or not described.vector.any():
        return Placement([], [], 0.0, described.vector)

    def ranked(scores: np.ndarray) -> Ranked:
        order = np.argsort(-scores, kind="stable")
        return list(zip(described.concepts[order].tolist(), scores[order].tolist(), strict=True))

    parent, same, outside = probabilities(weights, described.features)
    return Placement(ranked(parent), ranked(same), outside, described.vector)


class Probabilities(NamedTuple):
    """They add up to less than 1: the rest is for a concept that is no candidate."""

    parent: np.ndarray
    same: np.ndarray
    outside: float


def probabilities(weights: Weights, features: np.ndarray) -> Probabilities:
    """The mean over a few networks. Each sees a candidate beside the best of its list, and then the whole list."""
    inputs = np.hstack([features, features - features.max(axis=0)])
    shares = []
    for member in range(MEMBERS):
        states = np.maximum(apply(weights, inputs, f"{member}.candidate.", relu=True), 0)
        summary = states.max(axis=0, keepdims=True)
        each = apply(weights, np.hstack([states, states - summary]), f"{member}.verdicts.", relu=True)
        logits = np.concatenate([each.T.ravel(), apply(weights, summary, f"{member}.neither.", relu=True)[0]])
        odds = np.exp(logits - logits.max())
        shares.append(odds / odds.sum())
    mean, count = np.mean(shares, axis=0), len(features)
    return Probabilities(mean[:count], mean[count : 2 * count], float(mean[-2]))


def learn(examples: Sequence[tuple[Case, Described, float]]) -> Weights:
    """From cases, each with its candidates and its weight."""
    features = np.zeros((len(examples), CANDIDATES, len(examples[0][1].names)), np.float32)
    present = np.zeros((len(examples), CANDIDATES), bool)
    right = np.zeros((len(examples), 2 * CANDIDATES + 2), bool)
    for at, (case, described, _) in enumerate(examples):
        count = len(described.concepts)
        features[at, :count], present[at, :count] = described.features, True
        start = CANDIDATES if case.verdict == "same" else 0
        right[at, start : start + count] = np.isin(described.concepts, case.targets)
        right[at, -2 if case.verdict == "outside" else -1] = not right[at].any()
    weights = np.array([weight for _, _, weight in examples], np.float32)
    learned = [
        _learn_one(features, present, right, weights / weights.mean(), seed) for seed in range(MEMBERS)
    ]
    return {f"{member}.{name}": value for member, one in enumerate(learned) for name, value in one.items()}


def _learn_one(
    features: np.ndarray, present: np.ndarray, right: np.ndarray, weights: np.ndarray, seed: int
) -> Weights:
    with seeded(seed) as torch:
        parts = {
            "candidate": layers([2 * features.shape[2], WIDTH, WIDTH], SETTINGS.dropout, relu=True),
            "verdicts": layers([2 * WIDTH, WIDTH // 2, 2], relu=True),
            "neither": layers([WIDTH, WIDTH // 2, 2], relu=True),
        }
        x, is_present, is_right, weight = map(torch.as_tensor, (features, present, right, weights))

        def best(values: "Tensor", mask: "Tensor") -> "Tensor":
            return values.masked_fill(~mask[..., None], -9).amax(dim=1, keepdim=True)

        def loss(rows: "Tensor") -> "Tensor":
            own, mask = x[rows], is_present[rows]
            states = parts["candidate"](torch.cat([own, own - best(own, mask)], dim=2)).relu()
            summary = best(states, mask)
            each = parts["verdicts"](torch.cat([states, states - summary], dim=2)).masked_fill(
                ~mask[..., None], -1e4
            )
            logits = torch.cat([each.transpose(1, 2).flatten(1), parts["neither"](summary[:, 0])], dim=1)
            of_right = logits.masked_fill(~is_right[rows], -1e4).logsumexp(dim=1)
            return ((logits.logsumexp(dim=1) - of_right) * weight[rows]).mean()

        return train(torch.nn.ModuleDict(parts), loss, len(x), SETTINGS, stage="placing ranker")
