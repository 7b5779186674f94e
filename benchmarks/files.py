"""Reading and growing a large taxonomy in each form, by command, Python and page, beside pandas."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any
from xml.sax.saxutils import escape

from playwright.sync_api import Page

from kindof import core
from kindof.core.files import export
from kindof.core.files.folders import remove, saved_folder
from kindof.core.files.source import Source
from kindof.core.files.words import as_path, key
from kindof.core.taxonomy import wordnet_nouns

from .browser import chromium, new_tab, server, settle
from .common import PREPARED, command, fresh_home, kindof, report, timed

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


def on_page(page: Page, path: Path, decisions: Path) -> tuple[float, float]:
    """From the upload until the tree is drawn, and from a review's uploaded decisions until the file is downloaded."""

    def upload(label: str, file: Path, until: str) -> None:
        page.get_by_test_id("stFileUploader").filter(has_text=label).locator("input").set_input_files(file)
        page.get_by_text(until).first.wait_for(timeout=300_000)

    def read() -> None:
        upload("a taxonomy", path, "edges read")
        page.locator(".k-tree", has_text="entity").wait_for()

    def grow() -> None:
        upload("decisions", decisions, "with 500 new terms")
        settle(page)
        with page.expect_download():
            page.get_by_role("button", name="Download the taxonomy").click()

    settle(page)
    reading = timed(read)[0]
    page.get_by_role("button", name="Try the sample").last.click()
    page.get_by_text("rows read").wait_for()
    settle(page)
    page.get_by_role("button", name="Place the terms").click()
    page.get_by_role("tab", name="Download").click(timeout=300_000)
    return reading, timed(grow)[0]


def measure(size: int) -> None:
    nodes = top_of_wordnet(size)
    with fresh_home(*PREPARED, "run") as home, chromium() as browser, server() as running:
        decisions, peer = home / "decisions.csv", 0.0
        rows = [
            (f"new term {at}", "new", as_path(node["path"])) for at, node in enumerate(nodes[:: size // 500])
        ]
        decisions.write_bytes(export.to_bytes(",", ["term", "verdict", "target"], rows))
        for name, write in FORMS.items():
            content, path = write(nodes), home / name
            text = content if isinstance(content, bytes | str) else "\n".join(content)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())
            peer = (
                peer
                or command(sys.executable, "-c", f"import pandas; pandas.read_csv({str(path)!r})").seconds
            )
            read = kindof("inspect", path, "--json")
            grown = kindof("grow", path, "--decisions", decisions, "--out", home / f"grown {name}")
            with new_tab(browser, f"{running.url}/grow") as page:
                page_reading, page_growing = on_page(page, path, decisions)
            remove(saved_folder())
            # Each call gets the file under a new name, so that it is read anew.
            python_reading = timed(partial(core.inspect, Source(f"1 {name}", path.read_bytes())))[0]
            python_growing = timed(partial(core.grow, Source(f"2 {name}", path.read_bytes()), decisions))[0]
            report(
                f"{name}, {size:,}: MB, times pandas on ids.csv; read and grown by command, Python, page: s",
                *(read.megabytes, read.seconds / peer),
                *(read.seconds, python_reading, page_reading),
                *(grown.seconds, python_growing, page_growing),
            )


PARTS = {"files": partial(measure, 5_000), "large-files": partial(measure, 50_000)}
