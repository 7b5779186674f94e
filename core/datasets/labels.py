"""What the label and split columns of a pair list may hold."""

import math
import re

import numpy as np

from ..files.errors import InputError
from ..files.tables import Table
from ..files.tables.shapes import FALSE, TRUE

SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": ""}
SPLITS |= dict.fromkeys(["dev", "development", "val", "valid", "validation", "trial"], "dev")
MOST_SHOWN = 30  # Distinct labels whose meaning is listed.
ASK = "Say which labels mean true, as in --true {}"


def is_label(text: str) -> bool:
    return value_of(text) is not None


def read_labels(table: Table) -> np.ndarray:
    """1 or 0, or grades scaled to lie between them. No column means all true, and an empty cell no label."""
    texts = table.column("label")
    distinct = [text for text in dict.fromkeys(texts) if text]
    if not distinct:
        return np.ones(len(table.rows))
    values = (
        _as_told(table, distinct) if table.layout.keys() & {"true", "false"} else _as_usual(table, distinct)
    )
    if len(values) <= MOST_SHOWN:
        table.labels = {text: _in_words(value) for text, value in values.items()}
    return np.array([values.get(text, math.nan) for text in texts], float)


def reversed_rows(table: Table) -> np.ndarray:
    """Where a list has all three labels 1, 0 and -1, the last marks a pair that is true the other way round."""
    texts = table.column("label")
    values = {text: value_of(text) for text in set(texts) if text}
    three_way = set(values.values()) == {-1, 0, 1} and not table.layout.keys() & {"true", "false"}
    return np.array([three_way and values.get(text) == -1 for text in texts], bool)


def _in_words(value: float) -> str:
    if math.isnan(value):
        return "no label"
    return {1.0: "true", 0.0: "false"}.get(value, f"grade {value:.2f}")


def _as_told(table: Table, distinct: list[str]) -> dict[str, float]:
    """With only the true labels given, the rest are false, and the other way round. With both, the rest are none."""
    true, false = table.layout.get("true"), table.layout.get("false")
    values = dict.fromkeys(distinct, math.nan if true and false else float(not true))
    for told, value in ((true, 1.0), (false, 0.0)):
        for label in told or ():
            same = [
                text
                for text in distinct
                if text.lower().removesuffix(".0") == label.lower().removesuffix(".0")
            ]
            if not same:
                raise InputError(
                    f"no row has the label “{label}”, only {', '.join(distinct[:12])}", table.file
                )
            values |= dict.fromkeys(same, value)
    return values


def _as_usual(table: Table, distinct: list[str]) -> dict[str, float]:
    def refusal(text: str, cause: str) -> InputError:
        return InputError(cause, table.file, table.rows[table.column("label").index(text)][0])

    values = {text: value for text in distinct if (value := value_of(text)) is not None}
    for text in distinct:
        if text not in values:
            usual = "1/0, true/false, yes/no, a number, or a relation such as hyper or coord"
            raise refusal(text, f"“{text}” is no label; use {usual}. Or s{ASK.format('NAME')[1:]}")
    odd = max(values, key=lambda text: abs(values[text]))
    rest = {value for value in values.values() if value != values[odd]}
    if re.fullmatch(r"-?9+(\.0)?", odd) and len(rest) > 1 and abs(values[odd]) > 3 * max(map(abs, rest)):
        table.notes.append(f"The label {odd} lies far from the others, so its rows count as having no label.")
        values = {text: value for text, value in values.items() if value in rest}
    numbers = set(values.values())
    if numbers <= {-1, 0, 1}:  # -1 marks a false or a reversed pair.
        values = {text: max(value, 0) for text, value in values.items()}
    elif len(numbers) == 2 and 0 not in numbers and all(map(float.is_integer, numbers)):
        first, second = sorted(numbers)
        raise refusal(
            odd, f"the labels are {first:g} and {second:g}; which means true? {ASK.format(f'{first:g}')}"
        )
    elif rest == {0, 1} and values.get(odd, 0) > 2:
        raise refusal(
            odd, f"the label {odd} stands among 0 and 1; what does it mean? {ASK.format('1 --false 0')}"
        )
    else:
        low, high = min(*numbers, 0), max(*numbers, 1)
        values = {text: (value - low) / (high - low) for text, value in values.items()}
    return {text: values.get(text, math.nan) for text in distinct}


def read_splits(table: Table) -> list[str]:
    texts = table.column("split")
    if all(text.isdigit() for text in set(texts)):  # Numbered folds are the user's own bookkeeping.
        table.columns.pop("split")
        return [""] * len(texts)
    for text in dict.fromkeys(texts):
        if text.lower() not in SPLITS:
            cause = f"“{text}” is no split; use train, dev or test"
            raise InputError(cause, table.file, table.rows[texts.index(text)][0])
    return [SPLITS[text.lower()] for text in texts]


def value_of(text: str) -> float | None:
    if re.fullmatch(r"[+-]?(\d{1,30}[.,]?\d*|\.\d+)(e[+-]?\d\d?)?", text.lower(), re.ASCII):
        return float(text.replace(",", "."))
    return 1.0 if TRUE.fullmatch(text) else 0.0 if FALSE.fullmatch(text) else None
