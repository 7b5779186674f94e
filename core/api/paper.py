"""The paper's three tables, computed here and set beside the published figures."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ..datasets import open_dataset
from ..evaluation import published
from ..evaluation.metrics import metrics
from ..files import progress
from ..files.errors import MissingError
from ..runs import testing
from ..runs.spec import Spec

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


def reproduce(
    spaces: str | Path | Sequence[str] = "glove-50", tables: Sequence[int] = (1, 2, 3)
) -> Iterator[dict[str, Any]]:
    """Yield each row as it is finished: a report as from `evaluate`, with its `table` and the `published` metrics.

    Given several spaces, cross-validation chooses one for each classifier; the other tables use the first.
    """
    names = [str(spaces)] if isinstance(spaces, str | Path) else list(spaces)
    for table in sorted(tables):
        tasks, models, splits = ROWS[table]
        for task in filter(_available, tasks):
            for model in models:
                specs = [
                    Spec("classifier" if table == 1 else "predictor", model, space, task) for space in names
                ]
                spec = max(specs, key=_cross_validated) if table == 1 else specs[0]
                for report in testing.reports(spec, splits, controls=table == 1):
                    figures = published.FIGURES.get((table, task, model, report["split"]), {})
                    yield {"table": table, **report, "published": figures}


def _available(task: str) -> bool:
    try:
        open_dataset(task)
    except MissingError as error:
        progress.note(f"{task} is left out. {error}")
        return False
    return True


def _cross_validated(spec: Spec) -> float:
    return metrics(testing.outcome(spec, "kfold")).get("accuracy", 0)


def with_published(table: int, rows: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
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
