"""From a term to its verdict: new under a concept, the same as one, or outside the taxonomy."""

import json
from collections.abc import Sequence
from functools import cache as once
from functools import lru_cache

import numpy as np
from safetensors import safe_open

from ..files.errors import KindofError
from ..files.folders import ASSETS
from ..models.base import Weights
from ..spaces import Space
from ..taxonomy import Taxonomy
from ..taxonomy.forms import stem
from . import ranker, rescoring
from .features import describe
from .index import TreeIndex
from .names import analyse
from .ranker import Placement
from .terms import Question

WEIGHTS = ASSETS / "placing.safetensors"


@lru_cache(3)
def index_of(taxonomy: Taxonomy, space: Space, wordnet: bool = True, added: int = 0) -> TreeIndex:
    return TreeIndex(taxonomy, space, wordnet, added)


def place(
    index: TreeIndex,
    questions: Sequence[Question],
    with_language: bool = False,
    weights: Weights | None = None,
) -> list[Placement]:
    """Describe each term's candidates, rank them, and let the language model reorder the likeliest parents."""
    placements = []
    for question, described in zip(questions, describe(index, questions), strict=True):
        placement = ranker.rank(weights or shipped(tuple(described.names)), described)
        placement = placement.with_narrower(_narrowed(index.taxonomy, question.term, placement))
        placements.append(placement.without_parents(_at_or_below(index, question)))
    if with_language and placements:
        factors = (weights or shipped(tuple(described.names)))["language"]
        evidence = rescoring.evidence(index, questions, placements)
        placements = [rescoring.rescored(*one, factors) for one in zip(placements, evidence, strict=True)]
    return placements


def _narrowed(taxonomy: Taxonomy, term: str, placement: Placement) -> set[int]:
    """The matches whose names the term narrows, as *Dry Cat Food* does Cat Food, by a word not in their path."""
    words = _stems(term)

    def is_narrowed(concept: int) -> bool:
        names = list(map(_stems, taxonomy.names[concept]))
        implied = {word for name in taxonomy.path(concept) for word in _stems(name)}.union(*names)
        return not implied.issuperset(words) and any(words[-len(name) :] == name for name in names)

    return {concept for concept, _ in placement.matches[:5] if is_narrowed(concept)}


def _stems(name: str) -> list[str]:
    return list(map(stem, analyse(name).words))


def _at_or_below(index: TreeIndex, question: Question) -> set[int]:
    """A concept's own descendants are never its parents."""
    own = [concept for concept in index.namesakes(question.term) if concept not in question.hidden]
    return {*own, *index.taxonomy.descendants(own)}


@once
def shipped(features: tuple[str, ...]) -> Weights:
    with safe_open(WEIGHTS, "np") as file:
        if tuple(json.loads(file.metadata()["features"])) != features:
            raise KindofError(f"{WEIGHTS} is for other features. Run python -m benchmarks.placing ship.")
        return {name: file.get_tensor(name).astype(np.float32) for name in file.keys()}  # noqa: SIM118
