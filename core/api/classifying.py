"""Scoring pairs."""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from ..datasets import Pairs
from ..datasets.lists import read_pairs
from ..datasets.negatives import follows
from ..evaluation.metrics import metrics
from ..evaluation.outcomes import Outcome
from ..files import cache, progress
from ..files.memory import without_collector
from ..files.source import File, Source
from ..files.tables import Table
from ..files.tables.grid import cell
from ..runs import training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE, SpaceLike
from ..taxonomy import wordnet as whole_wordnet
from .models import ModelLike, spec_for
from .results import Line, Record, Rows
from .terms import Spellings, as_pairs, is_bare_pair, table_or_rows


class ScoredPair(Record):
    hyponym: str
    hypernym: str
    model: str
    score: float | None  # None if the space lacks a word.
    is_hypernym: bool | None
    unsure: bool | None
    known: bool | None  # Whether the pair follows from the taxonomy; None if that lacks a word.
    note: str | None


def classify(
    pairs: File,
    model: ModelLike = "best",
    space: SpaceLike = DEFAULT_SPACE,
    train: File | None = None,
    wordnet: bool = True,
) -> Rows[ScoredPair]:
    """For each (hyponym, hypernym) of a file, a DataFrame or a list, whether the first is a kind of the second.

    `train` is a pair list or a taxonomy to learn from in place of WordNet, and `wordnet` says whether WordNet then
    serves as background knowledge.

    >>> [row.is_hypernym for row in classify([("robin", "bird"), ("wheel", "car")])]
    [True, False]
    """
    return Scoring(pairs, spec_for("classifier", model, space, train, wordnet)).rows()


class Scoring:
    """One classifier's scores for some pairs."""

    def __init__(self, pairs: File, spec: Spec, keep: bool = False) -> None:
        """With `keep`, the scores of a file are cached."""
        self.table: Table | None = None
        if isinstance(given := table_or_rows([pairs] if is_bare_pair(pairs) else pairs), Source):
            self.pairs, self.table = read_pairs(given)
            progress.note(self.table.summary())
        else:
            self.pairs = as_pairs(given)
        self.run = training.answering(spec)
        self.spellings = Spellings(self.run.space, self.pairs.terms[0])
        if keep and isinstance(given, Source):
            key = (self.run.key, given.fingerprint)
            folder = cache.entry("scores", key, lambda to: np.save(to / "scores", self._score()))
            self.scores = np.load(folder / "scores.npy")
        else:
            self.scores = self._score()

    def _score(self) -> np.ndarray:
        """NaN where the space lacks a word."""
        terms, first, second = self.pairs.terms
        spelled = np.array([self.spellings[term] for term in terms], object)
        known = self.run.space.knows(spelled.tolist())
        usable, scores = known[first] & known[second], np.full(len(self.pairs), np.nan)
        if usable.any():
            scores[usable] = self.run.model.score(
                Pairs.of(spelled[first[usable]].tolist(), spelled[second[usable]].tolist())
            )
        return scores.round(4)

    @cached_property
    def outcome(self) -> Outcome:
        """The pairs that have both a label and a score."""
        usable = ~np.isnan(self.scores + self.pairs.labels)
        return Outcome(self.pairs[usable], {"score": self.scores[usable]}, len(self.pairs))

    def summary(self) -> Line:
        """Its metrics against the list's own labels."""
        found = {name: round(value, 3) for name, value in metrics(self.outcome).items()}
        return {"model": self.run.spec.model, "n": len(self.outcome.pairs), **found}

    def worst_errors(self, most: int = 50) -> list[Line]:
        wrong = self.outcome[~self.outcome.right]
        scores, pairs = wrong.columns["score"], wrong.pairs
        return [
            {
                "model": self.run.spec.model,
                "hyponym": pairs.hyponyms[at],
                "hypernym": pairs.hypernyms[at],
                "label": float(pairs.labels[at]),
                "score": float(scores[at]),
            }
            for at in np.argsort(-np.abs(scores - pairs.labels))[:most]
        ]

    def rows(self, most: int | None = None) -> Rows[ScoredPair]:
        dataset, model, least = self.run.dataset, self.run.spec.model, self.run.model.unsure_below
        taxonomy = whole_wordnet() if dataset.is_wordnet else dataset.taxonomy
        known, has = follows(taxonomy), lru_cache(2**17)(taxonomy.find)

        def row(hyponym: str, hypernym: str, score: float) -> ScoredPair:
            scored = not math.isnan(score)
            return ScoredPair(
                hyponym=hyponym,
                hypernym=hypernym,
                model=model,
                score=score if scored else None,
                is_hypernym=score > 0.5 if scored else None,
                **({"unsure": not scored or max(score, 1 - score) < least} if least else {}),
                known=known(hyponym, hypernym) if has(hyponym) and has(hypernym) else None,
                **self.spellings.note(hyponym, hypernym),
            )

        with without_collector():
            rows = Rows(
                row(*pair, score)
                for pair, score in zip(self.pairs, self.scores[:most].tolist(), strict=False)
            )
        return _with_incomplete(rows, self.table, most) if self.table and self.table.skipped else rows


def _with_incomplete(rows: Rows[ScoredPair], table: Table, most: int | None) -> Rows[ScoredPair]:
    """The scored rows, and in their places those that lack a word, with a note."""
    scored = {line: row for (line, _), row in zip(table.rows, rows, strict=False)}
    reasons = {skip.line: skip.reason for skip in table.skipped}

    def unscored(line: int, cells: list[str]) -> ScoredPair:
        words = {role: cell(cells, table.columns[role]) for role in ("hyponym", "hypernym")}
        return ScoredPair(
            dict.fromkeys(rows[0]), **words, model=rows[0].model, note=f"This row has {reasons[line]}."
        )

    return Rows(scored.get(line) or unscored(line, cells) for line, cells in table.body[:most])


def scored_file(file: str, specs: Sequence[Mapping[str, Any]]) -> list[Scoring]:
    return [Scoring(file, Spec(**spec), keep=True) for spec in specs]
