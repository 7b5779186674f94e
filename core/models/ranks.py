"""Where the first right answer stands in a ranked list. Learning curves, evaluations and audits all go by this."""

import numpy as np

MISS = 10**6  # The rank of what was not found.
DEPTH = 15  # So many answers count, as in SemEval-2018.


def first_ranks(hits: np.ndarray) -> np.ndarray:
    """For each list, the rank of its first right answer, from 1. `hits` is lists × answers."""
    return np.where(hits.any(axis=1), hits.argmax(axis=1) + 1, MISS)


def rank_scores(ranks: np.ndarray) -> dict[str, np.ndarray]:
    """What each list adds to each metric, which is the mean of these."""
    return {"hit@1": ranks <= 1, "hit@10": ranks <= 10, "mrr": (ranks <= DEPTH) / ranks}
