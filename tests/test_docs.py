"""The manual's examples run, and its links lead somewhere."""

import doctest
import inspect
import re
import shlex
import subprocess
import sys

import pytest

from kindof import core
from kindof.core.files.folders import ASSETS, PROJECT

pytestmark = pytest.mark.full

PAGES = [PROJECT / "README.md", *sorted((PROJECT / "docs").glob("*.md"))]


def blocks(language):
    return [
        block
        for page in PAGES
        for block in re.findall(rf"```{language}\n(.*?)```", page.read_text(), re.DOTALL)
    ]


@pytest.fixture(autouse=True)
def beside_the_samples(tmp_path, monkeypatch):
    (tmp_path / "assets").symlink_to(ASSETS)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "line", [line for block in blocks("sh") for line in block.splitlines() if line.startswith("kindof ")]
)
def test_a_command_example(kindof, line):
    assert kindof(*shlex.split(line, comments=True)[1:])[0] == 0


@pytest.mark.parametrize("script", blocks("python"), ids=lambda script: script[:30])
def test_a_python_example(script):
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_links():
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text()):
            target = page.parent / file if file else page
            assert target.exists(), (page.name, file)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
                assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings], (
                    page.name,
                    anchor,
                )


@pytest.mark.parametrize("name", sorted(set(core.__all__) - {"InputError", "KindofError"}))
def test_each_public_name_has_an_example_that_runs(name):
    names = {public: getattr(core, public) for public in core.__all__}
    example = doctest.DocTestParser().get_doctest(inspect.getdoc(names[name]), names, name, None, 0)
    assert example.examples
    assert not doctest.DocTestRunner().run(example).failed


def test_the_example_notebook_runs(detection_sets):
    import nbformat
    from nbclient import execute

    notebook = execute(nbformat.read(PROJECT / "docs/example.ipynb", 4), cwd=str(PROJECT / "docs"))
    scored, reports, plot = (cell.outputs[-1].data for cell in notebook.cells if cell.cell_type == "code")
    assert "<th>is_hypernym</th>" in scored["text/html"]
    assert [reports["text/plain"].count(name) for name in ("wbless", "leds", "mine", "best")] == [2, 2, 2, 2]
    assert plot["application/vnd.plotly.v1+json"]["data"]


def test_the_version_is_the_same_everywhere(kindof, capsys):
    with pytest.raises(SystemExit):
        kindof("--version")
    version = capsys.readouterr().out.split()[1]
    assert f"version: {version}\n" in (PROJECT / "CITATION.cff").read_text()
    assert f"## {version}\n" in (PROJECT / "CHANGELOG.md").read_text()
