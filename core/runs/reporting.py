"""From a model's outcome to its report: scores, intervals, controls, and how much of the test it had seen."""

from typing import Any

import numpy as np

from ..datasets import open_dataset
from ..datasets.negatives import follows
from ..evaluation.metrics import intervals, metrics
from ..evaluation.outcomes import Outcome
from ..files import progress
from ..files.errors import InputError
from ..models import MODELS
from ..spaces import open_space
from ..taxonomy import wordnet
from .testing import Contender, Part, outcome

CONTROLS = {"predictor": "constant", "classifier": "hypernym-only"}


def report(contender: Contender, part: Part, result: Outcome, controls: bool = True) -> dict[str, Any]:
    found = _names(contender, part) | {
        "n": len(result.pairs),
        "coverage": len(result.pairs) / max(result.offered, 1),
        "metrics": metrics(result),
        "intervals": intervals(result) if len(result.pairs) else {},
    }
    return found | _seen(result) | ({"controls": _controls(contender, part)} if controls else {})


def _names(contender: Contender, part: Part) -> dict[str, Any]:
    spec, learned = contender.spec, open_dataset(contender.spec.data)
    space = None if contender.scorer else open_space(spec.space).name
    names = {"task": part.dataset.name, "model": contender.name, "space": space, "split": part.split}
    if part.dataset.protocol != "splits":
        names["protocol"] = part.dataset.protocol
    if contender.scorer:
        return names
    if part.transfer or contender.fitted:
        names["trained_on"] = "WordNet" if learned.is_wordnet else learned.name
    if MODELS[spec.kind][spec.model].reads_taxonomy and not learned.is_wordnet:
        consulted = "without this task's words" if learned.hides_its_words else "whole"
        names["wordnet"] = consulted if spec.wordnet else "not used"
    return names


def _seen(result: Outcome) -> dict[str, Any]:
    """How many test pairs were in the training data or follow from WordNet, and the scores on the others."""
    known, both_ways = follows(wordnet()), "reverse" in result.columns
    in_wordnet = np.array([known(x, y) or (both_ways and known(y, x)) for x, y in result.pairs], bool)
    trained = result.columns.get("trained")
    seen = in_wordnet if trained is None else in_wordnet | trained.astype(bool)
    if not result.is_scored:
        # A term's MRR may come from any of its hypernyms, so it is seen if one of them is.
        hyponyms = result.pairs.terms[1]
        seen = np.isin(hyponyms, hyponyms[seen])
    others = result[~seen]
    return {
        "seen": {
            "training": None if trained is None else int(trained.sum()),
            "wordnet": int(in_wordnet.sum()),
        },
        "unseen": {"n": len(others.pairs), "true": len(others.pairs.true), "metrics": metrics(others)},
    }


def swapped_control(contender: Contender, part: Part) -> dict[str, dict[str, float]]:
    """A classifier's scores on true pairs against swapped ones, if it can score those."""
    if contender.spec.kind != "classifier" or (contender.scorer and not contender.scorer.takes_any_pair):
        return {}
    return {"swapped": metrics(outcome(contender, part, swap=True))}


def _controls(contender: Contender, part: Part) -> dict[str, dict[str, float]]:
    name, controls = CONTROLS[contender.spec.kind], {}
    control = Contender(name, contender.spec.but(model=name, settings={}, archive=None), contender.fitted)
    try:
        with progress.without_epochs():
            controls[name] = metrics(outcome(control, part))
    except InputError as error:  # There is too little to train it on.
        progress.note(f"The control {name} is left out: {error}.")
    return controls | swapped_control(contender, part)
