"""Nested JSON: objects that hold their children, or names that map to their children."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from ...files import limits
from ...files.layout import Reading
from ...files.source import Source
from ...files.tables.grid import as_text
from ...files.tables.header import plain
from ...files.tables.json_text import JsonEditor, Number, Route, is_json, is_json_lines, like, parse
from ...files.words import key
from ..edit import Builder
from . import roles
from .tree import MOST_LEVELS, Names, NewConcept, TreeFile


class Node(NamedTuple):
    route: Route
    value: Any  # An object with a name, a bare name, or what a name maps to.
    name: str
    parent: int | None  # Among the nodes.


def read(source: Source) -> TreeFile | None:
    if not is_json(source) or is_json_lines(source):
        return None
    document = parse(source.text, source.name)
    objects = max((_objects(source, top) for top in _tops(document, ())), key=len, default=[])
    if any(node.parent is not None for node in objects):
        return None if _is_table(objects) else _read_objects(source, objects)
    mapped = _mapped(source, document) if not objects and isinstance(document, dict) else []
    return _read_mapping(source, mapped) if len({node.parent for node in mapped}) > 2 else None


def _key(record: dict[str, Any], aliases: Sequence[str]) -> str | None:
    plains = {plain(name): name for name in record}
    return next((plains[alias] for alias in aliases if alias in plains), None)


def _name(value: Any) -> str:
    if not isinstance(value, dict):
        return ""
    name = value["name"] if "name" in value else value.get(_key(value, roles.NAME))
    if isinstance(name, dict):  # One for each language.
        name = name.get("en") or next(iter(name.values()), "")
    return as_text(name).strip() if isinstance(name, str) else ""


def _tops(value: Any, route: Route) -> Iterator[list[tuple[Route, Any]]]:
    """The groups of named objects that lie in no other."""
    if _name(value):
        yield [(route, value)]
    elif isinstance(value, list):
        yield [((*route, at), item) for at, item in enumerate(value) if _name(item)]
    elif isinstance(value, dict) and len(route) < 3:
        for step, inner in value.items():
            yield from _tops(inner, (*route, step))


def _child_keys(record: dict[str, Any]) -> list[str]:
    lists = [name for name, value in record.items() if isinstance(value, list)]
    usual = [name for name in lists if roles.CHILDREN.fullmatch(plain(name))]
    holding = [
        name for name in lists if any(map(_name, record[name][:1])) and plain(name) not in _NO_CHILDREN
    ]
    return usual or (holding if len(holding) == 1 else [])


_NO_CHILDREN = {"related", "attributes", "ancestors", "parents", "broader", "tags", "links", *roles.SYNONYMS}


def _objects(source: Source, tops: list[tuple[Route, Any]]) -> list[Node]:
    nodes: list[Node] = []

    def visit(route: Route, value: Any, parent: int | None, depth: int) -> None:
        limits.check(depth, MOST_LEVELS, "levels", source.name)
        if name := _name(value) or (as_text(value).strip() if type(value) is str else ""):
            nodes.append(Node(route, value, name, parent))
            own = len(nodes) - 1
            if isinstance(value, dict):
                for child_key in _child_keys(value):
                    for at, child in enumerate(value[child_key]):
                        visit((*route, child_key, at), child, own, depth + 1)

    for route, value in tops:
        visit(route, value, None, 1)
    return nodes


def _is_table(nodes: list[Node]) -> bool:
    """Whether the objects only refer to each other: each stands in one flat list, and again among its parent's."""
    ids = Counter(as_text(node.value.get("id")) for node in nodes if isinstance(node.value, dict))
    bare = [node.name for node in nodes if not isinstance(node.value, dict)]
    if bare and sum(name in ids for name in bare) > len(bare) / 2:
        return True
    links = any(
        roles.PARENT.fullmatch(plain(name))
        for node in nodes[:50]
        if isinstance(node.value, dict)
        for name in node.value
    )
    return links and sum(count > 1 for id, count in ids.items() if id) > len(ids) / 2


