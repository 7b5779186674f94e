"""Models side by side, on the same pairs."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from ..datasets import WORDNET, open_dataset
from ..datasets.catalogue import NEW_WORDS
from ..evaluation import breakdowns
from ..evaluation.metrics import confusion, curve, metrics, paired
from ..evaluation.outcomes import Outcome, in_common
from ..files.errors import InputError
from ..files.source import File
from ..models import MODELS, Kind
from ..models.ranks import MISS
from ..runs import reporting, scorers, testing
from ..runs.spec import Spec
from ..runs.testing import Contender
from ..spaces import DEFAULT_SPACE, SpaceLike, open_space
from ..spaces.word_space import WordSpace
from .evaluating import Models, Setup, set_up
from .reports import Report
from .results import Line, Record, Rows

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

TRAITS = {"depth": "depth in WordNet", "frequency": "occurrences in SemCor", "senses": "number of senses"}


class Comparison(Rows[Report]):
    """A report for each model, and the ways in which they differ."""

    def __init__(self, reports: Iterable[Report], outcomes: Mapping[str, Outcome]) -> None:
        super().__init__(reports)
        self.outcomes = dict(outcomes)
        first = next(iter(outcomes.values()))
        self.pairs, self.is_scored, self.metric = first.pairs, first.is_scored, self[0].headline
        self._gaps = {
            (one, other): paired(outcomes[one], outcomes[other]) for one, other in combinations(outcomes, 2)
        }

    def figure(self) -> "Figure":
        """Each model's main metric, with its 95% interval."""
        from ..figures.scores import intervals

        values, bounds = ([report[part][self.metric] for report in self] for part in ("metrics", "intervals"))
        return intervals(list(self.outcomes), values, bounds, self.metric)

    def differences(self, metric: str = "") -> Rows[Record]:
        """For every two models, the paired bootstrap. A difference is `significant` when its interval leaves out 0."""
        if (metric := metric or self.metric) not in self[0].metrics:
            raise InputError(f"“{metric}” is no metric here. There are {', '.join(self[0].metrics)}.")
        rows: Rows[Record] = Rows()
        for (one, other), gaps in self._gaps.items():
            gap = gaps[metric]
            figures = {name: round(value, 4) for name, value in gap._asdict().items()}
            rows.append(Record(model=other, minus=one, **figures, significant=gap.low > 0 or gap.high < 0))
        return rows

    def disagreements(self) -> Rows[Record]:
        """The pairs that one model gets right and another does not. A predictor is right within ten answers."""
        right = np.array([outcome.right for outcome in self.outcomes.values()])

        def record(row: int) -> Record:
            shown = Record(hyponym=self.pairs.hyponyms[row], hypernym=self.pairs.hypernyms[row])
            if self.is_scored:
                shown["label"] = float(self.pairs.labels[row])
            for (name, outcome), is_right in zip(self.outcomes.items(), right[:, row].tolist(), strict=True):
                if self.is_scored:
                    shown |= {
                        name: round(float(outcome.columns["score"][row]), 4),
                        f"{name}: right": is_right,
                    }
                else:
                    rank = int(outcome.columns["first_hit"][row])
                    shown[f"{name}: says"] = str(outcome.columns["answer"][row])
                    shown[f"{name}: first right"] = rank if rank < MISS else None
            return shown

        return Rows(map(record, np.flatnonzero(right.any(axis=0) & ~right.all(axis=0)).tolist()))

    def breakdown(self, trait: str = "depth") -> Rows[Record]:
        """Accuracy or MRR for groups of pairs, by the hyponym's `depth`, `frequency` or `senses` in WordNet."""
        if trait not in TRAITS:
            raise InputError(f"“{trait}” is no trait. The traits are {', '.join(TRAITS)}.")
        return Rows(
            Record(
                {trait: group, "pairs": len(rows)}
                | {
                    name: round(metrics(outcome[rows])[self._plain_metric], 4)
                    for name, outcome in self.outcomes.items()
                }
            )
            for group, rows in breakdowns.groups(self.pairs, trait).items()
        )

    def breakdown_figure(self, trait: str = "depth") -> "Figure":
        from ..figures.scores import grouped_bars

        groups = self.breakdown(trait)
        series = {name: {group[trait]: group[name] for group in groups} for name in self.outcomes}
        return grouped_bars(series, TRAITS[trait], self._plain_metric)

    def curves(self) -> Rows[Record]:
        """Precision against recall for classifiers, and hit@k against k for predictors."""
        return Rows(
            Record({"model": name, **dict(zip(self._curve_axes, point, strict=True))})
            for name, outcome in self.outcomes.items()
            for point in np.transpose(curve(outcome)).tolist()
        )

    def curves_figure(self) -> "Figure":
        from ..figures.scores import lines

        return lines({name: curve(outcome) for name, outcome in self.outcomes.items()}, *self._curve_axes)

    def confusions(self) -> Rows[Record]:
        cells = ["true negatives", "false positives", "false negatives", "true positives"]
        return Rows(
            Record({"model": name, **dict(zip(cells, confusion(outcome).ravel().tolist(), strict=True))})
            for name, outcome in self.outcomes.items()
        )

    def confusion_figure(self, model: str) -> "Figure":
        from ..figures.scores import confusion_matrix

        return confusion_matrix(confusion(self.outcomes[model]))

    @property
    def _plain_metric(self) -> str:
        """One that any group of pairs has."""
        return "accuracy" if self.is_scored else "mrr"

    @property
    def _curve_axes(self) -> tuple[str, str]:
        return ("recall", "precision") if self.is_scored else ("k", "hit@k")


