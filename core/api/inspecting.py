"""How a user's file is read, and reading it another way. No model is involved."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from ..datasets.dataset import taxonomy_of
from ..datasets.lists import read_pairs, read_terms
from ..datasets.user_files import kind_of_file, open_tree
from ..files.errors import InputError
from ..files.layout import Layout
from ..files.memory import without_collector
from ..files.source import File, Source, open_source
from ..files.tables import Table
from ..files.tables.grid import cell
from ..files.tables.shapes import spread
from ..files.words import as_path
from ..taxonomy import Taxonomy
from .results import Line, Record

KINDS = ("taxonomy", "pairs", "terms")


class Inspection(Record):
    kind: str  # "taxonomy", "pairs" or "terms".
    file: str
    form: str
    sheet: str
    header_row: int | None
    columns: dict[str, str]  # From each role to its column.
    labels: dict[str, str]  # From each label to what it means.
    skipped: list[Line]
    notes: list[str]
    summary: str
    rows: int | None  # Of a list.
    concepts: int | None  # These three are for a taxonomy or pairs.
    edges: int | None
    roots: list[str] | None

    def lines(self) -> list[Line]:
        skipped = ["line {line}: {reason}".format(**skip) for skip in self.skipped]
        facts = {
            name.replace("_", " "): _in_words(value) for name, value in (self | {"skipped": skipped}).items()
        }
        return [
            {"file": name, self.file: fact}
            for name, fact in facts.items()
            if fact and name not in ("file", "summary")
        ]


def _in_words(value: Any) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{name} = {meaning}" for name, meaning in value.items())
    if isinstance(value, list):
        more = f"; and {len(value) - 10:,} more" if len(value) > 10 else ""
        return "; ".join(map(_in_words, value[:10])) + more
    return f"{value:,}" if isinstance(value, int) else value or ""


def with_layout(
    file: File,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    columns: Mapping[str, str | int] | None = None,
    true: Iterable[object] = (),
    false: Iterable[object] = (),
    language: str | None = None,
) -> Source:
    """A file together with how to read it, which every function takes in place of the file.

    `header_row` counts from 1, and 0 means none. `columns` gives roles their headers or numbers, from 1.

    >>> file = with_layout("assets/samples/pairs.csv", columns={"label": "relation"}, true="hypernym")
    >>> inspect(file).columns["label"]
    'relation'
    """
    source = open_source(file)
    layout = Layout()
    if sheet:
        layout["sheet"] = sheet
    if header_row is not None:
        if header_row < 0:
            raise InputError(
                f"the header row must be a line from 1, or 0 for none, not {header_row}", source.name
            )
        layout |= {"header_row": header_row} if header_row else {"header": False}
    if columns:
        layout["named"] = {role: str(column) for role, column in columns.items()}
    if true := _texts(true):
        layout["true"] = true
    if false := _texts(false):
        layout["false"] = false
    if language:
        layout["language"] = language
    return open_source(source, _on_top(source.layout or Layout(), layout))


def _on_top(earlier: Layout, layout: Layout) -> Layout:
    """A DataFrame's header stays its header, unless the new layout says otherwise."""
    if "header" in layout or "header_row" in layout:
        return layout
    if "header_row" in earlier:
        return Layout(header_row=earlier["header_row"]) | layout
    return Layout(header=earlier["header"]) | layout if "header" in earlier else layout


def _texts(labels: Iterable[object]) -> list[str]:
    return [str(labels)] if isinstance(labels, str | int) else list(map(str, labels))


@without_collector()
def inspect(file: File, kind: str | None = None) -> Inspection:
    """How a file is read: its `kind`, `form`, `columns`, what it holds, and what was skipped.

    >>> inspect("assets/samples/shop.txt").roots
    ['Clothing', 'Groceries', 'Home', 'Leisure']
    """
    source = open_source(file)
    kind = kind or kind_of_file(source)
    if kind == "taxonomy":
        tree = open_tree(source)
        reading, summary = tree.reading, tree.summary
        found = _counts(tree.taxonomy) | {"retired": len(tree.retired)}
        cycle = tree.taxonomy.cycle_note(range(len(tree.taxonomy)))
    elif kind == "pairs":
        pairs, table = read_pairs(source)
        reading, summary, cycle = table.reading("pairs"), table.summary("pairs"), None
        counts = {"rows": len(pairs), "true": len(pairs.true), "false": int((pairs.labels < 0.5).sum())}
        found = counts | _counts(taxonomy_of(source.name, pairs))
    elif kind == "terms":
        queries, table = read_terms(source)
        form = "a table of terms" if table.width > 1 else "one term a line"
        reading, summary, cycle = table.reading(form), table.summary(form), None
        found = {"rows": len(queries), "first": [query.term for query in queries[:10]]}
    else:
        raise InputError(f"“{kind}” is no kind of file. The kinds are {', '.join(KINDS)}.")
    notes = reading.notes + ([cycle] if cycle else [])
    return Inspection({"kind": kind, **reading.as_dict(), **found, "notes": notes, "summary": summary})


def _counts(taxonomy: Taxonomy) -> dict[str, Any]:
    roots = sorted(taxonomy.label(concept) for concept, parents in enumerate(taxonomy.parents) if not parents)
    return {"concepts": len(taxonomy), "edges": sum(map(len, taxonomy.parents)), "roots": roots}


def taxonomy_in(file: File) -> Taxonomy:
    return open_tree(open_source(file)).taxonomy


def some_concepts(file: File, count: int) -> list[Line]:
    """A preview of a taxonomy, from its whole length."""
    taxonomy = taxonomy_in(file)
    some = spread(range(len(taxonomy)), count)
    return [{"id": taxonomy.ids[concept], "path": as_path(taxonomy.path(concept))} for concept in some]


def first_rows(table: Table, names: Sequence[str], count: int) -> list[Line]:
    """A preview of a table, with these names for its columns."""
    return [
        {"line": line} | {name: cell(cells, at)[:200] for at, name in enumerate(names)}
        for line, cells in table.rows[:count]
    ]
