"""Unit vectors and their nearest neighbours by cosine: exactly, or through Annoy."""

import json
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..files import cache, progress
from .search import Hits, in_parallel, top_k

SMALL = 2_000  # Below this many vectors Annoy saves nothing.
TREES = 32
AXES = 128  # Annoy gets the main axes only: the same recall, in a third of the memory and building time.
RECALL = 0.96  # Sought on the probes, so that other queries get at least 0.95.
MARGIN = 0.015  # On top, where the probes are the vectors themselves: real queries are harder.
PROBES = 400


class Forest(NamedTuple):
    annoy: Any
    axes: np.ndarray
    search_k: int
    recall: float = 0.0  # At 10, against exact search.


@dataclass(frozen=True, eq=False)
class Index:
    vectors: np.ndarray
    fingerprint: str
    probes: np.ndarray | None = None  # Typical queries, where they are unlike the vectors themselves.

    def __len__(self) -> int:
        return len(self.vectors)

    def search(self, queries: np.ndarray, k: int, exact: bool = True, most_nodes: int = 0) -> Hits:
        """The k nearest rows to each unit query. A zero query gets arbitrary rows with the score 0.

        `most_nodes` limits Annoy's search, for a caller that can spare a few neighbours.
        """
        k = min(k, len(self))
        forest = None if exact else self.forest
        if forest is None or k * 20 > forest.search_k:
            return top_k(queries, self.vectors, k)
        if 0 < most_nodes < forest.search_k:
            forest = forest._replace(search_k=most_nodes)
        return self._ask(forest, queries, k)

    @cached_property
    def forest(self) -> Forest | None:
        """The Annoy index, or None where exact search serves in its place."""
        if len(self) < SMALL:
            return None
        from annoy import AnnoyIndex

        # The key holds the size and the dimension, and the cache checks the file's length: Annoy checks neither.
        folder = cache.entry(
            "annoy", (self.fingerprint, self.vectors.shape, "angular", TREES, AXES), self._grow
        )
        measured = json.loads((folder / "recall.json").read_bytes())
        if measured["recall"] < RECALL:
            progress.note(
                f"Annoy found only {measured['recall']:.0%} of the neighbours; searching exactly instead."
            )
            return None
        axes = np.load(folder / "axes.npy")
        annoy = AnnoyIndex(axes.shape[1], "angular")
        annoy.load(str(folder / "index.ann"))
        return Forest(annoy, axes, **measured)

    def _ask(self, forest: Forest, queries: np.ndarray, k: int) -> Hits:
        """Annoy makes a shortlist, which is then scored exactly."""
        rows = np.zeros((len(queries), k), np.int64)
        scores = np.zeros((len(queries), k), np.float32)

        def one(at: int) -> None:
            point, count = (queries[at] @ forest.axes).tolist(), max(2 * k, forest.search_k // 128)
            shortlist = np.sort(forest.annoy.get_nns_by_vector(point, count, forest.search_k))
            cosines = np.einsum("ij,j->i", self.vectors[shortlist], queries[at])
            order = np.argsort(-cosines, kind="stable")[:k]
            rows[at, : len(order)], scores[at, : len(order)] = shortlist[order], cosines[order]

        in_parallel(one, np.flatnonzero(queries.any(axis=1)).tolist())
        return rows, scores

    def _grow(self, folder: Path) -> None:
        from annoy import AnnoyIndex

        sample = self.vectors[:: len(self) // 20_000 + 1]
        axes = np.ascontiguousarray(np.linalg.eigh(sample.T @ sample)[1][:, -AXES:])
        annoy = AnnoyIndex(axes.shape[1], "angular")
        annoy.set_seed(1)
        for part in progress.batches(len(self), 10_000, f"Indexing {len(self):,} vectors"):
            for row, vector in enumerate((self.vectors[part] @ axes).tolist(), part.start):
                annoy.add_item(row, vector)
        annoy.build(TREES, n_jobs=1)  # More threads would give another forest each time.
        annoy.save(str(folder / "index.ann"))
        np.save(folder / "axes.npy", axes)
        (folder / "recall.json").write_text(json.dumps(self._tune(annoy, axes)))
        annoy.unload()

    def _tune(self, annoy: Any, axes: np.ndarray) -> dict[str, float]:
        """The smallest `search_k` that reaches the recall."""
        pool, own = (self.vectors, 1) if self.probes is None else (self.probes, 0)
        probes = pool[np.random.default_rng(0).choice(len(pool), min(PROBES, len(pool)), replace=False)]
        probes = probes[probes.any(axis=1)]
        tenth = top_k(probes, self.vectors, 10 + own)[1][:, -1:]
        search_k = max(1_000, len(self) // 40)
        while True:
            scores = self._ask(Forest(annoy, axes, search_k), probes, 10 + own)[1]
            recall = float(np.mean(scores[:, own:] >= tenth - 1e-5))
            if recall >= RECALL + own * MARGIN or search_k > min(TREES * len(self), 500_000):
                return {"search_k": search_k, "recall": recall}
            search_k = int(search_k * (1.35 if recall > 0.93 else 2))