def compare(
    task: File,
    models: Models | None = None,
    *,
    scores: str | Iterable[str] = (),
    space: SpaceLike = DEFAULT_SPACE,
    split: str = "",
    train: File | None = None,
    candidates: File | None = None,
    seed: int = 0,
    wordnet: bool = True,
) -> Comparison:
    """Models of one kind on the same pairs and, for predictors, with the same candidate answers.

    The arguments are those of `evaluate`. The split is `kfold` where the task has it, and otherwise `test`.

    >>> result = compare("assets/samples/pairs.csv", ["majority", "svm"])
    >>> result.differences()[0].significant
    True
    """
    setup = set_up(task, models, scores, space, train, candidates, wordnet, seed)
    return _side_by_side(
        setup, split or ("kfold" if "kfold" in setup.splits(setup.contenders[0].spec.kind) else "test")
    )


def is_transfer(data: str) -> bool:
    """Whether this data only tests models, which then come trained on WordNet."""
    return data == NEW_WORDS or open_dataset(data).test_only


def choices_for(data: str, kind: Kind) -> tuple[list[str], list[str]]:
    """The splits that a comparison on this data can use, and the columns of scores that can take part."""
    dataset = open_dataset(data)
    columns = scorers.score_columns(dataset) if kind == "classifier" else []
    return testing.splits_of(dataset, kind, is_transfer(data)), columns


def compare_runs(data: str, runs: Iterable[tuple[str, Mapping[str, Any] | str]], split: str) -> Comparison:
    """As `compare`, with arguments that a job can take: each run has a name, and a spec or a column of scores."""
    dataset = open_dataset(data)

    def contender(name: str, run: Mapping[str, Any] | str) -> Contender:
        if isinstance(run, str):
            return Contender(
                name, Spec("classifier", "hypernym-only", data=data), scorer=scorers.of_column(dataset, run)
            )
        return Contender(name, Spec(**run))

    return _side_by_side(
        Setup(dataset, [contender(*run) for run in runs], is_transfer(data)), split, controls=False
    )


def _side_by_side(setup: Setup, split: str, controls: bool = True) -> Comparison:
    """Without `controls`, only the one that needs no further training is run."""
    if len({one.spec.kind for one in setup.contenders}) > 1:
        raise InputError("Models can be compared only if all are predictors, or all are classifiers.")
    among = _spaces_to_share([one.spec for one in setup.contenders if not one.scorer])
    contenders = [one._replace(spec=one.spec.but(among=among)) for one in setup.contenders]
    parts = [setup.part(one, split) for one in contenders]
    outcomes = in_common(list(map(testing.outcome, contenders, parts)))
    if not len(outcomes[0].pairs):
        raise InputError("This split has no pair that every model can score.")
    reports = []
    for contender, part, outcome in zip(contenders, parts, outcomes, strict=True):
        reports.append(Report(reporting.report(contender, part, outcome, controls)))
        if not controls:
            reports[-1]["controls"] = reporting.swapped_control(contender, part)
    return Comparison(reports, {one.name: outcome for one, outcome in zip(contenders, outcomes, strict=True)})


def _spaces_to_share(specs: Sequence[Spec]) -> list[str]:
    """The spaces whose common words all the runs are held to. None are, if the runs have the same answers anyway."""
    spaces = sorted({spec.space for spec in specs})
    # `rerank` answers with concepts and the others with any word of a vector file, unless both are held to a list.
    uneven = any(
        MODELS[spec.kind][spec.model].reads_taxonomy and isinstance(open_space(spec.space), WordSpace)
        for spec in specs
    )
    return spaces if len(spaces) > 1 or uneven else []


def hypernymy_scores(spaces: Sequence[str]) -> list[Line]:
    """How well two linear models find hypernymy in each space, on the words of WordNet that all of them know."""
    predicted, classified = (
        compare_runs(
            WORDNET, [(space, {"kind": kind, "model": model, "space": space}) for space in spaces], "test"
        )
        for kind, model in (("predictor", "offset"), ("classifier", "svm"))
    )
    return [
        {
            "space": one.space,
            "pairs": one.n,
            "hit@10": round(one.metrics["hit@10"], 3),
            "mrr": round(one.metrics["mrr"], 3),
            "accuracy": round(other.metrics["accuracy"], 3),
        }
        for one, other in zip(predicted, classified, strict=True)
    ]
