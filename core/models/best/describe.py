"""The shortlist of `best`, and the features of each candidate on it."""

import math
from itertools import islice
from typing import NamedTuple

import numpy as np

from ..language import Line
from ..rerank.describe import Column, as_table, in_branch
from ..rerank.explain import by_score
from ..rerank.index import TaxonomyIndex, Votes
from ..rerank.retrieve import Retrieved

SHORTLIST = 14


class Opinions(NamedTuple):
    """What is known of a query before the language model scores its candidates."""

    found: Retrieved  # With the definition, the user's or else the gloss.
    gloss: Line | None
    alone: Votes  # The probabilities of `rerank` for the term alone,
    defined: Votes  # and with the definition.
    everyday: Votes  # The share of the nearest everyday terms that accept each concept.
    nearest_everyday: float  # The nearest one's cosine.

    def mixed(self) -> Votes:
        concepts = dict.fromkeys([*self.defined, *self.alone])
        return {c: 0.4 * self.alone.get(c, 0) + 0.6 * self.defined.get(c, 0) for c in concepts}


class Features(NamedTuple):
    # What rerank says
    alone: Column = 0  # Its log-probability for the term alone,
    defined: Column = 0  # and with the definition.
    below: Column = 0  # The probability on the candidate's descendants,
    branch: Column = 0  # and in its branch.
    ending: Column = 0
    word_end: Column = 0
    genus: Column = 0
    # What the language model says
    likelihood: Column = 0
    prior: Column = 0
    likely_branch: Column = 0  # Its probability in the candidate's branch.
    glossed: Column = 0  # It wrote the definition,
    confidence: Column = 0  # and was so sure of it.
    # Everyday terms
    everyday: Column = 0
    nearest_everyday: Column = 0
    # The candidate
    text_cosine: Column = 0  # Of its names and definition with the query's.
    children: Column = 0
    depth: Column = 0
    sense_rank: Column = 0


def rule_of_thumb() -> np.ndarray:
    return np.array(Features(alone=1.5, defined=2, likelihood=0.5), np.float32)


def shortlist(index: TaxonomyIndex, opinions: Opinions) -> list[int]:
    """The likeliest answers by either opinion, with the definition's genus and the everyday terms' hypernyms."""
    found, scores = opinions.found, opinions.mixed()
    if not scores:
        return []
    more = [(found.votes.genus, 0.03), (index.up(scores, found.hidden), 0.15)]
    for votes, weight in [*more, (opinions.everyday, 0.15 * opinions.nearest_everyday**2)]:
        for concept, vote in votes.items():
            scores[concept] = scores.get(concept, 0) + weight * vote
    barred = found.hidden | index.slurs
    possible = (
        concept for concept, _ in by_score(scores) if concept not in barred and index.spelling(concept)
    )
    return list(islice(possible, SHORTLIST))


def describe(
    index: TaxonomyIndex,
    opinions: Opinions,
    concepts: list[int],
    likelihoods: np.ndarray,
    priors: np.ndarray,
    text_vectors: np.ndarray,
) -> np.ndarray:
    """A table of candidates × features. The three arrays have a row for each candidate."""
    found, gloss = opinions.found, opinions.gloss
    if not concepts:
        return as_table(Features(), 0)

    def values(votes: Votes) -> np.ndarray:
        return np.array([votes.get(concept, 0) for concept in concepts], float)

    below = index.climb(index.up(opinions.defined, found.hidden), found.hidden)
    likely = dict(zip(concepts, np.exp(likelihoods - np.logaddexp.reduce(likelihoods)).tolist(), strict=True))
    features = Features(
        alone=np.log(values(opinions.alone) + 1e-3) / 3 + 2,
        defined=np.log(values(opinions.defined) + 1e-3) / 3 + 2,
        below=np.sqrt(values(below)),
        branch=in_branch(index, found, concepts, index.climb(opinions.defined, found.hidden)),
        ending=np.sqrt(values(found.votes.ending)),
        word_end=np.sqrt(values(found.votes.word_end)),
        genus=np.sqrt(values(found.votes.genus)),
        likelihood=np.maximum(likelihoods / 4 + 2, -5),
        prior=np.maximum(priors / 4 + 2, -5),
        likely_branch=in_branch(index, found, concepts, index.climb(likely, found.hidden)),
        glossed=gloss is not None,
        confidence=2 * math.exp(gloss.confidence) if gloss else 0,
        everyday=2 * values(opinions.everyday),
        nearest_everyday=4 * opinions.nearest_everyday - 2,
        text_cosine=3 * text_vectors @ found.text_vector,
        children=np.log1p(index.visible_children(concepts, found.hidden)[0]) / 3,
        depth=[sum(index.climb({concept: 1}, found.hidden, 1).values()) ** 0.5 / 3 for concept in concepts],
        sense_rank=[1 / index.sense_rank(concept) for concept in concepts],
    )
    return as_table(features, len(concepts))
