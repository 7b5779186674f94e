"""A taxonomy laid out in a space: its names, concepts and edges as matrices and indexes."""

import zlib
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
from safetensors.numpy import load_file, save_file

from ...files import cache
from ...files.words import key
from ...spaces import Index, Space
from ...spaces.search import unit
from ...taxonomy import Taxonomy
from . import cues
from .sparse import Votes, from_lists, masked, shares

VERSION = 1  # Of the cues, which are cached.
MOST_LEVELS = 20
WORD_IDS = 2**20


def described(name: str, definition: str) -> str:
    return f"{name}: {definition}" if definition else name


class Atlas:
    """Allowed answers that the taxonomy lacks follow its concepts, as concepts without edges."""

    def __init__(self, taxonomy: Taxonomy, space: Space, candidates: Sequence[str] | None) -> None:
        self.taxonomy, self.space = taxonomy, space
        self.listed = None if candidates is None else space.vocabulary_of(candidates)
        listed = [key(word) for word in self.listed.words] if self.listed else []
        labels = [key(names[0]) for names in taxonomy.names]
        self.rows = {term: row for row, term in enumerate(dict.fromkeys([*taxonomy.senses, *labels]))}
        self.names = space.index(list(self.rows))
        self.texts = space.index(list(map(described, labels, taxonomy.definitions)))

        self.extra_rows = np.array([row for row, term in enumerate(listed) if term not in self.rows], int)
        self.labels = labels + [listed[row] for row in self.extra_rows]
        self.size = len(self.labels)
        for term in self.labels[len(taxonomy) :]:
            self.rows[term] = len(self.rows)
        self.label_rows = np.array([self.rows[label] for label in self.labels])
        # A label that the taxonomy does not list among its senses means only the concepts that carry it.
        self.meanings = [taxonomy.senses.get(term) or [] for term in self.rows]
        for concept in np.flatnonzero(self.label_rows >= len(taxonomy.senses)).tolist():
            self.meanings[self.label_rows[concept]].append(concept)
        self.meaning = from_lists(self.meanings, self.size, by_rank=True)
        self.meaning_shares, self.named = shares(self.meaning), self.meaning.sign()
        self.up = from_lists(taxonomy.parents + [[]] * len(self.extra_rows), self.size)
        self.down = self.up.T.tocsr()
        self.child_counts = np.diff(self.down.indptr)
        self.grandchild_counts = self.down @ self.child_counts
        self.inner = np.flatnonzero(self.child_counts)
        self.listing = from_lists([self.meanings[self.rows[term]] for term in listed], self.size)
        self.fingerprint = cache.digest(taxonomy.fingerprint, space.fingerprint, listed)

    def own(self, term: str) -> list[int]:
        """The concepts that are the term itself."""
        row = self.rows.get(key(term))
        return list(dict.fromkeys(self.taxonomy.find(term) + ([] if row is None else self.meanings[row])))

    def names_apart_from(self, concepts: np.ndarray) -> np.ndarray:
        """The rows of the taxonomy's names that mean none of the marked concepts."""
        return np.flatnonzero((self.named @ concepts.astype(np.float32) == 0)[: len(self.taxonomy.senses)])

    def name_vectors(self, concepts: np.ndarray) -> np.ndarray:
        return self._vectors(self.names, self.label_rows[concepts], concepts)

    def text_vectors(self, concepts: np.ndarray) -> np.ndarray:
        return self._vectors(self.texts, concepts, concepts)

    def _vectors(self, index: Index, rows: np.ndarray, concepts: np.ndarray) -> np.ndarray:
        vectors = index.vectors[np.minimum(rows, len(index) - 1)]
        if self.listed and (extra := concepts >= len(self.taxonomy)).any():
            vectors[extra] = self.listed.index.vectors[self.extra_rows[concepts[extra] - len(self.taxonomy)]]
        return vectors

    def climb(self, votes: Votes, hidden: Votes, decay: float = 1.0) -> Votes:
        """Votes passed up to every ancestor, losing some weight with each step. None pass a hidden concept."""
        total = votes
        for _ in range(MOST_LEVELS):
            votes = (masked(votes @ self.up, hidden) * decay).minimum(1)
            if not votes.nnz:
                break
            total = total + votes
        return total.minimum(1)

    def word_ids(self, texts: Sequence[str], most: int = 6) -> np.ndarray:
        """Each text's words as numbers, its head word first, padded with 0."""
        ids = np.zeros((len(texts), most), np.int32)
        for row, text in zip(ids, texts, strict=True):
            words = cues.words_of(text)
            distinct = [
                word
                for word in dict.fromkeys(cues.head_phrase(words)[-1:] + words)
                if word not in cues.SMALL_WORDS
            ]
            row[: len(distinct)] = [
                zlib.crc32(word.encode()) % (WORD_IDS - 1) + 1 for word in distinct[:most]
            ]
        return ids

    @property
    def label_words(self) -> np.ndarray:
        return self.tables["label words"]

    @cached_property
    def rarity(self) -> np.ndarray:
        """For each word's number, from near 0 for a word in every name to near 1 for a word in one or none."""
        counts = np.bincount(self.label_words[: len(self.taxonomy)].ravel(), minlength=WORD_IDS).clip(1)
        return np.r_[0, 1 - np.log1p(counts[1:]) / np.log(len(self.taxonomy) + 2)].astype(np.float32)

    def family(self, concepts: np.ndarray, children: np.ndarray) -> np.ndarray:
        """A vector for each concept together with its children, given their sum."""
        return unit(unit(children) + self.texts.vectors[concepts])

    @cached_property
    def families(self) -> Index:
        return Index(self.family(self.inner, self.tables["children"]), self.fingerprint)

    @cached_property
    def first_parent(self) -> np.ndarray:
        """A root is its own."""
        firsts = np.append(self.up.indices, 0)[self.up.indptr[:-1]]
        return np.where(np.diff(self.up.indptr) > 0, firsts, np.arange(self.size))

    @cached_property
    def traits(self) -> dict[str, np.ndarray]:
        """What is known of each concept whatever the query."""
        depth, above = np.zeros(self.size), np.arange(self.size)
        for _ in range(MOST_LEVELS):
            depth += self.first_parent[above] != above
            above = self.first_parent[above]
        first_sense = self.meaning[self.label_rows, np.arange(self.size)]
        instance = np.isin(np.arange(self.size), list(self.taxonomy.instances))
        return {
            "depth": np.log1p(depth) / 2,
            "sense rank": first_sense,
            "senses": np.log(np.diff(self.meaning.indptr)[self.label_rows]) / 2,
            "synonyms": np.log(np.maximum(self.named.sum(axis=0), 1)),
            "instance": instance,
        }

    @cached_property
    def tables(self) -> dict[str, np.ndarray]:
        """Postings of the names' and definitions' cues, letter statistics, and the sum of each concept's children."""

        def build(folder: Path) -> None:
            filed = [cues.of_name(term) for term in self.rows]
            known = len(self.names)  # Extra answers have no parents to vote for.
            tables = {kind: cues.file_under([row[kind] for row in filed[:known]]) for kind in filed[0]}
            tables["whole"] = cues.file_under([row["whole"] for row in filed])
            tables["same genus"] = cues.file_under([cues.genus(text) for text in self.taxonomy.definitions])
            tables["label words"] = self.word_ids(self.labels)
            tables["trigrams"] = np.bincount(cues.trigrams(" ".join(self.rows)), minlength=2**15)
            tables["children"] = self.down[self.inner][:, : len(self.texts)] @ self.texts.vectors
            save_file(tables, folder / "tables.safetensors")

        return load_file(cache.entry("atlas", (VERSION, self.fingerprint), build) / "tables.safetensors")
