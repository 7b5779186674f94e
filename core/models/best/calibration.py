"""Making scores true probabilities: of the answers scored near 0.8, about 80% should be right."""

import numpy as np

UNCHANGED = np.array([1.0, 0.0, 0.0])
DEPTH = 15


def rescaled(logits: np.ndarray, filled: np.ndarray, factors: np.ndarray) -> np.ndarray:
    """A sum of the logit, how far it lies behind the first of its list, and a shift. The order stays."""
    slope, behind, shift = factors
    first = logits.max(axis=1, keepdims=True, where=filled, initial=-30)
    return slope * logits + behind * (logits - first) + shift


def rescaling(logits: np.ndarray, credit: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """The factors that fit the logits of held-out lists to their outcomes, as in Platt's scaling.

    First answers count most, since users act on those. With few lists, the logits stay nearly as they are.
    """
    from scipy.optimize import minimize

    order = np.argsort(np.where(filled, -logits, np.inf), axis=1)[:, :DEPTH]
    logits, credit, filled = (np.take_along_axis(table, order, axis=1) for table in (logits, credit, filled))
    weights = filled / np.arange(1, DEPTH + 1)

    def loss(factors: np.ndarray) -> float:
        moved = rescaled(logits, filled, factors)
        misfit = np.logaddexp(0, moved) - credit * moved
        return (weights * misfit).sum() + ((factors - UNCHANGED) ** 2).sum()

    return minimize(loss, UNCHANGED, bounds=[(0.2, 3), (0, 3), (None, None)]).x


def hedged(probability: float, defined: bool) -> float:
    """A lexicon's own words, which the ranker practised on, are placed more predictably than new ones are."""
    lift, brake = (1.27, 0.47) if defined else (1.55, 0.75)
    return probability * (lift - brake * probability)
