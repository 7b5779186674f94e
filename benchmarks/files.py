"""Reading and growing a large taxonomy in each form, through the command, beside pandas reading it as a table."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.sax.saxutils import escape

from kindof.core.files import export
from kindof.core.files.words import key
from kindof.core.taxonomy import wordnet_nouns

from .common import command, kindof, report

SKOS = "http://www.w3.org/2004/02/skos/core#"
Node = dict[str, Any]


def top_of_wordnet(size: int) -> list[Node]:
    """A tree, with each parent before its children."""
    nouns = wordnet_nouns()
    nodes: list[Node] = []
    waiting: list[tuple[int, Node]] = [(nouns.find("entity")[0], {"id": None, "path": []})]
    while waiting and len(nodes) < size:
        concept, above = waiting.pop()
        name = nouns.label(concept)
        node = {"id": len(nodes) + 1, "parent": above["id"], "name": name, "path": [*above["path"], name]}
        nodes.append(node | {"definition": nouns.definitions[concept].replace('"', "")})
        children = {key(nouns.label(c)): c for c in nouns.children[concept] if nouns.parents[c][0] == concept}
        waiting += [(child, node) for child in children.values()]
    return nodes


def ids(form: str, nodes: list[Node]) -> bytes:
    header = ["id", "parent", "name", "definition"]
    return export.to_bytes(form, header, ([node[name] for name in header] for node in nodes))


def nested(nodes: list[Node]) -> str:
    objects = {node["id"]: {"id": node["id"], "name": node["name"], "children": []} for node in nodes}
    for node in nodes[1:]:
        objects[node["parent"]]["children"].append(objects[node["id"]])
    return json.dumps(objects[1], indent=1)


def turtle(nodes: list[Node]) -> Iterator[str]:
    yield f"@prefix s: <{SKOS}> .\n@prefix : <https://example.org/> ."
    for node in nodes:
        yield ':c{id} a s:Concept ; s:prefLabel "{name}"@en ; s:definition "{definition}"@en'.format(**node)
        yield f"  ; s:broader :c{node['parent']} ." if node["parent"] else "."


def rdf_xml(nodes: list[Node]) -> Iterator[str]:
    yield f'<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns="{SKOS}">'
    for node in nodes:
        yield f'<Concept rdf:about="urn:c:{node["id"]}"><prefLabel>{escape(node["name"])}</prefLabel>'
        yield f'<broader rdf:resource="urn:c:{node["parent"]}"/>' if node["parent"] else ""
        yield f"<definition>{escape(node['definition'])}</definition></Concept>"
    yield "</rdf:RDF>"


def obo(nodes: list[Node]) -> Iterator[str]:
    for node in nodes:
        yield '\n[Term]\nid: X:{id}\nname: {name}\ndef: "{definition}" []'.format(**node)
        yield f"is_a: X:{node['parent']}" if node["parent"] else ""


FORMS: dict[str, Callable[[list[Node]], Any]] = {
    "ids.csv": partial(ids, ","),
    "ids.xlsx": partial(ids, "xlsx"),
    "paths.txt": lambda nodes: (f"{node['id']} - {' > '.join(node['path'])}" for node in nodes),
    "levels.csv": lambda nodes: export.to_bytes(
        ",", [f"Level {n}" for n in range(1, 21)], (n["path"] for n in nodes)
    ),
    "outline.txt": lambda nodes: ("  " * len(node["path"]) + node["name"] for node in nodes),
    "nested.json": nested,
    "skos.ttl": turtle,
    "skos.rdf": rdf_xml,
    "terms.obo": obo,
}


def measure(size: int) -> None:
    nodes = top_of_wordnet(size)
    with TemporaryDirectory() as folder:
        decisions, peer = Path(folder, "decisions.csv"), 0.0
        rows = [
            (f"new term {at}", "new", " > ".join(node["path"]))
            for at, node in enumerate(nodes[:: size // 500])
        ]
        decisions.write_bytes(export.to_bytes(",", ["term", "verdict", "target"], rows))
        for name, write in FORMS.items():
            content, path = write(nodes), Path(folder, name)
            text = content if isinstance(content, bytes | str) else "\n".join(content)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            peer = (
                peer
                or command(sys.executable, "-c", f"import pandas; pandas.read_csv({str(path)!r})").seconds
            )
            read = kindof("inspect", path, "--json")
            grown = kindof("grow", path, "--decisions", decisions, "--out", Path(folder, f"grown {name}"))
            concepts = json.loads(read.output)["concepts"]
            what = f"{name}, {concepts:,} concepts: inspect s, MB, times pandas on ids.csv; grow by 500 s"
            report(what, read.seconds, read.megabytes, read.seconds / peer, grown.seconds)


PARTS = {"files": partial(measure, 50_000)}
