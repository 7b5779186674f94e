"""One function for each command. Each imports what it needs, so that none pays for another's libraries."""

from argparse import Namespace
from collections import Counter
from pathlib import Path
from typing import Any

from ..files import progress
from ..files.errors import InputError
from .inputs import file_given, source_given
from .output import Row, print_table, show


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

    found = lookup.chain(" ".join(given.word))
    if given.json or given.out:
        return show(given, [found], lines)
    for sense in found["senses"]:
        print(f"{sense['id']}  {', '.join(sense['lemmas'])}: {sense['definition']}")
        print(*(f"    {line['chain']}" for line in lines({"senses": [sense]})), sep="\n")
    if "note" in found:
        print(found["note"])


def inspect(given: Namespace) -> None:
    """Say how a file is read, without any model."""
    from ..api import inspecting

    def text(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name} = {meaning}" for name, meaning in value.items())
        if isinstance(value, list):
            return "; ".join(map(text, value[:10])) + (
                f"; and {len(value) - 10:,} more" if value[10:] else ""
            )
        return f"{value:,}" if isinstance(value, int) else value or ""

    def lines(found: Row) -> list[Row]:
        skipped = ["line {line}: {reason}".format(**skip) for skip in found["skipped"]]
        facts = {
            name.replace("_", " "): text(value) for name, value in (found | {"skipped": skipped}).items()
        }
        return [
            {"file": name, found["file"]: fact}
            for name, fact in facts.items()
            if fact and name not in ("file", "summary")
        ]

    show(given, [inspecting.inspect(source_given(given, "file"), given.kind)], lines)


def neighbours(given: Namespace) -> None:
    """List the nearest words in a space, by exact search."""
    from ..api import similarity

    def lines(row: Row) -> list[Row]:
        return _ranked(
            row, [{"neighbour": near["term"], "score": near["score"]} for near in row["neighbours"]]
        )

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
        flags = {"unsure": row.get("unsure"), "seen in training": row["seen_in_training"]}
        remarks = [row.get("note"), *(flag for flag, is_set in flags.items() if is_set)]
        remarks.append(row["known"] and f"known: {', '.join(row['known'])}")
        remarks.append(row.get("gloss") and f"model-written definition: {row['gloss']}")
        return _ranked(row | {"note": "; ".join(filter(None, remarks))}, list(map(line, row["hypernyms"])))

    options = given.model, given.space, file_given(given, "train"), given.candidates, given.wordnet
    show(given, predicting.predict(_terms(given), given.definition, given.k, *options), lines)


def classify(given: Namespace) -> None:
    """Score each pair of a list: is the first a kind of the second?"""
    from ..api.classifying import Scoring
    from ..api.scored_lists import beside_own_columns
    from ..datasets import WORDNET
    from ..runs.spec import Spec

    scoring = Scoring(
        source_given(given, "file"),
        Spec(
            "classifier",
            given.model,
            given.space,
            file_given(given, "train") or WORDNET,
            wordnet=given.wordnet,
        ),
    )
    rows = scoring.rows() if given.json or not given.out else []
    show(given, rows, lambda row: [row], lambda: beside_own_columns([scoring]))


def evaluate(given: Namespace) -> None:
    """Test models on a benchmark task or on a file of pairs."""
    from ..api.evaluating import each_report
    from ..evaluation.reports import flat

    options = given.split, file_given(given, "train"), dict(given.set), given.seed, given.wordnet
    reports = each_report(file_given(given, "task"), given.model or ["best"], given.space, *options)
    show(given, reports, lambda report: [flat(report, every_interval=bool(given.out))])


def reproduce(given: Namespace) -> None:
    """Compute the paper's three tables, beside the published figures."""
    from ..api import paper

    for number in [] if given.json or given.out else given.table or paper.TABLES:
        rows = list(map(paper.side_by_side, paper.reproduce(given.space or "glove-50", [number])))
        print(f"\nTable {number}. {paper.TABLES[number]}, in per cent")
        print_table(rows)
    if given.json or given.out:
        rows = list(paper.reproduce(given.space or "glove-50", given.table or list(paper.TABLES)))
        show(given, rows, lambda row: [{"table": row["table"], **paper.side_by_side(row)}])


