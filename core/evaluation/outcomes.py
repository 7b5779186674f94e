"""What a model did with each test pair. Every metric, interval and comparison is worked out from this."""

import json
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..datasets import Pairs
from ..datasets.lists import Query
from ..files import cache
from ..files.words import key
from ..models import Predictor
from ..models.predictors import PointPredictor
from ..spaces import Vocabulary
from ..spaces.search import top_k

DEEPEST = 40
MISS = 10**6  # The rank of what was not found.


@dataclass(frozen=True, eq=False)
class Outcome:
    pairs: Pairs
    # A value for each pair. Of a classifier: "score". Of a predictor: the "rank" of the pair's hypernym,
    # the rank of the hyponym's "first_hit", its top "answer", and for a point its "paper_rank".
    columns: dict[str, np.ndarray]
    offered: int  # How many pairs there were, including those that the space lacks.

    def __getitem__(self, rows: np.ndarray) -> "Outcome":
        pairs = self.pairs[rows]
        return Outcome(pairs, {name: values[rows] for name, values in self.columns.items()}, len(pairs))

    @property
    def right(self) -> np.ndarray:
        """For a classifier, whether it was right; for a predictor, whether a true hypernym was in its top ten."""
        if "score" in self.columns:
            return (self.columns["score"] > 0.5) == (self.pairs.labels >= 0.5)
        return self.columns["first_hit"] <= 10

    def to_json(self) -> str:
        pairs = [column.tolist() for column in (self.pairs.hyponyms, self.pairs.hypernyms, self.pairs.labels)]
        return json.dumps(
            [pairs, {name: values.tolist() for name, values in self.columns.items()}, self.offered]
        )

    @classmethod
    def from_json(cls, text: bytes) -> "Outcome":
        pairs, columns, offered = json.loads(text)
        return cls(Pairs.of(*pairs), {name: np.array(values) for name, values in columns.items()}, offered)


def pooled(outcomes: list[Outcome]) -> Outcome:
    rows = (
        row
        for one in outcomes
        for row in zip(one.pairs.hyponyms, one.pairs.hypernyms, one.pairs.labels, strict=True)
    )
    columns = {name: np.concatenate([one.columns[name] for one in outcomes]) for name in outcomes[0].columns}
    return Outcome(Pairs.from_rows(rows), columns, sum(one.offered for one in outcomes))


def ranked(model: Predictor, pairs: Pairs, truth: Pairs) -> dict[str, np.ndarray]:
    """Ask for each hyponym's hypernyms, by exact search. `truth` holds every true pair, tested or not."""
    hyponyms, hypernyms = pairs.keys
    queries = dict(zip(hyponyms, map(Query, pairs.hyponyms, pairs.definitions), strict=True))
    answers = dict(zip(queries, model.rank(list(queries.values()), DEEPEST, exact=True), strict=True))
    ranks = {
        term: {word: rank for rank, word in enumerate(dict.fromkeys(key(answer.term) for answer in found), 1)}
        for term, found in answers.items()
    }
    first_hit: dict[str, int] = defaultdict(lambda: MISS)
    for hyponym, hypernym in zip(*truth.keys, strict=True):
        if hyponym in ranks:
            first_hit[hyponym] = min(first_hit[hyponym], ranks[hyponym].get(hypernym, MISS))
    columns = {
        "rank": np.array([ranks[x].get(y, MISS) for x, y in zip(hyponyms, hypernyms, strict=True)]),
        "first_hit": np.array([first_hit[x] for x in hyponyms]),
        "answer": np.array([next(iter(ranks[x]), "") for x in hyponyms]),
    }
    if isinstance(model, PointPredictor):
        rows = {term: row for row, term in enumerate(queries)}
        points = model.points([query.term for query in queries.values()])[[rows[x] for x in hyponyms]]
        columns["paper_rank"] = paper_ranks(
            points, model.material.answers.rows(hypernyms), model.material.answers
        )
    return columns


def paper_ranks(points: np.ndarray, targets: np.ndarray, vocabulary: Vocabulary) -> np.ndarray:
    """Where each point would rank among its target's neighbours by Euclidean distance: the paper's measure."""
    distinct, places = np.unique(targets, return_inverse=True)

    def measure(folder: Path) -> None:
        words, centres = vocabulary.vectors(slice(None)), vocabulary.vectors(distinct)
        # The largest t·w − |w|²/2 is the smallest |t − w|.
        rows, _ = top_k(
            np.c_[centres, np.ones(len(centres), np.float32)],
            np.c_[words, -(vocabulary.lengths**2) / 2],
            DEEPEST + 1,
        )
        radii = [np.linalg.norm(words[column] - centres, axis=1) for column in rows.T]
        # The nearest is the target itself.
        np.save(folder / "radii.npy", np.sort(np.stack(radii, axis=1))[:, 1:])

    radii = np.load(
        cache.entry("radii", (vocabulary.index.fingerprint, distinct.tolist()), measure) / "radii.npy"
    )
    distances = np.linalg.norm(points - vocabulary.vectors(targets), axis=1)
    ranks = 1 + (radii[places] < distances[:, None] * (1 - 1e-5)).sum(axis=1)
    return np.where((ranks > DEEPEST) | (targets < 0), MISS, ranks)
