"""What a model did with each test pair. Every metric, interval and comparison is worked out from this."""

import json
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ..datasets import Pairs
from ..datasets.dataset import Protocol
from ..datasets.lists import Query
from ..files import cache
from ..files.words import key
from ..models import Predictor
from ..models.predictors import PointPredictor
from ..models.ranks import DEPTH, MISS, first_ranks
from ..spaces import Vocabulary
from ..spaces.search import top_k
from .thresholds import cross_validated, share_called_true

DEEPEST = 40


@dataclass(frozen=True, eq=False)
class Outcome:
    """Each column has a value for each pair.

    A classifier has "score", and for a three-way task "reverse", the score of the pair turned round. Unless 0.5 is
    its threshold, it has "called" and "credit": how often the pair was called true, and how often rightly judged.

    A predictor has the "rank" of the pair's hypernym and, of its hyponym, the top "answer" and the rank of the
    "first_hit". For a point it has "paper_rank", and for hypernym discovery "map" and "p@5".

    Both have "trained", whether the pair was in the training data, if that is known.
    """

    pairs: Pairs
    columns: dict[str, np.ndarray]
    offered: int  # How many pairs there were, including those that the model could not score.

    def __getitem__(self, rows: np.ndarray) -> "Outcome":
        return Outcome(
            self.pairs[rows], {name: values[rows] for name, values in self.columns.items()}, self.offered
        )

    def with_columns(self, **columns: np.ndarray) -> "Outcome":
        return replace(self, columns=self.columns | columns)

    @property
    def is_scored(self) -> bool:
        """Whether it is a classifier's."""
        return "score" in self.columns

    @property
    def called(self) -> np.ndarray:
        """Whether a classifier called each pair true."""
        return self.columns.get("called", self.columns["score"]) > 0.5

    @property
    def right(self) -> np.ndarray:
        """For a classifier, whether it was right; for a predictor, whether a true hypernym was in its top ten."""
        if "credit" in self.columns:
            return self.columns["credit"] > 0.5
        return (
            self.called == (self.pairs.labels >= 0.5) if self.is_scored else self.columns["first_hit"] <= 10
        )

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


def in_common(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Each outcome, on the pairs that all of them have."""
    shared = set.intersection(*(set(outcome.pairs) for outcome in outcomes))
    return [
        outcome
        if shared.issuperset(outcome.pairs)
        else outcome[np.array([pair in shared for pair in outcome.pairs], bool)]
        for outcome in outcomes
    ]


def with_verdicts(
    outcome: Outcome, protocol: Protocol, reversed_pairs: Collection[tuple[str, str]]
) -> Outcome:
    """A classifier's outcome, with the verdicts that the protocol draws from its scores."""
    scores, true = outcome.columns["score"], outcome.pairs.labels >= 0.5
    if protocol == "direction":
        related = true | np.array([pair in reversed_pairs for pair in outcome.pairs], bool)
        forwards = scores >= outcome.columns["reverse"]
        detected = share_called_true(np.maximum(scores, outcome.columns["reverse"]), related)
        credit = np.where(related, detected * (forwards == true), 1 - detected)
        return outcome.with_columns(called=detected * forwards, credit=credit)
    if protocol == "threshold":
        called = share_called_true(scores, true)
        return outcome.with_columns(called=called, credit=np.where(true, called, 1 - called))
    if ((scores < 0) | (scores > 1)).any():  # They are no probabilities.
        return outcome.with_columns(called=cross_validated(scores, true, outcome.pairs.keys[0]))
    return outcome


def ranked(model: Predictor, pairs: Pairs, truth: Pairs, discovery: bool = False) -> dict[str, np.ndarray]:
    """Ask for each hyponym's hypernyms, by exact search. `truth` holds every true pair, tested or not."""
    hyponyms, hypernyms = pairs.keys
    queries = dict(zip(hyponyms, map(Query, pairs.hyponyms, pairs.definitions), strict=True))
    found = model.rank(list(queries.values()), DEEPEST, exact=True)
    answers = [list(dict.fromkeys(key(answer.term) for answer in listed)) for listed in found]
    row_of = {term: row for row, term in enumerate(queries)}
    rows = [row_of[term] for term in hyponyms]
    gold: dict[str, set[str]] = {term: set() for term in queries}
    for hyponym, hypernym in zip(*truth.keys, strict=True):
        if hyponym in gold:
            gold[hyponym].add(hypernym)
    hits = hit_table(answers, gold.values())
    columns = {
        "rank": first_ranks(hit_table([answers[row] for row in rows], [{word} for word in hypernyms])),
        "first_hit": first_ranks(hits)[rows],
        "answer": np.array([next(iter(answers[row]), "") for row in rows]),
    }
    if discovery:
        precisions = semeval_precisions(hits, np.array(list(map(len, gold.values()))))
        columns |= {"map": precisions.mean(axis=1)[rows], "p@5": precisions[rows, 4]}
    if isinstance(model, PointPredictor):
        points = model.points([query.term for query in queries.values()])[rows]
        columns["paper_rank"] = paper_ranks(
            points, model.material.answers.rows(hypernyms), model.material.answers
        )
    return columns


def hit_table(answers: Sequence[Sequence[str]], gold: Iterable[set[str]]) -> np.ndarray:
    """Which answers of each list are right, as lists × ranks."""
    hits = np.zeros((len(answers), DEEPEST), bool)
    for row, listed, true in zip(hits, answers, gold, strict=True):
        row[: len(listed)] = [answer in true for answer in listed]
    return hits


def semeval_precisions(hits: np.ndarray, gold_sizes: np.ndarray) -> np.ndarray:
    """P@1 to P@15 as SemEval-2018 has them: the hits among the first k, as a share of the most that there can be."""
    return hits[:, :DEPTH].cumsum(axis=1) / np.minimum(np.arange(1, DEPTH + 1), gold_sizes[:, None])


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
