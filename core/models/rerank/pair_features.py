"""What the classifier is told of a pair (X, H): where the predictor would place each word, and how they compare."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...taxonomy import Taxonomy
from . import lexical
from .explain import by_score
from .index import TaxonomyIndex, Votes
from .retrieve import Retrieved

PARENTS, ANCESTORS = 20, 24  # So many of the likeliest are kept.


class Placement:
    """A word's expected place in the taxonomy, worked out with its own edges hidden."""

    def __init__(self, index: TaxonomyIndex, found: Retrieved, scores: Votes) -> None:
        self.term, self.vector = found.query.term, found.term_vector
        self.senses = {sense: 1 / rank for rank, sense in enumerate(index.own(found.query.term), 1)}
        self.confidence, total = max(scores.values(), default=0), sum(scores.values()) + 0.05
        self.parents = {concept: score / total for concept, score in by_score(scores)[:PARENTS]}
        self.near = index.climb(self.parents, found.hidden, 0.6)
        self.above = {c: min(vote, 1) for c, vote in index.climb(self.parents, found.hidden, 1).items()}
        self.likeliest = [concept for concept, _ in by_score(self.near)[:ANCESTORS]]
        neighbours = found.votes.neighbour.items()
        self.generality = sum(vote * math.log1p(len(index.children[c])) for c, vote in neighbours)
        self.depth = sum(self.above.values()) / 10


class Direction(NamedTuple):
    """Evidence that the second word is above the first. It is given both ways."""

    parent: float  # The probability that it is a parent,
    near_ancestor: float  # a near ancestor,
    ancestor: float  # or any ancestor.
    log_ancestor: float
    like_ancestor: (
        float  # Its cosine with the name of an expected ancestor, for a word that the taxonomy lacks.
    )
    like_ancestors: float
    in_branch: float  # The first word is expected under the second's parents.
    ending: float  # The first word ends in it.
    confidence: float  # Of the first word's likeliest parent.
    depth: float  # The first word's expected depth.
    generality: float  # How many children the first word's neighbours have.


class Likeness(NamedTuple):
    cosine: float
    shared_parents: float
    shared_ancestors: float
    sense_cosine: float  # Of X with the nearest sense of H.


class Entry(NamedTuple):
    """What WordNet itself says of the pair. Only a classifier of other data may see this."""

    wordnet_parent: float = 0
    wordnet_ancestor: float = 0
    wordnet_any_ancestor: float = 0
    wordnet_descendant: float = 0
    wordnet_synonym: float = 0
    wordnet_sibling: float = 0
    wordnet_cousin: float = 0
    wordnet_verbs: float = 0  # The words are closer as verbs than as nouns.


NAMES = (
    *Direction._fields,
    *(f"reverse_{name}" for name in Direction._fields),
    *Likeness._fields,
    *Entry._fields,
)


def pair_features(index: TaxonomyIndex, x: Placement, h: Placement) -> list[float]:
    senses = index.sense_vectors(list(h.senses)[:4])
    likeness = Likeness(
        cosine=2 * float(x.vector @ h.vector),
        shared_parents=2 * _cosine(x.parents, h.parents) ** 0.5,
        shared_ancestors=2 * _cosine(x.near, h.near) ** 0.5,
        sense_cosine=2 * float((senses if len(senses) else h.vector[None]).dot(x.vector).max()),
    )
    return [*_direction(index, x, h), *_direction(index, h, x), *likeness]


def _direction(index: TaxonomyIndex, lower: Placement, upper: Placement) -> Direction:
    ancestor = min(sum(lower.above.get(sense, 0) for sense in upper.senses), 1)
    shares = np.sqrt([lower.above[concept] for concept in lower.likeliest])
    cosines = index.name_vectors(lower.likeliest) @ upper.vector
    return Direction(
        parent=_overlap(lower.parents, upper.senses) ** 0.5,
        near_ancestor=_overlap(lower.near, upper.senses) ** 0.5,
        ancestor=ancestor**0.5,
        log_ancestor=math.log(ancestor + 1e-4) / 5,
        like_ancestor=2 * float((cosines * shares**0.25).max(initial=0)),
        like_ancestors=3 * float(cosines @ shares / (shares.sum() + 1e-9)),
        in_branch=_overlap(lower.above, upper.parents) ** 0.5,
        ending=lexical.ends_in(lower.term, upper.term),
        confidence=lower.confidence,
        depth=lower.depth,
        generality=lower.generality,
    )


def _overlap(one: Votes, other: Votes) -> float:
    return sum(one[concept] * other[concept] for concept in sorted(one.keys() & other.keys()))


def _cosine(one: Votes, other: Votes) -> float:
    return _overlap(one, other) / (math.hypot(*one.values()) * math.hypot(*other.values()) + 1e-9)


def entries(wordnet: Taxonomy, pairs: Sequence[tuple[str, str]]) -> list[Entry]:
    @lru_cache(2**14)
    def reach(term: str, pos: str) -> tuple[Votes, Votes, Votes]:
        """A term's senses, their parents, and all their ancestors. Rare senses and far ancestors weigh less."""
        found = [sense for sense in wordnet.find(term) if wordnet.pos[sense] == pos]
        senses = {sense: rank**-0.5 for rank, sense in enumerate(found, 1)}
        parents: Votes = {}
        ancestors: Votes = {}
        for sense, weight in senses.items():
            for ancestor, steps in wordnet.ancestors([sense]).items():
                ancestors[ancestor] = max(ancestors.get(ancestor, 0), weight * 0.8 ** (steps - 1))
                if steps == 1:
                    parents.setdefault(ancestor, weight)
        return senses, parents, ancestors

    def link(one: Votes, other: Votes) -> float:
        return max((one[concept] * other[concept] for concept in one.keys() & other.keys()), default=0)

    def entry(x: str, h: str, pos: str) -> Entry:
        x_senses, x_parents, x_ancestors = reach(x, pos)
        h_senses, h_parents, h_ancestors = reach(h, pos)
        return Entry(
            wordnet_parent=link(x_parents, h_senses),
            wordnet_ancestor=link(x_ancestors, h_senses),
            wordnet_any_ancestor=link(x_ancestors, h_senses) > 0,
            wordnet_descendant=link(h_ancestors, x_senses),
            wordnet_synonym=link(x_senses, h_senses),
            wordnet_sibling=link(x_parents, h_parents),
            wordnet_cousin=link(x_ancestors, h_ancestors),
        )

    def in_either(nouns: Entry, verbs: Entry) -> Entry:
        return Entry(*map(max, nouns, verbs))._replace(wordnet_verbs=sum(verbs) > sum(nouns))

    return [in_either(entry(x, h, "n"), entry(x, h, "v")) for x, h in pairs]
