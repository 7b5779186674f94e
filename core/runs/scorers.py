"""A user's own model, which kindof tests but does not train: a function, or a column of scores in their file."""

import math
from collections import defaultdict
from collections.abc import Callable
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from ..datasets import Dataset, Pairs
from ..datasets.labels import value_of
from ..datasets.lists import read_pairs
from ..files.errors import InputError
from ..files.tables import Table

Pair = tuple[str, str]
ScoreFunction = Callable[[list[Pair]], Any]  # From a list of (hyponym, hypernym) to a number for each.


class Scorer(NamedTuple):
    score: Callable[[Pairs], np.ndarray]  # NaN for a pair that it has no score for.
    takes_any_pair: bool  # A column has scores for the rows of its file only.


def of_function(function: ScoreFunction, name: str) -> Scorer:
    """The function is asked about each pair once, however many splits and controls it is in."""
    known: dict[Pair, float] = {}

    def score(pairs: Pairs) -> np.ndarray:
        if new := [pair for pair in dict.fromkeys(pairs) if pair not in known]:
            known.update(zip(new, _checked(function(list(new)), len(new), name), strict=True))
        return np.array([known[pair] for pair in pairs], float)

    return Scorer(score, takes_any_pair=True)


def _checked(returned: Any, count: int, name: str) -> list[float]:
    try:
        scores = np.array(list(returned), float)
    except (TypeError, ValueError) as error:
        raise InputError(f"The model {name} must return a list of numbers ({error}).") from error
    if scores.shape not in ((count,), (count, 1)):
        raise InputError(
            f"The model {name} must return one score for each of {count:,} pairs, not {scores.shape}."
        )
    return scores.ravel().tolist()


def of_column(dataset: Dataset, column: str) -> Scorer:
    """By its header, or its number from 1. A pair that is listed several times gets the mean of its scores."""
    if not dataset.source or not dataset.labelled:
        raise InputError(
            "a column of scores needs a file of pairs with a column of labels, true and false", dataset.name
        )
    if dataset.protocol == "direction":
        cause = "a three-way task needs a score for each direction, and a column has one"
        raise InputError(f"{cause}. Make it a two-way task with --true 1, or give a function", dataset.name)
    pairs, table = read_pairs(dataset.source)
    listed = defaultdict(list)
    for pair, text, (line, _) in zip(pairs, table.values(_position(table, column)), table.rows, strict=True):
        if text.lower() not in ("", "nan", "na", "n/a"):
            if (value := value_of(text)) is None:
                raise InputError(f"“{text}” in the column “{column}” is no score", table.file, line)
            listed[pair].append(value)
    known = {pair: fmean(values) for pair, values in listed.items()}
    return Scorer(
        lambda asked: np.array([known.get(pair, math.nan) for pair in asked], float), takes_any_pair=False
    )


def _position(table: Table, column: str) -> int:
    if (at := table.position(column)) is None or at >= table.width:
        raise InputError(f"there is no column “{column}”, only {', '.join(table.names)}", table.file)
    if role := next((role for role, taken in table.columns.items() if taken == at), None):
        ask = f"Say which column that is, as in --column {role}=NAME"
        raise InputError(
            f"“{column}” is read as the {role}, so it cannot be the scores too. {ask}", table.file
        )
    return at


def score_columns(dataset: Dataset) -> list[str]:
    """The columns of a user's labelled list that could be a model's scores."""
    if not dataset.source or not dataset.labelled or dataset.protocol == "direction":
        return []
    table = read_pairs(dataset.source)[1]
    numbers = [
        at for at in table.free() if all(value_of(text) is not None for text in set(table.values(at)) if text)
    ]
    return [
        table.names[at] for at in numbers if at > table.columns["hyponym"] and table.shapes[at] != "empty"
    ]
