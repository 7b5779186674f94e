"""A list of (hyponym, hypernym) pairs, held as columns."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np

from ..files.words import key


@dataclass(frozen=True, eq=False)
class Pairs:
    hyponyms: np.ndarray
    hypernyms: np.ndarray
    labels: np.ndarray  # 1 for true and 0 for false, a grade between them, or NaN for none.
    splits: np.ndarray  # "train", "dev", "test", or "" where the list does not say.
    definitions: np.ndarray  # Of the hyponyms.

    @classmethod
    def of(
        cls,
        hyponyms: Sequence[str],
        hypernyms: Sequence[str],
        labels: Sequence[float] | np.ndarray | float = 1.0,
        splits: Sequence[str] | str = "",
        definitions: Sequence[str] | str = "",
    ) -> "Pairs":
        def column(values: Any, kind: type = object) -> np.ndarray:
            return np.broadcast_to(np.array(values, kind), len(hyponyms))

        return cls(
            column(hyponyms), column(hypernyms), column(labels, float), column(splits), column(definitions)
        )

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[Any]]) -> "Pairs":
        """From tuples that hold the arguments of `of`, in order."""
        return cls.of(*(list(zip(*rows, strict=True)) or [(), ()]))

    def __len__(self) -> int:
        return len(self.hyponyms)

    def __iter__(self) -> Iterator[tuple[str, str]]:
        return zip(self.hyponyms, self.hypernyms, strict=True)

    def __getitem__(self, rows: np.ndarray | slice) -> "Pairs":
        return Pairs(*(getattr(self, column.name)[rows] for column in fields(self)))

    @property
    def turned(self) -> "Pairs":
        """Each pair the other way round."""
        return replace(self, hyponyms=self.hypernyms, hypernyms=self.hyponyms)

    @property
    def true(self) -> "Pairs":
        return self[self.labels >= 0.5]

    @property
    def graded(self) -> bool:
        return bool(((self.labels > 0) & (self.labels < 1)).any())

    @cached_property
    def terms(self) -> tuple[list[str], np.ndarray, np.ndarray]:
        """The distinct terms, and where among them each pair's hyponym and hypernym are."""
        seen: dict[str, int] = {}
        first, second = (
            np.fromiter((seen.setdefault(term, len(seen)) for term in column), np.int64, len(self))
            for column in (self.hyponyms, self.hypernyms)
        )
        return list(seen), first, second

    @cached_property
    def keys(self) -> tuple[np.ndarray, np.ndarray]:
        """The hyponyms and the hypernyms, in the form under which they are compared."""
        terms, first, second = self.terms
        keys = np.array([key(term) for term in terms], object)
        return keys[first], keys[second]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(map(key, self.terms[0]))
