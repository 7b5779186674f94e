"""Imports run down the layers and never in a circle, and the package has one name."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter

from kindof import core
from kindof.core.files.folders import PROJECT

LAYERS = "files taxonomy spaces datasets corpus models placement evaluation figures runs api cli".split()


def imports(path):
    """What a module imports when it is loaded or later, with names from the project's folder down."""
    package = path.relative_to(PROJECT).parts[:-1]
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (tuple(alias.name.removeprefix("kindof.").split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            base = package[: len(package) - node.level + 1] if node.level else ()
            module = [part for part in (node.module or "").split(".") if part not in ("", "kindof")]
            yield from ((*base, *module, alias.name) for alias in node.names)


def is_public(name):
    return name[1] in core.__all__


def test_imports_run_down_and_core_knows_no_page():
    for path in (PROJECT / "core").glob("*/**/*.py"):
        layer = LAYERS.index(path.relative_to(PROJECT).parts[1])
        for name in imports(path):
            if name[0] == "core" and not (LAYERS[layer] == "cli" and is_public(name)):
                assert LAYERS.index(name[1]) <= layer, (path, name)
            assert name[0] not in ("pages", "streamlit") or path.name == "server.py", (path, name)


def test_pages_and_commands_use_the_api_alone():
    for path in [
        PROJECT / "app.py",
        *(PROJECT / "pages").rglob("*.py"),
        *(PROJECT / "core/cli").glob("*.py"),
    ]:
        allowed = ["api", "cli"] if path.parent.name == "cli" else ["api"]
        for name in imports(path):
            assert name[0] != "core" or is_public(name) or name[1] in allowed, (path, name)


def test_no_module_imports_itself_in_a_circle():
    paths = [path for top in ("core", "pages") for path in (PROJECT / top).rglob("*.py")]
    modules = {path.relative_to(PROJECT).with_suffix("").parts: path for path in paths}
    graph = {
        module: {n for name in imports(path) for n in (name, name[:-1]) if n in modules}
        for module, path in modules.items()
    }
    assert len(list(TopologicalSorter(graph).static_order())) == len(modules)


def test_the_package_is_never_loaded_under_a_second_name():
    ended = subprocess.run([sys.executable, "-c", "import core"], cwd=PROJECT, capture_output=True, text=True)
    assert "Import this package as kindof.core" in ended.stderr
    assert not {"core", "pages"} & sys.modules.keys()
