"""Reading users' lists of pairs and of terms."""

import re
from collections import Counter
from functools import lru_cache
from typing import NamedTuple

from ..files.errors import InputError
from ..files.memory import without_collector
from ..files.source import Source
from ..files.tables import Grid, Table, find_table, first_readable, is_plain_text
from ..files.tables.delimited import delimited_grid, line_grid, spaced_grid
from ..files.tables.header import NAMING, words_of
from ..files.tables.shapes import WORDY, spread
from ..files.tables.table import DEFINITION, Roles
from .labels import is_label, read_labels, read_splits
from .pairs import Pairs

HYPONYM = "hyponym child term word1 word narrower subcategory hypo term1 name"
HYPERNYM = "hypernym parent category word2 broader hyper term2 parentname parentcategory subclassof"
PAIR_ROLES: Roles = {
    "hyponym": HYPONYM.split(),
    "hypernym": HYPERNYM.split(),
    "label": ("label", "gold", "avgscore", "rating", "grade", "score", "ishypernym", "relation"),
    "split": ("split", "fold", "partition"),
    "definition": DEFINITION,
}
TERM_ROLES: Roles = {
    "term": ("term", "terms", "word", "hyponym", "name", "child", "word1"),
    "definition": DEFINITION,
}
_TAGGED = re.compile(r".+-[nvjar]")


class Query(NamedTuple):
    term: str
    definition: str = ""  # Or a sentence that uses the term.


class NotPairs(InputError):
    """The file does not look like a list of pairs at all."""


@lru_cache(2)
@without_collector()
def read_pairs(source: Source) -> tuple[Pairs, Table]:
    table = first_readable(source, pair_table)
    return Pairs.of(
        *pair_terms(table), read_labels(table), read_splits(table), table.column("definition")
    ), table


def pair_table(grid: Grid) -> Table:
    """The rows that have both words, with a role for each column."""
    spaced = grid.width == 1 and is_plain_text(grid.source)
    table = find_table(spaced_grid(grid) if spaced else grid)
    if not table.header:
        _check_even(table)
    table.assign_by_header(PAIR_ROLES)
    named = table.columns.keys() >= {"hyponym", "hypernym"}
    _assign_words(table)
    if not table.header or not named or table.layout.keys() & {"true", "false"}:
        table.assign("label", _label_columns(table))
    if not table.header:
        table.assign("split", table.free("split"))
    if not named and table.header and "label" not in table.columns and table.free("name"):
        ask = "Say so, as in --column hyponym=1 --column hypernym=2"
        raise NotPairs(f"which two columns hold the pairs? There are {table.seen()}. {ask}", table.file)
    table.require("hyponym", "hypernym")
    table.check_lengths("hyponym", "hypernym", "definition")
    _check_words(table)
    if "label" not in table.columns and table.layout.keys() & {"true", "false"}:
        raise InputError("which column holds the labels? Say so, as in --column label=3", table.file)
    if "label" not in table.given and "columns" not in table.layout:
        _note_other_labels(table)
    return table


def _note_other_labels(table: Table) -> None:
    if not table.header:
        return
    for at in _label_columns(table):
        is_binary = table.shapes[at] == "truth" or set(table.values(at)) == {"0", "1"}
        if table.headers[at] in PAIR_ROLES["label"] or (is_binary and "label" not in table.columns):
            name, too = table.names[at], " too" if "label" in table.columns else ""
            table.notes.append(f"“{name}” could be the label{too}; choose it with --column label={at + 1}.")
            return


def pair_terms(table: Table) -> tuple[list[str], list[str]]:
    """The hyponyms and the hypernyms, less a part of speech that every one of them ends in."""
    hyponyms, hypernyms = table.column("hyponym"), table.column("hypernym")
    if all(map(_TAGGED.fullmatch, hyponyms)) and all(map(_TAGGED.fullmatch, hypernyms)):
        table.notes.append(f"Every word ends in a part of speech, as “{hyponyms[0]}” does; that is left out.")
        return [word[:-2] for word in hyponyms], [word[:-2] for word in hypernyms]
    return hyponyms, hypernyms


def _assign_words(table: Table) -> None:
    """Give the words that no header names the first columns that hold words."""
    wordy = table.free(*WORDY)
    usable = wordy if len(wordy) > 1 else table.free(*WORDY, "code", "truth", "split")
    usable = [at for at in usable if table.headers[at] not in PAIR_ROLES["label"]]
    for role in ("hyponym", "hypernym"):
        table.assign(role, usable if table.width > 2 else table.free())
        if role not in table.columns:
            if table.grid.uncalculated:
                raise table.uncalculated(min(table.grid.uncalculated))
            cause = "a pair needs two columns of words, hyponym and hypernym"
            raise NotPairs(f"{cause}, and this has {table.seen()}", table.file, table.rows[0][0])


