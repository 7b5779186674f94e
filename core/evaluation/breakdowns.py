"""Groups of test pairs, by what WordNet says of the hyponym."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ..datasets import Pairs
from ..taxonomy import wordnet_nouns
from ..taxonomy.wordnet import frequencies

# For each trait: its value for a word that WordNet has, and where each group starts.
TRAITS: dict[str, tuple[Callable[[str], int], list[int]]] = {
    "depth": (lambda word: len(wordnet_nouns().path(wordnet_nouns().senses[word][0])) - 1, [0, 6, 8, 10, 12]),
    "frequency": (lambda word: frequencies().get(word, 0), [0, 1, 5, 25]),
    "senses": (lambda word: len(wordnet_nouns().senses[word]), [1, 2, 3, 6]),
}


def groups(pairs: Pairs, trait: str) -> dict[str, np.ndarray]:
    """The rows of each group that has any."""
    measure, starts = TRAITS[trait]
    known = {word: measure(word) for word in set(pairs.keys[0]) if word in wordnet_nouns().senses}
    places = np.digitize([known.get(word, -1) for word in pairs.keys[0]], starts)
    spans = [str(low) if high == low + 1 else f"{low}–{high - 1}" for low, high in pairwise(starts)]
    names = ["not in WordNet", *spans, f"{starts[-1]} or more"]
    return {
        name: np.flatnonzero(places == place) for place, name in enumerate(names) if (places == place).any()
    }
