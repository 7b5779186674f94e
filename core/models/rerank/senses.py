"""A vector for each concept that tells a word's senses apart, made from vectors that are there already.

Embedding every definition of WordNet would take longer than all the rest of the first run, and gain little.
"""

from functools import cache as once
from typing import Any

import numpy as np

from ...files import cache
from ...spaces import Index
from ...spaces.search import unit
from ...spaces.space import cached_index
from ...taxonomy import Taxonomy
from . import lexical

VERSION = 1


def sense_vectors(taxonomy: Taxonomy, terms: list[str], term_vectors: Index) -> np.ndarray:
    """The mean of each concept's names, plus that of the terms in its definition, weighted by their rarity."""

    @once
    def bags() -> tuple[Any, Any]:
        rows = {lexical.phrase(term): row for row, term in reversed(list(enumerate(terms)))}
        names = _bags([list(map(lexical.phrase, names)) for names in taxonomy.names], rows, len(terms))
        words = _bags([_content_words(definition) for definition in taxonomy.definitions], rows, len(terms))
        rarity = np.log((len(taxonomy) + 1) / (words.sum(axis=0) + 1), dtype=np.float32)
        return names, (words * rarity).tocsr()

    def vectors(part: slice) -> np.ndarray:
        names, words = (unit(bag[part] @ term_vectors.vectors) for bag in bags())
        return unit(names + words)

    fingerprint = cache.digest(VERSION, taxonomy.fingerprint, term_vectors.fingerprint)
    shape = len(taxonomy), term_vectors.vectors.shape[1]
    return cached_index(fingerprint, shape, vectors, "Describing senses").vectors


def _content_words(text: str) -> list[str]:
    return [word for word in lexical.words_of(text) if len(word) > 2 and word not in lexical.SMALL_WORDS]


def _bags(texts: list[list[str]], rows: dict[str, int], terms: int) -> Any:
    """A sparse matrix of texts × terms."""
    from scipy.sparse import csr_array

    lists = [sorted({rows[phrase] for phrase in phrases if phrase in rows}) for phrases in texts]
    columns = np.array([row for found in lists for row in found], int)
    starts = np.cumsum([0, *map(len, lists)])
    return csr_array((np.ones(len(columns), np.float32), columns, starts), (len(texts), terms))
