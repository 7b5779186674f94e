"""Exact search, in blocks small enough to stay in the processor's cache."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import numpy as np

from ..files import progress

T = TypeVar("T")
R = TypeVar("R")
Hits = tuple[np.ndarray, np.ndarray]  # For each query, the rows found and their scores, best first.
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
QUERIES, SCORES = 256, 2**19  # in a block


def unit(vectors: np.ndarray) -> np.ndarray:
    """Scaled to length 1. Zero vectors stay zero."""
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-20)


def in_parallel(work: Callable[[T], R], parts: Iterable[T], doing: str = "") -> list[R]:
    """Map over all cores. numpy, Annoy and onnxruntime all release the interpreter's lock."""
    parts = list(parts)
    if len(parts) <= 1:
        return [work(part) for part in parts]
    results, pool = [], ThreadPoolExecutor(CORES)
    try:
        for result in pool.map(work, parts):
            results.append(result)
            if doing and len(results) % 16 == 0:
                progress.step(doing, len(results) / len(parts))
    finally:
        pool.shutdown(cancel_futures=True)
    return results


def equal_batches(lengths: Sequence[int], size: Callable[[int], int]) -> list[list[int]]:
    """Batches of positions whose lengths are equal, so that none is padded. `size` goes by the length."""
    by_length = defaultdict(list)
    for at, length in enumerate(lengths):
        by_length[length].append(at)
    batches = []
    for length, rows in by_length.items():
        most = max(size(length), 1)
        batches += [rows[start : start + most] for start in range(0, len(rows), most)]
    return batches


def top_k(queries: np.ndarray, vectors: np.ndarray, k: int) -> Hits:
    """The k rows with the largest dot product with each query. Ties go to the earlier row."""
    k = min(k, len(vectors))
    if len(queries) <= QUERIES:
        return _top_k(queries, vectors, k)
    from threadpoolctl import threadpool_limits

    blocks = np.array_split(queries, CORES * -(-len(queries) // (QUERIES * CORES)))
    with threadpool_limits(1):  # A core for each block, so that the selection runs in parallel too.
        found = in_parallel(lambda block: _top_k(block, vectors, k), blocks, "Searching")
    return np.vstack([rows for rows, _ in found]), np.vstack([scores for _, scores in found])


def _top_k(queries: np.ndarray, vectors: np.ndarray, k: int) -> Hits:
    count = len(queries)
    best_rows, best = np.zeros((count, 0), np.int64), np.zeros((count, 0), np.float32)
    if not count or not k:
        return best_rows, best
    size = max(SCORES // count, 2 * k)
    starts = range(0, len(vectors), size)
    pending = []
    for number, start in enumerate(starts, 1):
        scores = queries @ vectors[start : start + size].T
        # Only what beats a query's k-th best so far is kept, and after a few blocks that is very little.
        passing = scores > best[:, -1:] if start else scores >= np.partition(scores, -k)[:, -k, None]
        query, column = np.divmod(np.flatnonzero(passing), scores.shape[1])
        pending.append((query, column + start, scores[query, column]))
        if number.bit_count() == 1 or number == len(starts):
            pending.append((np.arange(count).repeat(best.shape[1]), best_rows.ravel(), best.ravel()))
            query, row, score = map(np.concatenate, zip(*pending, strict=True))
            order = np.lexsort((row, -score, query))
            chosen = order[np.searchsorted(query[order], np.arange(count))[:, None] + np.arange(k)]
            best_rows, best, pending = row[chosen], score[chosen], []
    return best_rows, best
