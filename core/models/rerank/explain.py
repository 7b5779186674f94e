"""Step 4: from the candidates' probabilities to the answers that a user gets, each with its evidence."""

import math
from typing import Any

import numpy as np

from ...files.words import key
from ..base import Answer
from . import lexical
from .index import TaxonomyIndex, Votes
from .retrieve import Retrieved

SIBLINGS = 3


def explain(index: TaxonomyIndex, found: Retrieved, scores: Votes, k: int) -> list[Answer]:
    """The k likeliest answers."""
    answers = []
    for concept, score in by_score(allowed(index, found, scores))[:k]:
        if concept < len(index.taxonomy):
            answers.append(Answer(index.spelling(concept), score, concept, _evidence(index, found, concept)))
        else:
            answers.append(Answer(index.spelling(concept), score))
    return answers


def by_score(scores: Votes) -> list[tuple[int, float]]:
    return sorted(scores.items(), key=lambda answer: -answer[1])


def allowed(index: TaxonomyIndex, found: Retrieved, scores: Votes) -> Votes:
    """The scores of the concepts that may be answers."""
    if index.listed:
        scores = _passed_up(index, found, scores)
    return _by_word(index, scores) if index.taxonomy.lexical else scores


def _passed_up(index: TaxonomyIndex, found: Retrieved, scores: Votes) -> Votes:
    """A concept that is not on the list of answers passes its probability to the nearest ancestors that are."""
    misses: Votes = {}
    for concept, score in scores.items():
        reach = {concept: 0} if index.spelling(concept) else index.taxonomy.ancestors([concept])
        barred = found.hidden | index.slurs
        steps = {above: far for above, far in reach.items() if index.spelling(above) and above not in barred}
        for above, far in steps.items():
            if far == min(steps.values()):
                misses[above] = misses.get(above, 1) * (1 - score)
    return {concept: 1 - miss for concept, miss in misses.items()}


def _by_word(index: TaxonomyIndex, scores: Votes) -> Votes:
    """In a lexicon a word is given once: in its likeliest sense, with the probability of any of them."""
    words: dict[str, list[int]] = {}
    for concept, _ in by_score(scores):
        words.setdefault(key(index.spelling(concept)), []).append(concept)
    return {senses[0]: 1 - math.prod(1 - scores[sense] for sense in senses) for senses in words.values()}


def _evidence(index: TaxonomyIndex, found: Retrieved, concept: int) -> dict[str, Any]:
    """The concept's children that are most like the query, and its name if the query holds it."""
    taxonomy = index.taxonomy
    children = [c for c in taxonomy.children[concept] if c not in found.hidden and c not in index.slurs]
    cosines = index.sense_vectors(children) @ found.text_vector
    evidence: dict[str, Any] = {
        "siblings": [taxonomy.label(children[at]) for at in np.argsort(-cosines)[:SIBLINGS]]
    }
    for place, text in {"in_term": found.query.term, "in_definition": found.query.definition}.items():
        names = [name for name in taxonomy.names[concept] if text and lexical.holds(text, name)]
        if names:
            evidence[place] = names[0]
    return evidence
