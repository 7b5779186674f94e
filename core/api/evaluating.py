"""Testing models on a task or a file."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from ..datasets import WORDNET, Dataset, open_dataset
from ..evaluation.metrics import paired
from ..evaluation.outcomes import Outcome, in_common
from ..files import progress
from ..files.errors import InputError
from ..files.source import File, name_of
from ..models import Kind
from ..runs import reporting, scorers, testing
from ..runs.scorers import ScoreFunction
from ..runs.spec import Spec
from ..runs.testing import Contender, Part
from ..spaces import DEFAULT_SPACE, SpaceLike, name_of_space
from .models import ModelLike, kinds_of, trained
from .reports import Report
from .results import Rows

AnyModel = ModelLike | ScoreFunction
Models = AnyModel | Iterable[AnyModel] | Mapping[str, AnyModel]


def evaluate(
    task: File,
    models: Models | None = None,
    space: SpaceLike = DEFAULT_SPACE,
    splits: str | Sequence[str] = (),
    train: File | None = None,
    settings: Mapping[str, Any] = {},
    seed: int = 0,
    wordnet: bool = True,
    *,
    candidates: File | None = None,
    scores: str | Iterable[str] = (),
) -> Rows[Report]:
    """A report for each model and split of a task or a file: metrics, intervals, controls, and what was seen before.

    A model is a name (`best` by default), a saved run, a `Predictor` or `Classifier`, or a function from a list of
    (hyponym, hypernym) to their scores; a dict gives them names. `scores` are columns of the file to test as models.
    With `train`, the models learn from that instead, and are tested on the whole of the task.

    >>> def overlap(pairs):
    ...     return [len(set(x) & set(y)) for x, y in pairs]
    >>> [(row.model, row.n) for row in evaluate("assets/samples/pairs.csv", [overlap, "svm"], splits="kfold")]
    [('overlap', 240), ('svm', 240)]
    """
    setup = set_up(task, models, scores, space, train, candidates, wordnet, seed, settings)
    return Rows(reports(setup, [splits] if isinstance(splits, str) else splits))


class Setup(NamedTuple):
    dataset: Dataset
    contenders: list[Contender]
    transfer: bool = False  # No model learns from the dataset.

    def splits(self, kind: Kind) -> list[str]:
        offered = testing.splits_of(self.dataset, kind, self.transfer)
        # A model that is tested as it is cannot be trained again for each fold.
        return [
            split for split in offered if split != "kfold" or not any(one.fitted for one in self.contenders)
        ]

    def part(self, contender: Contender, split: str) -> Part:
        if split not in (offered := self.splits(contender.spec.kind)):
            raise InputError(
                f"{contender.name} has no {split} split on {self.dataset.name}, only {', '.join(offered)}."
            )
        return Part(
            self.dataset,
            split,
            self.transfer,
            discovery=contender.spec.candidates is not None or self.dataset.is_semeval,
        )


def set_up(
    task: File,
    models: Models | None,
    scores: str | Iterable[str],
    space: SpaceLike,
    train: File | None,
    candidates: File | None,
    wordnet: bool,
    seed: int,
    settings: Mapping[str, Any] = {},
) -> Setup:
    """The arguments are those of `evaluate`."""
    tested_on, columns = name_of(task), [scores] if isinstance(scores, str) else list(scores)
    dataset = open_dataset(tested_on)
    given = _with_names(([] if columns else "best") if models is None else models)
    if not given and not columns:
        raise InputError("Give at least one model.")
    default_data = WORDNET if dataset.test_only else tested_on
    shared: dict[str, Any] = {
        "data": default_data if train is None else name_of(train),
        "candidates": None if candidates is None else name_of(candidates),
    }
    control = Spec("classifier", "hypernym-only", name_of_space(space), seed=seed, wordnet=wordnet, **shared)
    is_scoring = dataset.labelled or bool(columns) or any(callable(model) for _, model in given)

    def contender(name: str, model: Any) -> Contender:
        if callable(model):
            name = name or getattr(model, "__name__", "<lambda>").replace("<lambda>", "your model")
            return Contender(name, control, scorer=scorers.of_function(model, name))
        if kinds := kinds_of(model):
            kind: Kind = kinds[0] if len(kinds) == 1 else "classifier" if is_scoring else "predictor"
            return Contender(name or model, control.but(kind=kind, model=model, settings=dict(settings)))
        if not getattr(model, "is_fitted", True):
            return Contender(name or model.name, model.spec.but(**shared))
        saved_name, spec = trained(model, control.space)
        return Contender(
            name or saved_name, spec.but(candidates=control.candidates or spec.candidates), fitted=True
        )

    contenders = [contender(*named) for named in given]
    contenders += [
        Contender(column, control, scorer=scorers.of_column(dataset, column)) for column in columns
    ]
    come_trained = all(
        one.fitted and open_dataset(one.spec.data).fingerprint != dataset.fingerprint for one in contenders
    )
    return Setup(dataset, _told_apart(contenders), train is not None or dataset.test_only or come_trained)


def _with_names(models: Models) -> list[tuple[str, Any]]:
    if isinstance(models, Mapping):
        return [(str(name), model) for name, model in models.items()]
    if isinstance(models, str | os.PathLike) or callable(models) or not isinstance(models, Iterable):
        return [("", models)]
    return [("", model) for model in models]


def _told_apart(contenders: list[Contender]) -> list[Contender]:
    """A name that comes again gets a number."""
    names = [one.name for one in contenders]
    repeats = [names[:at].count(name) for at, name in enumerate(names)]
    return [
        one._replace(name=f"{one.name} {earlier + 1}") if earlier else one
        for one, earlier in zip(contenders, repeats, strict=True)
    ]


def reports(setup: Setup, splits: Sequence[str] = (), controls: bool = True) -> Iterator[Report]:
    """Each model after the first of its kind is also tested against that one."""
    firsts: dict[tuple[Kind, str], tuple[str, Outcome]] = {}
    for contender in setup.contenders:
        kind = contender.spec.kind
        for split in splits or (["test"] if setup.transfer else setup.splits(kind)):
            part = setup.part(contender, split)
            if result := _outcome(contender, part, asked_for=bool(splits)):
                report = Report(reporting.report(contender, part, result, controls))
                name, first = firsts.setdefault((kind, split), (contender.name, result))
                if first is not result:
                    gaps = paired(*in_common([first, result]))
                    report["paired"] = {
                        "against": name,
                        "metrics": {metric: gaps[metric]._asdict() for metric in gaps},
                    }
                yield report


def _outcome(contender: Contender, part: Part, asked_for: bool) -> Outcome | None:
    """None, with a note, for a split that has nothing to show."""
    progress.step(f"Testing {contender.name} on {part.split}")
    try:
        result = testing.outcome(contender, part)
    except InputError as error:
        if part.split != "kfold" or asked_for or contender.scorer:
            raise
        progress.note(
            f"Cross-validation is left out, because too few pairs share no word with a fold. {error}."
        )
        return None
    if not len(result.pairs):
        progress.note(f"{contender.name} can score no pair of the {part.split} part of {part.dataset.name}.")
        return None
    return result


def setup_of(spec: Spec) -> Setup:
    """A run on the splits of its own data."""
    return Setup(open_dataset(spec.data), [Contender(spec.model, spec)])
