"""What a column's values look like."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Literal, TypeVar

T = TypeVar("T")
Shape = Literal["empty", "number", "truth", "split", "address", "list", "path", "code", "sentence", "name"]
WORDY: tuple[Shape, ...] = ("name", "sentence")

TRUE = re.compile(r"true|t|yes|y|pos(itive)?|hyper(nymy?)?|is[-_ ]?a|hyp-\d|wahr|vrai", re.I)
FALSE = re.compile(
    r"false|f|no|n|neg(ative)?|none|other|no-rel|unrelated|random(-[nvj])?|coord|co-?hyp(o|onym)?|sibling"
    r"|mero(nym)?|holo(nym)?|part[-_ ]?of|attri|event|syn(onym)?|ant(onym)?|r-?hyper|r-hyp-\d|hypo(nym)?|falsch|faux",
    re.I,
)
_PATTERNS: dict[Shape, re.Pattern[str]] = {
    "number": re.compile(r"[(\[]?[+-]?[$€£]?\.?\d[\d.,:/ -]*(e[+-]?\d+|[%)\]])?"),
    "truth": re.compile(f"{TRUE.pattern}|{FALSE.pattern}", re.I),
    "split": re.compile(r"train(ing)?|test(ing)?|dev(elopment)?|val(id|idation)?|trial", re.I),
    "address": re.compile(r"(<?[a-z][\w+.-]*://|urn:|/\w+/).*", re.I | re.S),
    "list": re.compile(r'(\[\s*["{\]]|\{\s*["}]).*', re.S),
    "path": re.compile(r"[^<>]+ > .*", re.S),
    "code": re.compile(r"[A-Za-z]{0,3}[-_ ]?\d[\w.:/-]*|[A-Z]\w*[:_-]\d[\w.-]*|(?=.*\d)[\da-f-]{16,}"),
    "sentence": re.compile(r"(an?|the) \S+ .*|(\S+\s+){7}.*", re.S | re.I),
}


def shape(text: str) -> Shape:
    if not text:
        return "empty"
    return next((name for name, pattern in _PATTERNS.items() if pattern.fullmatch(text[:400])), "name")


def column_shape(values: Iterable[str]) -> Shape:
    """The shape of most filled cells. Only a column of nothing but truth values or splits counts as one."""
    counts: Counter[Shape] = Counter(shape(value) for value in values if value)
    if not counts:
        return "empty"
    commonest, count = counts.most_common(1)[0]
    if commonest in ("truth", "split") and count < 0.7 * counts.total():
        return "name"
    if commonest == "number" and count < 0.7 * counts.total():
        return "code" if counts["code"] + count >= 0.7 * counts.total() else "name"
    return commonest


def spread(items: Sequence[T], most: int = 300) -> Sequence[T]:
    """A sample from the whole length."""
    return items[:: len(items) // most + 1]
