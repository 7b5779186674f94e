"""Whole commands at a usual size and at ten times that: seconds, and peak megabytes."""

import random

import numpy as np

from core.corpus.reading import GLOSSES, open_corpus
from core.taxonomy import wordnet_nouns

from .common import PREPARED, fresh_home, kindof, report, run_parts


def pairs() -> None:
    draw, words = random.Random(0), list(wordnet_nouns().senses)
    with fresh_home(*PREPARED) as home:
        for model, counts in {"mlp1": (100_000, 1_000_000), "best": (1_000, 10_000)}.items():
            for count in counts:
                (home / "pairs.tsv").write_text(
                    "".join(f"{draw.choice(words)}\t{draw.choice(words)}\n" for _ in range(count))
                )
                report(
                    f"classify, {model}, {count:,} pairs",
                    *kindof("classify", home / "pairs.tsv", "--model", model, "--out", home / "out.csv")[:2],
                )


def vectors() -> None:
    draw = np.random.default_rng(0)
    for count in (200_000, 2_000_000):
        with fresh_home("wordnet") as home:
            with (home / "vectors.bin").open("wb") as file:
                file.write(b"%d 300\n" % count)
                for start in range(0, count, 10_000):
                    block = draw.random((10_000, 300), np.float32) - 0.5
                    file.writelines(b"w%d %s" % (start + at, row.tobytes()) for at, row in enumerate(block))
            for when in ("first time", "again"):
                report(
                    f"neighbours, {count:,} × 300 vectors, {when}",
                    *kindof("neighbours", "w7", "--space", home / "vectors.bin")[:2],
                )


def corpora() -> None:
    text = "\n".join(open_corpus(GLOSSES).sentences("")) + "\n"
    with fresh_home("wordnet") as home:
        for times in (1, 10):
            (home / "corpus.txt").write_text(text * times)
            for method in ("ppmi", "cbow", "skipgram"):
                cost = kindof("embed", home / "corpus.txt", "--out", home / "out.txt", "--method", method)
                report(f"embed, {method}, the glosses × {times}", *cost[:2])


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (pairs, vectors, corpora)})
