"""From the candidates' probabilities to the answers that a user gets, each with its evidence."""

import math
from typing import Any

import numpy as np

from ...files.words import key
from ...spaces.search import unit
from ..base import Answer
from . import cues
from .atlas import Atlas
from .batch import Batch
from .calibration import hedged

Scores = dict[int, float]
CONTEXT = 12.0  # How much a cosine of 1 adds to the log-probability of a sense.


class Answers:
    def __init__(self, atlas: Atlas) -> None:
        self.atlas, self.taxonomy = atlas, atlas.taxonomy
        self.listed = _spellings(atlas) if atlas.listed else None

    def __call__(self, batch: Batch, at: int, scores: Scores, k: int) -> list[Answer]:
        """The k best for one query of the batch."""
        if self.listed is not None:
            scores = self._passed_up(scores, self.listed, set(batch.own[at]))
        if self.taxonomy.lexical:
            scores = self._by_word(batch, at, scores)
        return [
            Answer(self._term(concept), score, concept, self._evidence(batch, at, concept))
            if concept < len(self.taxonomy)
            else Answer(self._term(concept), score)
            for concept, score in _by_score(scores)[:k]
        ]

    def _term(self, concept: int) -> str:
        return self.listed[concept] if self.listed else self.taxonomy.label(concept)

    def _passed_up(self, scores: Scores, allowed: dict[int, str], own: set[int]) -> Scores:
        """A concept that is not an allowed answer passes its probability to the nearest ancestors that are."""
        misses: Scores = {}
        for concept, score in scores.items():
            steps = {concept: 0} if concept in allowed else self.taxonomy.ancestors([concept])
            steps = {above: far for above, far in steps.items() if above in allowed and above not in own}
            for above in (above for above, far in steps.items() if far == min(steps.values())):
                misses[above] = misses.get(above, 1) * (1 - score)
        return {concept: 1 - miss for concept, miss in misses.items()}

    def _by_word(self, batch: Batch, at: int, scores: Scores) -> Scores:
        """In a lexicon a word is given once: in its most fitting sense, with the probability of any of them."""
        words: dict[str, list[int]] = {}
        for concept in self._by_fit(batch, at, scores):
            words.setdefault(key(self._term(concept)), []).append(concept)
        defined = bool(batch.queries[at].definition)
        return {
            senses[0]: hedged(1 - math.prod(1 - scores[sense] for sense in senses), defined)
            for senses in words.values()
        }

    def _by_fit(self, batch: Batch, at: int, scores: Scores) -> list[int]:
        """The ranker favours a word's old and common senses, so it takes a *gaming mouse* for a rodent.
        For a word in the term, the rest of the query is therefore compared with each sense's definition."""
        inside = np.array([c for c in scores if self.atlas.labels[c] in batch.terms[at]], int)
        query, names = batch.texts[at], self.atlas.name_vectors(inside)
        rest = unit(query - (names @ query)[:, None] * names)
        cosines = dict(
            zip(inside.tolist(), (rest * self.atlas.text_vectors(inside)).sum(axis=1), strict=True)
        )
        return sorted(scores, key=lambda c: -math.log(scores[c] + 1e-3) - CONTEXT * cosines.get(c, 0))

    def _evidence(self, batch: Batch, at: int, concept: int) -> dict[str, Any]:
        """The concept's children that are most like the query, and its name if the query holds it."""
        own, children = batch.own[at], np.array(self.taxonomy.children[concept], int)
        nearest = children[np.argsort(-self.atlas.texts.vectors[children] @ batch.texts[at])[: 3 + len(own)]]
        found: dict[str, Any] = {
            "siblings": [self.taxonomy.label(c) for c in nearest.tolist() if c not in own][:3]
        }
        for place, text in {
            "in_term": batch.terms[at],
            "in_definition": batch.queries[at].definition,
        }.items():
            named = (name for name in self.taxonomy.names[concept] if text and cues.holds(text, name))
            if name := next(named, ""):
                found[place] = name
        return found


def _spellings(atlas: Atlas) -> dict[int, str]:
    """The concepts on the list of allowed answers, as it spells them."""
    assert atlas.listed
    listed, names = {key(word): word for word in atlas.listed.words}, atlas.taxonomy.names
    spellings = {}
    for concept in np.unique(atlas.listing.indices).tolist():
        terms = map(key, names[concept]) if concept < len(names) else [atlas.labels[concept]]
        spellings[concept] = next(listed[term] for term in terms if term in listed)
    return spellings


def _by_score(scores: Scores) -> list[tuple[int, float]]:
    return sorted(scores.items(), key=lambda answer: -answer[1])
