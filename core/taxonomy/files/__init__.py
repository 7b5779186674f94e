"""Reading a user's taxonomy in the form that its owner publishes, and giving that file back with additions.

Each form has a module whose `read` gives None for a file of another form, and raises for a broken one of its own.
"""

from collections.abc import Iterator
from contextlib import suppress

from ...files.errors import InputError
from ...files.memory import without_collector
from ...files.source import Source
from ...files.tables import Table, find_table, grids, is_plain_text
from ...files.tables.delimited import line_grid
from ...files.tables.shapes import column_shape, spread
from . import codes, ids, levels, nested, obo, outline, paths, rdf
from .tree import Addition, OtherName, TreeFile

__all__ = ["FORMS", "Addition", "OtherName", "TreeFile", "check_plausible", "read_taxonomy"]

FORMS = (
    "paths (A > B > C), an indented outline, columns of levels, a table of ids and parents or of nested codes, "
    "pairs, nested JSON, SKOS, OWL or RDFS, and OBO"
)
PAIR_HEADERS = {"hyponym", "hypernym", "word1", "word2"}


@without_collector()
def read_taxonomy(source: Source) -> TreeFile | None:
    """A taxonomy in any form but pairs. None for a file that is in none of them."""
    tree = next(filter(None, _attempts(source)), None)
    if tree:
        check_plausible(tree)
    return tree


def _attempts(source: Source) -> Iterator[TreeFile | None]:
    layout = source.layout or {}
    if not source.is_workbook and not layout.keys() & {"columns", "named", "sheet", "header_row"}:
        yield from (form.read(source) for form in (rdf, obo, nested, outline))
    for table in _tables(source):
        if not PAIR_HEADERS & (table.given or set(table.headers)):
            yield from (form.read(table.copy()) for form in (ids, paths, levels, codes))


def _tables(source: Source) -> Iterator[Table]:
    if not is_plain_text(source):
        yield from (find_table(grid) for grid in grids(source) if len(grid.rows) > 1)
        return
    table = None
    with suppress(
        InputError
    ):  # The commas and quotes may belong to names. If not, the reader of pairs says so.
        table = find_table(next(grids(source)))
    if table:
        yield table
    if not table or (table.grid.delimiter and not table.header and not table.given):
        yield find_table(line_grid(source))


def check_plausible(tree: TreeFile) -> None:
    """Refuse a tree that is more likely a misreading, unless the user or the header says how to read it."""
    taxonomy, layout = tree.taxonomy, tree.source.layout or {}
    if not any(taxonomy.parents):
        raise InputError(f"read as {tree.reading.form}, no concept has a parent", taxonomy.name)
    if "columns" in layout or "named" in layout or tree.reading.columns.get("hyponym") == "hyponym":
        return
    roots = sum(not parents for parents in taxonomy.parents)
    shape = column_shape(names[0] for names in spread(taxonomy.names))
    if shape in ("number", "address"):
        doubt = f"nearly every name is {'a number' if shape == 'number' else 'an address'}"
    elif roots > max(0.8 * len(taxonomy), 8):
        doubt = f"{roots:,} of its {len(taxonomy):,} concepts have no parent"
    else:
        return
    advice = "; say which column is which, as in --column name=3" if tree.reading.columns else ""
    raise InputError(f"read as {tree.reading.form}, {doubt}{advice}", taxonomy.name)
