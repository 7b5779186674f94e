"""Votes: sparse matrices with a row for each query and a column for each concept."""

from collections.abc import Mapping, Sequence
from itertools import chain
from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

Votes: TypeAlias = csr_array


def from_lists(lists: Sequence[Sequence[int]], width: int, by_rank: bool = False) -> Votes:
    """Ones at the listed columns, or 1, 1/2, 1/3 and so on along each list."""
    starts = np.cumsum([0, *map(len, lists)])
    columns = np.fromiter(chain.from_iterable(lists), np.int64, starts[-1])
    ranks = np.arange(len(columns)) - starts[:-1].repeat(np.diff(starts))
    return Votes(((1 / (1 + ranks * by_rank)).astype(np.float32), columns, starts), (len(lists), width))


def from_dicts(rows: Sequence[Mapping[int, float]], width: int) -> Votes:
    votes = from_lists(list(map(list, rows)), width)
    votes.data[:] = [value for row in rows for value in row.values()]
    return votes


def from_hits(columns: np.ndarray, values: np.ndarray, width: int) -> Votes:
    starts = np.arange(len(columns) + 1) * columns.shape[1]
    votes = Votes((values.astype(np.float32).ravel(), columns.flatten(), starts), (len(columns), width))
    votes.eliminate_zeros()
    return votes


def masked(votes: Votes, hidden: Votes) -> Votes:
    return votes - votes.multiply(hidden)


def scaled(votes: Votes, factors: np.ndarray) -> Votes:
    """Each row times its factor."""
    return Votes(
        (votes.data * factors.repeat(np.diff(votes.indptr)), votes.indices, votes.indptr), votes.shape
    ).copy()


def shares(votes: Votes, prior: float = 1e-20) -> Votes:
    """Each row divided by its sum. A prior keeps a row with few votes from looking unanimous."""
    return scaled(votes, 1 / (votes.sum(axis=1) + prior))


def pick(votes: Votes, columns: np.ndarray) -> np.ndarray:
    """Each row's values at that row's columns."""
    votes.sum_duplicates()
    return votes[np.arange(len(columns)).repeat(columns.shape[1]), columns.ravel()].reshape(columns.shape)


def leaders(votes: Votes, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The columns of each row's largest values, and whether each place is filled. Ties go to the earlier column."""
    rows = np.arange(votes.shape[0]).repeat(np.diff(votes.indptr))
    order = np.lexsort((votes.indices, -votes.data, rows))
    places = votes.indptr[:-1, None] + np.arange(count)
    filled = places < votes.indptr[1:, None]
    return np.append(votes.indices[order], 0)[np.where(filled, places, -1)], filled


def strongest(votes: Votes, count: int) -> Votes:
    columns, filled = leaders(votes, count)
    return from_hits(columns, pick(votes, columns) * filled, votes.shape[1])
