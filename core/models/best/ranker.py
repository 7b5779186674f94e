"""The small network that turns each candidate's signals into the probability that it is a hypernym."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from ..base import Weights
from ..network import Training, apply, layers, seeded, sigmoid, train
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


class Examples(NamedTuple):
    names: list[str]
    features: np.ndarray  # lists × candidates × names
    filled: np.ndarray  # lists × candidates
    credit: np.ndarray  # The same: 1 for a right answer.
    weights: np.ndarray  # Of each list.


def stack(gathered: Gathered, names: list[str]) -> np.ndarray:
    """The named features as one array of queries × candidates × features."""
    features = np.zeros((len(names), *gathered.concepts.shape), np.float32)
    for at, name in enumerate(names):
        features[at] = gathered.features[name] * gathered.filled
    return np.ascontiguousarray(features.transpose(1, 2, 0))


def probabilities(weights: Weights, features: np.ndarray, filled: np.ndarray) -> np.ndarray:
    # Each candidate is judged beside the best value of each signal in its list.
    inputs = np.concatenate([features, features - features.max(axis=1, keepdims=True)], axis=2)
    corrections = apply(weights, inputs.reshape(-1, inputs.shape[2]), "ranker.", relu=True).reshape(
        filled.shape
    )
    return sigmoid((features @ weights["rule"] + RULE_BIAS + corrections).astype(float)) * filled


def learn_ranker(examples: Examples, seed: int, epochs: int) -> Weights:
    names, features = examples[:2]
    rule = np.array([RULE.get(name, 0) for name in names], np.float32)
    checked = len(features) // 20 if len(features) >= 5_000 else 0
    settings = Training(
        min(epochs, MOST_LISTS // len(features)), learning_rate=2e-3, batch_size=64, l2=0.05, optimiser="adam"
    )
    with seeded(seed) as torch:
        network = layers([2 * len(names), *HIDDEN, 1], relu=True)
        torch.nn.init.zeros_(network[-1].weight)
        every, present, gold, weights, prior = map(torch.as_tensor, (*examples[1:], rule))

        def logits(rows: "Tensor") -> "Tensor":
            x = every[rows].float()
            corrections = network(torch.cat([x, x - x.amax(dim=1, keepdim=True)], dim=2))[..., 0]
            return (x @ prior + RULE_BIAS + corrections).masked_fill(~present[rows], -30)

        def loss(rows: "Tensor") -> "Tensor":
            """Each candidate's own cross-entropy makes the scores probabilities; the list's puts a right one first."""
            y, t = logits(rows), gold[rows]
            each = torch.nn.functional.binary_cross_entropy_with_logits(y, t, reduction="none").sum(dim=1)
            first = (y.logsumexp(dim=1) - (y + t.log().clamp_min(-1e4)).logsumexp(dim=1)) * t.amax(dim=1)
            return ((each + first / 2) * weights[rows]).mean()

        def check() -> dict[str, float]:
            rows = torch.arange(len(features) - checked, len(features))
            hits = (gold[rows] == 1).gather(1, logits(rows).argsort(dim=1, descending=True)[:, :15])
            reciprocal = (hits / torch.arange(1, 16)).amax(dim=1)
            return {"dev loss": loss(rows).item(), "dev MRR": reciprocal.mean().item()}

        learned = train(
            network, loss, len(features) - checked, settings, check if checked else None, "ranker"
        )
    return {"rule": rule} | {f"ranker.{name}": value for name, value in learned.items()}
