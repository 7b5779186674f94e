"""Filling a new row's other columns: those that follow from its place in the tree, as the old rows show."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from ...files.tables import NewRow, Table
from ...files.tables.grid import cell
from ...files.tables.shapes import spread
from ..graph import Taxonomy
from .fresh_ids import FreshIds
from .tree import NewConcept

AGREEMENT = 0.85  # Of the old rows that a rule must fit. Published files have slips.
SEPARATORS = (" > ", ">", " / ", "/", " | ", "|", " >> ", " » ", " → ", "::")
_SLUG = re.compile(r"(?=.*[a-z])[a-z0-9]+([_-]+[a-z0-9]+)*")
_NUMBER = re.compile(r"\d{1,9}")


class Place(NamedTuple):
    path: list[str]
    ids: list[str]  # Along the same path.
    above: str  # The parent's cell in the column.


Rule = Callable[[Place], str]


class RowMaker:
    def __init__(self, table: Table, taxonomy: Taxonomy, concepts: list[int]) -> None:
        """`concepts` are those of the table's rows."""
        self.table, self.taxonomy = table, taxonomy
        self.rows = {
            taxonomy.ids[c]: NewRow(cells, line)
            for c, (line, cells) in zip(concepts, table.rows, strict=True)
        }
        self.trails: dict[str, list[str]] = {}
        ways = (taxonomy.paths(concept)[0][::-1] for concept in spread(concepts))
        self.examples = [way for way in ways if len(way) > 1]
        self.rules = {
            at: rule for at in table.free() if table.shapes[at] != "list" and (rule := self._rule(at))
        }

    def row(self, new: NewConcept, **roles: str) -> NewRow:
        cells = self.table.new_row(definition=new.definition, **roles)
        above = self.rows.get(new.parent, NewRow([]))
        self.trails[new.id] = ids = [*self._trail(new.parent), new.id]
        for at, rule in self.rules.items():
            cells[at] = rule(Place(new.path, ids, cell(above.cells, at)))
        self.rows[new.id] = NewRow(cells, above.beside)
        return self.rows[new.id]

    def _trail(self, id: str) -> list[str]:
        if id in self.trails:
            return self.trails[id]
        return [self.taxonomy.ids[step] for step in self.taxonomy.paths(self.taxonomy.position[id])[0][::-1]]

    def _rule(self, at: int) -> Rule | None:
        cases = []
        for way in self.examples:
            ids = [self.taxonomy.ids[step] for step in way]
            own, above = (cell(self.rows.get(id, NewRow([])).cells, at) for id in (ids[-1], ids[-2]))
            cases.append((Place(list(map(self.taxonomy.label, way)), ids, above), own))
        filled = [(place, own) for place, own in cases if own]
        if filled:
            for rule in _rules(filled):
                judged = [(rule(place).lower(), own.lower()) for place, own in cases]
                telling = [made == own for made, own in judged if made or own]
                if sum(telling) >= AGREEMENT * len(telling):
                    return rule
        if not _is_key(values := self.table.values(at)):
            return None
        fresh = FreshIds(values)
        return lambda place: fresh.under(place.above, place.path[-1])


def _is_key(values: list[str]) -> bool:
    """Whether every row has a slug, a serial number or a UUID of its own."""
    if not all(values) or len(set(values)) < max(len(values), 3):
        return False
    if all(map(_NUMBER.fullmatch, values)):
        return max(map(int, values)) - min(map(int, values)) < 2 * len(values)
    return all(_SLUG.fullmatch(text) for text in spread(values))


def _rules(filled: list[tuple[Place, str]]) -> Iterator[Rule]:
    yield lambda place: place.path[-1]
    yield lambda place: place.path[-2]
    yield lambda place: place.ids[-1]
    for depth in range(max(len(place.path) for place, _ in filled)):
        yield partial(_tier, depth)
    for separator in (*SEPARATORS, ".", ","):
        yield from (partial(_joined, separator, part, end) for part in ("path", "ids") for end in (None, -1))
    yield lambda place: place.above
    numbers = ((_NUMBER.search(own), _NUMBER.search(place.above)) for place, own in filled)
    steps = Counter(int(own[0]) - int(above[0]) for own, above in numbers if own and above)
    if steps:
        yield partial(_deeper, steps.most_common(1)[0][0])


def _tier(depth: int, place: Place) -> str:
    return cell(place.path, depth)


def _joined(separator: str, part: str, end: int | None, place: Place) -> str:
    return separator.join(getattr(place, part)[:end])


def _deeper(step: int, place: Place) -> str:
    """The parent's level, such as `4` or `Tier 2`, and one step more."""
    return _NUMBER.sub(lambda number: str(int(number[0]) + step), place.above, 1)
