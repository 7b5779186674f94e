"""Scoring pairs."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets import WORDNET, Pairs
from ..datasets.lists import read_pairs
from ..datasets.negatives import follows
from ..evaluation.outcomes import Outcome
from ..files import cache, progress
from ..files.source import File, name_of, open_source
from ..files.tables import Table
from ..files.tables.grid import cell
from ..runs import training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE
from ..taxonomy import wordnet as whole_wordnet
from .terms import Spellings, as_pairs


def classify(
    pairs: File | Iterable[tuple[str, str]],
    model: str = "best",
    space: str | Path = DEFAULT_SPACE,
    train: File | None = None,
    wordnet: bool = True,
) -> list[dict[str, Any]]:
    """For each (hyponym, hypernym) of a file or a list, whether the first is a kind of the second."""
    data = WORDNET if train is None else name_of(train)
    return Scoring(pairs, Spec("classifier", model, str(space), data, wordnet=wordnet)).rows()


class Scoring:
    """One classifier's scores for some pairs."""

    def __init__(self, pairs: File | Iterable[tuple[str, str]], spec: Spec, keep: bool = False) -> None:
        """With `keep`, the scores of a file are cached."""
        self.table: Table | None = None
        if isinstance(pairs, File):
            source = open_source(pairs)
            self.pairs, self.table = read_pairs(source)
            progress.note(self.table.summary())
        else:
            self.pairs = as_pairs(pairs)
        self.run = training.answering(spec)
        self.spellings = Spellings(self.run.space, self.pairs.terms[0])
        if keep and self.table:
            folder = cache.entry(
                "scores", (self.run.key, source.fingerprint), lambda to: np.save(to / "scores", self._score())
            )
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

    def worst_errors(self, most: int = 50) -> list[dict[str, Any]]:
        wrong = self.outcome[~self.outcome.right]
        scores, labels = wrong.columns["score"], wrong.pairs.labels
        return [
            {
                "model": self.run.spec.model,
                "hyponym": wrong.pairs.hyponyms[at],
                "hypernym": wrong.pairs.hypernyms[at],
            }
            | {"label": float(labels[at]), "score": float(scores[at])}
            for at in np.argsort(-np.abs(scores - labels))[:most]
        ]

    def rows(self, most: int | None = None) -> list[dict[str, Any]]:
        dataset, least = self.run.dataset, self.run.model.unsure_below
        taxonomy = whole_wordnet() if dataset.is_wordnet else dataset.taxonomy
        known, has = follows(taxonomy), lru_cache(2**17)(taxonomy.find)

        def row(hyponym: str, hypernym: str, score: float) -> dict[str, Any]:
            scored = not math.isnan(score)
            return {
                "hyponym": hyponym,
                "hypernym": hypernym,
                "model": self.run.spec.model,
                "score": score if scored else None,
                "is_hypernym": score > 0.5 if scored else None,
                **({"unsure": not scored or max(score, 1 - score) < least} if least else {}),
                "known": known(hyponym, hypernym) if has(hyponym) and has(hypernym) else None,
                **self.spellings.note(hyponym, hypernym),
            }

        rows = [
            row(*pair, score) for pair, score in zip(self.pairs, self.scores[:most].tolist(), strict=False)
        ]
        return _with_incomplete(rows, self.table, most) if self.table and self.table.skipped else rows


def _with_incomplete(rows: list[dict[str, Any]], table: Table, most: int | None) -> list[dict[str, Any]]:
    """The scored rows, and in their places those that lack a word, with a note."""
    scored = {line: row for (line, _), row in zip(table.rows, rows, strict=False)}
    reasons = {skip.line: skip.reason for skip in table.skipped}

    def unscored(line: int, cells: list[str]) -> dict[str, Any]:
        words = {role: cell(cells, table.columns[role]) for role in ("hyponym", "hypernym")}
        return (
            dict.fromkeys(rows[0])
            | words
            | {"model": rows[0]["model"], "note": f"This row has {reasons[line]}."}
        )

    return [scored.get(line) or unscored(line, cells) for line, cells in table.body[:most]]


def scored_file(file: str, specs: Sequence[Mapping[str, Any]]) -> list[Scoring]:
    return [Scoring(file, Spec(**spec), keep=True) for spec in specs]
