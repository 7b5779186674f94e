"""Predicting hypernyms."""

from collections.abc import Iterable, Iterator
from typing import Any

from ..datasets.catalogue import is_users_tree
from ..datasets.lists import Query
from ..files.source import File
from ..files.words import as_path
from ..models import Answer
from ..runs import training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE, SpaceLike
from ..taxonomy import Taxonomy
from . import placing
from .models import ModelLike, spec_for
from .results import Line, Record, Rows, ranked_lines
from .terms import Spellings, Terms, as_queries, check_count


class Hypernym(Record):
    term: str
    score: float  # A probability from `best` and `rerank`, and a cosine from the paper's models.
    # These say which concept it is, if it is one.
    id: str | None
    definition: str | None
    path: list[str] | None  # From the root down.
    evidence: dict[str, Any] | None

    def evidence_in_words(self) -> str:
        evidence = self.evidence or {}
        places = {"in_term": "the term", "in_definition": "the definition"}
        parts = [f"“{evidence[field]}” is in {place}" for field, place in places.items() if field in evidence]
        if evidence.get("siblings"):
            parts.append(f"like {', '.join(evidence['siblings'])}")
        return "; ".join(parts)


class Prediction(Record):
    term: str
    model: str  # The one that answered.
    seen_in_training: bool
    known: list[str]  # The term's direct hypernyms in the taxonomy.
    hypernyms: list[Hypernym]
    unsure: bool | None
    gloss: str | None  # The model-written definition that was used.
    note: str | None

    def lines(self) -> list[Line]:
        answers = (
            {
                "hypernym": one.term,
                "score": one.score,
                "id": one.id,
                "path": as_path(one.path or []),
                "evidence": one.evidence_in_words(),
            }
            for one in self.hypernyms
        )
        return ranked_lines(self.term, answers, "; ".join(self._remarks()))

    def first_concept(self, taxonomy: Taxonomy) -> int | None:
        """The concept that the first answer names, if there is one."""
        if not self.hypernyms:
            return None
        first = self.hypernyms[0]
        return taxonomy.position[first.id] if first.id else next(iter(taxonomy.find(first.term)), None)

    def _remarks(self) -> Iterator[str]:
        if self.note:
            yield self.note
        if self.unsure:
            yield "unsure"
        if self.seen_in_training:
            yield "seen in training"
        if self.known:
            yield f"known: {', '.join(self.known)}"
        if self.gloss:
            yield f"model-written definition: {self.gloss}"


def predict(
    terms: Terms,
    definition: str = "",
    k: int = 10,
    model: ModelLike = "best",
    space: SpaceLike = DEFAULT_SPACE,
    train: File | None = None,
    candidates: File | None = None,
    wordnet: bool = True,
) -> Rows[Prediction]:
    """For each term, its k likeliest hypernyms, worked out with the term's own edges hidden.

    `train` is a pair list or a taxonomy to learn from and answer with, in place of WordNet; `candidates`
    a list of allowed answers; and `wordnet` whether WordNet then serves as background knowledge.
    Each row names the `model` that answered, which is `rerank` where `best` lacks its language model.

    >>> predict(["oat milk"])[0].hypernyms[0].term
    'milk'
    """
    check_count(k)
    queries = as_queries(terms, definition)
    return predictions(spec_for("predictor", model, space, train, wordnet, candidates), queries, k)


def is_placed(spec: Spec) -> bool:
    """In a user's tree, `best` and `rerank` answer with the ranker that places terms, and need no training."""
    plain = Spec(spec.kind, spec.model, spec.space, spec.data, seed=spec.seed, wordnet=spec.wordnet)
    ours = spec.kind == "predictor" and spec.model in placing.MODELS
    return ours and spec == plain and is_users_tree(spec.data)


def predictions(spec: Spec, queries: list[Query], k: int) -> Rows[Prediction]:
    if is_placed(spec):
        return _placed(spec, queries, k)
    return _ranked(training.answering(spec), queries, k)


def _placed(spec: Spec, queries: list[Query], k: int) -> Rows[Prediction]:
    index = placing.ready_index(spec.data, spec.space, spec.wordnet)
    model = placing.answering(spec.model)
    spelled = Spellings(index.space, [query.term for query in queries])
    return Rows(
        Prediction(
            term=query.term,
            model=model,
            seen_in_training=False,
            known=_parents(index.taxonomy, index.namesakes(query.term)),
            hypernyms=list(map(Hypernym, answers)),
            unsure=not answers or answers[0]["score"] < 0.5,
            **spelled.note(query.term),
        )
        for query, answers in zip(queries, placing.hypernyms_in(index, queries, k, model), strict=True)
    )


def _parents(taxonomy: Taxonomy, senses: Iterable[int]) -> list[str]:
    return list(dict.fromkeys(taxonomy.label(up) for sense in senses for up in taxonomy.parents[sense]))


def _ranked(run: training.Run, queries: list[Query], k: int) -> Rows[Prediction]:
    taxonomy, spelled = run.taxonomy, Spellings(run.space, [query.term for query in queries])
    distinct = list(dict.fromkeys(queries))
    ranked = run.model.rank([Query(spelled[term], definition) for term, definition in distinct], k)
    found = dict(zip(distinct, ranked, strict=True))

    def prediction(query: Query) -> Prediction:
        answers = found[query]
        row = Prediction(
            term=query.term,
            model=run.spec.model,
            seen_in_training=any(map(run.model.saw, {query.term, *taxonomy.readings(query.term).values()})),
            known=_parents(taxonomy, taxonomy.find(query.term)),
            hypernyms=[_described(answer, taxonomy) for answer in answers],
        )
        if run.model.unsure_below:
            row["unsure"] = not answers or answers[0].score < run.model.unsure_below
        if answers and answers[0].gloss:
            row["gloss"] = answers[0].gloss
        row.update(spelled.note(query.term))
        return row

    return Rows(map(prediction, queries))


def _described(answer: Answer, taxonomy: Taxonomy) -> Hypernym:
    described = Hypernym(term=answer.term, score=round(answer.score, 4))
    if (concept := answer.concept) is not None:
        described.update(
            id=taxonomy.ids[concept],
            definition=taxonomy.definitions[concept],
            path=taxonomy.path(concept),
            evidence=answer.evidence,
        )
    return described
