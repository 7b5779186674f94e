"""Which pairs a model trains on, and which it is tested on."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ..datasets import Dataset, Pairs
from ..files.words import stable_share

FOLDS = 10
PARTS = ("train", "dev", "test")


class Split(NamedTuple):
    train: Pairs
    dev: Pairs
    test: Pairs


@lru_cache(2)
def split(dataset: Dataset, holdout: str) -> Split:
    """`none` trains on everything, `test` is train/dev/test, and `fold-3` is one of the word-disjoint folds."""
    pairs = dataset.pairs
    if holdout == "none":
        return Split(pairs, pairs[:0], pairs[:0])
    if holdout == "test":
        return train_dev_test(pairs, by_pair=dataset.labelled or dataset.split_by == "pair")
    return fold(pairs, int(holdout.removeprefix("fold-")))


def train_dev_test(pairs: Pairs, by_pair: bool) -> Split:
    """The list's own split, or 80/10/10 by a stable hash of the pair or of the hyponym."""
    if (pairs.splits != "").any():
        parts = np.where(pairs.splits == "", "train", pairs.splits)
        if not (parts == "train").any():  # A benchmark with only dev and test trains on dev.
            parts[parts == "dev"] = "train"
    else:
        hyponyms, hypernyms = pairs.keys
        shares = [stable_share(unit) for unit in (hyponyms + "\t" + hypernyms if by_pair else hyponyms)]
        parts = np.array(PARTS)[np.digitize(shares, [0.8, 0.9])]
    return Split(*(pairs[parts == part] for part in PARTS))


def fold(pairs: Pairs, number: int) -> Split:
    """Pairs about one concept stay together, and training loses every pair that shares a word with the test."""
    hyponyms, hypernyms = pairs.keys
    concepts = set(hyponyms[pairs.labels >= 0.5])
    about = [
        y if y in concepts and x not in concepts else x for x, y in zip(hyponyms, hypernyms, strict=True)
    ]
    folds = {concept: rank % FOLDS for rank, concept in enumerate(sorted(set(about), key=stable_share))}
    test = pairs[np.array([folds[concept] == number for concept in about], bool)]
    apart = [x not in test.words and y not in test.words for x, y in zip(hyponyms, hypernyms, strict=True)]
    return Split(pairs[np.array(apart, bool)], pairs[:0], test)
