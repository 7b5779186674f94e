"""One function for each command. Each imports what it needs, so that none pays for another's libraries."""

from argparse import Namespace
from typing import Any

from .. import InputError
from ..api.files import progress
from ..api.results import Line, Rows
from .inputs import file_given, source_given
from .output import print_table, show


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

    found = lookup.chain(" ".join(given.word))
    if given.json or given.out:
        return show(given, Rows([found]))
    lines = found.lines()
    for sense in found.senses:
        print(f"{sense.id}  {', '.join(sense.lemmas)}: {sense.definition}")
        print(*(f"    {line['chain']}" for line in lines if line["sense"] == sense.id), sep="\n")
    if found.note:
        print(found.note)


def inspect(given: Namespace) -> None:
    """Say how a file is read, without any model."""
    from ..api import inspecting

    show(given, Rows([inspecting.inspect(source_given(given, "file"), given.kind)]))


def neighbours(given: Namespace) -> None:
    """List the nearest words in a space, by exact search."""
    from ..api import similarity

    show(given, similarity.neighbours(_terms(given), given.k, given.space))


def predict(given: Namespace) -> None:
    """Predict hypernyms."""
    from ..api import predicting

    train = file_given(given, "train")
    rows = predicting.predict(
        _terms(given),
        given.definition,
        given.k,
        given.model,
        given.space,
        train,
        given.candidates,
        given.wordnet,
    )
    # WordNet's paths are too long for a terminal.
    show(given, rows, printed=lambda: _without(rows.lines(), "id", "" if train else "path"))


def classify(given: Namespace) -> None:
    """Score each pair of a list: is the first a kind of the second?"""
    from ..api.classifying import Scoring
    from ..api.models import spec_for
    from ..api.scored_lists import beside_own_columns

    pairs = source_given(given, "file")
    scoring = Scoring(
        pairs, spec_for("classifier", given.model, given.space, file_given(given, "train"), given.wordnet)
    )
    rows = scoring.rows() if given.json or not given.out else Rows()
    show(given, rows, written=lambda: beside_own_columns([scoring]))


def evaluate(given: Namespace) -> None:
    """Test models on a benchmark task or on a file of pairs."""
    from ..api import evaluating

    reports = evaluating.evaluate(
        file_given(given, "task"),
        given.model,
        space=given.space,
        splits=given.split,
        train=file_given(given, "train"),
        settings=dict(given.set),
        seed=given.seed,
        wordnet=given.wordnet,
        candidates=given.candidates,
        scores=given.scores,
    )
    show(given, reports, printed=lambda: [report.line() for report in reports])


def reproduce(given: Namespace) -> None:
    """Compute the paper's three tables, beside the published figures."""
    from ..api import paper

    spaces, tables = given.space or "glove-50", given.table or list(paper.TABLES)
    if given.json or given.out:
        return show(given, paper.reproduce(spaces, tables))
    for number in tables:
        lines = _without(paper.reproduce(spaces, [number]).lines(), "table")
        print(f"\nTable {number}. {paper.TABLES[number]}, in per cent")
        print_table(lines)


def place(given: Namespace) -> None:
    """Say of each term whether it is new under a concept of a taxonomy, the same as one, or outside it."""
    from ..api import placing

    _check_terms(given)
    batches: list[Any] = [given.term, source_given(given, "terms") if given.terms else []]
    options = given.k, given.model, given.space, given.wordnet
    rows = Rows(
        row
        for terms in batches
        if terms
        for row in placing.place(file_given(given, "taxonomy"), terms, *options)
    )
    show(given, rows, printed=lambda: _without(rows.lines(), "target", "definition", "source id"))


def audit(given: Namespace) -> None:
    """Say how well terms can be placed in a taxonomy, and list its doubtful edges and near-duplicate concepts."""
    from ..api import auditing

    found = auditing.audit(file_given(given, "taxonomy"), given.space, given.wordnet, given.model)
    if given.json or given.out:
        return show(given, Rows([found]))
    print_table(found.cases_in_words())
    print(f"\n{len(found.doubtful):,} edges look wrong.")
    print_table(found.doubtful)
    print(f"\n{len(found.duplicates):,} concepts look like duplicates.")
    print_table(found.duplicates)


def grow(given: Namespace) -> None:
    """Add terms to a taxonomy's own file: those that are surely new, or those of a table of decisions."""
    from ..api import growing

    if bool(given.terms) == bool(given.decisions):
        raise InputError("Give either --terms FILE or --decisions FILE.")
    grown = growing.grow(
        source_given(given, "taxonomy"),
        given.decisions,
        terms=source_given(given, "terms") if given.terms else None,
        threshold=given.threshold,
        out=given.out,
        model=given.model,
        space=given.space,
        wordnet=given.wordnet,
    )
    show(Namespace(json=given.json), grown.outcomes)


def embed(given: Namespace) -> None:
    """Train word vectors on a corpus, and write them as word2vec text."""
    from ..api import embedding

    names = "method", "context", "window", "dimension", "negatives", "min_count", "seed"
    recipe = {name: value for name in names if (value := getattr(given, name)) is not None}
    show(Namespace(json=given.json), Rows([embedding.embed(given.corpus, given.out, **recipe)]))


def mine(given: Namespace) -> None:
    """Find pairs in a corpus with Hearst patterns, such as "birds such as herons"."""
    from ..api import embedding

    show(given, embedding.mine(given.corpus))


def cache(given: Namespace) -> None:
    """Show what the cache holds, or clear it."""
    from ..api import storage

    if given.clear:
        storage.cache.clear()
    progress.note(f"{storage.cache_folder()}: {storage.cache_use()}.")
    show(given, storage.cache_contents())


def _check_terms(given: Namespace) -> None:
    if not given.term and not given.terms:
        raise InputError("Give a term, or a list of them with --terms FILE.")


def _terms(given: Namespace) -> list[Any]:
    from ..api.terms import as_queries

    _check_terms(given)
    return [*given.term, *(as_queries(source_given(given, "terms")) if given.terms else [])]


def _without(lines: list[Line], *columns: str) -> list[Line]:
    return [{name: value for name, value in line.items() if name not in columns} for line in lines]
