"""How good the default predictor and classifier are, and what each kind of signal adds."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from core import classify, evaluate, predict
from core.datasets import Pairs, open_dataset
from core.datasets.lists import Query
from core.datasets.negatives import follows, swapped
from core.evaluation.metrics import calibration_error
from core.files import export
from core.files.words import key, stable_share
from core.models.best import ranker
from core.models.best.exercises import exercises, held_out
from core.models.best.predictor import MOST_EXERCISES, SOURCES, BestPredictor
from core.runs.spec import Spec
from core.runs.training import train
from core.taxonomy import wordnet

from .common import data, report, run_parts, timed

SEMEVAL = ("1A.english", "2A.medical", "2B.music")
SEMEVAL_FOLDS = 3


def mrr(answers: Sequence[Sequence[str]], gold: Sequence[set[str]]) -> float:
    """Over the first 15 distinct lower-cased answers."""
    firsts = (
        next(
            (
                1 / rank
                for rank, term in enumerate(list(dict.fromkeys(map(key, terms)))[:15], 1)
                if term in true
            ),
            0,
        )
        for terms, true in zip(answers, gold, strict=True)
    )
    return sum(firsts) / len(gold)


def _scores(rows: Sequence[dict[str, Any]], gold: Sequence[set[str]]) -> list[float]:
    """The MRR of some predictions, and the calibration errors of their first answers and of all."""
    judged = [
        [(answer["score"], key(answer["term"]) in true) for answer in row["hypernyms"]]
        for row, true in zip(rows, gold, strict=True)
    ]
    return [
        mrr([[answer["term"] for answer in row["hypernyms"]] for row in rows], gold),
        *(calibration_error(*np.array([one for row in judged for one in row[:k]]).T) for k in (1, None)),
    ]


def new_term_queries(defined: bool) -> tuple[list[Query], list[set[str]]]:
    rows = list(map(json.loads, data("new-terms/oewn.jsonl").read_text("utf-8").splitlines()))
    return [Query(row["term"], row["definition"] * defined) for row in rows], [
        set(map(key, row["hypernyms"])) for row in rows
    ]


def new_terms() -> None:
    predict("dog")
    terms = [query.term for query in new_term_queries(False)[0][:50]]
    report(
        "One warm query: median ms",
        1000 * float(np.median([timed(partial(predict, term))[0] for term in terms])),
    )
    for defined in (False, True):
        queries, gold = new_term_queries(defined)
        seconds, rows = timed(lambda: predict(queries, k=15))  # noqa: B023
        name = f"New terms, {'with a definition' if defined else 'term alone'}"
        report(f"{name}: MRR; calibration error, first answers / all", *_scores(rows, gold))
        report(f"{name}: terms a second", round(len(rows) / seconds))


def _accuracy(pairs: Pairs) -> float:
    return float(np.mean([row["is_hypernym"] for row in classify(list(pairs))] == (pairs.labels == 1)))


def swapped_pairs() -> None:
    queries, gold = new_term_queries(False)
    truth, known = {query.term: true for query, true in zip(queries, gold, strict=True)}, follows(wordnet())
    used: Counter[str] = Counter()
    pairs = []
    for term, true in truth.items():
        hypernym = min(true, key=stable_share)
        used[hypernym] += (plain := not any(word in term.lower() for word in true))
        pairs += [(term, hypernym)] * (plain and used[hypernym] <= 3)
    mixed = swapped(
        Pairs.from_rows(pairs),
        lambda term, other: any(other == own or known(own, other) for own in truth[term]),
    )
    report("New terms' true pairs against swapped: accuracy", _accuracy(mixed))
    bless = open_dataset("weeds-bless")
    listed = follows(bless.taxonomy)
    report(
        "Everyday nouns against swapped: accuracy",
        _accuracy(swapped(bless.pairs.true, lambda *pair: listed(*pair) or known(*pair))),
    )


def tasks() -> None:
    wanted = {
        "hyperlex": ("test", "spearman"),
        "weeds-bless": ("kfold", "accuracy"),
        "weeds-wordnet": ("kfold", "accuracy"),
    }
    for task, (split, metric) in (wanted | {"wordnet-unseen": ("test", "mrr")}).items():
        [found] = evaluate(task, splits=[split])
        report(
            f"{task}, {split}: {metric}",
            found["metrics"][metric],
            "{:.3f} to {:.3f}".format(*found["intervals"][metric]),
        )


def _gold(path: Path) -> dict[str, set[str]]:
    gold = defaultdict(set)
    for term, hypernym in open_dataset(path).pairs:
        gold[term].add(key(hypernym))
    return gold


def _discover(training: Path, name: str, terms: Iterable[str], consult: bool) -> list[dict[str, Any]]:
    candidates = data(f"semeval2018/{name}.vocabulary.txt")
    return predict(list(terms), k=15, train=training, candidates=candidates, wordnet=consult)


def _cross_validate(training: Path, name: str, terms: Iterable[str], consult: bool) -> list[dict[str, Any]]:
    rows = []
    for fold in range(SEMEVAL_FOLDS):
        held = dict.fromkeys(term for term in terms if int(stable_share(term) * SEMEVAL_FOLDS) == fold)
        rest = [pair for pair in open_dataset(training).pairs if pair[0] not in held]
        with TemporaryDirectory() as folder:
            path = Path(folder, "rest.tsv")
            path.write_bytes(export.to_bytes("\t", ["hyponym", "hypernym"], rest))
            rows += _discover(path, name, held, consult)
    return rows


def semeval() -> None:
    """1A on its test part; 2A and 2B, whose test parts are not at hand, by cross-validation over their terms."""
    for name in SEMEVAL:
        training, has_test = data(f"semeval2018/{name}.training.tsv"), name == SEMEVAL[0]
        gold = _gold(data(f"semeval2018/{name}.test.tsv") if has_test else training)
        for consult in (True, False):
            rows = (_discover if has_test else _cross_validate)(training, name, gold, consult)
            report(
                f"SemEval {name}, WordNet {consult}: MRR; calibration error, first answers / all",
                *_scores(rows, [gold[row["term"]] for row in rows]),
            )


def ablation() -> None:
    """Train the ranker again without each kind of signal. The signal still proposes candidates."""
    run = train(Spec("predictor"))
    taxonomy = run.lesson.taxonomy
    examples = run.model.examples(exercises(taxonomy, np.flatnonzero(held_out(taxonomy)), MOST_EXERCISES, 0))
    names = examples.names
    for source in (
        "nothing",
        *(source for source in SOURCES if any(name.startswith(source) for name in names)),
    ):
        kept = [at for at, name in enumerate(names) if not name.startswith(f"{source}:")]
        fewer = examples._replace(
            names=[names[at] for at in kept], features=examples.features.take(kept, axis=2)
        )
        weights = ranker.learn_ranker(fewer, seed=0, epochs=run.model.epochs)
        model = BestPredictor(without=source).fit(run.lesson, run.model.weights | weights)
        scores = [
            mrr(
                [[answer.term for answer in answers] for answers in model.rank(queries, 15, exact=True)], gold
            )
            for queries, gold in map(new_term_queries, (False, True))
        ]
        report(f"Without {source}: new terms' MRR, alone / defined", *scores)


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (new_terms, swapped_pairs, tasks, semeval, ablation)})
