"""Metrics, as functions of how much each pair counts, so that the bootstrap can reuse them.

scikit-learn's would add most of a second to a command's start, and sort the pairs anew in each of a thousand
resamples. A test holds these to its results.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..models.ranks import rank_scores
from .outcomes import Outcome

Measure = Callable[[np.ndarray], float]
RESAMPLES = 1_000


class Difference(NamedTuple):
    difference: float
    low: float
    high: float
    p: float


def measures(outcome: Outcome) -> dict[str, Measure]:
    """The metrics that these pairs allow: one that needs both classes is left out when there is one."""
    if not len(outcome.pairs):
        return {}
    return _of_scores(outcome) if outcome.is_scored else _of_ranks(outcome)


def metrics(outcome: Outcome) -> dict[str, float]:
    return {name: measure(np.ones(len(outcome.pairs))) for name, measure in measures(outcome).items()}


def intervals(outcome: Outcome) -> dict[str, list[float]]:
    """95% bootstrap intervals."""
    return {name: np.percentile(values, [2.5, 97.5]).tolist() for name, values in _resampled(outcome).items()}


def paired(one: Outcome, other: Outcome) -> dict[str, Difference]:
    """`other` minus `one`, on the same pairs, by the paired bootstrap. `p` is two-sided."""
    (first, second), (before, after) = map(_resampled, (one, other)), map(metrics, (one, other))
    found = {}
    for name in first:
        if name in second:
            gaps = second[name] - first[name]
            p = 2 * (min((gaps <= 0).sum(), (gaps >= 0).sum()) + 1) / (len(gaps) + 1)
            low, high = np.percentile(gaps, [2.5, 97.5]).tolist()
            found[name] = Difference(after[name] - before[name], low, high, min(float(p), 1))
    return found


def confusion(outcome: Outcome) -> np.ndarray:
    """Counts with the truth down the rows and the model's verdict across, false before true."""
    return np.bincount(2 * (outcome.pairs.labels >= 0.5) + outcome.called, minlength=4).reshape(2, 2)


def curve(outcome: Outcome) -> tuple[np.ndarray, np.ndarray]:
    """Recall and precision at each threshold for a classifier; k and hit@k for a predictor."""
    if outcome.is_scored:
        return _precision_recall(outcome.columns["score"], outcome.pairs.labels >= 0.5)(
            np.ones(len(outcome.pairs))
        )
    depths, hits = np.arange(1, 41), outcome.columns["first_hit"]
    return depths, np.average(hits[:, None] <= depths, axis=0, weights=_per_term(outcome))


def calibration_error(scores: np.ndarray, right: np.ndarray, bins: int = 10) -> float:
    """The mean gap between score and share right, over equal-width bins weighted by their size."""
    gaps = np.bincount(np.minimum((scores * bins).astype(int), bins - 1), scores - right)
    return float(np.abs(gaps).sum() / len(scores))


def _mean(values: np.ndarray, shares: np.ndarray | float = 1.0) -> Measure:
    weighted, total = values * shares * 1.0, np.broadcast_to(shares, len(values)) * 1.0
    return lambda counts: float(counts @ weighted / (counts @ total))


def _per_term(outcome: Outcome) -> np.ndarray:
    """Shares that make each hyponym count once, however many pairs it has."""
    hyponyms = outcome.pairs.terms[1]
    return 1 / np.bincount(hyponyms)[hyponyms]


def _of_ranks(outcome: Outcome) -> dict[str, Measure]:
    columns, per_term = outcome.columns, _per_term(outcome)
    found = {f"p@{k}": _mean(columns["rank"] <= k) for k in (1, 10, 40)}
    of_terms = rank_scores(columns["first_hit"]) | {
        name: columns[name] for name in ("map", "p@5") if name in columns
    }
    found |= {name: _mean(values, per_term) for name, values in of_terms.items()}
    if "paper_rank" in columns:
        found |= {f"paper_p@{k}": _mean(columns["paper_rank"] <= k) for k in (1, 10, 40)}
    return found


def _of_scores(outcome: Outcome) -> dict[str, Measure]:
    scores, labels = outcome.columns["score"], outcome.pairs.labels
    true, called = labels >= 0.5, outcome.called
    found = {"accuracy": _mean(outcome.columns.get("credit", outcome.right))}
    if true.any() and not true.all() and "reverse" not in outcome.columns:
        both, either = 2.0 * (true & called), 1.0 * true + called
        at_thresholds = _precision_recall(scores, true)

        def average_precision(counts: np.ndarray) -> float:
            recall, precision = at_thresholds(counts)
            return float(np.diff(recall, prepend=0) @ precision)

        found["f1"] = lambda counts: float(counts @ both / max(counts @ either, 1))
        found["average_precision"] = average_precision
    if outcome.pairs.graded:
        found["spearman"] = _spearman(scores, labels)
    return found


def _precision_recall(
    scores: np.ndarray, true: np.ndarray
) -> Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]]:
    levels = np.unique(-scores, return_inverse=True)[1]

    def at_thresholds(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        hits, called = (np.bincount(levels, weights).cumsum() for weights in (counts * true, counts))
        return hits / max(hits[-1], 1), hits / np.maximum(called, 1)

    return at_thresholds


def _spearman(*columns: np.ndarray) -> Measure:
    levels = [np.unique(column, return_inverse=True)[1] for column in columns]

    def correlation(counts: np.ndarray) -> float:
        tied = [np.bincount(level, counts) for level in levels]
        x, y = (
            (ties.cumsum() - ties / 2 - counts.sum() / 2)[level]
            for ties, level in zip(tied, levels, strict=True)
        )
        return float(counts @ (x * y) / max(np.sqrt((counts @ x**2) * (counts @ y**2)), 1e-12))

    return correlation


@lru_cache(8)
def _resampled(outcome: Outcome) -> dict[str, np.ndarray]:
    wanted = measures(outcome)
    values = np.array([[measure(counts) for measure in wanted.values()] for counts in _resamples(outcome)])
    return dict(zip(wanted, values.T, strict=True))


def _resamples(outcome: Outcome) -> Iterator[np.ndarray]:
    """Hyponyms are drawn, each with all its pairs, because pairs that share a word are not independent."""
    hyponyms, draw = outcome.pairs.terms[1], np.random.default_rng(0)
    count = hyponyms.max(initial=0) + 1
    for _ in range(RESAMPLES if len(hyponyms) < 50_000 else RESAMPLES // 5):
        yield np.bincount(draw.integers(count, size=count), minlength=count)[hyponyms].astype(float)
