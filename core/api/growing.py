"""Giving a taxonomy's file back with new terms in it."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..datasets.user_files import open_tree
from ..files import progress
from ..files.errors import InputError
from ..files.folders import check_target, write_file
from ..files.source import File, Source, open_source
from ..placement.spellings import first_spellings
from ..spaces import DEFAULT_SPACE, SpaceLike
from ..taxonomy.files import TreeFile
from .decisions import Decision, apply_decisions, read_decisions
from .results import Record, Rows
from .terms import Terms, table_or_rows

if TYPE_CHECKING:
    import pandas as pd

# Files with these endings are expected to have one form. Any other, such as .txt, may hold any text.
_TELLING = (
    ".xlsx .xlsm .xls .csv .tsv .json .jsonl .jsonld .ttl .nt .rdf .xml .owl .obo .gz .zip .pdf".split()
)


class Grown(bytes):
    """The grown file. `outcomes`, which is also its table, says what became of each term."""

    outcomes: Rows[Record]

    def to_frame(self) -> "pd.DataFrame":
        return self.outcomes.to_frame()

    def _repr_html_(self) -> str:
        return self.outcomes._repr_html_()


def grow(
    taxonomy: File,
    placed: File | None = None,
    *,
    terms: Terms | None = None,
    threshold: float = 0.5,
    out: str | os.PathLike[str] | None = None,
    model: str = "best",
    space: SpaceLike = DEFAULT_SPACE,
    wordnet: bool = True,
) -> Grown:
    """The taxonomy's own file plus some additions, which is also written to `out` if that is given.

    `placed` is a list of (term, parent's id) or (term, parent's id, definition), a table of decisions with `term`,
    `verdict` and `target`, or what `place` returned; no model is loaded for it. Or else `terms` are placed first,
    and those are added that are new with at least the probability `threshold`.

    >>> grow("assets/samples/shop.txt", [("Blueberries", "Groceries > Fruit")])[-32:]
    b'Groceries > Fruit > Blueberries\\n'
    """
    if (placed is None) == (terms is None):
        raise InputError("Give either terms to place, or decisions on them.")
    if not 0 <= threshold <= 1:
        raise InputError(f"The threshold must be a probability from 0 to 1, such as 0.5, not {threshold}.")
    tree, file = open_tree(open_source(taxonomy)), None
    progress.note(tree.summary)
    if out is not None:
        check_target(
            Path(out), *(Path(one) for one in (taxonomy, placed, terms) if isinstance(one, str | os.PathLike))
        )
        _check_suffix(tree, Path(out))
    if terms is not None:
        from .placing import place

        verdicts = place(tree.source, terms, 1, model, space, wordnet)
        decisions = _sure_decisions(verdicts, threshold)
        rows = [
            {name: line[name] for name in ("term", "verdict", "score", "nearest concept")}
            for line in verdicts.lines()
        ]
    elif placed is not None:
        decisions, file = _as_decisions(placed)
        rows = [{"term": one.term, "verdict": one.verdict, "target": one.target} for one in decisions]
    growth = apply_decisions(tree, decisions, file)
    grown = Grown(growth.file())
    grown.outcomes = Rows(
        Record(row, outcome=outcome) for row, outcome in zip(rows, growth.outcomes, strict=True)
    )
    if out is not None:
        write_file(Path(out).expanduser(), grown)
    return grown


def _as_decisions(placed: File) -> tuple[list[Decision], str | None]:
    """With the name of their file, if they come from one."""
    if isinstance(placed, list) and placed and all(isinstance(row, Record) for row in placed):
        placed = Rows(placed).lines()
    if isinstance(given := table_or_rows(placed), Source):
        return read_decisions(given), given.name
    return list(map(_addition, given)), None


def _addition(row: object) -> Decision:
    match row:
        case [str(term), str() | int() as parent]:
            return Decision(term, "new", str(parent))
        case [str(term), str() | int() as parent, str(definition)]:
            return Decision(term, "new", str(parent), definition)
    raise InputError(
        f"An addition must be (term, parent's id) or (term, parent's id, definition), not {row!r}."
    )


def _sure_decisions(rows: Sequence[Mapping[str, Any]], threshold: float) -> list[Decision]:
    """Add the terms that are surely new, each in one of its spellings."""
    sure = [at for at, row in enumerate(rows) if row["verdict"] == "new" and row["score"] >= threshold]
    added = {sure[first] for first in first_spellings([rows[at]["term"] for at in sure])}
    return [
        Decision(row["term"], "new", row["target"]["id"], row.get("definition", ""))
        if at in added
        else Decision(row["term"], "outside")
        for at, row in enumerate(rows)
    ]


def _check_suffix(tree: TreeFile, out: Path) -> None:
    """A grown file keeps its form, so its name must not promise another."""
    suffix, own = out.suffix.lower(), tree.source.suffix
    is_text = not tree.source.is_workbook
    if suffix not in (own, *tree.suffixes) and (suffix in _TELLING or not is_text):
        wanted = own or next(iter(tree.suffixes), ".txt")
        raise InputError(f"a grown taxonomy keeps its form, so the name must end in {wanted}", str(out))
