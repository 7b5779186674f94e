"""The paper's classifiers, and the controls that show how much of their accuracy is real."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..datasets import Pairs
from ..files import progress
from .base import Classifier, PairVectors, Weights, setting
from .network import Training, apply, layers, preset, seeded, sigmoid, train

if TYPE_CHECKING:
    from torch import Tensor

Rows = np.ndarray | slice
ALL = slice(None)
SVM_PAIRS = 60_000  # The solver copies its input at four times the size, and gains nothing from more.


@dataclass
class Majority(Classifier):
    about = "Always the commoner label (control)"

    def learn(self) -> Weights:
        return {"share": self.material.train.labels.mean(keepdims=True)}

    def score(self, pairs: Pairs) -> np.ndarray:
        return np.full(len(pairs), self.weights["share"][0])


@dataclass
class VectorClassifier(Classifier):
    """Sees a pair as a vector."""

    input: str = setting(
        "difference", "Hypernym minus hyponym, or both side by side", "difference", "concatenation"
    )

    def features(self, pairs: PairVectors, rows: Rows = ALL) -> np.ndarray:
        hyponym, hypernym = pairs.table[pairs.hyponyms[rows]], pairs.table[pairs.hypernyms[rows]]
        return hypernym - hyponym if self.input == "difference" else np.hstack([hyponym, hypernym])

    @abstractmethod
    def learn_from(self, inputs: np.ndarray, scale: np.ndarray) -> Weights: ...

    def learn(self) -> Weights:
        pairs = self.vectors(self.material.train)
        inputs = np.empty((len(pairs.hyponyms), self.features(pairs, slice(1)).shape[1]), np.float32)
        for rows in progress.batches(len(inputs), 4096, "Preparing pairs"):
            inputs[rows] = self.features(pairs, rows)
        del pairs
        scale = np.sqrt(np.mean(np.square(inputs[:10_000]), keepdims=True)) + 1e-12
        inputs /= scale
        return {"scale": scale} | self.learn_from(inputs, scale)

    def score(self, pairs: Pairs) -> np.ndarray:
        vectors, scores = self.vectors(pairs), np.zeros(len(pairs))
        for rows in progress.batches(len(pairs), 4096, "Scoring pairs"):
            scores[rows] = probability(
                apply(self.weights, self.features(vectors, rows) / self.weights["scale"])
            )
        return scores


def probability(outputs: np.ndarray) -> np.ndarray:
    """The softmax of the two classes, for the second."""
    return sigmoid(outputs[:, 1] - outputs[:, 0])


def learn_to_classify(
    settings: Training,
    hidden: list[int],
    seed: int,
    *parts: tuple[np.ndarray, np.ndarray],
    relu: bool = False,
) -> Weights:
    """Train a softmax network on the inputs and labels of a training part and a dev part."""
    with seeded(seed) as torch:
        (x, t), (dev_x, dev_t) = (
            (torch.as_tensor(inputs), torch.tensor(np.c_[1 - labels, labels].astype(np.float32)))
            for inputs, labels in parts
        )
        network = layers([x.shape[1], *hidden, 2], settings.dropout, relu)
        cross_entropy = torch.nn.functional.cross_entropy

        def loss(rows: "Tensor") -> "Tensor":
            return cross_entropy(network(x[rows]), t[rows])

        def check() -> dict[str, float]:
            y = network(dev_x)
            right = y.argmax(dim=1) == dev_t.argmax(dim=1)
            return {"dev loss": cross_entropy(y, dev_t).item(), "dev accuracy": right.float().mean().item()}

        return train(network, loss, len(x), settings, check if len(dev_x) else None)


@dataclass
class Svm(VectorClassifier):
    about = "A linear support vector machine"
    c: float = setting(0.01, "The cost of an error; lower is smoother", within=(1e-6, 1000))

    def learn_from(self, inputs: np.ndarray, scale: np.ndarray) -> Weights:
        from sklearn.linear_model import LogisticRegression
        from sklearn.svm import LinearSVC

        progress.step("Training the SVM")
        some = np.random.default_rng(0).permutation(len(inputs))[:SVM_PAIRS]
        inputs, labels = inputs[some], self.material.train.labels[some] >= 0.5
        svm = LinearSVC(C=self.c, dual=False, tol=1e-3).fit(inputs, labels)
        # Platt's scaling, without an intercept so that the boundary stays at 0.5.
        slope = (
            LogisticRegression(fit_intercept=False).fit(svm.decision_function(inputs)[:, None], labels).coef_
        )
        classes = np.array([[0], [max(slope.item(), 1e-3)]], np.float32)
        return {"0.weight": classes * svm.coef_.astype(np.float32), "0.bias": classes[:, 0] * svm.intercept_}


@dataclass
class Perceptron(Training, VectorClassifier):
    about = "A network of tanh layers and a softmax"
    depth: ClassVar[int]
    units: int = setting(500, "Units in each hidden layer", within=(1, 4096))
    epochs: int = preset("epochs", 20)

    def learn_from(self, inputs: np.ndarray, scale: np.ndarray) -> Weights:
        train, dev = self.material.train, self.material.dev
        parts = (inputs, train.labels), (self.features(self.vectors(dev)) / scale, dev.labels)
        return learn_to_classify(self, [self.units] * self.depth, self.material.seed, *parts)


@dataclass
class HypernymOnly(Perceptron):
    about = "mlp1 without the first word: it can only tell how general a word is (control)"
    depth = 1
    input: str = "hypernym"

    def features(self, pairs: PairVectors, rows: Rows = ALL) -> np.ndarray:
        return pairs.table[pairs.hypernyms[rows]]
