"""The paper's predictors. Each maps a hyponym's vector x to a point y; its answers are the words nearest to y."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar

import numpy as np

from ..datasets.lists import Query
from ..files.words import key, stable_share
from ..spaces.search import top_k, unit
from .base import Answer, PairVectors, Predictor, Weights, setting
from .network import Training, apply, layers, preset, seeded, train

if TYPE_CHECKING:
    from torch import Tensor


@dataclass
class PointPredictor(Predictor):
    @abstractmethod
    def move(self, x: np.ndarray, terms: Sequence[str]) -> np.ndarray: ...

    def points(self, terms: Sequence[str]) -> np.ndarray:
        """y for each term; zeros for one that the space lacks."""
        x = self.material.space.embed(terms)
        return self.move(x, terms) * x.any(axis=1, keepdims=True)

    def rank(self, queries: Sequence[Query], k: int, exact: bool = False) -> list[list[Answer]]:
        terms = [query.term for query in queries]
        # An inflected form's own lemma is no hypernym of it.
        own = [{key(term), *self.material.taxonomy.readings(term).values()} for term in terms]
        found = self.material.answers.nearest(self.points(terms), k, own, exact)
        return [[Answer(*match) for match in matches] for matches in found]


def mean_of(table: np.ndarray, rows: np.ndarray) -> np.ndarray:
    return (np.bincount(rows, minlength=len(table)) / len(rows)).astype(np.float32) @ table


def mean_offset(pairs: PairVectors) -> np.ndarray:
    return mean_of(pairs.table, pairs.hypernyms) - mean_of(pairs.table, pairs.hyponyms)


@dataclass
class Random(PointPredictor):
    about = "A random word (control)"
    learns = False

    def move(self, x: np.ndarray, terms: Sequence[str]) -> np.ndarray:
        answers = self.material.answers
        draws = np.array([stable_share(key(term), self.material.seed) for term in terms])
        return answers.vectors((draws * len(answers.words)).astype(int))


@dataclass
class NearestNeighbour(PointPredictor):
    about = "The nearest other word"
    learns = False

    def move(self, x: np.ndarray, terms: Sequence[str]) -> np.ndarray:
        answers = self.material.answers
        found = answers.nearest(x, 1, [{key(term)} for term in terms], exact=True)
        return answers.vectors(answers.rows(matches[0][0] if matches else "" for matches in found))


@dataclass
class Constant(PointPredictor):
    about = "The mean hypernym, whatever the word (control)"

    def learn(self) -> Weights:
        pairs = self.vectors(self.material.train)
        return {"mean": mean_of(pairs.table, pairs.hypernyms)}

    def move(self, x: np.ndarray, terms: Sequence[str]) -> np.ndarray:
        return np.broadcast_to(self.weights["mean"], x.shape)


@dataclass
class Offset(PointPredictor):
    about = "The word plus the mean offset from hyponym to hypernym"

    def learn(self) -> Weights:
        return {"offset": mean_offset(self.vectors(self.material.train))}

    def move(self, x: np.ndarray, terms: Sequence[str]) -> np.ndarray:
        return x + self.weights["offset"]


@dataclass
class Affine(Training, PointPredictor):
    about = "A learned linear map, Wx + b"
    learning_rate: float = preset("learning_rate", 0.3)
    l2: float = preset("l2", 1e-6)

    def hidden(self, dimension: int) -> list[int]:
        return []

    def loss(self, y: "Tensor", t: "Tensor", words: "Tensor") -> "Tensor":
        return (y - t).norm(dim=1).mean()

    def learn(self) -> Weights:
        pairs, dev = self.vectors(self.material.train), self.vectors(self.material.dev[:4000])
        dimension = pairs.table.shape[1]
        # With components near 1, and the loss per dimension, one learning rate suits every space.
        scale = np.sqrt(np.mean(np.square(pairs.table[:10_000]), keepdims=True))
        with seeded(self.material.seed) as torch:
            words, dev_words = (
                torch.as_tensor(np.divide(part.table, scale, out=part.table)) for part in (pairs, dev)
            )
            x, t = torch.tensor(pairs.hyponyms), torch.tensor(pairs.hypernyms)
            network = layers([dimension, *self.hidden(dimension), dimension], self.dropout)
            self.before_training(pairs)

            def loss(rows: "Tensor") -> "Tensor":
                return self.loss(network(words[x[rows]]), words[t[rows]], words) / dimension**0.5

            def check() -> dict[str, float]:
                y = network(dev_words[dev.hyponyms])
                nearest, _ = top_k(y.nan_to_num(0, 0, 0).cpu().numpy(), unit(dev.table), 10)
                return {
                    "dev loss": self.loss(y, dev_words[dev.hypernyms], words).item() / dimension**0.5,
                    "dev p@10 among dev words": float((nearest == dev.hypernyms[:, None]).any(axis=1).mean()),
                }

            return {"scale": scale} | train(network, loss, len(x), self, check if len(dev.table) else None)

    def before_training(self, pairs: PairVectors) -> None:
        """For a loss that depends on all the training pairs."""

    def move(self, x: np.ndarray, terms: Sequence[str]) -> np.ndarray:
        return apply(self.weights, x / self.weights["scale"]) * self.weights["scale"]


@dataclass
class FeedForward(Affine):
    about = "A network of tanh layers"
    depth: ClassVar[int]
    width: float = setting(
        1.5, "Units in each hidden layer, as a multiple of the dimension", 0.5, 0.75, 1.0, 1.5
    )

    def hidden(self, dimension: int) -> list[int]:
        return [max(round(self.width * dimension), 1)] * self.depth


@dataclass
class WithPrototype(FeedForward):
    about = "A network of tanh layers, drawn towards a prototype"
    prototype: str = setting("offsets", "What the prototype p is the mean of", "offsets", "hypernyms")
    prototype_weight: float = setting(0.05, "λ in the added loss λ‖y − p‖", within=(0, 10))

    def before_training(self, pairs: PairVectors) -> None:
        self.p = mean_offset(pairs) if self.prototype == "offsets" else mean_of(pairs.table, pairs.hypernyms)

    def loss(self, y: "Tensor", t: "Tensor", words: "Tensor") -> "Tensor":
        return (
            super().loss(y, t, words) + self.prototype_weight * (y - y.new_tensor(self.p)).norm(dim=1).mean()
        )


@dataclass
class NegativeSampling(FeedForward):
    about = "A network trained by cosine, away from random words"
    depth = 1
    negatives: int = setting(5, "Random training words to push each prediction away from", within=(1, 100))
    margin: float = setting(0.5, "A random word costs max(0, cosine + margin)", within=(-1, 1))

    def loss(self, y: "Tensor", t: "Tensor", words: "Tensor") -> "Tensor":
        import torch
        from torch.nn.functional import cosine_similarity, normalize

        drawn = normalize(words[torch.randint(len(words), (len(y), self.negatives))], dim=2)
        pushed = ((drawn * normalize(y)[:, None]).sum(dim=2) + self.margin).relu().sum(dim=1)
        return (1 - cosine_similarity(y, t) + pushed).mean()
