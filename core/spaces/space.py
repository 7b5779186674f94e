"""What every space offers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from pathlib import Path

import numpy as np

from ..files import cache, progress
from ..files.words import key, spaced
from .index import Index
from .search import unit

Match = tuple[str, float]


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Words that a search can return."""

    words: list[str]
    index: Index
    lengths: np.ndarray  # The index holds directions; a word's own vector is its direction times its length.

    def row(self, term: str) -> int:
        """The word's row, as typed or in another case. -1 if there is none."""
        row = self._rows.get(spaced(term))
        return self._folded.get(key(term), -1) if row is None else row

    def rows(self, terms: Iterable[str]) -> np.ndarray:
        return np.fromiter(map(self.row, terms), np.int64)

    def vectors(self, rows: np.ndarray | slice) -> np.ndarray:
        return self.index.vectors[rows] * self.lengths[rows, None]

    def nearest(
        self, points: np.ndarray, k: int, apart: Sequence[set[str]], exact: bool
    ) -> list[list[Match]]:
        """The k words nearest to each point by cosine, except those whose key is `apart`. None for a zero point."""
        found: list[list[Match]] = [[] for _ in points]
        wanting, spare = np.flatnonzero(points.any(axis=1)).tolist(), 3
        while wanting:
            rows, cosines = self.index.search(unit(points[wanting]), k + spare, exact)
            for at, near, scores in zip(wanting, rows.tolist(), cosines.tolist(), strict=True):
                matches = zip(map(self.words.__getitem__, near), scores, strict=True)
                found[at] = [match for match in matches if key(match[0]) not in apart[at]][:k]
            wanting = [at for at in wanting if len(found[at]) < k and k + spare < len(self.words)]
            spare *= 8
        return found

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))

    @cached_property
    def _folded(self) -> dict[str, int]:
        folded = {key(word): row for row, word in reversed(list(enumerate(self.words))) if not word.islower()}
        return self._rows if not folded else folded | self._rows


class Space(ABC):
    name: str
    fingerprint: str
    dimension: int = 0
    notes: Sequence[str] = ()

    @property
    @abstractmethod
    def vocabulary(self) -> Vocabulary: ...

    @abstractmethod
    def knows(self, terms: Sequence[str]) -> np.ndarray:
        """Whether each term has a vector."""

    @abstractmethod
    def embed(self, terms: Sequence[str]) -> np.ndarray:
        """A vector for each term; zeros for one that the space lacks."""

    @abstractmethod
    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """A unit vector for each phrase or sentence; zeros if the space has none of its words."""

    def index(self, texts: Sequence[str]) -> Index:
        """An index of these texts. Large ones are cached, and mapped from disk."""
        fingerprint = cache.digest(self.fingerprint, "\0".join(texts))
        if len(texts) < 500:
            return Index(self.embed_texts(texts), fingerprint)

        shape, doing = (len(texts), self.dimension), f"Embedding {len(texts):,} texts"
        return cached_index(fingerprint, shape, lambda part: self.embed_texts(texts[part]), doing)

    def vocabulary_of(self, terms: Sequence[str]) -> Vocabulary:
        """These terms, spelled as given, as the words to search. Those without a vector are left out."""
        spellings = {key(term): term for term in reversed(terms)}
        distinct = list(reversed(spellings.values()))
        words = list(compress(distinct, self.knows(distinct)))
        return Vocabulary(words, self.index(words), self._lengths(words))

    def _lengths(self, words: Sequence[str]) -> np.ndarray:
        return np.linalg.norm(self.embed(words), axis=1)


def cached_index(
    fingerprint: str, shape: tuple[int, int], rows: Callable[[slice], np.ndarray], doing: str
) -> Index:
    """An index whose rows are worked out once, a batch at a time, and then mapped from disk."""

    def build(folder: Path) -> None:
        with (folder / "vectors.f32").open("wb") as file:
            file.writelines(rows(part).data for part in progress.batches(shape[0], 4096, doing))

    return Index(map_vectors(cache.entry("vectors", fingerprint, build), shape[1]), fingerprint)


def map_vectors(folder: Path, dimension: int) -> np.ndarray:
    return np.asarray(np.memmap(folder / "vectors.f32", np.float32, "r")).reshape(-1, dimension)
