"""How good `rerank` and `best` are, and what each group of features adds."""

import json
from collections import Counter
from collections.abc import Sequence
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from kindof.core import classify, evaluate, predict
from kindof.core.datasets import Pairs, open_dataset
from kindof.core.datasets.lists import Query
from kindof.core.datasets.negatives import follows, swapped
from kindof.core.datasets.published import PUBLISHED
from kindof.core.evaluation.metrics import calibration_error
from kindof.core.evaluation.outcomes import hit_table
from kindof.core.files import progress
from kindof.core.files.source import File
from kindof.core.files.words import key, stable_share
from kindof.core.models.ranks import first_ranks, rank_scores
from kindof.core.models.rerank.describe import Features, rule_of_thumb
from kindof.core.models.rerank.predictor import HIDDEN, RerankPredictor
from kindof.core.models.rerank.rank import learn_ranker
from kindof.core.runs.spec import Spec
from kindof.core.runs.training import train
from kindof.core.spaces import DEFAULT_SPACE, open_space
from kindof.core.taxonomy import wordnet, wordnet_nouns

from .common import data, report, run_parts

MODELS = ("rerank", "best")
SEMEVAL = ("1A.english", "2A.medical", "2B.music")
SEMEVAL_FOLDS = 3


def mrr(answers: Sequence[Sequence[str]], gold: Sequence[set[str]]) -> float:
    distinct = [list(dict.fromkeys(map(key, terms))) for terms in answers]
    return float(rank_scores(first_ranks(hit_table(distinct, gold)))["mrr"].mean())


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
    return [Query(row["term"], row["definition"] if defined else "") for row in rows], [
        set(map(key, row["hypernyms"])) for row in rows
    ]


def everyday() -> None:
    """An answer is right if it is among the term's acceptable senses."""
    terms = list(map(json.loads, data("everyday/terms.jsonl").read_text("utf-8").splitlines()))
    nouns, pairs = wordnet_nouns(), open_dataset(data("everyday/pairs.tsv")).pairs
    nearest = [
        nouns.find(row["hypernyms"][0]["term"])[0] for row in predict([t["term"] for t in terms], model="nn")
    ]
    parents = [{nouns.ids[parent] for parent in nouns.parents[concept][:1]} for concept in nearest]
    right = np.array(
        [bool(ids.intersection(term["accepted"])) for ids, term in zip(parents, terms, strict=True)]
    )
    report("Everyday terms, the nearest word's parent: first answer acceptable", right.mean())
    report("Everyday pairs, cosine: accuracy", _cosine_accuracy(pairs))
    for model in MODELS:
        rows = predict([term["term"] for term in terms], k=1, model=_checked(model))
        firsts = [row["hypernyms"][0] for row in rows]
        right = np.array([first["id"] in term["accepted"] for first, term in zip(firsts, terms, strict=True)])
        unsure = np.array([row["unsure"] for row in rows])
        report(
            f"Everyday terms, {model}: first answer acceptable; wrong and not unsure; unsure; calibration error",
            *(right.mean(), (~right & ~unsure).mean(), unsure.mean()),
            calibration_error(np.array([first["score"] for first in firsts]), right),
        )
        scored = classify(list(pairs), model)
        right = np.array([row.is_hypernym for row in scored]) == (pairs.labels == 1)
        unsure = np.array([row.unsure for row in scored])
        report(
            f"Everyday pairs, {model}: accuracy; wrong and not unsure; unsure; calibration error",
            *(right.mean(), (~right & ~unsure).mean(), unsure.mean()),
            calibration_error(np.array([row.score for row in scored]), pairs.labels),
        )


def _checked(model: str) -> str:
    """A benchmark must not measure the stand-in of a model whose language model is missing."""
    return train(Spec("predictor", model)).spec.model


def new_terms() -> None:
    for model, defined in [("nn", False), *product(MODELS, (False, True))]:
        queries, gold = new_term_queries(defined)
        name = f"New terms, {model}, {'with a definition' if defined else 'term alone'}"
        rows = predict(queries, k=15, model=_checked(model))
        report(f"{name}: MRR; calibration error, first answers / all", *_scores(rows, gold))


def _accuracy(pairs: Pairs, model: str) -> float:
    verdicts = [row["is_hypernym"] for row in classify(list(pairs), _checked(model))]
    return float(np.mean(verdicts == (pairs.labels == 1)))


def _cosine_accuracy(pairs: Pairs) -> float:
    """At the threshold that suits these very pairs best."""
    cosines = _cosine(list(pairs))
    return float(((cosines >= cosines[:, None]) == (pairs.labels == 1)).mean(axis=1).max())


def swapped_pairs() -> None:
    queries, gold = new_term_queries(False)
    truth = {query.term: true for query, true in zip(queries, gold, strict=True)}
    known = follows(wordnet())
    used: Counter[str] = Counter()
    pairs = []
    for term, true in truth.items():
        hypernym = min(true, key=stable_share)
        if used[hypernym] < 3 and not any(word in term.lower() for word in true):
            used[hypernym] += 1
            pairs.append((term, hypernym))
    mixed = swapped(
        Pairs.from_rows(pairs),
        lambda term, other: any(other == own or known(own, other) for own in truth[term]),
    )
    bless = open_dataset("weeds-bless")
    listed = follows(bless.taxonomy)
    common = swapped(bless.pairs.true, lambda *pair: listed(*pair) or known(*pair))
    for name, both in {"New terms'": mixed, "BLESS's": common}.items():
        report(
            f"{name} true pairs against swapped: accuracy of cosine, {', '.join(MODELS)}",
            _cosine_accuracy(both),
            *(_accuracy(both, model) for model in MODELS),
        )


