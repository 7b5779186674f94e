"""From scores to verdicts, where 0.5 is not the threshold. No pair is judged by a threshold that it helped choose."""

import numpy as np

from ..files.words import stable_share

DRAWS, SHARE, FEWEST = 1_000, 0.02, 20


def best_threshold(scores: np.ndarray, true: np.ndarray) -> float:
    """The score from which on calling a pair true is most often right; the lowest of equals."""
    levels, places = np.unique(scores, return_inverse=True)
    gains = np.bincount(places, np.where(true, 1, -1))[::-1].cumsum()[::-1]
    return float(levels[gains.argmax()]) if len(levels) else 0.0


def cross_validated(scores: np.ndarray, true: np.ndarray, hyponyms: np.ndarray) -> np.ndarray:
    """Verdicts for scores on any scale. Each half of the hyponyms is judged by the other half's best threshold."""
    first = np.array([stable_share(word, "half") < 0.5 for word in hyponyms], bool)
    for_first, for_second = (best_threshold(scores[half], true[half]) for half in (~first, first))
    return scores >= np.where(first, for_first, for_second)


def share_called_true(scores: np.ndarray, true: np.ndarray) -> np.ndarray:
    """How often each pair reaches the threshold, which is chosen on a random 2% of the others in each of many draws.

    This is the protocol of Roller, Kiela and Nickel (2018). A short list gives up more than 2%.
    """
    count, draw = len(scores), np.random.default_rng(0)
    size = max(round(SHARE * count), min(FEWEST, count // 2))
    called, judged = np.zeros(count), np.zeros(count)
    for _ in range(DRAWS):
        chosen = draw.choice(count, size, replace=False)
        others = np.ones(count, bool)
        others[chosen] = False
        called += others & (scores >= best_threshold(scores[chosen], true[chosen]))
        judged += others
    return called / judged
