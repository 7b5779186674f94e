"""Placing terms in a user's taxonomy."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from ..datasets.lists import Query, read_terms
from ..datasets.user_files import kind_of_file, open_tree
from ..files import progress
from ..files.errors import InputError
from ..files.source import File, Source, open_source
from ..files.tables.header import words_of
from ..files.words import as_path, unknown_note
from ..placement import placer
from ..placement.index import TreeIndex
from ..placement.ranker import Placement, Ranked
from ..placement.terms import Question
from ..runs.spec import Spec
from ..runs.training import available
from ..spaces import DEFAULT_SPACE, SpaceLike, name_of_space, open_space
from ..taxonomy import Taxonomy
from .results import Line, Record, Rows
from .terms import Terms, as_queries, check_count, table_or_rows

MODELS = ("best", "rerank")
Row = dict[str, Any]


class Concept(Record):
    term: str  # Its first name.
    id: str
    path: list[str]  # From the root down.
    score: float | None  # In a ranked list.


class Placed(Record):
    term: str
    verdict: str  # "new", "same" or "outside".
    score: float  # The probability that verdict and target are both right.
    target: Concept | None
    parents: list[Concept]
    matches: list[Concept]
    model: str
    definition: str | None
    source: Concept | None  # The concept that the term is, if the terms are a taxonomy.
    note: str | None

    def lines(self) -> list[Line]:
        return [as_record(self)]


class Incoming(NamedTuple):
    query: Query
    source: Row | None = None  # The concept that it is, if the terms are a taxonomy.


def place(
    taxonomy: File,
    terms: Terms,
    k: int = 5,
    model: str = "best",
    space: SpaceLike = DEFAULT_SPACE,
    wordnet: bool = True,
) -> Rows[Placed]:
    """For each term a verdict: `new` under a concept, the `same` as one, or `outside` the taxonomy.

    `score` is the probability that the verdict and its `target` are right. `parents` and `matches` rank both
    kinds of target. If `terms` is the file of another taxonomy, each of its concepts is placed.

    >>> row = place("assets/samples/shop.txt", "Green Apples")[0]
    >>> row.verdict, row.target.path
    ('new', ['Groceries', 'Fruit', 'Apples'])
    """
    check_count(k)
    terms_in = incoming(terms)
    index = ready_index(open_source(taxonomy).reference, name_of_space(space), wordnet)
    return placements(index, terms_in, k, model)


def ready_index(taxonomy: str, space: str, wordnet: bool) -> TreeIndex:
    tree = open_tree(open_source(taxonomy))
    progress.note(tree.summary)
    if space != DEFAULT_SPACE:
        progress.note(
            f"The ranker learned in {DEFAULT_SPACE}, so in another space its scores are only rough."
        )
    return placer.index_of(tree.taxonomy, open_space(space), wordnet)


def answering(model: str) -> str:
    """The model that can answer now: `best` is `rerank` as long as its language model is not at hand."""
    if model not in MODELS:
        raise InputError(f"“{model}” does not place terms. Use {' or '.join(MODELS)}.")
    return available(Spec("predictor", model)).model


def incoming(terms: Terms) -> list[Incoming]:
    given = terms if isinstance(terms, str) else table_or_rows(terms)
    if not isinstance(given, Source) or not is_taxonomy(given):
        return list(map(Incoming, as_queries(given)))
    tree = open_tree(given)
    progress.note(tree.summary)
    taxonomy = tree.taxonomy
    return [
        Incoming(Query(taxonomy.label(concept), taxonomy.definitions[concept]), _concept(taxonomy, concept))
        for concept in range(len(taxonomy))
    ]


def is_taxonomy(terms: Source) -> bool:
    """Whether a file of incoming terms is a tree of its own. Products with their present categories are not."""
    try:
        kind = kind_of_file(terms)
        columns = open_tree(terms).reading.columns if kind != "terms" else {}
    except InputError:
        return False
    if kind == "pairs":
        return columns["hyponym"].lower() in ("child", "hyponym", "narrower", "subcategory")
    if kind == "terms" or not columns.keys() & {"path", "level 1", "hyponym"}:
        return kind == "taxonomy"
    try:
        table = read_terms(terms)[1]
    except InputError:
        return True
    last_word = "".join(words_of(table.names[table.columns["term"]])[-1:])
    return last_word not in ("term", "terms", "title", "query", "keyword", "product") and not table.headed(
        ["productname", "sku"]
    )


def placements(
    index: TreeIndex, terms: Sequence[Incoming], k: int, model: str, hidden: tuple[int, ...] = ()
) -> Rows[Placed]:
    questions = [_question(*term)._replace(hidden=hidden) for term in terms]
    distinct = list(dict.fromkeys(questions))
    model = answering(model)
    found = dict(zip(distinct, placer.place(index, distinct, model == "best"), strict=True))
    return Rows(
        _row(index, term, found[question], k, model) for term, question in zip(terms, questions, strict=True)
    )


def _question(query: Query, source: Row | None) -> Question:
    """A concept of another taxonomy, such as *Covers*, is explained by those above it."""
    return Question(query.term, query.definition or (", ".join(source["path"][-2:-4:-1]) if source else ""))


def _row(index: TreeIndex, term: Incoming, placement: Placement, k: int, model: str) -> Placed:
    taxonomy = index.taxonomy

    def listed(ranked: Ranked) -> list[Concept]:
        return [Concept(_concept(taxonomy, concept), score=round(score, 4)) for concept, score in ranked[:k]]

    row = {
        "term": term.query.term,
        "verdict": placement.verdict,
        "score": round(placement.score, 4),
        "target": None if placement.target is None else _concept(taxonomy, placement.target),
        "parents": listed(placement.parents),
        "matches": listed(placement.matches),
        "model": model,
    }
    note = None if placement.vector.any() else unknown_note(term.query.term, index.space.name, [])
    more = {"definition": term.query.definition, "source": term.source, "note": note}
    return Placed(row | {name: value for name, value in more.items() if value})


def _concept(taxonomy: Taxonomy, concept: int) -> Concept:
    return Concept(term=taxonomy.label(concept), id=taxonomy.ids[concept], path=taxonomy.path(concept))


def as_record(row: Row) -> Row:
    """A placement as a line of a table, which `grow` takes as a decision."""
    target, source = row["target"] or {}, row.get("source") or {}
    nearest = target or next(iter(row["parents"]), {})
    record = {
        "term": row["term"],
        "verdict": row["verdict"],
        "target": target.get("id"),
        "score": row["score"],
    }
    record["nearest concept"] = as_path(nearest.get("path", []))
    if source:
        record |= {"source id": source["id"], "source path": as_path(source["path"])}
    return record | {name: row[name] for name in ("definition", "note") if name in row}


def hypernyms_in(index: TreeIndex, queries: Sequence[Query], k: int, model: str) -> list[list[Row]]:
    """Each term's likeliest parents, with the term itself and all that lies under it hidden."""
    taxonomy = index.taxonomy
    hidden = [index.namesakes(query.term) for query in queries]
    questions = [
        Question(*query, (*own, *taxonomy.descendants(own)))
        for query, own in zip(queries, hidden, strict=True)
    ]

    def answer(question: Question, vector: np.ndarray, concept: int, score: float) -> Row:
        children = [child for child in taxonomy.children[concept] if child not in question.hidden]
        nearest = np.argsort(-index.name_vectors[children] @ vector)[:3]
        evidence = {"siblings": [taxonomy.label(children[at]) for at in nearest]}
        described = {
            "score": round(score, 4),
            "definition": taxonomy.definitions[concept],
            "evidence": evidence,
        }
        return _concept(taxonomy, concept) | described

    return [
        [answer(question, placement.vector, *ranked) for ranked in placement.parents[:k]]
        for question, placement in zip(
            questions, placer.place(index, questions, model == "best"), strict=True
        )
    ]
