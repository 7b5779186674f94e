"""Predicting hypernyms."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ..datasets import WORDNET
from ..datasets.catalogue import is_users_tree
from ..datasets.lists import Query
from ..files.source import File, name_of
from ..models import Answer
from ..runs import training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE
from ..taxonomy import Taxonomy
from . import placing
from .terms import Spellings, Terms, as_queries, check_count


def predict(
    terms: Terms,
    definition: str = "",
    k: int = 10,
    model: str = "best",
    space: str | Path = DEFAULT_SPACE,
    train: File | None = None,
    candidates: File | None = None,
    wordnet: bool = True,
) -> list[dict[str, Any]]:
    """For each term, its k likeliest hypernyms, worked out with the term's own edges hidden.

    `train` is a pair list or a taxonomy to learn from and answer with, in place of WordNet; `candidates`
    a list of allowed answers; and `wordnet` whether WordNet then serves as background knowledge.
    Each row names the `model` that answered, which is `rerank` where `best` lacks its language model.
    """
    check_count(k)
    queries = as_queries(terms, definition)
    listed = None if candidates is None else name_of(candidates)
    data = WORDNET if train is None else name_of(train)
    spec = Spec("predictor", model, str(space), data, candidates=listed, wordnet=wordnet)
    return predictions(spec, queries, k)


def is_placed(spec: Spec) -> bool:
    """In a user's tree, `best` and `rerank` answer with the ranker that places terms, and need no training."""
    plain = Spec(spec.kind, spec.model, spec.space, spec.data, wordnet=spec.wordnet)
    ours = spec.kind == "predictor" and spec.model in placing.MODELS
    return ours and spec == plain and is_users_tree(spec.data)


def predictions(spec: Spec, queries: list[Query], k: int) -> list[dict[str, Any]]:
    if is_placed(spec):
        return _placed(spec, queries, k)
    return _ranked(training.answering(spec), queries, k)


def _placed(spec: Spec, queries: list[Query], k: int) -> list[dict[str, Any]]:
    index, model = placing.ready_index(spec.data, spec.space, spec.wordnet), placing.answering(spec.model)
    spelled = Spellings(index.space, [query.term for query in queries])
    return [
        {
            "term": query.term,
            "model": model,
            "seen_in_training": False,
            "known": _parents(index.taxonomy, index.namesakes(query.term)),
            "hypernyms": answers,
            "unsure": not answers or answers[0]["score"] < 0.5,
            **spelled.note(query.term),
        }
        for query, answers in zip(queries, placing.hypernyms_in(index, queries, k, model), strict=True)
    ]


def _parents(taxonomy: Taxonomy, senses: Iterable[int]) -> list[str]:
    return list(dict.fromkeys(taxonomy.label(up) for sense in senses for up in taxonomy.parents[sense]))


def _ranked(run: training.Run, queries: list[Query], k: int) -> list[dict[str, Any]]:
    taxonomy, spelled = run.taxonomy, Spellings(run.space, [query.term for query in queries])
    distinct = list(dict.fromkeys(queries))
    ranked = run.model.rank([Query(spelled[term], definition) for term, definition in distinct], k)
    found = dict(zip(distinct, ranked, strict=True))

    def row(query: Query) -> dict[str, Any]:
        answers = found[query]
        least = run.model.unsure_below
        return {
            "term": query.term,
            "model": run.spec.model,
            "seen_in_training": any(
                map(run.model.saw, {query.term, *taxonomy.readings(query.term).values()})
            ),
            "known": _parents(taxonomy, taxonomy.find(query.term)),
            "hypernyms": [_described(answer, taxonomy) for answer in answers],
            **({"unsure": not answers or answers[0].score < least} if least else {}),
            **({"gloss": answers[0].gloss} if answers and answers[0].gloss else {}),
            **spelled.note(query.term),
        }

    return [row(query) for query in queries]


def _described(answer: Answer, taxonomy: Taxonomy) -> dict[str, Any]:
    described = {"term": answer.term, "score": round(answer.score, 4)}
    if (concept := answer.concept) is None:
        return described
    place = {
        "id": taxonomy.ids[concept],
        "definition": taxonomy.definitions[concept],
        "path": taxonomy.path(concept),
    }
    return described | place | {"evidence": answer.evidence}


def evidence_in_words(answer: dict[str, Any]) -> str:
    evidence = answer.get("evidence") or {}
    places = {"in_term": "the term", "in_definition": "the definition"}
    parts = [f"“{evidence[field]}” is in {place}" for field, place in places.items() if field in evidence]
    return "; ".join(
        parts + ([f"like {', '.join(evidence['siblings'])}"] if evidence.get("siblings") else [])
    )
