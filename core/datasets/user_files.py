"""Telling what a user's file holds, and reading a list of pairs as a taxonomy."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Literal

import numpy as np

from ..files.errors import InputError
from ..files.memory import without_collector
from ..files.source import Source
from ..files.tables import NewRow, Table, first_readable
from ..files.tables.shapes import shape, spread
from ..files.words import key
from ..taxonomy.edit import Builder
from ..taxonomy.files import FORMS, TreeFile, check_plausible, read_taxonomy
from ..taxonomy.files.new_rows import RowMaker
from ..taxonomy.files.tree import Names, NewConcept
from .labels import read_labels
from .lists import PAIR_ROLES, NotPairs, pair_table, pair_terms, read_terms

FileKind = Literal["taxonomy", "pairs", "terms"]


@lru_cache(4)
@without_collector()
def own_form(source: Source) -> TreeFile | None:
    """The file as a taxonomy, if it cannot be anything else."""
    if tree := read_taxonomy(source):
        return tree
    try:
        table = first_readable(source, pair_table)
    except InputError:
        return None
    return open_tree_of_pairs(table) if _is_catalogue(table) else None


def _is_catalogue(table: Table) -> bool:
    """Where each term has one parent and the parents are listed too, a grade is a term's rating, not its edge's."""
    if "label" not in table.columns or table.shapes[table.columns["label"]] != "number" or table.layout:
        return False
    terms, parents = table.column("hyponym"), set(table.column("hypernym"))
    graded = len(set(table.column("label")) - {"", "-1", "0", "1"}) > 1
    return graded and len(set(terms)) == len(terms) and len(parents.intersection(terms)) > len(parents) / 2


@lru_cache(4)
@without_collector()
def open_tree(source: Source) -> TreeFile:
    """A taxonomy in any of its forms, a pair list among them, with the way to write it back."""
    if tree := own_form(source):
        return tree
    try:
        table = first_readable(source, pair_table)
    except NotPairs as error:
        raise unknown_form(error) from error
    check_direction(table)
    tree = open_tree_of_pairs(table)
    check_plausible(tree)
    return tree


def unknown_form(error: NotPairs) -> InputError:
    return InputError(f"{error}. Nor is it a taxonomy in any other form. The forms that are read: {FORMS}.")


def check_direction(table: Table) -> None:
    """Without a header to say so, pairs whose first column repeats and whose second never does run downwards."""
    first, second = table.column("hyponym"), table.column("hypernym")
    if not table.header and not table.layout and len(set(second)) == len(second) >= 2 * len(set(first)) >= 4:
        cause = "the first column repeats and the second never does, so the parents seem to come first"
        raise InputError(f"{cause}. If so, say --column hypernym=1 --column hyponym=2", table.file)


def open_tree_of_pairs(table: Table) -> TreeFile:
    """One concept for each term. A false pair is no edge, and a row without a parent is a root."""
    labels = read_labels(table)
    if ((labels > 0) & (labels < 1)).any() and "label" not in table.given:
        name = table.names[table.columns.pop("label")]
        table.notes.append(f"“{name}” holds grades, so it is not read as true and false.")
        labels, table.labels = np.ones(len(labels)), {}
    builder = Builder()
    true_rows, concepts = [], []
    for row, hyponym, hypernym, definition, label in zip(
        table.rows, *pair_terms(table), table.column("definition"), labels, strict=True
    ):
        if label >= 0.5:
            concepts.append(builder.concept(key(hyponym), hyponym, [hyponym], definition))
            builder.edge(concepts[-1], builder.concept(key(hypernym), hypernym, [hypernym]))
            true_rows.append(row)
        else:
            table.skip(row, "not labelled true")
    roots = {skip.line for skip in table.skipped if skip.reason == "no hypernym"}
    for line, cells in table.body:
        if line in roots:
            name = cells[table.columns["hyponym"]]
            builder.concept(key(name), name, [name])
    table.skipped = [skip for skip in table.skipped if skip.line not in roots]
    table.rows = true_rows
    taxonomy = builder.build(table.file)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        maker, true = RowMaker(table, taxonomy, concepts), table.column("label")[0]
        written = table.column("hyponym")[0]
        tag = written.removeprefix(taxonomy.label(concepts[0]))
        rows: list[NewRow] = [
            maker.row(new, hyponym=new.term + tag, hypernym=new.path[-2] + tag, label=true) for new in added
        ]
        return table.grid.extended(rows)

    reading = table.reading("pairs")
    return TreeFile(table.grid.source, taxonomy, reading, write, table.grid.suffixes, has_ids=False)


def kind_of_file(source: Source) -> FileKind:
    """What a file holds, where nobody has said. One that looks like none of the three is refused."""
    roles = {*(source.layout or {}).get("named", ()), *(source.layout or {}).get("columns", ())}
    if "term" in roles:
        return "terms"
    if own_form(source):
        return "taxonomy"
    try:
        if _looks_like_pairs(first_readable(source, pair_table)):
            return "pairs"
    except NotPairs as error:
        if not _looks_like_terms(read_terms(source)[1]):
            raise unknown_form(error) from error
    return "terms"


def _looks_like_pairs(table: Table) -> bool:
    if table.grid.delimiter == " " and not table.header and "label" not in table.columns:
        return not set(table.column("hyponym")).isdisjoint(table.column("hypernym"))  # Or they are phrases.
    if "definition" in table.columns and table.columns["hypernym"] not in table.headed(
        PAIR_ROLES["hypernym"]
    ):
        return False
    hypernyms = spread(table.column("hypernym"))
    return sum(shape(text) == "sentence" for text in hypernyms) <= len(hypernyms) / 2


def _looks_like_terms(table: Table) -> bool:
    terms = spread(table.column("term"))
    odd = sum(shape(term) in ("number", "address") or term[0] in "<>{}[]|" or " | " in term for term in terms)
    columns = {table.columns["term"], *table.free("number", "code", "address", "empty")}
    return odd < len(terms) / 4 and bool(table.header or table.width <= len(columns))