def tasks() -> None:
    wanted = {
        "hyperlex": ("test", "spearman"),
        "weeds-bless": ("kfold", "accuracy"),
        "weeds-wordnet": ("kfold", "accuracy"),
    }
    for (task, (split, metric)), model in product(wanted.items(), MODELS):
        [found] = evaluate(task, model, splits=[split])
        report(
            f"{task}, {split}, {model}: {metric}, its interval, and that of hypernym-only",
            found["metrics"][metric],
            "{:.3f} to {:.3f}".format(*found["intervals"][metric]),
            found["controls"]["hypernym-only"][metric],
        )


def unseen() -> None:
    """The language model has read WordNet, so this says nothing of `best`."""
    [found] = evaluate("wordnet-unseen", "rerank", splits=["test"])
    report(
        "wordnet-unseen: MRR of rerank, of constant",
        found["metrics"]["mrr"],
        found["controls"]["constant"]["mrr"],
    )


def detection() -> None:
    for task in (name for name, published in PUBLISHED.items() if published.protocol != "splits"):
        for found in evaluate(task, {"cosine": _cosine, **{model: model for model in MODELS}}):
            metric, others = found.headline, found.unseen
            report(
                f"{task}, {found.model}: {metric}; of hypernym-only; pairs, in WordNet; other pairs, true, {metric}",
                *(
                    found.metrics[metric],
                    found.controls["hypernym-only"][metric],
                    found.n,
                    found.seen["wordnet"],
                ),
                *(others["n"], others["true"], others["metrics"].get(metric, "")),
            )


def _cosine(pairs: list[tuple[str, str]]) -> np.ndarray:
    first, second = (open_space(DEFAULT_SPACE).embed(words) for words in zip(*pairs, strict=True))
    return (first * second).sum(axis=1)


def semeval() -> None:
    """1A on its test part; 2A and 2B, whose test parts are not at hand, by cross-validation over their terms."""
    for name in SEMEVAL:
        training, candidates = (
            data(f"semeval2018/{name}.{file}") for file in ("training.tsv", "vocabulary.txt")
        )
        parts: list[tuple[File, File]] = (
            [(training, data(f"semeval2018/{name}.test.tsv"))] if name == SEMEVAL[0] else _folds(training)
        )
        for model, consult in product(MODELS, (True, False)):
            found = [
                evaluate(test, model, train=rest, candidates=candidates, wordnet=consult)[0]
                for rest, test in parts
            ]
            means = (fmean(one.metrics[metric] for one in found) for metric in ("mrr", "map", "p@5"))
            baseline = fmean(one.controls["constant"]["mrr"] for one in found)
            report(
                f"SemEval {name}, {model}, WordNet {consult}: MRR, MAP, P@5; MRR of constant",
                *means,
                baseline,
            )


def _folds(file: Path) -> list[tuple[File, File]]:
    """For each fold of the terms, the other folds' pairs and its own."""
    pairs = open_dataset(file).pairs
    folds = np.array([int(stable_share(term) * SEMEVAL_FOLDS) for term in pairs.hyponyms])
    return [(list(pairs[folds != fold]), list(pairs[folds == fold])) for fold in range(SEMEVAL_FOLDS)]


def ablation() -> None:
    """Train the ranker of `rerank` again without each group of features. They still propose candidates."""
    groups = {
        "nothing": "",
        "the term's ending": "ending word_end name_covered",
        "names spelled alike": "same_head same_suffix same_word",
        "the definition": "genus mention same_genus genus_branch",
        "neighbours": "nearest neighbour neighbour_parent ridge_parent neighbour_branch",
        "cosines": "name_cosine sense_cosine context_cosine parent_cosine children_cosine",
        "the candidate alone": "children leaf sense_rank",
    }
    run = train(Spec("predictor", "rerank"))
    lists = run.model.training_lists()
    for group, names in groups.items():
        kept = ~np.isin(Features._fields, names.split())
        with progress.recording() as events:
            fewer = lists._replace(features=lists.features * kept)
            weights = learn_ranker(fewer, rule_of_thumb() * kept, HIDDEN, run.model.epochs, seed=0)
        weights["0.weight"] *= np.tile(kept, 2)
        model = RerankPredictor().fit(run.data, run.model.weights | weights)
        scores = [
            mrr([[answer.term for answer in answers] for answers in model.rank(queries, 15)], gold)
            for queries, gold in map(new_term_queries, (False, True))
        ]
        held_out = events[-1]["epoch"]["dev MRR"]
        report(f"Without {group}: MRR on new terms, alone / defined; on WordNet's own", *scores, held_out)


if __name__ == "__main__":
    parts = everyday, new_terms, swapped_pairs, tasks, detection, unseen, semeval, ablation
    run_parts({part.__name__: part for part in parts})
