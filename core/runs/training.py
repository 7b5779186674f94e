"""Train once, then load."""

import io
import json
import shutil
import zipfile
from collections import OrderedDict
from dataclasses import dataclass, fields
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any, NamedTuple

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from ..datasets import Dataset, Pairs
from ..datasets.lists import Query
from ..files import cache, progress
from ..files.folders import ASSETS
from ..files.saved import Item, Shelf
from ..files.source import open_source
from ..models import MODELS, Model, create, language
from ..models.base import Base
from ..spaces import Space
from ..taxonomy import Taxonomy
from .data import RunData
from .spec import Spec

WEIGHTS, HISTORY = "weights.safetensors", "history.json"
SHIPPED = ASSETS / "weights"
IN_MEMORY = 12
_loaded: OrderedDict[str, "Run"] = OrderedDict()
_lock = Lock()


@dataclass(frozen=True)
class Run:
    key: str
    data: RunData
    model: Any
    folder: Path

    @property
    def spec(self) -> Spec:
        return self.data.spec

    @property
    def space(self) -> Space:
        return self.data.space

    @property
    def dataset(self) -> Dataset:
        return self.data.dataset

    @property
    def taxonomy(self) -> Taxonomy:
        return self.data.taxonomy

    @cached_property
    def warm(self) -> "Run":
        """The run, once it has answered a query and so has every index that it needs."""
        word = next(iter(self.data.taxonomy.senses))
        if self.data.spec.kind == "predictor":
            self.model.rank([Query(word)], 1)
            _ = self.data.answers.index.forest
        else:
            self.model.score(Pairs.of([word], [word]))
        return self

    @property
    def files(self) -> dict[str, bytes]:
        return {file: (self.folder / file).read_bytes() for file in (WEIGHTS, HISTORY)}

    @property
    def history(self) -> list[dict[str, Any]]:
        return json.loads((self.folder / HISTORY).read_bytes())


class Plan(NamedTuple):
    """A run before it is trained."""

    data: RunData
    model: Model
    base: Spec | None  # Of the model that it builds on.
    key: str  # A hash of everything that the weights depend on, by content.


def plan(spec: Spec) -> Plan:
    data, model = RunData(spec), create(spec.kind, spec.model, spec.settings)
    base = _spec_of(wanted, data) if (wanted := model.builds_on(data)) else None
    settings = {field.name: getattr(model, field.name) for field in fields(model) if field.init}
    others: list[object] = [plan(base).key] if base else []
    if model.reads_taxonomy and not data.dataset.is_wordnet:
        others += [spec.wordnet, data.listing if spec.kind == "predictor" else []]
    if model.stand_in:
        others.append(language.fingerprint())
    recipe = [model.version, spec.kind, spec.model, settings, spec.seed, spec.holdout]
    if spec.archive:
        others.append(open_source(spec.archive).fingerprint)
    return Plan(data, model, base, cache.digest(recipe, data.fingerprints, others or False))


def _spec_of(base: Base, data: RunData) -> Spec:
    spec = data.spec
    if base.on_wordnet:
        unseen = spec.data if data.dataset.hides_its_words else None
        return Spec(base.kind, base.model, base.space or spec.space, settings=base.settings, unseen=unseen)
    among = spec.among if base.kind == spec.kind else ()
    return spec.but(kind=base.kind, model=base.model, settings=base.settings, among=among, archive=None)


def train(spec: Spec) -> Run:
    """The run for this spec: from memory, the cache, shipped or saved weights, or by training."""
    data, model, base_spec, key = plan(spec)
    if model.stand_in:
        language.fetch()
    base = train(base_spec).model if base_spec else None

    def build(folder: Path) -> None:
        if spec.archive:
            with zipfile.ZipFile(io.BytesIO(open_source(spec.archive).data)) as archive:
                archive.extractall(folder, [WEIGHTS, HISTORY])
            return
        if kept := _kept(key):
            for file in (WEIGHTS, HISTORY):
                shutil.copyfile(kept / file, folder / file)
            return
        with progress.recording() as events:
            model.fit(data, base=base)
        save_file(
            {name: np.ascontiguousarray(value) for name, value in model.weights.items()}, folder / WEIGHTS
        )
        (folder / HISTORY).write_text(json.dumps([event["epoch"] for event in events if "epoch" in event]))

    folder = cache.entry("run", key, build)
    handle = cache.digest(key, data.listing, spec.as_dict(), str(folder))
    with _lock:
        if handle not in _loaded:
            if len(_loaded) >= IN_MEMORY:  # The oldest goes, but a run under test before one that answers.
                del _loaded[min(_loaded, key=lambda old: _loaded[old].data.spec.holdout == "none")]
            _loaded[handle] = Run(key, data, model.fit(data, load_file(folder / WEIGHTS), base), folder)
        _loaded.move_to_end(handle)
        return _loaded[handle]


def answering(spec: Spec) -> Run:
    """The run that answers a user: the spec's own, or its stand-in's while the language model is missing.

    An evaluation calls `train` instead, which never puts one model in another's place.
    """
    return train(available(spec))


def available(spec: Spec) -> Spec:
    """The spec itself, or that of the model that answers in its place while the language model is missing."""
    stand_in = MODELS[spec.kind][spec.model].stand_in
    if stand_in and (reason := language.why_missing()):
        progress.note(f"{stand_in} answers in place of {spec.model}. {reason}")
        return spec.but(model=stand_in, archive=None)
    return spec


def is_outdated(saved: Item) -> bool:
    """Whether a saved run's spec now stands for other weights, because its model or a file has changed."""
    return plan(Spec.saved(saved.details["spec"])).key != saved.details.get("key")


def _kept(key: str) -> Path | None:
    """Weights that kindof ships, or that the user saved with a run."""
    saved = (item.folder for item in Shelf().items("run") if item.details.get("key") == key)
    return next(filter(_is_whole, [SHIPPED / key, *saved]), None)


def _is_whole(folder: Path) -> bool:
    try:
        json.loads((folder / HISTORY).read_bytes())
        return all(np.isfinite(values).all() for values in load_file(folder / WEIGHTS).values())
    except (OSError, ValueError, SafetensorError):
        return False


def shipped_history() -> list[dict[str, Any]]:
    """The learning curves of the `rerank` predictor that kindof ships."""
    histories = (json.loads(file.read_bytes()) for file in SHIPPED.glob(f"*/{HISTORY}"))
    return next((history for history in histories if history and "dev MRR" in history[0]), [])
