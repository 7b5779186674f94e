"""The small network that turns each candidate's signals into the probability that it is a hypernym."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ...files import progress
from ..base import Weights
from ..network import Training, apply, in_low_precision, layers, seeded, sigmoid, train
from . import calibration
from .signals import Gathered

if TYPE_CHECKING:
    from torch import Tensor

HIDDEN = [128, 64]
# The network corrects this rule of thumb, which is all that a taxonomy of a few dozen nodes has to go on.
RULE = {
    "cosine: text to text": 2.0,
    "cosine: text to children": 1.0,
    "texts: sharp parent": 2.5,
    "texts: broad parent": 1.0,
    "spelling: ending": 1.5,
    "definition: genus": 3.0,
    "definition: mention": 1.5,
    "heads: cosine": 1.0,
    "wordnet: entry parent": 1.5,
    "wordnet: entry": 2.0,
    "wordnet: predicted": 1.0,
    "prior: leaf": -1.0,
}
RULE_BIAS = -7.0
MOST_LISTS = 280_000  # Training sees at most this many lists of candidates, repeats included.
PLENTY, ENOUGH_TO_CALIBRATE, FOLDS = 5_000, 600, 3


class Examples(NamedTuple):
    names: list[str]
    features: np.ndarray  # lists × candidates × names
    filled: np.ndarray  # lists × candidates
    credit: np.ndarray  # The same: 1 for a right answer.
    weights: np.ndarray  # Of each list.

    def some(self, lists: np.ndarray) -> "Examples":
        return Examples(self.names, *(table[lists] for table in self[1:]))


def stack(gathered: Gathered, names: list[str]) -> np.ndarray:
    """The named features as one array of queries × candidates × features."""
    features = np.zeros((len(names), *gathered.concepts.shape), np.float32)
    for at, name in enumerate(names):
        features[at] = gathered.features[name] * gathered.filled
    return np.ascontiguousarray(features.transpose(1, 2, 0))


def probabilities(weights: Weights, features: np.ndarray, filled: np.ndarray) -> np.ndarray:
    factors = weights.get("calibration", calibration.UNCHANGED)
    return sigmoid(calibration.rescaled(_logits(weights, features), filled, factors)) * filled


def _logits(weights: Weights, features: np.ndarray) -> np.ndarray:
    # Each candidate is judged beside the best value of each signal in its list.
    inputs = np.concatenate([features, features - features.max(axis=1, keepdims=True)], axis=2)
    corrections = apply(weights, inputs.reshape(-1, inputs.shape[2]), "ranker.", relu=True)
    return (features @ weights["rule"] + RULE_BIAS + corrections.reshape(features.shape[:2])).astype(float)


def learn_ranker(examples: Examples, seed: int, epochs: int) -> Weights:
    """With plenty of lists, the network's outputs are probabilities as they are. With few it ranks better if it
    attends mostly to the first place, and its outputs are then calibrated on lists that a twin never saw."""
    count = len(examples.features)
    if count >= PLENTY:
        return _fit(examples, seed, epochs, first_place=0.5, checked=count // 20)
    fit = partial(_fit, seed=seed, epochs=epochs, first_place=10, dropout=0.1)
    weights, logits = fit(examples), np.zeros(examples.filled.shape)
    folds, judged = np.arange(count) % FOLDS, np.zeros(count, bool)
    for held in (folds == fold for fold in range(min(FOLDS, count))):
        if judged.sum() < ENOUGH_TO_CALIBRATE and not held.all():
            with progress.without_epochs():
                twin = fit(examples.some(~held), stage="ranker's twin, to calibrate its scores")
            logits[held] = _logits(twin, examples.features[held].astype(np.float32))
            judged |= held
    factors = calibration.rescaling(logits[judged], examples.credit[judged], examples.filled[judged])
    return weights | {"calibration": factors}


def _fit(
    examples: Examples,
    seed: int,
    epochs: int,
    first_place: float,
    checked: int = 0,
    dropout: float = 0.0,
    stage: str = "ranker",
) -> Weights:
    """The last `checked` lists choose the epoch. `dropout` takes a signal from a whole list."""
    names, features = examples[:2]
    rule = np.array([RULE.get(name, 0) for name in names], np.float32)
    settings = Training(
        min(epochs, MOST_LISTS // len(features)), learning_rate=2e-3, batch_size=64, l2=0.05, optimiser="adam"
    )
    with seeded(seed) as torch:
        network = layers([2 * len(names), *HIDDEN, 1], relu=True)
        torch.nn.init.zeros_(network[-1].weight)
        every, present, gold, weights, prior = map(torch.as_tensor, (*examples[1:], rule))

        def logits(rows: "Tensor") -> "Tensor":
            x = every[rows].float()
            seen = x * torch.nn.functional.dropout(torch.ones_like(x[:, :1]), dropout, network.training)
            inputs = torch.cat([seen, seen - seen.amax(dim=1, keepdim=True)], dim=2)
            corrections = in_low_precision(network, inputs)[..., 0]
            return (x @ prior + RULE_BIAS + corrections).masked_fill(~present[rows], -30)

        def loss(rows: "Tensor") -> "Tensor":
            """Each candidate's own cross-entropy makes the scores probabilities; the list's puts a right one first."""
            y, t = logits(rows), gold[rows]
            each = torch.nn.functional.binary_cross_entropy_with_logits(y, t, reduction="none").sum(dim=1)
            first = (y.logsumexp(dim=1) - (y + t.log().clamp_min(-1e4)).logsumexp(dim=1)) * t.amax(dim=1)
            return ((each + first_place * first) * weights[rows]).mean()

        def check() -> dict[str, float]:
            rows = torch.arange(len(features) - checked, len(features))
            hits = (gold[rows] == 1).gather(1, logits(rows).argsort(dim=1, descending=True)[:, :15])
            reciprocal = (hits / torch.arange(1, 16)).amax(dim=1)
            return {"dev loss": loss(rows).item(), "dev MRR": reciprocal.mean().item()}

        learned = train(network, loss, len(features) - checked, settings, check if checked else None, stage)
    return {"rule": rule} | {f"ranker.{name}": value for name, value in learned.items()}
