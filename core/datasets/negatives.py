"""False pairs that are hard to tell from true ones, made from a taxonomy."""

import random
from collections.abc import Callable, Iterable
from functools import lru_cache
from itertools import islice

import numpy as np

from ..files.words import key
from ..taxonomy import Taxonomy
from .pairs import Pairs

NEAR_MISSES = 0.45  # The share of true pairs that also get a reversed, sibling or part-of pair.
INDIRECT = 0.5  # The share of true pairs whose hypernym is any ancestor rather than a parent.


def follows(taxonomy: Taxonomy) -> Callable[[str, str], bool]:
    """A test of whether a pair follows from the taxonomy's edges, in any sense of its words."""
    find = lru_cache(2**17)(taxonomy.find)
    above = lru_cache(2**17)(lambda term: taxonomy.ancestors(find(term)).keys())
    return lambda hyponym, hypernym: not above(hyponym).isdisjoint(find(hypernym))


def with_negatives(true: Pairs, taxonomy: Taxonomy, seed: int) -> Pairs:
    """The true pairs, some lifted to a higher ancestor, each followed by the false pairs made from it.

    Each hypernym is also dealt to another hyponym where it is false, so that being general earns a word little.
    """
    draw, known = random.Random(seed), follows(taxonomy)

    def name(concepts: list[int]) -> str:
        return draw.choice(taxonomy.names[draw.choice(concepts)]) if concepts else ""

    def lifted(hyponym: str, hypernym: str) -> str:
        parents = [parent for sense in taxonomy.senses.get(hyponym, ()) for parent in taxonomy.parents[sense]]
        meant = [concept for concept in taxonomy.senses.get(hypernym, ()) if concept in parents]
        return name(list(taxonomy.ancestors(meant))) if draw.random() < INDIRECT else ""

    hypernyms = [lifted(*keys) or typed for typed, *keys in zip(true.hypernyms, *true.keys, strict=True)]

    def near_misses(hyponym: str, hypernym: str, senses: list[int]) -> list[tuple[str, str]]:
        parents = [parent for sense in senses for parent in taxonomy.parents[sense]]
        siblings = taxonomy.children[draw.choice(parents)] if parents else []
        # One with children of its own looks more like a hypernym.
        sibling = name([other for other in siblings if taxonomy.children[other]] or siblings)
        part = name(
            [
                other
                for sense in senses
                for way in ("part of", "parts")
                for other in taxonomy.related(sense, way)
            ]
        )
        return draw.sample([(hypernym, hyponym), (hyponym, sibling), (hyponym, part)], 3)

    def first_false(options: Iterable[tuple[str, str]]) -> list[tuple[str, str, float]]:
        false = ((x, y, 0.0) for x, y in options if y and key(x) != key(y) and not known(x, y))
        return list(islice(false, 1))

    rows = []
    for hyponym, word, hypernym in zip(true.hyponyms, true.keys[0], hypernyms, strict=True):
        rows += [
            (hyponym, hypernym, 1.0),
            *first_false((draw.choice(true.hyponyms), hypernym) for _ in range(5)),
        ]
        if draw.random() < NEAR_MISSES:
            rows += first_false(near_misses(hyponym, hypernym, taxonomy.senses.get(word, [])))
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
