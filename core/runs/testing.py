"""Testing a run on the parts that it was not trained on."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets import Dataset, Pairs, open_dataset
from ..datasets.negatives import follows, swapped
from ..evaluation.metrics import intervals, metrics
from ..evaluation.outcomes import Outcome, pooled, ranked
from ..evaluation.splits import FOLDS, PARTS
from ..files import cache, progress
from ..files.errors import InputError
from ..files.words import stable_share
from ..models import MODELS
from ..spaces import open_space
from ..taxonomy import wordnet
from .data import RunData
from .spec import Spec
from .training import Run, train

TRAIN_TERMS = 3_000  # The training part is scored on a sample of this many hyponyms.
CONTROLS = {"predictor": "constant", "classifier": "hypernym-only"}


def splits_of(spec: Spec) -> list[str]:
    """The splits that this data offers this kind of model."""
    dataset = open_dataset(spec.data)
    folded = spec.kind == "classifier" and dataset.labelled and not (dataset.pairs.splits != "").any()
    return ["kfold"] * folded + list(PARTS)


def outcome(spec: Spec, split: str, swap: bool = False) -> Outcome:
    """A model's results on one split. With `swap`, on its true pairs against the same with swapped hypernyms."""
    if split == "kfold":
        return pooled([_part(spec.but(holdout=f"fold-{fold}"), "test", swap) for fold in range(FOLDS)])
    return _part(spec.but(holdout="test"), split, swap)


def _part(spec: Spec, part: str, swap: bool) -> Outcome:
    run = train(spec)
    data = run.data

    def pairs() -> Pairs:
        found = getattr(data.parts, part)
        if part == "train":
            hyponyms = set(
                sorted(set(found.keys[0]), key=lambda word: stable_share(word, "sample"))[:TRAIN_TERMS]
            )
            found = found[np.array([word in hyponyms for word in found.keys[0]], bool)]
        if swap:
            return swapped(data.covered(found.true, everywhere=True), is_true(data))
        return data.as_examples(found, data.dataset.taxonomy)

    return tested(run, (part, swap), pairs, lambda: data.dataset.pairs.true)


def is_true(data: RunData) -> Callable[[str, str], bool]:
    """A swapped pair counts as false unless the data, or WordNet, says that it is true."""
    tests = [follows(data.dataset.taxonomy), follows(wordnet())]
    return lambda hyponym, hypernym: any(test(hyponym, hypernym) for test in tests)


def tested(run: Run, name: object, pairs: Callable[[], Pairs], truth: Callable[[], Pairs]) -> Outcome:
    """The run's outcome on some pairs, cached under their `name`."""

    def build(folder: Path) -> None:
        offered = pairs()
        known = run.data.covered(offered, everywhere=True)
        if run.data.spec.kind == "classifier":
            columns = {"score": run.model.score(known)}
        else:
            columns = ranked(run.model, known, truth()) if len(known) else {}
        (folder / "outcome.json").write_text(Outcome(known, columns, len(offered)).to_json())

    folder = cache.entry("outcome", (run.key, run.data.listing, name), build)
    return Outcome.from_json((folder / "outcome.json").read_bytes())


def summary(result: Outcome) -> dict[str, Any]:
    return {
        "n": len(result.pairs),
        "coverage": len(result.pairs) / max(result.offered, 1),
        "metrics": metrics(result),
        "intervals": intervals(result) if len(result.pairs) else {},
    }


def reports(spec: Spec, splits: list[str] | None = None, controls: bool = True) -> list[dict[str, Any]]:
    """A report for each split: scores, intervals, coverage and controls."""
    found, dataset = [], open_dataset(spec.data)
    offered = splits_of(spec)
    for split in splits or offered:
        if split not in offered:
            raise InputError(
                f"{spec.model} has no {split} split on {dataset.name}, only {', '.join(offered)}."
            )
        progress.step(f"Testing {spec.model} on {split}")
        try:
            result = outcome(spec, split)
        except InputError as error:
            if split != "kfold" or splits:
                raise
            progress.note(
                f"Cross-validation is left out, because too few pairs share no word with a fold. {error}."
            )
            continue
        if not len(result.pairs):
            progress.note(
                f"The {split} part of {dataset.name} has no pair that the space knows, so it is left out."
            )
            continue
        found.append(
            _names(spec, dataset, split)
            | summary(result)
            | ({"controls": _controls(spec, split)} if controls else {})
        )
    return found


def transfer_outcome(spec: Spec, dataset: Dataset) -> Outcome:
    """The results of a model that learned from its own data, on the whole of another dataset."""
    pairs = dataset.pairs if spec.kind == "classifier" else dataset.pairs.true
    return tested(train(spec), dataset.fingerprint, lambda: pairs, lambda: dataset.pairs.true)


def transfer_report(spec: Spec, dataset: Dataset) -> dict[str, Any]:
    learned = {"trained_on": open_dataset(spec.data).name}
    return _names(spec, dataset, "test") | summary(transfer_outcome(spec, dataset)) | learned


def _names(spec: Spec, dataset: Dataset, split: str) -> dict[str, Any]:
    names = {"task": dataset.name, "model": spec.model, "space": open_space(spec.space).name, "split": split}
    if MODELS[spec.kind][spec.model].reads_taxonomy and not (learned := open_dataset(spec.data)).is_wordnet:
        consulted = "without this task's words" if learned.hides_its_words else "whole"
        names["wordnet"] = consulted if spec.wordnet else "not used"
    return names


def _controls(spec: Spec, split: str) -> dict[str, dict[str, float]]:
    name = CONTROLS[spec.kind]
    controls = {name: metrics(outcome(spec.but(model=name, settings={}), split))}
    if spec.kind == "classifier":
        controls["swapped"] = metrics(outcome(spec, split, swap=True))
    return controls
