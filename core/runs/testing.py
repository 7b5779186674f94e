"""Testing a model on pairs that it was not trained on."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..datasets import Dataset, Pairs
from ..datasets.negatives import follows, swapped
from ..evaluation.outcomes import Outcome, pooled, ranked, with_verdicts
from ..evaluation.splits import FOLDS, PARTS, split
from ..files import cache
from ..files.words import stable_share
from ..models import Kind
from ..taxonomy import wordnet
from .data import as_examples
from .scorers import Scorer
from .spec import Spec
from .training import Run, train

VERSION = 2  # Of the cached outcomes.
TRAIN_TERMS = 3_000  # The training part is scored on a sample of this many hyponyms.


class Contender(NamedTuple):
    """A model under test."""

    name: str
    spec: Spec  # For a user's own model, that of its control.
    fitted: bool = False  # It is tested as it is, rather than trained on the training part.
    scorer: Scorer | None = None


class Part(NamedTuple):
    """What a model is tested on."""

    dataset: Dataset
    split: str
    transfer: bool = False  # The models learned from other data, so no part of this is kept for training.
    discovery: bool = False  # Answers come from a given vocabulary, and are scored as in SemEval-2018 too.


def splits_of(dataset: Dataset, kind: Kind, transfer: bool = False) -> list[str]:
    """The splits that this data offers this kind of model."""
    if transfer:
        return ["test", "dev"] if dataset.protocol == "ranking" else ["test"]
    if kind == "classifier" and dataset.labelled and not (dataset.pairs.splits != "").any():
        return ["kfold", *PARTS]
    return list(PARTS)


def outcome(contender: Contender, part: Part, swap: bool = False) -> Outcome:
    """A model's results. With `swap`, on the true pairs against the same with their hypernyms swapped around."""
    if part.split == "kfold":
        fold = part._replace(split="test")
        found = pooled([_outcome(contender, fold, f"fold-{number}", swap) for number in range(FOLDS)])
    else:
        found = _outcome(contender, part, "test", swap)
    if not found.is_scored or not len(found.pairs):
        return found
    protocol = "splits" if swap else part.dataset.protocol
    return with_verdicts(found, protocol, part.dataset.reversed_pairs)


def _outcome(contender: Contender, part: Part, holdout: str, swap: bool) -> Outcome:
    spec, both_ways = contender.spec, part.dataset.protocol == "direction" and not swap
    if contender.scorer:
        offered = _pairs(part, holdout, spec.kind, true_only=swap)
        return _scored(contender.scorer.score, _swapped(offered, part) if swap else offered, both_ways)
    run = train(spec if part.transfer or contender.fitted else spec.but(holdout=holdout))

    def build(folder: Path) -> None:
        offered = _pairs(part, holdout, spec.kind, true_only=swap)
        known = run.data.covered(offered, everywhere=True)
        if swap:
            offered = known = _swapped(known, part)
        if spec.kind == "classifier":
            columns = _scored(run.model.score, known, both_ways).columns
        else:
            columns = ranked(run.model, known, part.dataset.pairs.true, part.discovery) if len(known) else {}
        trained = _was_trained_on(run, known)
        if both_ways:
            trained |= _was_trained_on(run, known.turned)
        (folder / "outcome.json").write_text(
            Outcome(known, columns | {"trained": trained}, len(offered)).to_json()
        )

    key = (VERSION, run.key, run.data.listing, part.dataset.fingerprint, *part[1:], holdout, swap)
    return Outcome.from_json((cache.entry("outcome", key, build) / "outcome.json").read_bytes())


def _pairs(part: Part, holdout: str, kind: Kind, true_only: bool = False) -> Pairs:
    dataset = part.dataset
    if part.transfer:
        pairs = (
            dataset.pairs[dataset.pairs.splits == part.split]
            if dataset.protocol == "ranking"
            else dataset.pairs
        )
        return pairs.true if true_only or kind == "predictor" else pairs
    pairs = getattr(split(dataset, holdout), part.split)
    if part.split == "train":
        sample = set(sorted(set(pairs.keys[0]), key=lambda word: stable_share(word, "sample"))[:TRAIN_TERMS])
        pairs = pairs[np.array([word in sample for word in pairs.keys[0]], bool)]
    return pairs.true if true_only else as_examples(kind, dataset, pairs, dataset.taxonomy)


def _swapped(true: Pairs, part: Part) -> Pairs:
    """A swapped pair counts as false unless the data, or WordNet, says that it is true."""
    tests = [follows(part.dataset.taxonomy), follows(wordnet())]
    return swapped(true, lambda hyponym, hypernym: any(test(hyponym, hypernym) for test in tests))


def _scored(score: Callable[[Pairs], np.ndarray], pairs: Pairs, both_ways: bool) -> Outcome:
    columns = {"score": score(pairs)} | ({"reverse": score(pairs.turned)} if both_ways else {})
    return Outcome(pairs, columns, len(pairs))[~np.isnan(np.maximum.reduce(list(columns.values())))]


def _was_trained_on(run: Run, pairs: Pairs) -> np.ndarray:
    """Whether each pair is among the run's training pairs, true or false, or follows from the true ones."""
    if not run.model.learns:
        return np.zeros(len(pairs), bool)
    listed = set(zip(*run.model.own_examples.keys, strict=True))
    # All of WordNet's pairs follow from its edges.
    if run.spec.holdout != "none" or not run.dataset.is_wordnet:
        listed.update(zip(*run.data.parts.train.keys, strict=True))
    implied = follows(run.taxonomy)
    return np.array([pair in listed or implied(*pair) for pair in zip(*pairs.keys, strict=True)], bool)
