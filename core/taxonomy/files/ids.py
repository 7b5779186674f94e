"""A table in which each row has an id and names its parent's, or lists its children's."""

from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import permutations

from ...files.errors import InputError
from ...files.tables import NewRow, Table
from ...files.tables.header import ORDINARY, words_of
from ...files.tables.json_text import like
from ...files.tables.records import RecordGrid
from ...files.tables.shapes import WORDY, spread
from ..edit import Builder
from . import roles
from .new_rows import RowMaker
from .tree import Names, NewConcept, TreeFile

NO_PARENT = {"", "0", "-1", "null", "none", "nan", "na", "n/a", "-", "root", "\\n", "[]"}
MOST_COLUMNS = 40  # That are tried against each other.
STRAYS = 0.05  # The share of rows whose parent may be missing.


def read(table: Table) -> TreeFile | None:
    if table.given & {"path", "level 1", "code"} or not _find_links(table):
        return None
    roles.assign_name(table)
    if "name" not in table.columns:
        if table.shapes[table.columns["id"]] in WORDY or not table.header:
            return None
        raise InputError(f"a table of ids needs a column of names, and this has {table.seen()}", table.file)
    tree = tree_of(table, "a table of ids")
    _check_paths(table, tree)
    return tree


def _find_links(table: Table) -> bool:
    """Find the column of ids, and the columns that draw their values from it."""
    columns = [
        at for at in range(min(table.width, MOST_COLUMNS)) if table.shapes[at] not in ("empty", "truth")
    ]
    if table.width < 3 and not table.headed(roles.ID):
        return False
    distinct = {at: set(table.values(at)) - {""} for at in columns}
    samples = {at: spread(sorted(text for text in distinct[at] if not _is_none(text))) for at in columns}

    def drawn(column: int, ids: int) -> float:
        """The share of a column's values that are ids, less one that may stand for the top."""
        found = sum(
            any(id in distinct[ids] for id in _references(text, distinct[ids])) for text in samples[column]
        )
        return found / max(len(samples[column]) - 1, found, 1)

    links = [
        (ids, column)
        for ids, column in permutations(columns, 2)
        if table.columns.get("id", ids) == ids and len(distinct[ids]) > len(table.rows) / 3
        if drawn(column, ids) >= (0.5 if roles.PARENT.fullmatch(table.headers[column]) else 0.9)
    ]
    links.sort(key=lambda link: (-drawn(link[1], link[0]), table.headers[link[0]] not in roles.ID))
    if "parent" in table.columns:
        named = [link for link in links if link[1] == table.columns["parent"]]
    else:
        named = [link for link in links if roles.PARENT.fullmatch(table.headers[link[1]])]
        named.sort(key=lambda link: table.shapes[link[0]] in WORDY)
    unnamed = (link for link in links if _looks_like_parents(table, *link))
    downward = [
        link
        for link in links
        if roles.CHILDREN.fullmatch(table.headers[link[1]]) and _is_listed(table, link[1])
    ]
    link: tuple[int, int] | None
    if named:
        role, link = "parent", named[0]
    elif downward:
        role, link = "children", downward[0]
    else:
        role, link = "parent", next(unnamed, None)
    if link and table.headers[link[0]] in roles.NAME and not table.given & {"id", "parent"}:
        return False  # The parents are names: these are pairs.
    table.assign("id", link[:1] if link else table.headed(roles.ID))
    table.assign(role, link[1:] if link else table.headed(["parentid", "parentcode"]))
    if "id" not in table.columns or not table.columns.keys() & {"parent", "children"}:
        return False
    others = [column for ids, column in links if ids == table.columns["id"]]
    table.assign("children", (column for _, column in downward if column in others))
    if "parent" in table.columns:
        table.assign("parent 2", (column for column in others if _adds_parents(table, column)))
    return True


def _is_listed(table: Table, at: int) -> bool:
    return isinstance(table.grid, RecordGrid) and bool(table.grid.lists) and table.shapes[at] == "list"


def _is_none(text: str) -> bool:
    return text.lower().removesuffix(".0") in NO_PARENT


def _references(text: str, ids: "set[str] | dict[str, int]") -> list[str]:
    # A column with empty cells comes out of pandas as 12.0 for 12.
    for whole in (text, text.removesuffix(".0")):
        if whole in ids:
            return [whole]
    listed = roles.members(text)
    return text.split() if len(listed) == 1 and all(word in ids for word in text.split()) else listed


def _looks_like_parents(table: Table, ids: int, column: int) -> bool:
    """Without a header that says so: small numbers such as scores are among the row numbers too, but form no tree."""
    if table.shapes[ids] in WORDY or ORDINARY & set(words_of(table.headers[column] and table.names[column])):
        return False
    parents = dict(zip(table.values(ids), table.values(column), strict=True))
    inner = set(parents.values()) & parents.keys()
    fewest = 2 if table.header or len(table.free(*WORDY)) == 1 else 12
    if not fewest <= len(inner) <= 0.9 * len(parents):
        return False
    try:
        TopologicalSorter({id: [parents[id]] for id in inner}).prepare()
    except CycleError:
        return False
    return True


