"""A word, its chain, and the point that each model predicts for it, on their two main axes."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from plotly.graph_objects import Figure

from ..evaluation.geometry import project
from ..figures import geometry
from ..models import MODELS
from ..models.predictors import PointPredictor
from ..runs.spec import Spec
from ..runs.training import train
from ..spaces import Space, open_space
from .predicting import Prediction
from .results import Line
from .terms import Spellings


class WordMap(NamedTuple):
    figure: Figure
    lines: list[Line]


def word_map(chain: Sequence[str], predictions: Mapping[Spec, Prediction]) -> WordMap | None:
    """`chain` runs from the word upwards, and the runs share a space. None if that space lacks the word."""
    space = open_space(next(iter(predictions)).space)
    word = Spellings(space, chain[:1])[chain[0]]
    if not space.knows([word])[0]:
        return None
    words = [word, *(above for above in chain[1:] if space.knows([above])[0])]
    points = [_point(space, word, spec, prediction) for spec, prediction in predictions.items()]
    projection = project(np.vstack([space.embed(words), *points]))
    models = [spec.model for spec in predictions]
    names = [*words, *(f"predicted by {model}" for model in models)]
    lines = [
        {"point": name, "PC1": x, "PC2": y}
        for name, (x, y, _) in zip(names, projection.coordinates.tolist(), strict=True)
    ]
    return WordMap(geometry.word_map(projection, words, models), lines)


def _point(space: Space, word: str, spec: Spec, prediction: Prediction) -> np.ndarray:
    """A model that ranks concepts has no point of its own, so it gets the weighted mean of its answers."""
    if issubclass(MODELS["predictor"][spec.model], PointPredictor):
        return train(spec).model.points([word])[0]
    weights = np.array([answer.score for answer in prediction.hypernyms]) ** 2 + 1e-9
    return weights @ space.embed([answer.term for answer in prediction.hypernyms]) / max(weights.sum(), 1e-9)
