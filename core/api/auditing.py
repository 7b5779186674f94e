"""Auditing a taxonomy: how well terms can be placed in it, and which of its edges and concepts look wrong."""

import json
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from ..files import cache, progress
from ..files.folders import ASSETS
from ..files.source import File, open_source
from ..files.tables.shapes import spread
from ..files.words import as_path
from ..models import language
from ..models.ranks import MISS, rank_scores
from ..placement import cases, placer
from ..placement.cases import KINDS
from ..placement.index import TreeIndex
from ..placement.ranker import Placement
from ..placement.terms import Question
from ..spaces import DEFAULT_SPACE, SpaceLike, name_of_space
from ..taxonomy import Taxonomy, wordnet_nouns
from .placing import answering, ready_index
from .results import Line, Record

CASES = 100  # Of each kind, at most.
MOST_CONCEPTS, DOUBT = 5_000, 10  # An edge is listed when another parent is this many times likelier.
Row = dict[str, Any]


class Tried(NamedTuple):
    kind: str  # Of the case.
    verdict: str
    score: float
    right: bool
    rank: int  # Of the right parent or match; 0 if it is missing.


class Trial(NamedTuple):
    """How the cases fared that were made from the taxonomy itself."""

    results: list[Tried]

    def by_kind(self) -> dict[str, Row]:
        rights = {kind: [one.right for one in self.results if one.kind == kind] for kind in KINDS}
        return {
            kind: {"n": len(some), "right": sum(some) / len(some)} for kind, some in rights.items() if some
        }

    def in_words(self) -> list[Line]:
        return _in_words(self.by_kind())

    def of_hidden_leaves(self) -> dict[str, float]:
        ranks = np.array([one.rank or MISS for one in self.results if one.kind == "sibling"])
        return {name: float(values.mean()) for name, values in rank_scores(ranks).items() if len(values)}

    def above(self, threshold: float, verdict: str) -> tuple[int, int]:
        """Of these verdicts that scored at least so much, how many were right, and how many there were."""
        rights = [one.right for one in self.results if one.verdict == verdict and one.score >= threshold]
        return sum(rights), len(rights)


class Audit(Record):
    taxonomy: str
    cases: dict[str, Line]  # For each kind of term, how many were tried (`n`) and the share that was `right`.
    n: int  # Hidden leaves,
    metrics: dict[str, float]  # and the ranks of their parents.
    doubtful: list[Line]  # Edges that look wrong.
    duplicates: list[Line]

    def lines(self) -> list[Line]:
        return self.doubtful + self.duplicates

    def cases_in_words(self) -> list[Line]:
        return _in_words(self.cases)


def _in_words(kinds: dict[str, Line]) -> list[Line]:
    return [{"terms that are": KINDS[kind], **scores} for kind, scores in kinds.items()]


def audit(
    taxonomy: File, space: SpaceLike = DEFAULT_SPACE, wordnet: bool = True, model: str = "best"
) -> Audit:
    """How well terms are placed in a taxonomy, its edges that look wrong, and its near-duplicate concepts.

    >>> audit("assets/samples/shop.txt", model="rerank").metrics["hit@10"] > 0.9
    True
    """
    source, space = open_source(taxonomy), name_of_space(space)
    tried = trial(source.reference, space, wordnet, model)
    kinds = tried.by_kind()
    return Audit(
        taxonomy=source.name,
        n=kinds.get("sibling", {}).get("n", 0),
        metrics=tried.of_hidden_leaves(),
        cases=kinds,
        **suspects(source.reference, space, wordnet),
    )


def trial(taxonomy: str, space: str, wordnet: bool, model: str) -> Trial:
    with_language = answering(model) == "best"

    def run(index: TreeIndex) -> list[Tried]:
        strays = (ASSETS / "strays.txt").read_text("utf-8").splitlines()
        made = cases.simulated(index.taxonomy, strays, CASES)
        own_entry = not (wordnet and copies_wordnet(index.taxonomy))
        placements = placer.place(
            index, [case.question._replace(own_entry=own_entry) for case in made], with_language
        )
        return list(map(judged, made, placements))

    found = _cached(
        "trial", ready_index(taxonomy, space, wordnet), run, with_language and language.fingerprint()
    )
    return Trial([Tried(*one) for one in found])