def place(given: Namespace) -> None:
    """Say of each term whether it is new under a concept of a taxonomy, the same as one, or outside it."""
    from ..api import placing

    def line(row: Row) -> Row:
        record = placing.as_record(row)
        return (
            record
            if given.out
            else {name: record[name] for name in record if name not in ("target", "definition", "source id")}
        )

    show(given, _placed(given, given.k), lambda row: [line(row)])


def _placed(given: Namespace, k: int) -> list[Row]:
    from ..api import placing
    from ..api.terms import check_count

    check_count(k)
    typed = getattr(given, "term", [])
    if not typed and not given.terms:
        raise InputError("Give a term, or a list of them with --terms FILE.")
    terms = placing.incoming(typed) + (placing.incoming(source_given(given, "terms")) if given.terms else [])
    index = placing.ready_index(file_given(given, "taxonomy"), given.space, given.wordnet)
    return placing.placements(index, terms, k, given.model)


def audit(given: Namespace) -> None:
    """Say how well terms can be placed in a taxonomy, and list its doubtful edges and near-duplicate concepts."""
    from ..api import auditing
    from ..placement.cases import KINDS

    found = auditing.audit(file_given(given, "taxonomy"), given.space, given.wordnet, given.model)
    if given.json or given.out:
        return show(given, [found], lambda row: row["doubtful"] + row["duplicates"])
    print_table([{"terms that are": KINDS[kind], **scores} for kind, scores in found["cases"].items()])
    for name, title in {
        "doubtful": "edges look wrong",
        "duplicates": "concepts look like duplicates",
    }.items():
        print(f"\n{len(found[name]):,} {title}.")
        print_table(found[name])


def grow(given: Namespace) -> None:
    """Add terms to a taxonomy's own file: those that are surely new, or those of a table of decisions."""
    from ..api import growing
    from ..datasets.user_files import open_tree
    from ..files.folders import write_file

    if bool(given.terms) == bool(given.decisions):
        raise InputError("Give either --terms FILE or --decisions FILE.")
    tree = open_tree(source_given(given, "taxonomy"))
    progress.note(tree.summary)
    growing.check_suffix(tree, given.out)
    if given.decisions:
        decisions = growing.read_decisions(source_given(given, "decisions"))
        rows = [{"term": one.term, "verdict": one.verdict, "target": one.target} for one in decisions]
    else:
        from ..api import placing

        placed = _placed(given, 1)
        decisions = placing.sure_decisions(placed, given.threshold)
        shown = "term", "verdict", "score", "nearest concept"
        rows = [{name: record[name] for name in shown} for record in map(placing.as_record, placed)]
    growth = growing.apply_decisions(tree, decisions, given.decisions)
    write_file(Path(given.out).expanduser(), growth.file())
    rows = [row | {"outcome": outcome} for row, outcome in zip(rows, growth.outcomes, strict=True)]
    show(Namespace(json=given.json), rows, lambda row: [row])


def embed(given: Namespace) -> None:
    """Train word vectors on a corpus, and write them as word2vec text."""
    from ..api import embedding

    names = "method", "context", "window", "dimension", "negatives", "min_count", "seed"
    recipe = {name: value for name in names if (value := getattr(given, name)) is not None}
    summary = embedding.embed(given.corpus, given.out, **recipe)
    show(Namespace(json=given.json), [summary], lambda row: [row])


def mine(given: Namespace) -> None:
    """Find pairs in a corpus with Hearst patterns, such as "birds such as herons"."""
    from ..api import embedding

    show(given, embedding.mine(given.corpus), lambda row: [row])


def cache(given: Namespace) -> None:
    """Show what the cache holds, or clear it."""
    from ..files import cache as store
    from ..files.folders import cache_folder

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

    if not given.term and not given.terms:
        raise InputError("Give a term, or a list of them with --terms FILE.")
    return [*given.term, *(as_queries(source_given(given, "terms")) if given.terms else [])]


def _ranked(row: Row, answers: list[Row]) -> list[Row]:
    """A line for each answer, with the term's note on the first."""
    lines = [{"term": row["term"], "rank": rank, **answer} for rank, answer in enumerate(answers, 1)] or [
        {"term": row["term"]}
    ]
    return [lines[0] | {"note": row.get("note")}, *lines[1:]]
