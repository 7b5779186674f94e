"""What the label and split columns of a pair list may hold."""

import math
import re

import numpy as np

from ..files.errors import InputError
from ..files.table import Table

_TRUE = re.compile(r"true|t|yes|y|pos(itive)?|hyper(nymy?)?|is[-_ ]?a|hyp-\d|wahr|vrai")
_FALSE = re.compile(
    r"false|f|no|n|neg(ative)?|none|other|no-rel|unrelated|random(-[nvj])?|coord|co-?hyp(o|onym)?|sibling"
    r"|mero(nym)?|holo(nym)?|part[-_ ]?of|attri|event|syn(onym)?|ant(onym)?|r-?hyper|r-hyp-\d|hypo(nym)?|falsch|faux"
)
SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": ""}
SPLITS |= dict.fromkeys(["dev", "development", "val", "valid", "validation", "trial"], "dev")


def is_label(text: str) -> bool:
    return _value(text) is not None


def read_labels(table: Table) -> np.ndarray:
    """1 or 0, or grades scaled to lie between them. No column means all true, and an empty cell no label."""
    if "label" not in table.columns:
        return np.ones(len(table.rows))
    texts = table.column("label")
    values = {text: _value(text) if text else math.nan for text in dict.fromkeys(texts)}
    for text in (text for text, value in values.items() if value is None):
        cause = f"“{text}” is no label; use 1/0, true/false, yes/no, a number, or a relation such as hyper or coord"
        raise InputError(cause, table.file, table.rows[texts.index(text)][0])
    labels = np.array([values[text] for text in texts], float)
    given = labels[~np.isnan(labels)]
    if not len(given):
        return np.ones(len(labels))
    if np.isin(given, (-1, 0, 1)).all():  # -1 marks a false or a reversed pair.
        return np.maximum(labels, 0)
    low, high = min(given.min(), 0), max(given.max(), 1)
    return (labels - low) / (high - low)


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


def _value(text: str) -> float | None:
    text = text.lower()
    if re.fullmatch(r"[+-]?(\d{1,30}[.,]?\d*|\.\d+)(e[+-]?\d\d?)?", text, re.ASCII):
        return float(text.replace(",", "."))
    return 1.0 if _TRUE.fullmatch(text) else 0.0 if _FALSE.fullmatch(text) else None
