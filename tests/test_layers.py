"""Imports run down the layers, and never in a circle."""

import ast
from graphlib import TopologicalSorter

from core.files.folders import PROJECT

LAYERS = [
    "files",
    "taxonomy",
    "spaces",
    "datasets",
    "corpus",
    "models",
    "placement",
    "evaluation",
    "runs",
    "api",
    "cli",
]


def imports(path):
    """The absolute names that a module imports when it is loaded or later."""
    package = path.relative_to(PROJECT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            yield from (
                (*base, *filter(None, (node.module or "").split(".")), alias.name) for alias in node.names
            )


def test_imports_run_down_and_core_knows_no_page():
    for path in (PROJECT / "core").glob("*/**/*.py"):
        layer = LAYERS.index(path.relative_to(PROJECT).parts[1])
        for name in imports(path):
            assert name[0] != "core" or LAYERS.index(name[1]) <= layer, (path, name)
            assert name[0] not in ("pages", "plotly", "streamlit") or path.name == "server.py", (path, name)


def test_no_module_imports_itself_in_a_circle():
    paths = [path for top in ("core", "pages") for path in (PROJECT / top).rglob("*.py")]
    modules = {path.relative_to(PROJECT).with_suffix("").parts: path for path in paths}
    graph = {
        module: {n for name in imports(path) for n in (name, name[:-1]) if n in modules}
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)
