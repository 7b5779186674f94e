"""Checking the terms that a caller gives, and finding their spelling in a space."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import compress
from numbers import Integral
from typing import Any

from ..datasets import Pairs
from ..datasets.lists import Query, read_terms
from ..files import limits, progress
from ..files.errors import InputError, MissingError
from ..files.source import File, Source, is_file, open_source
from ..files.words import close_spellings, unknown_note
from ..spaces import Space
from ..taxonomy import wordnet

Terms = File | Iterable[str | tuple[str, str]]
MOST_SPELLINGS = 200  # Close spellings are sought for this many unknown terms of a batch.
LIST_SUFFIXES = (".txt", ".csv", ".tsv", ".xlsx", ".json", ".jsonl")


def as_queries(terms: Terms, definition: str = "") -> list[Query]:
    """From one term, a list of terms or of (term, definition), a table, or the `Path` of a term list."""
    if isinstance(terms, str):
        if terms.lower().endswith(LIST_SUFFIXES) and os.path.isfile(terms):  # noqa: PTH113 (It may be too long.)
            raise InputError(
                f"“{terms}” is a file. Give Path({terms!r}) for its terms, or [{terms!r}] for this one."
            )
        queries = [Query(terms)]
    elif isinstance(rows := table_or_rows(terms), Source):
        queries, table = read_terms(rows)
        progress.note(table.summary())
    else:
        queries = list(map(_query, rows))
    if definition and len(queries) != 1:
        raise InputError(
            "A definition goes with one term. For several, use a table with a definition column."
        )
    if not isinstance(definition, str):
        raise InputError(f"A definition must be text, not {definition!r}.")
    limits.check(len(queries), limits.ROWS, "terms")
    queries = [Query(term, (definition or own).strip()) for term, own in queries]
    for query in queries:
        limits.check_term(*query)
        if not query.term.strip():
            raise InputError("A term is empty.")
    return queries


def table_or_rows(given: File) -> Source | list[Any]:
    """A file, a DataFrame or a list of records, whose columns get their roles from a layout; or else a plain list."""
    if is_file(given):
        return open_source(given)
    if not isinstance(given, Iterable) or isinstance(given, Mapping | bytes) or hasattr(given, "read"):
        return open_source(given)  # It says what to give.
    rows = [row.tolist() if hasattr(row, "tolist") else row for row in given]
    return open_source(rows) if rows and all(isinstance(row, Mapping) for row in rows) else rows


def _query(given: object) -> Query:
    match given:
        case str(term) | [str(term)] | [str(term), None]:
            return Query(term)
        case [str(term), str(definition)]:
            return Query(term, definition)
        case [str(term), float(missing)] if math.isnan(missing):
            return Query(term)
    raise InputError(f"A term must be text, or (term, definition), not {given!r}.")


def is_bare_pair(given: object) -> bool:
    """Two words in a tuple or a list. In a Series or a set they are a column, or have no order."""
    return (
        isinstance(given, tuple | list) and len(given) == 2 and all(isinstance(word, str) for word in given)
    )


def as_pairs(rows: list[Any]) -> Pairs:
    limits.check(len(rows), limits.ROWS, "pairs")
    for row in rows:
        match row:
            case [str(hyponym), str(hypernym), *_] if hyponym.strip() and hypernym.strip():
                limits.check_term(max(hyponym, hypernym, key=len))
            case _:
                raise InputError(f"A pair must be (hyponym, hypernym), not {row!r}.")
    return Pairs.from_rows(row[:2] for row in rows)


def check_count(k: int) -> None:
    if not isinstance(k, Integral) or k < 1:
        raise InputError(f"k must be at least 1, and a whole number, not {k!r}.")


class Spellings:
    """Some terms as a space has them. A form that it lacks may stand for its lemma: *geese* for *goose*."""

    def __init__(self, space: Space, terms: Sequence[str]) -> None:
        self.lemmas: dict[str, str] = {}
        self.notes: dict[str, str] = {}
        distinct = list(dict.fromkeys(terms))
        for term in compress(distinct, ~space.knows(distinct)):
            if lemma := _known_lemma(space, term):
                self.lemmas[term], self.notes[term] = lemma, f"“{term}” was read as “{lemma}”."
            else:
                close = (
                    close_spellings(term, space.vocabulary.words) if len(self.notes) < MOST_SPELLINGS else []
                )
                self.notes[term] = unknown_note(term, space.name, close)
        self.unknown = [term for term in self.notes if term not in self.lemmas]
        for note in space.notes:
            progress.note(note)
        if self.unknown and len(distinct) > 1:
            progress.note(f"{len(self.unknown):,} of {len(distinct):,} terms are not in {space.name}.")

    def __getitem__(self, term: str) -> str:
        return self.lemmas.get(term, term)

    def note(self, *terms: str) -> dict[str, str]:
        """The `note` field for a row about these terms, if it needs one."""
        notes = [self.notes[term] for term in terms if term in self.notes]
        return {"note": " ".join(notes)} if notes else {}


def _known_lemma(space: Space, term: str) -> str | None:
    with suppress(MissingError):  # A vector file serves without WordNet too.
        lemmas = list(wordnet().readings(term).values())
        return next(compress(lemmas, space.knows(lemmas)), None)
    return None
