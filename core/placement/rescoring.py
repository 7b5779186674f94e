"""The language model's part: under which of a term's likeliest parents would it write the term?"""

from collections.abc import Sequence

import numpy as np
from scipy.special import log_softmax, softmax

from ..files import progress
from ..models import language
from ..models.language.listing import listed
from .index import TreeIndex
from .ranker import Placement
from .terms import Question

SHORTLIST, LEAST = 7, 0.01  # So many parents at most, each at least so likely.
SIBLINGS, TOKENS = 2, 90  # Tokens for a term, on average.


def evidence(
    index: TreeIndex, questions: Sequence[Question], placements: Sequence[Placement]
) -> list[np.ndarray]:
    """For each term's shortlist: the ranker's log-probability, how far the language model's lies behind its
    favourite's, and whether the parent is a leaf. The second counts differently for leaves and for long terms.
    """
    language.announce(len(questions), "terms", TOKENS)
    found = []
    for part in progress.batches(len(questions), 48, "Asking the language model"):
        lists = [
            [
                (question.term, *_family(index, question, placement, parent))
                for parent in _shortlist(placement)
            ]
            for question, placement in zip(questions[part], placements[part], strict=True)
        ]
        scores = iter(listed([row for rows in lists for row in rows]))
        for rows, placement in zip(lists, placements[part], strict=True):
            likelihoods = np.array([next(scores) for _ in rows])
            behind = likelihoods - likelihoods.max(initial=-np.inf)
            is_leaf = np.array([not children for _, _, children in rows])
            ranked = np.log([score for _, score in placement.parents[: len(rows)]])
            words = len(rows[0][0].split()) if rows else 1
            found.append(np.c_[ranked, behind, is_leaf, behind * is_leaf, behind / words])
    return found


def _shortlist(placement: Placement) -> list[int]:
    """Empty where the language model could change nothing."""
    likely = [(parent, score) for parent, score in placement.parents[:SHORTLIST] if score >= LEAST]
    matters = len(likely) > 1 and (placement.verdict == "new" or placement.score < 0.9)
    return [parent for parent, _ in likely] if matters else []


def _family(
    index: TreeIndex, question: Question, placement: Placement, parent: int
) -> tuple[list[str], list[str]]:
    """The end of a parent's path, and its children that are most like the term."""
    taxonomy, hidden = index.taxonomy, set(question.hidden)
    children = [child for child in taxonomy.children[parent] if child not in hidden]
    nearest = np.argsort(index.name_vectors[children] @ placement.vector)[-SIBLINGS:]
    return taxonomy.path(parent)[-2:], [taxonomy.label(children[at]) for at in nearest]


def rescored(placement: Placement, evidence: np.ndarray, factors: np.ndarray) -> Placement:
    """The shortlist's probability, shared out anew."""
    if not len(evidence):
        return placement
    shortlist, rest = placement.parents[: len(evidence)], placement.parents[len(evidence) :]
    scores = sum(score for _, score in shortlist) * softmax(evidence @ factors)
    parents = [(parent, float(score)) for (parent, _), score in zip(shortlist, scores, strict=True)]
    return placement._replace(parents=sorted(parents + rest, key=lambda ranked: -ranked[1]))


def learn_factors(lists: Sequence[tuple[np.ndarray, np.ndarray]]) -> np.ndarray:
    """From shortlists' evidence, each with the marks of its right parents."""
    from scipy.optimize import minimize

    def loss(factors: np.ndarray) -> float:
        return -sum(log_softmax(evidence @ factors)[right].sum() for evidence, right in lists if right.any())

    return minimize(loss, np.eye(lists[0][0].shape[1])[0]).x
