"""Spaces that a Python caller gives as objects: words with their vectors, or a function from texts to vectors."""

import hashlib
import os
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np

from ..files import cache, limits, progress
from ..files.errors import InputError
from ..files.tables.shapes import spread
from ..taxonomy import wordnet_nouns
from .search import unit
from .space import Space, Vocabulary
from .word_space import Block, WordSpace

Embed = Callable[[list[str]], Any]
# A name or a path; (words, array); a dict or a DataFrame from words to vectors; KeyedVectors; or a function.
SpaceLike = str | os.PathLike[str] | tuple[Any, Any] | Mapping[str, Any] | Embed | Any
PREFIX = "memory:"
_spaces: dict[str, Space] = {}


class FunctionSpace(Space):
    """Each text is asked for once. Zeros or NaN mean that the function has no vector for it."""

    def __init__(self, function: Embed, fingerprint: str) -> None:
        self.function, self.fingerprint = function, fingerprint
        self.name = getattr(function, "__name__", type(function).__name__)
        self._vectors: dict[str, np.ndarray] = {}

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return self.vocabulary_of(list(wordnet_nouns().senses))

    def knows(self, terms: Sequence[str]) -> np.ndarray:
        return np.count_nonzero(self.embed(terms), axis=1) > 0

    def embed(self, terms: Sequence[str]) -> np.ndarray:
        new = [term for term in dict.fromkeys(terms) if term not in self._vectors]
        for part in progress.batches(len(new), 2048, "Embedding"):
            vectors = self._ask(new[part])
            self._vectors |= zip(new[part], vectors, strict=True)
            self.dimension = vectors.shape[1]
        rows = [self._vectors[term] for term in terms]
        return np.array(rows, np.float32).reshape(len(terms), self.dimension)

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        return unit(self.embed(texts))

    def sample(self, size: int) -> dict[str, list[float]]:
        """Some of the texts that it has been asked for, with their vectors."""
        return {text: self._vectors[text].tolist() for text in spread(list(self._vectors), size)}

    def agrees_with(self, sample: Mapping[str, list[float]]) -> bool:
        if not sample:
            return True
        now, before = self._ask(list(sample)), np.array(list(sample.values()))
        return now.shape == before.shape and np.allclose(now, before, atol=1e-4 * np.abs(before).max())

    def _ask(self, texts: list[str]) -> np.ndarray:
        vectors = _as_matrix(self.function(texts), len(texts), "texts")
        return np.where(np.isfinite(vectors).all(axis=1, keepdims=True), vectors, np.float32(0))


def name_of_space(space: SpaceLike) -> str:
    """Text that `open_space` takes for this space, as long as the process lives."""
    if isinstance(space, str | os.PathLike):
        return os.fspath(space)
    if callable(function := getattr(space, "encode", space)):  # A SentenceTransformer has this method.
        return hold(_of_function(function))
    return hold(_of_vectors(*_words_and_vectors(space)))


def hold(space: Space) -> str:
    _spaces[PREFIX + space.fingerprint] = space
    return PREFIX + space.fingerprint


def held(name: str) -> Space:
    if name not in _spaces:
        raise InputError("Its space was given as a Python object. Give that again, as `space`.")
    return _spaces[name]


def _of_function(function: Embed) -> Space:
    """A function has no contents to hash, so its results are kept only while it gives the same vectors."""
    for earlier in reversed(_spaces.values()):
        if isinstance(earlier, FunctionSpace) and earlier.function == function:
            if earlier.agrees_with(earlier.sample(100)):
                return earlier
            break
    return FunctionSpace(function, secrets.token_hex(12))


def _words_and_vectors(space: Any) -> tuple[Any, Any]:
    if hasattr(space, "index_to_key"):  # gensim's KeyedVectors
        return space.index_to_key, space.vectors
    if hasattr(space, "columns"):
        return space.index, space.to_numpy()
    if isinstance(space, Mapping):
        return space.keys(), list(space.values())
    if isinstance(space, tuple | list) and len(space) == 2 and not isinstance(space[0], str):
        return space[0], space[1]
    raise InputError(
        "A space must be a name, a path, (words, array), KeyedVectors, or a function from texts to vectors, "
        f"not {type(space).__name__}."
    )


def _of_vectors(given_words: Any, given_vectors: Any) -> Space:
    words = list(given_words)
    for word in words:
        if not isinstance(word, str):
            raise InputError(f"The words of a space must be text, not {word!r}.")
    vectors = _as_matrix(given_vectors, len(words), "words")
    if not (finite := np.isfinite(vectors).all(axis=1)).all():
        raise InputError(f"The vector of “{words[finite.argmin()]}” holds NaN or infinity.")
    fingerprint = cache.digest("\0".join(words), hashlib.sha256(vectors.data).hexdigest())

    def blocks() -> Iterator[Block]:
        for part in progress.batches(len(words), 50_000, "Reading the vectors"):
            yield words[part], vectors[part]

    return _spaces.get(PREFIX + fingerprint) or WordSpace("your vectors", fingerprint, blocks)


def _as_matrix(vectors: Any, count: int, what: str) -> np.ndarray:
    try:
        matrix = np.ascontiguousarray(vectors, np.float32)
    except (TypeError, ValueError) as error:
        raise InputError(f"The vectors must be rows of numbers, all of one length ({error}).") from error
    if matrix.ndim != 2 or len(matrix) != count or not matrix.size:
        raise InputError(f"{count:,} {what} need as many rows of numbers, not the shape {matrix.shape}.")
    limits.check(matrix.shape[1], limits.DIMENSIONS, "dimensions")
    return matrix