def judged(case: cases.Case, placement: Placement) -> Tried:
    ranked = placement.matches if case.verdict == "same" else placement.parents
    rank = next((rank for rank, (concept, _) in enumerate(ranked, 1) if concept in case.targets), 0)
    right = placement.verdict == case.verdict and (case.verdict == "outside" or rank == 1)
    return Tried(case.kind, placement.verdict, placement.score, right, rank)


def copies_wordnet(taxonomy: Taxonomy) -> bool:
    """Whether most edges are WordNet's own. Its entries then give a hidden concept away, as none would a new term."""
    nouns = wordnet_nouns()

    def is_copied(concept: int) -> bool:
        theirs = {up for sense in nouns.find(taxonomy.label(concept)) for up in nouns.parents[sense]}
        return any(theirs.intersection(nouns.find(taxonomy.label(up))) for up in taxonomy.parents[concept])

    some = spread([concept for concept, parents in enumerate(taxonomy.parents) if parents])
    return sum(map(is_copied, some)) > len(some) / 2


def suspects(taxonomy: str, space: str, wordnet: bool) -> dict[str, list[Row]]:
    """Each concept is hidden, with all under it, and placed again: elsewhere, or as the same as another?"""
    return _cached("suspects", ready_index(taxonomy, space, wordnet), _suspects)


def _suspects(index: TreeIndex) -> dict[str, list[Row]]:
    tree = index.taxonomy
    concepts = [concept for concept, parents in enumerate(tree.parents) if parents]
    if len(concepts) > MOST_CONCEPTS:
        progress.note(f"Only the first {MOST_CONCEPTS:,} of {len(concepts):,} concepts were checked.")
    concepts = concepts[:MOST_CONCEPTS]
    questions = [Question(tree.label(c), tree.definitions[c], [c, *tree.descendants([c])]) for c in concepts]

    def path(concept: int) -> str:
        return as_path(tree.path(concept))

    doubtful: list[Row] = []
    duplicates: dict[frozenset[int], Row] = {}
    for concept, placement in zip(concepts, placer.place(index, questions), strict=True):
        term, parents, target = tree.label(concept), tree.parents[concept], placement.target
        if target is None or target in tree.ancestors([concept]):
            continue
        score = round(placement.score, 4)
        if placement.verdict == "same":
            # A name that many branches use, such as Accessories, means something else in each.
            if len(index.namesakes(term)) <= 2 or tree.parents[target] == parents:
                pair = {"term": term, "path": path(concept), "same as": path(target), "score": score}
                duplicates.setdefault(frozenset([concept, target]), pair)
            continue
        now = sum(score for parent, score in placement.parents if parent in parents)
        if score > max(DOUBT * now, 0.3) and tree.ancestors([target]).keys().isdisjoint(parents):
            edge = {"term": term, "parent": path(parents[0]), "suggested": path(target)}
            doubtful.append(edge | {"score": score, "parent_score": round(now, 4)})
    return {
        "doubtful": sorted(doubtful, key=_shortfall),
        "duplicates": sorted(duplicates.values(), key=_unlikelihood),
    }


def _shortfall(edge: Row) -> float:
    return edge["parent_score"] - edge["score"]


def _unlikelihood(pair: Row) -> float:
    return -pair["score"]


def _cached(kind: str, index: TreeIndex, work: Callable[[TreeIndex], object], *more: object) -> Any:
    key = (
        index.taxonomy.fingerprint,
        index.space.fingerprint,
        index.wordnet,
        cache.file_digest(placer.WEIGHTS),
    )
    folder = cache.entry(
        kind, (key, more), lambda to: (to / "found.json").write_text(json.dumps(work(index)))
    )
    return json.loads((folder / "found.json").read_bytes())
