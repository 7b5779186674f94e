"""Train once, then load."""

import json
import shutil
from collections import OrderedDict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from threading import Lock
from typing import Any

import numpy as np
from safetensors.numpy import load_file, save_file

from ..datasets import Dataset, Pairs
from ..datasets.lists import Query
from ..files import cache, progress
from ..files.folders import ASSETS
from ..files.saved import Item, Shelf
from ..models import Model, create
from ..spaces import Space
from ..taxonomy import Taxonomy
from .lesson import Lesson
from .spec import Spec

WEIGHTS, HISTORY = "weights.safetensors", "history.json"
SHIPPED = ASSETS / "weights"
IN_MEMORY = 12
_loaded: OrderedDict[str, "Run"] = OrderedDict()
_lock = Lock()


@dataclass(frozen=True)
class Run:
    key: str
    lesson: Lesson
    model: Any
    folder: Path

    @property
    def spec(self) -> Spec:
        return self.lesson.spec

    @property
    def space(self) -> Space:
        return self.lesson.space

    @property
    def dataset(self) -> Dataset:
        return self.lesson.dataset

    @property
    def taxonomy(self) -> Taxonomy:
        return self.lesson.taxonomy

    @cached_property
    def warm(self) -> "Run":
        """The run, once it has answered a query and so has every index that it needs."""
        word = next(iter(self.lesson.taxonomy.senses))
        if self.lesson.spec.kind == "predictor":
            self.model.rank([Query(word)], 1)
            _ = self.lesson.answers.index.forest
        else:
            self.model.score(Pairs.of([word], [word]))
        return self

    @property
    def history(self) -> list[dict[str, Any]]:
        return json.loads((self.folder / HISTORY).read_bytes())


def train(spec: Spec) -> Run:
    """The run for this spec: from memory, the cache, shipped or saved weights, or by training."""
    lesson, model = _untrained(spec)
    key = lesson.key(model)

    def build(folder: Path) -> None:
        if kept := _kept(key):
            for file in (WEIGHTS, HISTORY):
                shutil.copyfile(kept / file, folder / file)
            return
        with progress.recording() as events:
            model.fit(lesson)
        save_file(
            {name: np.ascontiguousarray(value) for name, value in model.weights.items()}, folder / WEIGHTS
        )
        (folder / HISTORY).write_text(json.dumps([event["epoch"] for event in events if "epoch" in event]))

    folder = cache.entry("run", key, build)
    handle = cache.digest(key, lesson.listing, spec.as_dict(), str(folder))
    with _lock:
        if handle not in _loaded:
            if len(_loaded) >= IN_MEMORY:  # The oldest goes, but a run under test before one that answers.
                del _loaded[min(_loaded, key=lambda old: _loaded[old].lesson.spec.holdout == "none")]
            _loaded[handle] = Run(key, lesson, model.fit(lesson, load_file(folder / WEIGHTS)), folder)
        _loaded.move_to_end(handle)
        return _loaded[handle]


def is_outdated(saved: Item) -> bool:
    """Whether a saved run's spec now stands for other weights, because its model or a file has changed."""
    lesson, model = _untrained(Spec(**saved.details["spec"]))
    return lesson.key(model) != saved.details["key"]


def _untrained(spec: Spec) -> tuple[Lesson, Model]:
    return Lesson(spec, lambda other: train(other).model), create(spec.kind, spec.model, spec.settings)


def _kept(key: str) -> Path | None:
    """Weights that kindof ships, or that the user saved with a run."""
    saved = (item.folder for item in Shelf().items("run") if item.details["key"] == key)
    return next((folder for folder in [SHIPPED / key, *saved] if (folder / WEIGHTS).is_file()), None)


def shipped_history() -> list[dict[str, Any]]:
    """The learning curves of the predictor that kindof ships."""
    return max((json.loads(file.read_bytes()) for file in SHIPPED.glob(f"*/{HISTORY}")), key=len, default=[])
