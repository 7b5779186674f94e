"""Each feature at a usual size and at ten times that, through the command, Python and the page.

Every timing gets a file of its own, so that none is served from the cache.
"""

import random
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from playwright.sync_api import Page

from kindof import core
from kindof.core.corpus.reading import GLOSSES, open_corpus
from kindof.core.files.folders import remove, saved_folder
from kindof.core.taxonomy import wordnet_nouns

from .browser import chromium, enter, new_tab, server, settle
from .common import PREPARED, fresh_home, kindof, report, timed

PATIENCE = 900_000  # milliseconds
SHOP = "assets/samples/shop.txt"


class Feature(NamedTuple):
    sizes: tuple[int, int]
    write: Callable[[Path, int, random.Random], object]
    command: str  # FILE and OUT stand for paths.
    python: Callable[[Path], object] | None = None
    address: str = ""
    on_page: Callable[[Page, Path], None] | None = None


def nouns(draw: random.Random, size: int) -> list[str]:
    return draw.choices(list(wordnet_nouns().senses), k=size)


def write_pairs(path: Path, size: int, draw: random.Random) -> None:
    rows = zip(nouns(draw, size), nouns(draw, size), draw.choices("01", k=size), strict=True)
    path.write_text("\n".join(map("\t".join, rows)))


def write_scored_pairs(path: Path, size: int, draw: random.Random) -> None:
    write_pairs(path, size, draw)
    lines = (f"{line}\t{draw.random():.3f}" for line in path.read_text().splitlines())
    path.write_text("\n".join(["hyponym\thypernym\tlabel\tmine", *lines]))


def write_terms(path: Path, size: int, draw: random.Random) -> None:
    path.write_text("\n".join(map(" ".join, zip(nouns(draw, size), nouns(draw, size), strict=True))))


def write_tree(path: Path, size: int, draw: random.Random) -> None:
    """The top of WordNet, as paths."""
    whole = wordnet_nouns()
    paths = (
        " > ".join(whole.path(concept)) for concept in list(whole.descendants(whole.find("entity")))[:size]
    )
    path.write_text("\n".join([*paths, f"entity > item {draw.random()}"]))


def write_vectors(path: Path, size: int, draw: random.Random) -> None:
    """In clusters, as words are."""
    numbers = np.random.default_rng(draw.randrange(10**9))
    centres = numbers.standard_normal((5_000, 300), np.float32)
    with path.open("wb") as file:
        file.write(b"%d 300\n" % size)
        for start in range(0, size, 10_000):
            block = numbers.choice(centres, 10_000) + numbers.random((10_000, 300), np.float32) - 0.5
            file.writelines(b"w%d %s" % (start + at, row.tobytes()) for at, row in enumerate(block))


def write_corpus(path: Path, size: int, draw: random.Random) -> None:
    """WordNet's glosses, `size` times over."""
    sentences = list(open_corpus(GLOSSES).sentences("")) * size
    path.write_text("\n".join(draw.sample(sentences, len(sentences))))


def upload(until: str, button: str, page: Page, path: Path) -> None:
    page.locator("input[type=file]").first.set_input_files(path)
    if button:
        page.wait_for_function("name => document.querySelector(`input[value='${name}']`)", arg=path.name)
        settle(page)
        page.get_by_role("button", name=button).click()
    page.get_by_text(until).first.wait_for(timeout=PATIENCE)


def score_list(page: Page, path: Path) -> None:
    upload("See how it was read", "", page, path)
    settle(page)  # The sample's scores are gone by now.
    page.get_by_text("Worst errors").wait_for(timeout=PATIENCE)


def place_terms(page: Page, path: Path) -> None:
    page.get_by_role("button", name="Try the sample").click()
    page.locator("input[type=file]").nth(1).set_input_files(path)
    page.get_by_text("rows read").wait_for()
    settle(page)
    page.get_by_role("button", name="Place the terms").click()
    page.get_by_role("button", name="Leave it out").wait_for(timeout=PATIENCE)


