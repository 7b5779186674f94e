"""Making scores true probabilities: of the answers scored near 0.8, about 80% should be right."""

import numpy as np

UNCHANGED = np.array([1.0, 0.0])
DEPTH = 15


def rescaling(logits: np.ndarray, credit: np.ndarray, filled: np.ndarray) -> np.ndarray:
    """The slope and shift that fit the logits of held-out lists to their outcomes (Platt's scaling).

    First answers count most, since users act on those. With few lists, the logits stay nearly as they are.
    """
    from scipy.optimize import minimize

    order = np.argsort(np.where(filled, -logits, np.inf), axis=1)[:, :DEPTH]
    logits, credit, filled = (np.take_along_axis(table, order, axis=1) for table in (logits, credit, filled))
    weights = filled / np.arange(1, DEPTH + 1) ** 2

    def loss(line: np.ndarray) -> float:
        moved = line[0] * logits + line[1]
        return (weights * (np.logaddexp(0, moved) - credit * moved)).sum() + ((line - UNCHANGED) ** 2).sum()

    return minimize(loss, UNCHANGED, bounds=[(0.2, 3), (None, None)]).x


def hedged(probability: float, defined: bool) -> float:
    """A lexicon's own words, which the ranker practised on, are placed more predictably than new ones are."""
    lift, brake = (1.27, 0.47) if defined else (1.55, 0.75)
    return probability * (lift - brake * probability)
