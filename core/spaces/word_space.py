"""A space with a fixed vocabulary, read from a vector file once and mapped from the cache afterwards."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from ..files import cache, limits
from ..files.errors import InputError
from ..files.words import spaced
from .index import Index
from .search import unit
from .space import Space, Vocabulary, map_vectors

Block = tuple[list[str], np.ndarray]  # Some tokens and their vectors.


class WordSpace(Space):
    def __init__(self, name: str, fingerprint: str, read: Callable[[], Iterator[Block]]) -> None:
        folder = cache.entry("space", fingerprint, lambda folder: _store(name, read(), folder))
        stored = json.loads((folder / "space.json").read_bytes())
        self.name, self.fingerprint, self.dimension = name, fingerprint, stored["dimension"]
        self.notes = [f"{name}: {note}" for note in stored["notes"]]
        index = Index(map_vectors(folder, self.dimension), fingerprint)
        self._vocabulary = Vocabulary(stored["words"], index, np.load(folder / "lengths.npy"))

    @property
    def vocabulary(self) -> Vocabulary:
        return self._vocabulary

    def knows(self, terms: Sequence[str]) -> np.ndarray:
        return self.vocabulary.rows(terms) >= 0

    def embed(self, terms: Sequence[str]) -> np.ndarray:
        rows = self.vocabulary.rows(terms)
        return self.vocabulary.vectors(rows) * (rows >= 0)[:, None]

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        """A text that is no word of the space is the mean of its words."""
        vectors = self.embed(texts)
        for at in np.flatnonzero(~vectors.any(axis=1)).tolist():
            vectors[at] = self.embed(re.findall(r"[^\W_]+", texts[at])).sum(axis=0)
        return unit(vectors)


def _store(name: str, blocks: Iterator[Block], folder: Path) -> None:
    words: dict[str, None] = {}
    lengths, repeated, zeros, dimension = [], 0, 0, 0
    with (folder / "vectors.f32").open("wb") as file:
        for tokens, vectors in blocks:
            length = np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float64)).astype(np.float32)
            keep = length > 0
            zeros += int((~keep).sum())
            for at in np.flatnonzero(keep).tolist():
                if (word := spaced(tokens[at])) in words:
                    keep[at], repeated = False, repeated + 1
                words[word] = None
            limits.check(len(words) + repeated + zeros, limits.WORDS, "words in a space", name)
            file.write(np.ascontiguousarray(vectors[keep] / length[keep, None]).data)
            lengths.append(length[keep])
            dimension = vectors.shape[1]
    if not words:
        raise InputError("the file holds no vectors, or only zeros", name)
    counts = {
        "repeated tokens left out (the first of each is kept)": repeated,
        "zero vectors left out": zeros,
    }
    notes = [f"{count:,} {what}." for what, count in counts.items() if count]
    np.save(folder / "lengths.npy", np.concatenate(lengths))
    (folder / "space.json").write_text(
        json.dumps({"dimension": dimension, "notes": notes, "words": list(words)})
    )
