"""Everyday terms and pairs to learn from, because most of WordNet's own words are rare. They are model-labelled."""

import numpy as np

from ...datasets import Pairs
from ...datasets.lists import Query
from ...files.folders import ASSETS
from ...files.words import key
from ..rerank.index import TaxonomyIndex, Votes
from ..rerank.retrieve import Retrieved
from ..rerank.training_queries import TrainingQuery

NEIGHBOURS, TEMPERATURE = 8, 0.08


class EverydayTerms:
    """The everyday terms vote for their hypernyms, which WordNet often words otherwise: an *app* is software."""

    def __init__(self, queries: list[TrainingQuery], vectors: np.ndarray) -> None:
        """`vectors` are those of the terms with their model-written definitions."""
        self.queries, self.vectors = queries, vectors.astype(np.float32)
        self.terms = np.array([one.query.term for one in queries], object)

    def votes(self, found: Retrieved) -> tuple[Votes, float]:
        """The share of the query's nearest other terms that accept each concept, and the nearest one's cosine."""
        if not self.queries:
            return {}, 0.0
        cosines = np.where(self.terms == key(found.query.term), -1, self.vectors @ found.text_vector)
        nearest = np.argsort(-cosines, kind="stable")[:NEIGHBOURS]
        weights = np.exp(cosines[nearest] / TEMPERATURE)
        votes: Votes = {}
        for row, share in zip(nearest, (weights / weights.sum()).tolist(), strict=True):
            for concept in self.queries[row].labels:
                votes[concept] = votes.get(concept, 0) + share
        return votes, float(cosines[nearest[0]])


def everyday_queries(index: TaxonomyIndex) -> list[TrainingQuery]:
    """Each term with its acceptable hypernyms and their parents, as far as the taxonomy has them."""
    taxonomy, queries = index.taxonomy, []
    for terms, ids in _rows("terms.tsv"):
        concepts = [taxonomy.position[id] for id in ids if taxonomy.lexical and id in taxonomy.position]
        parents = [parent for concept in concepts for parent in taxonomy.parents[concept]]
        labels = dict.fromkeys(concepts + parents, 1.0)
        queries += [TrainingQuery(Query(term), labels, set(index.own(term))) for term in terms if labels]
    return queries


def everyday_pairs() -> Pairs:
    return Pairs.from_rows(
        (term, hypernym, label)
        for [term], true, false in _rows("pairs.tsv")
        for label, hypernyms in ((1.0, true), (0.0, false))
        for hypernym in hypernyms
    )


def _rows(file: str) -> list[list[list[str]]]:
    """Below the header. Each cell is a list."""
    lines = (ASSETS / "everyday" / file).read_text("utf-8").splitlines()[1:]
    return [[cell.split(", ") for cell in line.split("\t")] for line in lines]
