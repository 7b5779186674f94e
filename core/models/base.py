"""What a model is. Its fields are its settings; `learn` gives its weights; `rank` or `score` uses them."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, ClassVar, Literal, NamedTuple, Protocol, Self

import numpy as np

from ..datasets import Pairs
from ..datasets.lists import Query
from ..files.errors import InputError
from ..files.words import key
from ..spaces import Space, Vocabulary
from ..taxonomy import Taxonomy

Kind = Literal["predictor", "classifier"]
Weights = dict[str, np.ndarray]


def setting(default: Any, about: str, *choices: Any, within: tuple[float, float] | None = None) -> Any:
    """A field that the Train page and `--set` offer."""
    return field(default=default, metadata={"about": about, "choices": choices, "within": within})


class TrainingData(Protocol):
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
    def labelled(self) -> bool:
        """Whether the data brings its own false pairs."""

    @property
    def may_use_wordnet(self) -> bool:
        """Whether WordNet may serve as background knowledge. Never where it is the data itself."""

    @property
    def wordnet(self) -> Taxonomy | None:
        """WordNet to look pairs up in, in the same case, unless the data's words must be hidden from it."""


class Answer(NamedTuple):
    term: str
    score: float
    concept: int | None = None  # In the training data's taxonomy.
    evidence: dict[str, Any] | None = None
    gloss: str = ""  # The model-written definition that led to it.


class Base(NamedTuple):
    """Another model that a model builds on. It learns from the same data, or else from WordNet."""

    kind: Kind
    model: str
    settings: dict[str, Any]
    on_wordnet: bool = False
    space: str = ""  # If not the model's own.


@dataclass
class Model(ABC):
    about: ClassVar[str]  # One line for menus.
    version: ClassVar[int] = 1  # Raise it when the model would learn other weights from the same data.
    # The names of its inputs, if they have any. They are stored with the weights, and checked on load.
    feature_names: ClassVar[tuple[str, ...]] = ()
    # It answers with concepts, and may consult WordNet about other data.
    reads_taxonomy: ClassVar[bool] = False
    # If its scores are probabilities: a less likely answer is marked unsure.
    unsure_below: ClassVar[float] = 0
    # If it needs the language model: the model that answers while that is missing.
    stand_in: ClassVar[str] = ""
    learns: ClassVar[bool] = True  # Whether it looks at the training pairs at all.
    material: TrainingData = field(init=False, repr=False, compare=False)
    base: Any = field(init=False, repr=False, compare=False)  # The trained model that it builds on.
    weights: Weights = field(init=False, repr=False, compare=False)

    def builds_on(self, data: TrainingData) -> Base | None:
        return None

    def fit(self, data: TrainingData, weights: Weights | None = None, base: "Model | None" = None) -> Self:
        """Learn from the data, or take the weights that were learned from it before."""
        self.material, self.base = data, base
        names = np.frombuffer("\n".join(self.feature_names).encode(), np.uint8)
        if weights is None:
            weights = self.learn() | ({"features": names} if self.feature_names else {})
        elif self.feature_names and not np.array_equal(weights.get("features", ()), names):
            raise InputError(
                "These weights were learned for other features than the model now has. "
                "Clear them with `kindof cache --clear`, or raise the model's version."
            )
        self.weights = weights
        return self

    def learn(self) -> Weights:
        return {}

    @cached_property
    def own_examples(self) -> Pairs:
        """What it learns from besides the training data."""
        return Pairs.from_rows([])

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
        """Whether the term was a hyponym in training. Only a model that reads the taxonomy learns from instances."""
        taxonomy = self.material.taxonomy
        senses = taxonomy.senses.get(key(term), ())
        learned = (sense for sense in senses if self.reads_taxonomy or sense not in taxonomy.instances)
        in_taxonomy = any(taxonomy.parents[sense] for sense in learned)
        return self.learns and (in_taxonomy or key(term) in self.own_examples.keys[0])


@dataclass
class Classifier(Model):
    @abstractmethod
    def score(self, pairs: Pairs) -> np.ndarray:
        """For each pair, a number from 0 to 1; above 0.5 means "is a kind of"."""