def add_by_path(page: Page, path: Path) -> None:
    enter(page, "Or a large file's path, or a sentence encoder's hub name or folder", str(path))
    page.get_by_text("300 dimensions").wait_for(timeout=PATIENCE)


FEATURES = {
    "predict": Feature(
        (1_000, 10_000),
        write_terms,
        "predict --terms FILE --model rerank --out OUT",
        partial(core.predict, model="rerank"),
    ),
    **{
        f"classify-{model}": Feature(
            sizes,
            write_pairs,
            f"classify FILE --model {model} --out OUT",
            partial(core.classify, model=model),
            f"your_data?scorers={model}",
            score_list,
        )
        for model, sizes in {"rerank": (1_000, 10_000), "mlp1": (100_000, 1_000_000)}.items()
    },
    "evaluate": Feature(
        (2_000, 20_000), write_pairs, "evaluate FILE --model svm", partial(core.evaluate, models="svm")
    ),
    "taxonomy": Feature(
        (5_000, 50_000),
        write_tree,
        "place FILE heron",
        lambda path: core.place(path, "heron"),
        "grow?step=Audit",
        partial(upload, "How often verdict and target were right", ""),
    ),
    "place": Feature(
        (500, 5_000),
        write_terms,
        f"place {SHOP} --terms FILE --model rerank --out OUT",
        partial(core.place, SHOP, model="rerank"),
        "grow?placer=rerank",
        place_terms,
    ),
    "frames": Feature(
        (100_000, 1_000_000),
        write_pairs,
        "classify FILE --model mlp1 --out OUT",
        lambda path: core.classify(pd.read_csv(path, sep="\t", header=None), "mlp1").to_frame(),
    ),
    "own-scores": Feature(
        (2_000, 20_000),
        write_scored_pairs,
        "evaluate FILE --scores mine --split test",
        lambda path: core.evaluate(pd.read_csv(path, sep="\t"), scores="mine", splits="test"),
    ),
    "vectors": Feature(
        (200_000, 2_000_000),
        write_vectors,
        "neighbours w7 --space FILE",
        lambda path: core.neighbours("w7", space=path),
        "your_data?job=Vectors",
        add_by_path,
    ),
    "mine": Feature(
        (1, 10),
        write_corpus,
        "mine FILE --out OUT",
        core.mine,
        "spaces?topic=Hearst+patterns",
        partial(upload, "saved as the pair list", "Find pairs"),
    ),
    "ppmi": Feature(
        (1, 10),
        write_corpus,
        "embed FILE --out OUT",
        lambda path: core.embed(path, path.with_name("out.txt")),
        "spaces?topic=Train+vectors",
        partial(upload, "On every page, under Space", "Train vectors"),
    ),
    # These reach gensim by the same functions as ppmi, so the command stands for all three ways.
    **{
        name: Feature((1, 10), write_corpus, f"embed FILE --out OUT --method {name}")
        for name in ("cbow", "skipgram")
    },
}


def measure(name: str) -> None:
    feature = FEATURES[name]
    with fresh_home(*PREPARED, "run", "scores") as home:

        def file(size: int) -> Path:
            feature.write(path := home / "input.txt", size, random.Random())
            return path

        def by_page(path: Path) -> float:
            with chromium() as browser, server() as running:
                page = new_tab(browser, f"{running.url}/{feature.address}")
                settle(page)
                return timed(lambda: feature.on_page and feature.on_page(page, path))[0]

        if "mlp1" in feature.command:  # Its training on first use is not the list's cost.
            kindof("classify", "assets/samples/pairs.csv", "--model", "mlp1")
        for size in feature.sizes:
            places = {"FILE": file(size), "OUT": home / "out.csv"}
            cost = kindof(*(places.get(word, word) for word in feature.command.split()))
            python = timed(partial(feature.python, file(size)))[0] if feature.python else ""
            page = by_page(file(size)) if feature.on_page else ""
            report(f"{name}, {size:,}: command s, MB; Python s; page s", *cost[:2], python, page)
            remove(saved_folder())


PARTS = {name: partial(measure, name) for name in FEATURES}
