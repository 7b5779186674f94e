"""The paper's three tables, computed here and set beside the published figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..datasets import open_dataset
from ..evaluation import published
from ..evaluation.metrics import metrics
from ..files import progress
from ..files.errors import InputError, MissingError
from ..runs.spec import Spec
from ..runs.testing import Contender, Part, outcome
from ..spaces import name_of_space
from .evaluating import reports, setup_of
from .reports import Report
from .results import Line, Rows

TABLES = {
    1: "Classifying pairs: accuracy",
    2: "Predicting hypernyms: paper_p@k",
    3: "Predicting hypernyms of words with one sense: paper_p@k",
}
# Each table's tasks, models and splits.
ROWS = {
    1: (
        list(published.CLASSIFICATION),
        ["majority", "svm", "mlp1", "mlp2", "hypernym-only"],
        ["kfold", "dev", "test"],
    ),
    2: (
        ["wordnet-pairs"],
        ["random", "constant", *published.PREDICTION, "negsample"],
        ["train", "dev", "test"],
    ),
    3: (["wordnet-monosemous"], ["constant", *published.MONOSEMOUS], ["test"]),
}


class PaperRow(Report):
    table: int
    published: dict[str, float]  # The paper's own metrics.

    def lines(self) -> list[Line]:
        return [{"table": self.table, **side_by_side(self)}]


def reproduce(
    spaces: str | Path | Sequence[str] = "glove-50", tables: Sequence[int] = (1, 2, 3)
) -> Rows[PaperRow]:
    """The rows of the paper's tables: each a report as from `evaluate`, with its `table` and the `published` metrics.

    Given several spaces, cross-validation chooses one for each classifier; the other tables use the first.

    >>> reproduce("glove-50", tables=[1]).to_frame()  # doctest: +SKIP
    """
    return Rows(each_row(spaces, tables))


def each_row(spaces: str | Path | Sequence[str], tables: Sequence[int] = (1, 2, 3)) -> Iterator[PaperRow]:
    if unknown := set(tables) - TABLES.keys():
        raise InputError(f"The paper has the tables 1, 2 and 3, not {unknown.pop()!r}.")
    several = isinstance(spaces, list | tuple) and all(isinstance(space, str | Path) for space in spaces)
    names = list(map(name_of_space, spaces if several else [spaces]))  # type: ignore[arg-type]
    for table in sorted(tables):
        tasks, models, splits = ROWS[table]
        for task in filter(_available, tasks):
            for model in models:
                specs = [
                    Spec("classifier" if table == 1 else "predictor", model, space, task) for space in names
                ]
                spec = max(specs, key=_cross_validated) if table == 1 else specs[0]
                for report in reports(setup_of(spec), splits, controls=table == 1):
                    figures = published.FIGURES.get((table, task, model, report.split), {})
                    yield PaperRow(table=table, **report, published=figures)


def _available(task: str) -> bool:
    try:
        open_dataset(task)
    except MissingError as error:
        progress.note(f"{task} is left out. {error}")
        return False
    return True


def _cross_validated(spec: Spec) -> float:
    return metrics(outcome(Contender(spec.model, spec), Part(open_dataset(spec.data), "kfold"))).get(
        "accuracy", 0
    )


def with_published(table: int, rows: Sequence[Line]) -> list[dict[str, Any]]:
    """A table's finished rows, followed by the published figures of those that are still to come."""
    done = [row for row in rows if row["table"] == table]
    named = {(row["task"], row["model"], row["split"]) for row in done}
    waiting = [
        {"table": table, "task": task, "model": model, "split": split, "published": figures}
        for (number, task, model, split), figures in published.FIGURES.items()
        if number == table and (task, model, split) not in named
    ]
    return list(map(side_by_side, done + waiting))


def side_by_side(row: dict[str, Any]) -> dict[str, Any]:
    """A row of a table as people read it: per cent, ours and then the paper's."""
    ours = row.get("metrics", {})
    names = {"task": row["task"]} if row["table"] == 1 else {}
    shown: dict[str, Any] = names | {"model": row["model"], "split": row["split"], "n": row.get("n")}
    for name in ("accuracy",) if row["table"] == 1 else published.DEPTHS:
        shown |= {
            name: _per_cent(ours.get(name)),
            f"published {name.removeprefix('paper_p')}": _per_cent(row["published"].get(name)),
        }
    if row["table"] == 1:
        shown["swapped pairs"] = _per_cent(row.get("controls", {}).get("swapped", {}).get("accuracy"))
    else:
        shown |= {name: _per_cent(ours.get(name)) for name in ("p@1", "p@10", "p@40")}
    return shown


def _per_cent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)
