"""The tests start from an empty cache. Set KINDOF_TEST_HOME to a folder to keep one between runs.

With --quick, WordNet is a miniature, there is no language model, and the tests marked `full` are left out.
"""

import csv
import json
import os
import random
import shutil

import numpy as np
import pytest
from hypothesis import settings

from kindof.core.cli import main
from kindof.core.files.folders import ASSETS, cache_folder, saved_folder
from kindof.core.taxonomy.wordnet import snapshot_folder
from tests.miniatures import install_wordnet

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="only the tests that a miniature WordNet serves")


def pytest_collection_modifyitems(config, items):
    if config.getoption("quick"):
        items[:] = [item for item in items if not item.get_closest_marker("full")]


def pytest_ignore_collect(collection_path, config):
    return True if config.getoption("quick") and collection_path.name == "browser" else None


@pytest.fixture(scope="session", autouse=True)
def home(tmp_path_factory, pytestconfig):
    quick = pytestconfig.getoption("quick")
    real = snapshot_folder() if quick else None  # From the developer's own cache.
    kept = None if quick else os.environ.get("KINDOF_TEST_HOME")
    os.environ["KINDOF_HOME"] = kept or str(tmp_path_factory.mktemp("home"))
    os.environ.pop("KINDOF_DATA", None)
    shutil.rmtree(saved_folder(), ignore_errors=True)
    if quick:
        os.environ["KINDOF_LANGUAGE_MODEL"] = "none"
        install_wordnet(real)
    yield
    if not kept:
        shutil.rmtree(os.environ["KINDOF_HOME"])


@pytest.fixture
def own_home(tmp_path, monkeypatch):
    monkeypatch.setenv("KINDOF_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture
def home_with_wordnet(request):
    """A home of the test's own, in which WordNet need not be read again."""
    snapshot = snapshot_folder()
    home = request.getfixturevalue("own_home")
    shutil.copytree(snapshot, cache_folder() / snapshot.name)
    return home


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def kindof(capsys):
    """Run a command. Gives its exit status, its output (parsed, with --json) and its standard error."""

    def run(*arguments):
        status = main(list(map(str, arguments)))
        out, err = capsys.readouterr()
        return status, [json.loads(line) for line in out.splitlines()] if "--json" in arguments else out, err

    return run


@pytest.fixture(scope="session")
def shop():
    return ASSETS / "samples" / "shop.txt"


@pytest.fixture
def detection_sets(tmp_path, monkeypatch):
    """A data folder with small stand-ins for the detection benchmarks, in their own format."""
    with (ASSETS / "samples" / "pairs.csv").open() as file:
        rows = [row for row in csv.DictReader(file) if row["relation"] != "reversed"][:60]
    folder = tmp_path / "data" / "detection"
    folder.mkdir(parents=True)
    plain = ["word1\tword2\tlabel\tfold"]
    signed = ["word1\tword2\trelation\tlabel"]
    for at, row in enumerate(rows):
        x, y, true = row["hyponym"], row["hypernym"], row["label"] == "1"
        plain.append(f"{x}\t{y}\t{true}\t{'val' if at < 10 else 'test'}")
        signed.append(f"{y}\t{x}\trhyper\t-1" if true and at % 3 else f"{x}\t{y}\tother\t{int(true)}")
    for name in ("bless", "wbless", "leds", "eval", "shwartz", "bibless"):
        (folder / f"{name}.tsv").write_text("\n".join(signed if name == "bibless" else plain))
    monkeypatch.setenv("KINDOF_DATA", str(folder.parent))
    return folder


@pytest.fixture(scope="session")
def toy(tmp_path_factory):
    """A space in which each hypernym is its hyponyms' centre plus one offset, with true and labelled pairs."""
    folder, draw, pick = tmp_path_factory.mktemp("toy"), np.random.default_rng(0), random.Random(0)
    vectors, true, false = {}, [], []
    for family in range(30):
        centre = np.r_[draw.normal(size=11), 0]
        vectors[f"kind{family}"] = centre + np.eye(12)[-1] * 3
        for member in range(12):
            word = f"thing{family}x{member}"
            vectors[word] = centre + draw.normal(size=12) * 0.2
            true.append(f"{word},kind{family}")
            false.append(f"{word},thing{family}x{(member + pick.randint(1, 11)) % 12}")
    (folder / "space.txt").write_text(
        "".join(f"{word} {' '.join(map(str, row))}\n" for word, row in vectors.items())
    )
    (folder / "true.csv").write_text("\n".join(true))
    (folder / "labelled.csv").write_text(
        "\n".join([f"{pair},1" for pair in true] + [f"{pair},0" for pair in false])
    )
    return {path.stem: str(path) for path in folder.iterdir()}