def _label_columns(table: Table) -> list[int]:
    after = [at for at in table.free() if table.header or at > max(table.columns.values())]
    columns = {at: [text for text in spread(table.values(at)) if text] for at in after}
    labels = [at for at, texts in columns.items() if texts and sum(map(is_label, texts)) >= len(texts) / 2]
    # A column of numbers in front of the words counts the rows.
    return [at for at in labels if at > table.columns["hyponym"] or table.shapes[at] == "truth"]


def _check_even(table: Table) -> None:
    """Without a header, rows of different widths are lists of another kind, or hold the delimiter in a term."""
    if "columns" in table.layout or table.given:
        return
    widths = Counter(len(cells) for _, cells in table.rows)
    usual = min(width for width, count in widths.items() if count == max(widths.values()))
    usual = 2 if table.grid.delimiter == " " else max(usual, 2)
    if max(widths) > usual:
        for line, cells in table.rows:
            if len(cells) > usual and not all(map(is_label, filter(None, cells[usual:]))):
                if table.grid.delimiter == " ":
                    raise NotPairs(
                        "put a comma or a tab between the hyponym and the hypernym", table.file, line
                    )
                if usual == 2 and table.grid.delimiter in (",", ";"):
                    advice = f"put quotes around a term with {table.grid.delimiter!r}"
                    raise NotPairs(f"more cells than the other rows have; {advice}", table.file, line)
                if usual == 2 and len(cells[2].split()) < 3:
                    raise NotPairs("the rows differ in width, so they are no pairs", table.file, line)
    if widths[1] > len(table.rows) / 3 and table.width > 1:
        line = next(line for line, cells in table.rows if len(cells) == 1)
        raise NotPairs("the rows differ in width, so they are no pairs", table.file, line)


def _check_words(table: Table) -> None:
    """Refuse columns of ids, unless the user or the header insists."""
    if "columns" in table.layout or table.headed(["hyponym"]) or (len(table.rows) < 3 and not table.header):
        return
    kinds = {"number": "a number", "address": "an address", "list": "a list"}
    hypernyms = table.column("hypernym")
    if table.shapes[table.columns["hypernym"]] != "code" and len(set(hypernyms)) > 0.9 * len(hypernyms):
        kinds["code"] = "a code"
    for role in ("hyponym", "hypernym"):
        if role not in table.given and (what := kinds.get(table.shapes[table.columns[role]])):
            ask = f"If they are meant so, say --column {role}={table.columns[role] + 1}"
            raise NotPairs(f"nearly every term that would be a {role} is {what}. {ask}", table.file)


def read_terms(source: Source) -> tuple[list[Query], Table]:
    table = _term_table(_term_grid(source)) if is_plain_text(source) else first_readable(source, _term_table)
    return list(map(Query, table.column("term"), table.column("definition"))), table


def _term_table(grid: Grid) -> Table:
    table = find_table(grid)
    table.assign_by_header(TERM_ROLES)
    wordy = table.free(*WORDY)
    if table.header:
        ranked = sorted(wordy, key=lambda at: not {"name", "title"} & set(words_of(table.names[at])))
        table.assign("term", (at for at in ranked if NAMING.intersection(words_of(table.names[at])[-1:])))
        varied = [at for at in table.free("name") if len(set(table.values(at))) > len(table.rows) / 2]
        if "term" not in table.columns and len(varied) > 1:
            ask = "Say so, as in --column term=1"
            raise InputError(f"which column holds the terms? There are {table.seen()}. {ask}", table.file)
    table.assign("term", [*wordy, *table.free("code"), *table.free()])
    if "term" not in table.columns:
        raise InputError("no column is left for the terms", table.file)
    if not table.header:
        after = (at for at in table.free(*WORDY) if at > table.columns["term"])
        table.assign("definition", (at for at in after if _reads_as_definitions(table.values(at))))
    table.require("term")
    table.check_lengths("term", "definition")
    return table


def _reads_as_definitions(texts: list[str]) -> bool:
    """A column of a few short values that come again and again is a type or a category."""
    given = list(filter(None, texts))
    return len(set(given)) > 0.7 * len(given) or sum(len(text.split()) > 3 for text in given) > len(given) / 2


def _term_grid(source: Source) -> Grid:
    """A table if the text is plainly one; otherwise each line is a term, commas and quotes included."""
    try:
        grid = delimited_grid(source)
    except InputError:
        if source.suffix == ".csv":
            raise
        return line_grid(source)
    if (
        grid.delimiter in ("", "\t")
        or not grid.rows
        or (source.layout or {}).keys() & {"named", "header_row"}
    ):
        return grid
    table = find_table(grid)
    split = sum(len(cells) > 1 for _, cells in table.rows)
    is_csv = source.suffix == ".csv" and (not split or split == len(table.rows) > 1)
    has_header = len(table.header or []) > 1 and (
        source.suffix == ".csv" or split > 0.9 * len(table.rows) or table.headed(TERM_ROLES["term"])
    )
    return grid if is_csv or has_header else line_grid(source)
