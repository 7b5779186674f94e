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
DEPTHS = ("paper_p@1", "paper_p@10", "paper_p@40")


def reproduce(
    spaces: str | Path | Sequence[str] = "glove-50", tables: Sequence[int] = (1, 2, 3)
) -> Iterator[dict[str, Any]]:
    """Yield each row as it is finished: a report as from `evaluate`, with its `table` and the `published` metrics.

    Given several spaces, cross-validation chooses one for each classifier; the other tables use the first.
    """
    names = [str(spaces)] if isinstance(spaces, str | Path) else list(spaces)
    with_controls = {"random": {}, "constant": {}, **published.PREDICTION, "negsample": {}}
    monosemous = {model: {"test": figures} for model, figures in published.MONOSEMOUS.items()}
    for table in sorted(tables):
        if table == 1:
            yield from _classification(names)
        elif table == 2:
            yield from _prediction(2, "wordnet-pairs", with_controls, ["train", "dev", "test"], names[0])
        else:
            yield from _prediction(
                3, "wordnet-monosemous", {"constant": {}, **monosemous}, ["test"], names[0]
            )


def _classification(spaces: list[str]) -> Iterator[dict[str, Any]]:
    splits = ["kfold", "dev", "test"]
    for task, rows in published.CLASSIFICATION.items():
        try:
            open_dataset(task)
        except MissingError as error:
            progress.note(f"{task} is left out. {error}")
            continue
        for model, figures in {**rows, "hypernym-only": (None,) * 3}.items():
            specs = [Spec("classifier", model, space, task) for space in spaces]
            spec = max(specs, key=lambda spec: metrics(testing.outcome(spec, "kfold")).get("accuracy", 0))
            for report in testing.reports(spec, splits):
                figure = figures[splits.index(report["split"])]
                yield {
                    "table": 1,
                    **report,
                    "published": {"accuracy": round(figure / 100, 4)} if figure else {},
                }


def _prediction(
    table: int, task: str, models: dict[str, Any], splits: list[str], space: str
) -> Iterator[dict[str, Any]]:
    for model, figures in models.items():
        for report in testing.reports(Spec("predictor", model, space, task), splits, controls=False):
            known = zip(DEPTHS, figures.get(report["split"], ()), strict=False)
            yield {
                "table": table,
                **report,
                "published": {name: round(figure / 100, 4) for name, figure in known},
            }


def side_by_side(row: dict[str, Any]) -> dict[str, Any]:
    """A row of a table as people read it: per cent, ours and then the paper's."""
    names = {"task": row["task"]} if row["table"] == 1 else {}
    shown: dict[str, Any] = names | {"model": row["model"], "split": row["split"], "n": row["n"]}
    for name in ("accuracy",) if row["table"] == 1 else DEPTHS:
        shown |= {
            name: _per_cent(row["metrics"].get(name)),
            f"published {name.removeprefix('paper_p')}": _per_cent(row["published"].get(name)),
        }
    if row["table"] == 1:
        shown["swapped pairs"] = _per_cent(row["controls"]["swapped"].get("accuracy"))
    else:
        shown |= {name: _per_cent(row["metrics"].get(name)) for name in ("p@1", "p@10", "p@40")}
    return shown


def _per_cent(share: float | None) -> float | None:
    return None if share is None else round(100 * share, 2)
