"""Every model, by name. A line here puts a model on every page and in every command."""

from collections.abc import Mapping
from dataclasses import Field, fields
from typing import Any

from ..files.errors import InputError
from . import classifiers, predictors
from .base import Answer, Classifier, Kind, Model, Predictor
from .best.classifier import BestClassifier
from .best.predictor import BestPredictor
from .rerank.classifier import RerankClassifier
from .rerank.predictor import RerankPredictor

__all__ = ["MODELS", "Answer", "Classifier", "Kind", "Model", "Predictor", "create", "settings_of"]


def _deep(model: type[Model], depth: int) -> type[Model]:
    return type(model.__name__, (model,), {"depth": depth, "about": f"{model.about}, {depth} deep"})


MODELS: dict[Kind, dict[str, type[Model]]] = {
    "predictor": {
        "best": BestPredictor,
        "rerank": RerankPredictor,
        "random": predictors.Random,
        "constant": predictors.Constant,
        "nn": predictors.NearestNeighbour,
        "offset": predictors.Offset,
        "affine": predictors.Affine,
        **{f"ffnn{depth}": _deep(predictors.FeedForward, depth) for depth in (1, 2, 3, 4)},
        **{f"ffnn{depth}-proto": _deep(predictors.WithPrototype, depth) for depth in (1, 2, 3)},
        "negsample": predictors.NegativeSampling,
    },
    "classifier": {
        "best": BestClassifier,
        "rerank": RerankClassifier,
        "majority": classifiers.Majority,
        "hypernym-only": classifiers.HypernymOnly,
        "svm": classifiers.Svm,
        **{f"mlp{depth}": _deep(classifiers.Perceptron, depth) for depth in (1, 2)},
    },
}


def settings_of(model: type[Model] | Model) -> dict[str, Field[Any]]:
    return {field.name: field for field in fields(model) if field.metadata}


def create(kind: Kind, name: str, settings: Mapping[str, Any] = {}) -> Model:
    """An untrained model. Settings may be given as text, and are checked."""
    if name not in MODELS[kind]:
        raise InputError(f"“{name}” is no {kind}. The {kind}s are {', '.join(MODELS[kind])}.")
    offered = settings_of(MODELS[kind][name])
    if unknown := settings.keys() - offered.keys():
        raise InputError(f"{name} has no setting “{min(unknown)}”. It has {', '.join(offered) or 'none'}.")
    return MODELS[kind][name](**{key: _checked(offered[key], value) for key, value in settings.items()})


def _checked(field: Field[Any], given: Any) -> Any:
    choices, within = field.metadata["choices"], field.metadata["within"]
    wanted = (
        f"one of {', '.join(map(str, choices))}"
        if choices
        else f"a number from {within[0]:g} to {within[1]:g}"
    )
    default: Any = field.default
    try:
        value = type(default)(given)
    except (TypeError, ValueError):
        value = None
    if isinstance(given, float) and value != given:  # 2.5 epochs are not 2.
        value = None
    if value is None or not (value in choices if choices else within[0] <= value <= within[1]):
        raise InputError(f"The setting {field.name} must be {wanted}, not “{given}”.")
    return value
