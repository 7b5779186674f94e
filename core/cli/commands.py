"""One function for each command. Each imports what it needs, so that none pays for another's libraries."""

from argparse import Namespace
from collections import Counter
from typing import Any

from ..files import progress
from ..files.errors import InputError
from .output import Row, check_out, print_table, show


def app(given: Namespace) -> None:
    """Open the explorer (the default)."""
    from .server import serve

    serve(given.host, given.port)


def prepare(given: Namespace) -> None:
    """Build every default cache now."""
    from ..api.preparing import stages

    for stage in stages():
        progress.note(f"Ready: {stage}.")


def chain(given: Namespace) -> None:
    """Show a word's senses in WordNet, and every path from them to the root."""
    from ..api import lookup
    from ..taxonomy import wordnet

    def lines(row: Row) -> list[Row]:
        return [
            {
                "sense": sense["id"],
                "chain": " → ".join(wordnet().label(wordnet().position[id]) for id in path),
            }
            | {"definition": sense["definition"]}
            for sense in row["senses"]
            for path in sense["paths"]
        ]

    check_out(given)
    found = lookup.chain(" ".join(given.word))
    if given.json or given.out:
        return show(given, [found], lines)
    for sense in found["senses"]:
        print(f"{sense['id']}  {', '.join(sense['lemmas'])}: {sense['definition']}")
        print(*(f"    {line['chain']}" for line in lines({"senses": [sense]})), sep="\n")
    if "note" in found:
        print(found["note"])


def neighbours(given: Namespace) -> None:
    """List the nearest words in a space, by exact search."""
    from ..api import similarity

    def lines(row: Row) -> list[Row]:
        return _ranked(
            row, [{"neighbour": near["term"], "score": near["score"]} for near in row["neighbours"]]
        )

    check_out(given)
    show(given, similarity.neighbours(_terms(given), given.k, given.space), lines)


def predict(given: Namespace) -> None:
    """Predict hypernyms."""
    from ..api import predicting

    def line(answer: Row) -> Row:
        shown = {"hypernym": answer["term"], "score": answer["score"]}
        if given.out:
            shown["id"] = answer.get("id")
        if given.out or given.train:  # WordNet's paths are too long for a terminal.
            shown["path"] = " > ".join(answer.get("path", []))
        return shown | {"evidence": predicting.evidence_in_words(answer)}

    def lines(row: Row) -> list[Row]:
        remarks = [
            row.get("note"),
            "unsure" * row.get("unsure", False),
            "seen in training" * row["seen_in_training"],
        ]
        remarks.append(row.get("gloss") and f"model-written definition: {row['gloss']}")
        remarks.append(row["known"] and f"known: {', '.join(row['known'])}")
        return _ranked(row | {"note": "; ".join(filter(None, remarks))}, list(map(line, row["hypernyms"])))

    check_out(given)
    options = given.model, given.space, given.train, given.candidates, given.wordnet
    show(given, predicting.predict(_terms(given), given.definition, given.k, *options), lines)


def classify(given: Namespace) -> None:
    """Score each pair of a list: is the first a kind of the second?"""
    from ..api.classifying import Scoring
    from ..api.scored_lists import beside_own_columns
    from ..datasets import WORDNET
    from ..runs.spec import Spec

    check_out(given)
    data = WORDNET if given.train is None else given.train
    scoring = Scoring(given.file, Spec("classifier", given.model, given.space, data, wordnet=given.wordnet))
    rows = scoring.rows() if given.json or not given.out else []
    show(given, rows, lambda row: [row], lambda: beside_own_columns([scoring]))


def evaluate(given: Namespace) -> None:
    """Test models on a benchmark task or on a file of pairs."""
    from ..api.evaluating import each_report
    from ..evaluation.reports import flat

    check_out(given)
    options = given.split, given.train, dict(given.set), given.seed, given.wordnet
    reports = each_report(given.task, given.model or ["best"], given.space, *options)
    show(given, reports, lambda report: [flat(report, every_interval=bool(given.out))])


