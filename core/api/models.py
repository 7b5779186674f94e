"""From what a caller gives as a model to the spec of a run."""

import os
from pathlib import Path
from typing import Any, Protocol

from ..datasets import WORDNET
from ..files.errors import InputError
from ..files.saved import Item, Shelf, is_saved, open_item
from ..files.source import File, name_of, open_source
from ..models import MODELS, Kind
from ..runs.archives import Archived, is_current, unpack
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE, SpaceLike, name_of_space


class ModelObject(Protocol):
    """A `Predictor` or a `Classifier`."""

    name: str
    spec: Spec
    is_fitted: bool


# A model's name; a saved run's reference or name; a file that `save` or Download run wrote; or an object.
ModelLike = str | os.PathLike[str] | ModelObject


def kinds_of(name: object) -> list[Kind]:
    return [kind for kind, models in MODELS.items() if isinstance(name, str) and name in models]


def saved_run(model: str | os.PathLike[str], space: SpaceLike | None = None) -> Archived:
    """A run that was saved on the Train page, or as a file."""
    text = os.fspath(model)
    if item := _on_shelf(text):
        spec = Spec.saved(item.details["spec"])
        spec = spec if space is None else spec.but(space=name_of_space(space))
        is_current(item.name, spec, item.details)
        return Archived(item.name, spec)
    if not Path(text).expanduser().is_file():
        names = dict.fromkeys(name for models in MODELS.values() for name in models)
        raise InputError(f"“{text}” is no model, saved run or file. The models are {', '.join(names)}.")
    return unpack(open_source(text), space)


def _on_shelf(text: str) -> Item | None:
    items = (
        [open_item(text)] if is_saved(text) else [item for item in Shelf().items("run") if item.name == text]
    )
    if len(items) > 1:
        raise InputError(
            f"Several runs are named “{text}”. Give one of {', '.join(one.reference for one in items)}."
        )
    if items and items[0].kind != "run":
        raise InputError(f"“{items[0].name}” is a saved {items[0].kind}, not a run.")
    return next(iter(items), None)


def trained(model: Any, space: str) -> Archived:
    """A saved run, or an object that has been fitted. A `space` other than the default is where its own lies now."""
    if isinstance(model, str | os.PathLike):
        return saved_run(model, None if space == DEFAULT_SPACE else space)
    if not hasattr(model, "is_fitted"):
        raise InputError(f"A model must be a name, a saved run, a Predictor or a Classifier, not {model!r}.")
    if not model.is_fitted:
        raise InputError(f"{model!r} has not been fitted. Call its fit() first.")
    return Archived(model.name, model.spec)


def spec_for(
    kind: Kind,
    model: ModelLike,
    space: SpaceLike,
    train: File | None,
    wordnet: bool,
    candidates: File | None = None,
) -> Spec:
    """The run that answers with these arguments of `predict` or `classify`."""
    if kinds_of(model):
        data = WORDNET if train is None else name_of(train)
        spec = Spec(kind, str(model), name_of_space(space), data, wordnet=wordnet)
    else:
        name, spec = trained(model, name_of_space(space))
        if spec.kind != kind:
            raise InputError(f"“{name}” is a {spec.kind}, and this needs a {kind}.")
        if train is not None:
            raise InputError(f"“{name}” has been trained already, so it takes no training data.")
    return spec if candidates is None else spec.but(candidates=name_of(candidates))
