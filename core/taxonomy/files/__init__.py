"""Reading a user's taxonomy, and writing it back in the same form with new terms in it."""

from ...files.errors import InputError
from ...files.grid import Grid, read_grid
from ...files.source import Source
from . import paths, skos, tables
from .tree import Addition, TreeFile

__all__ = ["Addition", "TreeFile", "read_taxonomy"]


def read_taxonomy(source: Source) -> TreeFile | None:
    """SKOS, paths, a table of ids or columns of levels. None for anything else, which may be a pair list."""
    tree = None if source.layout else skos.read(source) or paths.read_lines(source) or _read_table(source)
    if tree and not any(tree.taxonomy.parents):
        raise InputError("no concept has a parent", source.name)
    return tree


def _read_table(source: Source) -> TreeFile | None:
    grid: Grid = read_grid(source)
    return (
        tables.read_ids(source, grid) or paths.read_column(source, grid) or tables.read_levels(source, grid)
    )
