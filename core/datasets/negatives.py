"""False pairs that are hard to tell from true ones, made from a taxonomy."""

import random
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from ..taxonomy import Taxonomy
from .pairs import Pairs

KINDS = (
    "reversed",
    "sibling",
    "part",
    "swapped",
    "swapped",
)  # Swapped pairs are the hardest, so twice as many.
INDIRECT = 0.6  # The share of true pairs whose hypernym is any ancestor rather than a parent.


def follows(taxonomy: Taxonomy) -> Callable[[str, str], bool]:
    """A test of whether a pair follows from the taxonomy's edges, in any sense of its words."""
    find = lru_cache(2**17)(taxonomy.find)
    above = lru_cache(2**17)(lambda term: taxonomy.ancestors(find(term)).keys())
    return lambda hyponym, hypernym: not above(hyponym).isdisjoint(find(hypernym))


def with_negatives(true: Pairs, taxonomy: Taxonomy, seed: int, indirect: float = INDIRECT) -> Pairs:
    """The true pairs, some lifted to a higher ancestor, each followed by a false pair where one is found."""
    draw, known = random.Random(seed), follows(taxonomy)

    def name(concepts: list[int]) -> str:
        return draw.choice(taxonomy.names[draw.choice(concepts)]) if concepts else ""

    def lifted(hyponym: str, hypernym: str) -> str:
        parents = [parent for sense in taxonomy.senses.get(hyponym, ()) for parent in taxonomy.parents[sense]]
        meant = [concept for concept in taxonomy.senses.get(hypernym, ()) if concept in parents]
        return name(list(taxonomy.ancestors(meant))) if draw.random() < indirect else ""

    hypernyms = [lifted(*keys) or typed for typed, *keys in zip(true.hypernyms, *true.keys, strict=True)]

    def false(hyponym: str, hypernym: str, senses: list[int]) -> tuple[str, str]:
        match draw.choice(KINDS):
            case "reversed":
                return hypernym, hyponym
            case "sibling":
                parents = [parent for sense in senses for parent in taxonomy.parents[sense]]
                return hyponym, name(taxonomy.children[draw.choice(parents)] if parents else [])
            case "part":
                wholes = [whole for sense in senses for whole in taxonomy.related(sense, "part of")]
                parts = [part for sense in senses for part in taxonomy.related(sense, "parts")]
                return hyponym, name(wholes + parts)
        return hyponym, draw.choice(hypernyms)

    rows = []
    for hyponym, word, hypernym in zip(true.hyponyms, true.keys[0], hypernyms, strict=True):
        tries = (false(hyponym, hypernym, taxonomy.senses.get(word, [])) for _ in range(10))
        rows.append((hyponym, hypernym, 1.0))
        if found := next(
            (pair for pair in tries if pair[1] and pair[0] != pair[1] and not known(*pair)), None
        ):
            rows.append((*found, 0.0))
    return Pairs.from_rows(rows)


def swapped(true: Pairs, is_true: Callable[[str, str], bool], seed: int = 0) -> Pairs:
    """True pairs, and the same with their hypernyms swapped around. Each word is as often in a false pair
    as in a true one, so only a model that reads both words beats chance."""
    order = np.random.default_rng(seed).permutation(len(true)).tolist()
    hyponyms, hypernyms = true.hyponyms, true.hypernyms
    rows: list[tuple[str, str, float]] = []
    while order:
        one = order.pop()
        for other in order[-50:]:
            crossed = (hyponyms[one], hypernyms[other]), (hyponyms[other], hypernyms[one])
            if not any(pair[0] == pair[1] or is_true(*pair) for pair in crossed):
                del order[order.index(other, max(len(order) - 50, 0))]
                rows += [(hyponyms[at], hypernyms[at], 1.0) for at in (one, other)]
                rows += [(*pair, 0.0) for pair in crossed]
                break
    return Pairs.from_rows(rows)
