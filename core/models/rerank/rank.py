"""Step 3: a small network turns each candidate's features into the probability that it is a hypernym."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...files import progress
from ..base import Weights
from ..network import Training, apply, in_low_precision, layers, seeded, sigmoid, train
from ..ranks import first_ranks, rank_scores

if TYPE_CHECKING:
    from torch import Tensor

BIAS = -7.0
FIRST_PLACE = 5.0  # The weight of the listwise loss, beside each candidate's own.
MOST_LISTS = 400_000  # Training sees at most this many lists of candidates, repeats included.
PLENTY = 5_000  # With so many lists, some can be spared for stopping and calibrating.
FEW = 2_500  # With fewer the network overfits, and gets dropout.
UNCHANGED = np.array([1.0, 0.0, 0.0])


class Lists(NamedTuple):
    """Training queries' candidates, padded to one length."""

    features: np.ndarray  # lists × candidates × features
    labels: np.ndarray  # lists × candidates
    mask: np.ndarray  # The same: whether a place holds a candidate.

    @classmethod
    def of(cls, features: Sequence[np.ndarray], labels: Sequence[Sequence[float]]) -> "Lists":
        shape = len(labels), max(map(len, labels))
        lists = cls(
            np.zeros((*shape, features[0].shape[1]), np.float16),
            np.zeros(shape, np.float32),
            np.zeros(shape, bool),
        )
        for row, (table, wanted) in enumerate(zip(features, labels, strict=True)):
            count = len(wanted)
            lists.features[row] = table[0]  # Padding must not change a feature's largest value.
            lists.features[row, :count] = table
            lists.labels[row, :count] = wanted
            lists.mask[row, :count] = True
        return lists

    def take(self, rows: np.ndarray) -> "Lists":
        return Lists(*(table[rows] for table in self))


def rank(weights: Weights, features: np.ndarray) -> np.ndarray:
    """The probability of each candidate of one query, given as candidates × features."""
    if not len(features):
        return np.zeros(0)
    logits = _logits(weights, features)
    return sigmoid(_calibrated(logits, logits.max(), weights["calibration"]))


def _logits(weights: Weights, features: np.ndarray) -> np.ndarray:
    # Each candidate is judged beside the best value of each feature in its list.
    inputs = np.concatenate([features, features - features.max(axis=-2, keepdims=True)], axis=-1)
    return (features @ weights["rule"] + BIAS + apply(weights, inputs, relu=True)[..., 0]).astype(float)


def _calibrated(logits: np.ndarray, first: np.ndarray, factors: np.ndarray) -> np.ndarray:
    slope, behind, shift = factors
    return slope * logits + behind * (logits - first) + shift


def learn_ranker(lists: Lists, rule: np.ndarray, hidden: Sequence[int], epochs: int, seed: int) -> Weights:
    """The network learns to correct a linear `rule`, which is most of what a small taxonomy has to go on."""
    count = len(lists.labels)
    order = np.random.default_rng(seed).permutation(count)
    if count >= PLENTY:
        held, rest = lists.take(order[: count // 20]), lists.take(order[count // 20 :])
        weights = out_of_fold = _fit(rest, rule, hidden, epochs, seed, dev=held)
    else:
        held, rest = lists.take(order[: count // 3]), lists.take(order[count // 3 :])
        dropout = 0.1 if count < FEW else 0.0
        weights = _fit(lists, rule, hidden, epochs, seed, dropout)
        with progress.without_epochs():
            out_of_fold = _fit(rest, rule, hidden, epochs, seed, dropout)
    logits = _logits(out_of_fold, held.features.astype(np.float32))
    return weights | {"calibration": calibration(logits, held.labels, held.mask)}


def calibration(logits: np.ndarray, labels: np.ndarray, mask: np.ndarray) -> np.ndarray:
    """Platt's scaling of held-out lists, with a term for how far a candidate lies behind the first of its list.

    First answers count most, since users act on those. With few lists, the logits stay nearly as they are.
    """
    from scipy.optimize import minimize

    order = np.argsort(np.where(mask, -logits, np.inf), axis=1)[:, :15]
    logits, labels, mask = (np.take_along_axis(table, order, axis=1) for table in (logits, labels, mask))
    shares = mask / np.arange(1, order.shape[1] + 1)

    def loss(factors: np.ndarray) -> float:
        moved = _calibrated(logits, logits[:, :1], factors)
        return (shares * (np.logaddexp(0, moved) - labels * moved)).sum() + ((factors - UNCHANGED) ** 2).sum()

    return minimize(loss, UNCHANGED, bounds=[(0.2, 3), (0, 3), (None, None)]).x


def _fit(
    lists: Lists,
    rule: np.ndarray,
    hidden: Sequence[int],
    epochs: int,
    seed: int,
    dropout: float = 0.0,
    dev: Lists | None = None,
) -> Weights:
    """`dropout` takes a feature from a whole list."""
    count = len(lists.labels)
    settings = Training(min(epochs, MOST_LISTS // count), 5e-3, batch_size=64, l2=0.05, optimiser="adam")
    with seeded(seed) as torch:
        functions, linear = torch.nn.functional, torch.as_tensor(rule)
        network = layers([2 * len(rule), *hidden, 1], relu=True)
        torch.nn.init.zeros_(network[-1].weight)
        features, labels, mask = map(torch.as_tensor, lists)

        def logits(features: "Tensor", mask: "Tensor") -> "Tensor":
            x = features.float()
            seen = x * functions.dropout(torch.ones_like(x[:, :1]), dropout, network.training)
            inputs = torch.cat([seen, seen - seen.amax(dim=1, keepdim=True)], dim=2)
            return (x @ linear + BIAS + in_low_precision(network, inputs)[..., 0]).masked_fill(~mask, -30)

        def loss(y: "Tensor", t: "Tensor") -> "Tensor":
            """Each candidate's own cross-entropy makes the scores probabilities; the list's puts a right one first."""
            each = functions.binary_cross_entropy_with_logits(y, t, reduction="none").sum(dim=1)
            first = (y.logsumexp(dim=1) - (y + t.log().clamp_min(-1e4)).logsumexp(dim=1)) * t.amax(dim=1)
            return (each + FIRST_PLACE * first).mean()

        def batch_loss(rows: "Tensor") -> "Tensor":
            return loss(logits(features[rows], mask[rows]), labels[rows])

        def check() -> dict[str, float]:
            assert dev
            y = logits(torch.as_tensor(dev.features), torch.as_tensor(dev.mask))
            t = torch.as_tensor(dev.labels)
            hits = (t == 1).gather(1, y.argsort(dim=1, descending=True))
            reciprocal = rank_scores(first_ranks(hits.cpu().numpy()))["mrr"]
            return {"dev loss": loss(y, t).item(), "dev MRR": reciprocal.mean().item()}

        return {"rule": rule} | train(network, batch_loss, count, settings, check if dev else None, "ranker")
