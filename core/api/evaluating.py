"""Testing models, alone or side by side."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple

from ..datasets import Dataset, open_dataset
from ..evaluation.metrics import Difference, metrics, paired
from ..evaluation.outcomes import Outcome
from ..files import progress
from ..files.errors import InputError
from ..files.saved import Shelf
from ..files.source import File, name_of
from ..models import MODELS, Kind
from ..runs import testing, training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE, open_space
from ..spaces.word_space import WordSpace


def evaluate(
    task: File,
    models: str | Iterable[str] = "best",
    space: str | Path = DEFAULT_SPACE,
    splits: Sequence[str] = (),
    train: File | None = None,
    settings: Mapping[str, Any] = {},
    seed: int = 0,
    wordnet: bool = True,
) -> list[dict[str, Any]]:
    """A report for each model and split of a task or a file: metrics, intervals, coverage and controls.

    With `train`, the models learn from that instead, and are tested on the whole of the task.
    """
    return list(each_report(task, models, space, splits, train, settings, seed, wordnet))


def each_report(
    task: File,
    models: str | Iterable[str],
    space: str | Path,
    splits: Sequence[str],
    train: File | None,
    settings: Mapping[str, Any],
    seed: int,
    wordnet: bool,
) -> Iterator[dict[str, Any]]:
    tested_on = name_of(task)
    dataset, learned_from = open_dataset(tested_on), tested_on if train is None else name_of(train)
    specs = [
        Spec(
            kind_of(model, dataset),
            model,
            str(space),
            learned_from,
            settings=dict(settings),
            seed=seed,
            wordnet=wordnet,
        )
        for model in ([models] if isinstance(models, str) else models)
    ]
    for spec in specs:
        yield from (
            [testing.transfer_report(spec, dataset)]
            if train is not None
            else testing.reports(spec, [splits] if isinstance(splits, str) else list(splits))
        )


def kind_of(model: str, dataset: Dataset) -> Kind:
    """`best` and `rerank` classify a list that has false pairs, and predict on one that has none."""
    kinds = [kind for kind, models in MODELS.items() if model in models]
    if not kinds:
        names = dict.fromkeys(name for models in MODELS.values() for name in models)
        raise InputError(f"“{model}” is no model. The models are {', '.join(names)}.")
    return kinds[0] if len(kinds) == 1 else "classifier" if dataset.labelled else "predictor"


class Comparison(NamedTuple):
    outcomes: list[Outcome]
    reports: list[dict[str, Any]]
    differences: list[dict[str, Difference]]  # For every two runs, in the order of `itertools.combinations`.


def compare(specs: Sequence[Mapping[str, Any]], split: str, tested_on: str | None = None) -> Comparison:
    """Runs on the same items and, for predictors, with the same candidate answers.

    The items are a split of the data that they learned from, or else the whole of the data `tested_on`.
    """
    runs = [Spec(**spec) for spec in specs]
    if len({(run.kind, open_dataset(run.data).fingerprint) for run in runs}) > 1:
        raise InputError(
            "Runs can be compared only if they are of one kind and were trained on the same data."
        )
    spaces = sorted({run.space for run in runs})
    # `rerank` answers with concepts and the others with any word of a vector file, unless both are held to a list.
    uneven = any(
        MODELS[run.kind][run.model].reads_taxonomy and isinstance(open_space(run.space), WordSpace)
        for run in runs
    )
    among = spaces if len(spaces) > 1 or uneven else []
    runs = [run.but(among=among) for run in runs]
    if tested_on:
        outcomes = [testing.transfer_outcome(run, open_dataset(tested_on)) for run in runs]
    else:
        outcomes = [testing.outcome(run, split) for run in runs]
    reports = [testing.summary(outcome) for outcome in outcomes]
    for run, report in zip(runs, reports, strict=True):
        if run.kind == "classifier" and not tested_on:
            report["controls"] = {"swapped": metrics(testing.outcome(run, split, swap=True))}
    return Comparison(outcomes, reports, [paired(*two) for two in combinations(outcomes, 2)])


def hypernymy_scores(spaces: Sequence[str]) -> list[dict[str, Any]]:
    """How well two linear models find hypernymy in each space, on the words of WordNet that all of them know."""
    predicted, classified = (
        compare([{"kind": kind, "model": model, "space": space} for space in spaces], "test").reports
        for kind, model in (("predictor", "offset"), ("classifier", "svm"))
    )
    return [
        {"space": open_space(space).name, "pairs": one["n"]}
        | {
            name: round(value, 3)
            for name, value in (one["metrics"] | other["metrics"]).items()
            if name in ("mrr", "hit@10", "accuracy")
        }
        for space, one, other in zip(spaces, predicted, classified, strict=True)
    ]


def train_and_save(spec: Mapping[str, Any], name: str, folds: bool = False, guest: str = "") -> str:
    """Train on the training part, test on every part, and keep the run. Returns its reference."""
    wanted = Spec(**spec).but(holdout="test")
    with progress.recording() as events:
        run = training.train(wanted)
    for epoch in [] if any("epoch" in event for event in events) else run.history:
        progress.epoch(**epoch)  # It was trained before, so show the curve that it had.
    with progress.without_epochs():
        reports = testing.reports(
            wanted, [split for split in testing.splits_of(wanted) if folds or split != "kfold"]
        )
    files = {file: (run.folder / file).read_bytes() for file in (training.WEIGHTS, training.HISTORY)}
    details = json.loads(json.dumps({"key": run.key, "spec": wanted.as_dict(), "reports": reports}))
    notes = [_what_it_saw(wanted)]
    if folds and all(report["split"] != "kfold" for report in reports):
        notes.insert(0, f"Folds were left out, because {_why_no_folds(run.dataset)}.")
    return Shelf(guest).add("run", name, files, notes=notes, **details).reference


def _why_no_folds(dataset: Dataset) -> str:
    if not dataset.labelled:
        return "this data has no false pairs"
    if (dataset.pairs.splits != "").any():
        return "this data comes with its own split"
    return "too few pairs share no word with a fold"


def _what_it_saw(spec: Spec) -> str:
    dataset, model = open_dataset(spec.data), MODELS[spec.kind][spec.model]
    if not model.reads_taxonomy:
        return "This run saw only the training part and the space's vectors."
    if dataset.is_wordnet:
        seen = "WordNet, with the edges of the dev and test words taken out"
    elif not spec.wordnet:
        seen = "the training part, but not WordNet"
    elif dataset.hides_its_words:
        seen = "the training part, and WordNet without this data's words"
    else:
        seen = "the training part and all of WordNet, where it may find a test pair"
    caveat = " Its language model may know the test words too." if model.stand_in else ""
    return f"This run could see {seen}.{caveat}"