def reproduce(given: Namespace) -> None:
    """Compute the paper's three tables, beside the published figures."""
    from ..api import paper

    check_out(given)
    for number in [] if given.json or given.out else given.table or paper.TABLES:
        rows = list(map(paper.side_by_side, paper.reproduce(given.space or "glove-50", [number])))
        print(f"\nTable {number}. {paper.TABLES[number]}, in per cent")
        print_table(rows)
    if given.json or given.out:
        rows = list(paper.reproduce(given.space or "glove-50", given.table or list(paper.TABLES)))
        show(given, rows, lambda row: [{"table": row["table"], **paper.side_by_side(row)}])


def audit(given: Namespace) -> None:
    """Say how well terms can be placed in a taxonomy, and list its edges that look wrong."""
    from ..api import placing

    check_out(given)
    found = placing.audit(given.taxonomy, given.space, given.wordnet)
    if not given.json:
        scores = ", ".join(f"{name} {value:.3f}" for name, value in found["metrics"].items())
        print(
            f"{found['n']} hidden leaves placed again: {scores}\n{len(found['doubtful'])} edges look wrong."
        )
    show(given, [found], lambda row: row["doubtful"])


def grow(given: Namespace) -> None:
    """Add new terms to a taxonomy, each under its likeliest parent if that is sure enough."""
    from ..api import placing, predicting
    from ..api.terms import as_queries
    from ..files.folders import check_target, write_file
    from ..files.source import open_source

    out = check_target(given.out, given.taxonomy, given.terms)
    queries = as_queries(open_source(given.terms))
    rows = predicting.predict(queries, k=1, space=given.space, train=given.taxonomy, wordnet=given.wordnet)
    chosen = [predicting.sure_parent(row, given.threshold) for row in rows]
    write_file(
        out,
        placing.grow(
            given.taxonomy, [(q.term, id, q.definition) for q, id in zip(queries, chosen, strict=True) if id]
        ),
    )
    print_table(
        [{"term": row["term"], "parent": id or "(left out)"} for row, id in zip(rows, chosen, strict=True)]
    )


def embed(given: Namespace) -> None:
    """Train word vectors on a corpus, and write them as word2vec text."""
    from ..api import embedding

    names = "method", "context", "window", "dimension", "negatives", "min_count", "seed"
    recipe = {name: value for name in names if (value := getattr(given, name)) is not None}
    summary = embedding.embed(given.corpus, given.out, **recipe)
    show(Namespace(json=given.json, out=None), [summary], lambda row: [row])


def mine(given: Namespace) -> None:
    """Find pairs in a corpus with Hearst patterns, such as "birds such as herons"."""
    from ..api import embedding

    check_out(given)
    show(given, embedding.mine(given.corpus), lambda row: [row])


def cache(given: Namespace) -> None:
    """Show what the cache holds, or clear it."""
    from ..files import cache as store
    from ..files.folders import cache_folder

    check_out(given)
    if given.clear:
        store.clear()
    sizes: Counter[str] = Counter()
    for entry in store.entries():
        sizes[entry.kind] += entry.size
    progress.note(f"{cache_folder()}: {sizes.total() / 1e9:.2f} GB of at most {store.cap() / 1e9:g}.")
    show(
        given,
        [{"kind": kind, "megabytes": round(size / 1e6, 1)} for kind, size in sizes.most_common()],
        lambda row: [row],
    )


def _terms(given: Namespace) -> list[Any]:
    from ..api.terms import as_queries
    from ..files.source import open_source

    if not given.term and not given.terms:
        raise InputError("Give a term, or a list of them with --terms FILE.")
    return [*given.term, *(as_queries(open_source(given.terms)) if given.terms else [])]


def _ranked(row: Row, answers: list[Row]) -> list[Row]:
    """A line for each answer, with the term's note on the first."""
    lines = [{"term": row["term"], "rank": rank, **answer} for rank, answer in enumerate(answers, 1)] or [
        {"term": row["term"]}
    ]
    return [lines[0] | {"note": row.get("note")}, *lines[1:]]
