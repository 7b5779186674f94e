"""Models as objects, in the manner of scikit-learn."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any, ClassVar, Self

from ..datasets import WORDNET, open_dataset
from ..datasets.lists import read_pairs
from ..files.errors import InputError
from ..files.folders import check_target, write_file
from ..files.source import File, Source, name_of, open_source
from ..models import Kind
from ..runs import archives, training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE, SpaceLike, name_of_space
from .classifying import ScoredPair, classify
from .models import saved_run
from .predicting import Prediction, is_placed, predict
from .preparing import ready_model
from .results import Rows
from .terms import Terms, as_pairs, table_or_rows


class Estimator:
    kind: ClassVar[Kind]

    def __init__(
        self,
        model: str = "best",
        *,
        space: SpaceLike = DEFAULT_SPACE,
        seed: int = 0,
        wordnet: bool = True,
        **settings: Any,
    ) -> None:
        """`wordnet` says whether WordNet may serve as background knowledge. `settings` are the model's own."""
        self.spec = Spec(
            self.kind, model, name_of_space(space), settings=settings, seed=seed, wordnet=wordnet
        )
        self.name, self.is_fitted = model, False

    def __repr__(self) -> str:
        settings = "".join(f", {name}={value!r}" for name, value in self.spec.settings.items())
        return f"{type(self).__name__}({self.spec.model!r}, seed={self.spec.seed}{settings})"

    def _fit(self, data: File, candidates: File | None = None) -> Self:
        task = name_of(data)
        # The files are held as they are now, so that changing one later does not change the model.
        source = open_dataset(task).source
        spec = self.spec.but(
            data=name_of(source) if source else task,
            candidates=None if candidates is None else open_source(candidates).reference,
            holdout="none",
            archive=None,
        )
        ready_model(spec.as_dict())
        self.spec, self.is_fitted = spec, True
        return self

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a zip file with the weights, the settings and the training data. The space is only named."""
        if not self.is_fitted:
            raise InputError(f"{self!r} has not been fitted. Call its fit() first.")
        files = {} if is_placed(self.spec) else training.train(self.spec).files
        spec = self.spec.but(archive=None)
        details = {"key": training.plan(spec).key, "spec": spec.as_dict()}
        write_file(check_target(Path(path), spec.space), archives.pack(self.name, details, files))

    @classmethod
    def load(cls, saved: str | os.PathLike[str], space: SpaceLike | None = None) -> Self:
        """From a file that `save` or Download run wrote, or a saved run's name or reference.

        Give the `space` again if it was a Python object, or its file has moved.
        """
        name, spec = saved_run(saved, space)
        if spec.kind != cls.kind:
            raise InputError(f"“{name}” is a {spec.kind}. Load it with {spec.kind.capitalize()}.load.")
        loaded = cls(spec.model)
        loaded.name, loaded.spec, loaded.is_fitted = name, spec, True
        return loaded


class Predictor(Estimator):
    """A model that ranks a term's hypernyms.

    >>> model = Predictor("rerank").fit("assets/samples/shop.txt")
    >>> model.predict("Blueberries")[0].hypernyms[0].term
    'Fruit'
    """

    kind = "predictor"

    def fit(self, data: File = WORDNET, candidates: File | None = None) -> Self:
        """Learn from all of a list of pairs, a taxonomy or a task. `candidates` are the allowed answers."""
        return self._fit(data, candidates)

    def predict(self, terms: Terms, definition: str = "", k: int = 10) -> Rows[Prediction]:
        """As the function `predict`."""
        return predict(terms, definition, k, self)


class Classifier(Estimator):
    """A model that says whether one term is a kind of another.

    >>> model = Classifier("svm", c=0.1).fit("assets/samples/pairs.csv")
    >>> model.predict([("robin", "bird")])[0].is_hypernym
    True
    """

    kind = "classifier"

    def fit(self, data: File = WORDNET, labels: Iterable[Any] | None = None) -> Self:
        """Learn from all of a list of pairs, a taxonomy or a task. `labels` are for pairs that have no such column."""
        return self._fit(data if labels is None else _labelled(data, list(labels)))

    def predict(self, pairs: File) -> Rows[ScoredPair]:
        """As the function `classify`."""
        return classify(pairs, self)


def _labelled(data: File, labels: list[Any]) -> list[dict[str, Any]]:
    rows = table_or_rows(data)
    pairs = read_pairs(rows)[0] if isinstance(rows, Source) else as_pairs(rows)
    if len(pairs) != len(labels):
        raise InputError(f"There are {len(pairs):,} whole pairs, but {len(labels):,} labels.")
    return [
        {"hyponym": x, "hypernym": y, "label": label} for (x, y), label in zip(pairs, labels, strict=True)
    ]
