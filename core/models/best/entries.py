"""What WordNet itself says of a pair, as nouns and as verbs. Only a classifier of other data may see this."""

from functools import lru_cache

import numpy as np

from ...datasets import Pairs
from ...taxonomy import Taxonomy

DECAY = 0.8
Reach = dict[int, float]


def entries(wordnet: Taxonomy, pairs: Pairs) -> np.ndarray:
    @lru_cache(2**14)
    def reach(term: str, pos: str) -> tuple[Reach, Reach, Reach]:
        """A term's senses, their parents, and all their ancestors. Rare senses and far ancestors weigh less."""
        senses = [sense for sense in wordnet.find(term) if wordnet.pos[sense] == pos]
        own = {sense: rank**-0.5 for rank, sense in enumerate(senses, 1)}
        parents: Reach = {}
        above: Reach = {}
        for sense, weight in own.items():
            for ancestor, steps in wordnet.ancestors([sense]).items():
                above[ancestor] = max(above.get(ancestor, 0), weight * DECAY ** (steps - 1))
                if steps == 1:
                    parents.setdefault(ancestor, weight)
        return own, parents, above

    def row(x: str, y: str, pos: str) -> list[float]:
        one, other = reach(x, pos), reach(y, pos)
        links = [_link(first, second) for first in one for second in other]
        either_way = [_link(one[2], other[0]) > 0, _link(other[2], one[0]) > 0]
        return [*links, *either_way, *(np.log1p(len(side[0])) / 2 for side in (one, other))]

    nouns, verbs = (np.array([row(x, y, pos) for x, y in pairs], np.float32) for pos in "nv")
    return np.hstack([np.maximum(nouns, verbs), nouns - verbs])


def _link(one: Reach, other: Reach) -> float:
    return max((one[concept] * other[concept] for concept in one.keys() & other.keys()), default=0)