def _adds_parents(table: Table, at: int) -> bool:
    """Whether a column is a second one of parents: named as one, or filled where the first is empty."""
    if table.headers[at] in roles.RETIRED or roles.CHILDREN.fullmatch(table.headers[at]):
        return False
    if roles.PARENT.fullmatch(table.headers[at]):
        return table.headers[at][-1].isdigit()
    beside = [first for first, text in zip(table.column("parent"), table.values(at), strict=True) if text]
    return len(beside) > len(table.rows) / 10 and beside.count("") > 0.9 * len(beside)


def tree_of(table: Table, form: str, parents: Sequence[str] | None = None) -> TreeFile:
    """The tree of a table with ids and names. `parents` gives each row's, where no column does."""
    id_role = "code" if parents else "id"
    table.assign_by_header({"definition": roles.ABOUT, "synonyms": roles.SYNONYMS, "retired": roles.RETIRED})
    parent_of = dict(zip(table.column(id_role), parents or [], strict=False))
    table.require(id_role, "name")
    table.check_lengths("name")
    builder, retired = Builder(), set()
    ids, status = table.column(id_role), table.headers[table.columns.get("retired", 0)]
    columns = map(table.column, ("name", "definition", "synonyms", "retired"))
    for (line, _), id, name, definition, synonyms, state in zip(table.rows, ids, *columns, strict=True):
        concept = builder.concept(id, id, [name, *(roles.members(synonyms) if synonyms else [])], definition)
        if builder.names[concept][0] != name:
            raise InputError(f"the id {id} already has another name", table.file, line)
        if state and roles.is_retired(status, state):
            retired.add(concept)
    positions = {id: builder.position[id] for id in ids}
    edges = ((id, parent_of[id]) for id in ids if parent_of[id]) if parents else _edges(table, positions)
    for child, parent in edges:
        builder.edge(positions[child], positions[parent])
    whole = builder.build(table.file)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        maker = RowMaker(table, whole, [positions[id] for id in ids])
        rows = [maker.row(new, **{id_role: new.id}, parent=new.parent, name=new.term) for new in added]
        if isinstance(table.grid, RecordGrid) and "children" in table.columns:
            return _with_children(table, table.grid, added, rows)
        return table.grid.extended(rows)

    return TreeFile(table.grid.source, whole, table.reading(form), write, table.grid.suffixes, retired)


def _edges(table: Table, positions: dict[str, int]) -> Iterator[tuple[str, str]]:
    strays: list[tuple[int, str]] = []
    own: list[str] = []
    upward = [role for role in table.columns if role.startswith("parent")]
    for role in upward or ["children"]:
        columns = table.column("id"), table.column("name"), table.column(role)
        for (line, _), id, name, text in zip(table.rows, *columns, strict=True):
            if text:
                for other in _references(text, positions):
                    if other == id:
                        own.append(name)
                    elif other in positions:
                        yield (id, other) if upward else (other, id)
                    elif not _is_none(other):
                        strays.append((line, other))
    if own:
        table.notes.append(f"Each of these is its own parent, and is read as a root: {', '.join(own[:8])}.")
    # Where no row is without a parent, one id that no row has stands for the top.
    stands_for_top = (
        len({id for _, id in strays}) == 1 and not own and not any(map(_is_none, table.column("parent")))
    )
    if strays and not stands_for_top:
        line, id = strays[0]
        if sum("://" not in id for _, id in strays) > STRAYS * len(table.rows):
            raise InputError(f"no row has the parent's id, {id}", table.file, line)
        table.notes.append(
            f"Parents that no row has are left out: {len(strays):,}, the first {id} in line {line}."
        )


def _check_paths(table: Table, tree: TreeFile) -> None:
    """A shop's products name their variants' parents, and beside that their categories' paths."""
    names = {name for names in tree.whole.names for name in names}
    if table.given:
        return
    for at in table.free("path"):
        ends = [text.rpartition(">")[2].strip() for text in spread(table.values(at)) if text]
        if sum(end in names for end in ends) < len(ends) / 2:
            links = table.names[table.columns.get("parent", table.columns.get("children", 0))]
            raise InputError(
                f"there are two trees, the paths in “{table.names[at]}” and the links in “{links}”; which is meant? "
                f"Say so with --column path={at + 1} or --column parent={table.names.index(links) + 1}",
                table.file,
            )


def _with_children(table: Table, grid: RecordGrid, added: Sequence[NewConcept], rows: list[NewRow]) -> bytes:
    """In JSON that lists each concept's children, the parents' lists gain the new ids."""
    at = table.columns["children"]
    example = next(row[at][0] for row in grid.typed.values() if isinstance(row[at], list) and row[at])
    children: dict[str, list[object]] = {}
    for new in added:
        children.setdefault(new.parent, []).append(like(new.id, example))
    editor = grid.editor(rows, lists=[{at: children.get(new.id, [])} for new in added])
    for (line, _), id in zip(table.rows, table.column("id"), strict=True):
        if id in children:
            editor.add_under(grid.route(line), table.names[at], children.pop(id))
    return editor.result()
