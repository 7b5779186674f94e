"""What a model is. Its fields are its settings; `learn` gives its weights; `rank` or `score` uses them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple, Protocol, Self

import numpy as np

from ..datasets import Pairs
from ..datasets.lists import Query
from ..files.words import key
from ..spaces import Space, Vocabulary
from ..taxonomy import Taxonomy

Weights = dict[str, np.ndarray]


def setting(default: Any, about: str, *choices: Any, within: tuple[float, float] | None = None) -> Any:
    """A field that the Train page and `--set` offer."""
    return field(default=default, metadata={"about": about, "choices": choices, "within": within})


class Material(Protocol):
    """All that a model may learn from or look up. Whatever it is tested on is not in here."""

    @property
    def space(self) -> Space: ...
    @property
    def seed(self) -> int: ...
    @property
    def train(self) -> Pairs:
        """True pairs for a predictor; true and false ones for a classifier."""

    @property
    def dev(self) -> Pairs:
        """For learning curves and for stopping. May be empty."""

    @property
    def taxonomy(self) -> Taxonomy: ...
    @property
    def answers(self) -> Vocabulary:
        """The words that a predictor may answer with."""

    @property
    def candidates(self) -> Sequence[str] | None:
        """The user's own list of allowed answers."""

    @property
    def background(self) -> Any:
        """The `best` predictor of WordNet, when the data is something else and WordNet is allowed."""

    @property
    def consulted(self) -> Taxonomy | None:
        """WordNet itself, in the same case, unless the data's words must be hidden from it."""

    @property
    def teacher(self) -> Any:
        """The `best` predictor whose beliefs the `best` classifier reads."""


class Answer(NamedTuple):
    term: str
    score: float
    concept: int | None = None  # In the material's taxonomy.
    evidence: dict[str, Any] | None = None


@dataclass
class Model(ABC):
    about: ClassVar[str]  # One line for menus.
    recipe: ClassVar[int] = 1  # Raise it when the model would learn other weights from the same material.
    material: Material = field(init=False, repr=False, compare=False)
    weights: Weights = field(init=False, repr=False, compare=False)

    def fit(self, material: Material, weights: Weights | None = None) -> Self:
        """Learn from the material, or take the weights that were learned from it before."""
        self.material = material
        self.weights = self.learn() if weights is None else weights
        return self

    def learn(self) -> Weights:
        return {}

    def vectors(self, pairs: Pairs) -> "PairVectors":
        terms, hyponyms, hypernyms = pairs.terms
        return PairVectors(self.material.space.embed(terms), hyponyms, hypernyms)


class PairVectors(NamedTuple):
    """Each distinct term's vector once, and the rows that make up each pair."""

    table: np.ndarray
    hyponyms: np.ndarray
    hypernyms: np.ndarray


@dataclass
class Predictor(Model):
    @abstractmethod
    def rank(self, queries: Sequence[Query], k: int, exact: bool = False) -> list[list[Answer]]:
        """Up to k hypernyms for each query, best first; none for a term that the space lacks."""

    def saw(self, term: str) -> bool:
        """Whether the term was a hyponym in training."""
        taxonomy = self.material.taxonomy
        return any(
            taxonomy.parents[c] and c not in taxonomy.instances for c in taxonomy.senses.get(key(term), ())
        )


@dataclass
class Classifier(Model):
    @abstractmethod
    def score(self, pairs: Pairs) -> np.ndarray:
        """For each pair, a number from 0 to 1; above 0.5 means "is a kind of"."""