def _build(source: Source, nodes: list[Node], part: Callable[[Node, str], str]) -> tuple[Builder, list[int]]:
    limits.check(len(nodes), limits.ROWS, "concepts", source.name)
    builder = Builder()
    concepts: list[int] = []
    paths: list[str] = []
    for node in nodes:
        limits.check_term(node.name, "", source.name)
        parent = None if node.parent is None else concepts[node.parent]
        paths.append(node.name if node.parent is None else f"{paths[node.parent]} > {node.name}")
        id = part(node, "id")
        handle: Hashable = (id, key(node.name)) if id else (parent, key(node.name))
        names = [node.name, *roles.members(part(node, "synonyms"))]
        concepts.append(builder.concept(handle, id or paths[-1], names, part(node, "definition")))
        if parent is not None:
            builder.edge(concepts[-1], parent)
    return builder, concepts


def _read_objects(source: Source, nodes: list[Node]) -> TreeFile:
    records = [node.value for node in nodes if isinstance(node.value, dict)]
    fields = {name: None for record in records for name in record}
    aliases = {"name": roles.NAME, "id": roles.ID, "definition": roles.ABOUT, "synonyms": roles.SYNONYMS}
    keys = {
        role: name
        for role, names in (aliases | {"retired": roles.RETIRED}).items()
        if (name := _key(fields, names))
    }

    def part(node: Node, role: str) -> str:
        return as_text(node.value.get(keys[role])) if role in keys and isinstance(node.value, dict) else ""

    named_ids = {(id, key(node.name)) for node in nodes if (id := part(node, "id"))}
    if len(named_ids) > len({id for id, _ in named_ids}):
        del keys["id"]  # They start again under each parent.
    builder, concepts = _build(source, nodes, part)
    status = plain(keys.get("retired", ""))
    retired = {
        c for c, node in zip(concepts, nodes, strict=True) if roles.is_retired(status, part(node, "retired"))
    }
    whole = builder.build(source.name)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        places = {whole.ids[concept]: at for at, concept in reversed(list(enumerate(concepts)))}
        return _ObjectWriter(source, nodes, keys, places).write(added, names)

    reading = Reading(source.name, "nested JSON", columns=keys)
    holds_names = "synonyms" in keys and len(records) == len(nodes)
    return TreeFile(source, whole, reading, write, (".json",), retired, holds_names, has_ids="id" in keys)


class _ObjectWriter:
    """A new object gets the fields that all the others have, and the key for children that its level uses."""

    def __init__(
        self, source: Source, nodes: list[Node], keys: dict[str, str], places: dict[str, int]
    ) -> None:
        self.editor, self.nodes, self.keys, self.places = JsonEditor(source), nodes, keys, places
        inner = {node.parent for node in nodes}
        records = [node.value for node in nodes if isinstance(node.value, dict) and node.parent is not None]
        self.records = records or [node.value for node in nodes if isinstance(node.value, dict)]
        self.common = [name for name in self.records[-1] if all(name in record for record in self.records)]
        self.child_key = str(max((node.route for node in nodes), key=len)[-2])
        self.bare_leaves = not any(
            isinstance(node.value, dict) for at, node in enumerate(nodes) if at not in inner
        )
        self.below: dict[str, list[NewConcept]] = defaultdict(list)
        self.names: dict[str, list[str]] = defaultdict(list)

    def write(self, added: Sequence[NewConcept], names: Names) -> bytes:
        for new in added:
            self.below[new.parent].append(new)
        for id, name in names:
            self.names[id].append(name)
        for id in [id for id in self.below if id in self.places]:
            route, value, *_ = self.nodes[self.places[id]]
            children = [self._object(new, value) for new in self.below[id]]
            if isinstance(value, dict):
                self.editor.add_under(route, next(iter(_child_keys(value)), self.child_key), children)
            else:
                name, child_key, listed = map(
                    self.editor.dumps, (self.keys["name"], self.child_key, children)
                )
                self.editor.wrap(route, f"{{{name}: ", f", {child_key}: {listed}}}")
        for id in self.names.keys() & self.places.keys():
            self.editor.add_under(self.nodes[self.places[id]].route, self.keys["synonyms"], self.names[id])
        return self.editor.result()

    def _object(self, new: NewConcept, above: Any) -> Any:
        if self.bare_leaves and new.id not in self.below:
            return new.term
        texts = {"name": new.term, "id": new.id, "definition": new.definition}
        given = {self.keys[role]: text for role, text in texts.items() if role in self.keys and text}
        for name in self.common:
            level = above.get(name) if isinstance(above, dict) else None
            if roles.PARENT.fullmatch(plain(name)):
                given[name] = new.parent if "id" in self.keys else new.path[-2]
            elif plain(name) in ("level", "depth") and str(level).isdecimal():
                given[name] = str(int(str(level)) + 1)
        record = {
            name: self._value(name, given.get(name, "")) for name in dict.fromkeys([*self.common, *given])
        }
        if new.id in self.names:
            record[self.keys["synonyms"]] = self.names[new.id]
        if new.id in self.below:
            record[self.child_key] = [self._object(child, record) for child in self.below[new.id]]
        return record

    def _value(self, name: str, text: str) -> Any:
        example = next((record[name] for record in self.records if record.get(name) is not None), None)
        if isinstance(example, dict) and text:
            return {"en" if "en" in example else next(iter(example), "en"): text}
        return (
            False if isinstance(example, bool) and name == self.keys.get("retired") else like(text, example)
        )


def _mapped(source: Source, document: dict[str, Any]) -> list[Node]:
    """The nodes of `{"Food": {"Fruit": ["Apples"]}}`, or none if anything else is in there."""
    nodes: list[Node] = []

    def visit(route: Route, value: Any, parent: int | None) -> bool:
        limits.check(len(route), 2 * MOST_LEVELS, "levels", source.name)
        if isinstance(value, dict):
            for name, inner in value.items():
                nodes.append(Node((*route, name), inner, as_text(name).strip(), parent))
                if not name.strip() or not visit((*route, name), inner, len(nodes) - 1):
                    return False
            return True
        for at, item in enumerate(value if isinstance(value, list) else []):
            if isinstance(item, str) and not isinstance(item, Number) and item.strip():
                nodes.append(Node((*route, at), item, as_text(item).strip(), parent))
            elif not (isinstance(item, dict) and visit((*route, at), item, parent)):
                return False
        return value is None or isinstance(value, list)

    return nodes if visit((), document, None) else []


def _read_mapping(source: Source, nodes: list[Node]) -> TreeFile:
    builder, concepts = _build(source, nodes, lambda node, role: "")
    whole = builder.build(source.name)

    def write(added: Sequence[NewConcept], names: Names) -> bytes:
        editor = JsonEditor(source)
        places = {whole.ids[c]: node for c, node in zip(concepts, nodes, strict=True)}
        below = defaultdict(list)
        for new in added:
            below[new.parent].append(new)

        def listed(id: str) -> list[Any]:
            return [{new.term: listed(new.id)} if new.id in below else new.term for new in below[id]]

        def mapped(id: str, empty: Any) -> dict[str, Any]:
            return {new.term: mapped(new.id, empty) if new.id in below else empty for new in below[id]}

        empty: Any = next((node.value for node in nodes if not node.value), [])
        for id in [id for id in below if id in places]:
            route, value, *_ = places[id]
            if isinstance(value, str):
                editor.wrap(route, "{", f": {editor.dumps(listed(id))}}}")
            elif value is None:
                editor.replace(route, mapped(id, None))
            else:
                editor.extend(route, listed(id) if isinstance(value, list) else mapped(id, empty))
        return editor.result()

    return TreeFile(source, whole, Reading(source.name, "nested JSON"), write, (".json",), has_ids=False)
