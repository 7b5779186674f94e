"""Placing terms in users' taxonomies: how well it goes."""

import numpy as np

from core import audit, predict
from core.evaluation.metrics import calibration_error
from core.files.folders import ASSETS

from .common import PREPARED, data, fresh_home, report, run_parts


def products() -> None:
    removed = [line.split(" > ") for line in data("products/removed.txt").read_text("utf-8").splitlines()]
    for space, consult in (
        ("minilm", True),
        ("minilm", False),
        ("sentence-transformers/all-mpnet-base-v2", True),
    ):
        rows = predict(
            [path[-1] for path in removed], space=space, train=data("products/kept.txt"), wordnet=consult
        )
        hits = [
            [answer["path"] == path[:-1] for answer in row["hypernyms"]]
            for row, path in zip(rows, removed, strict=True)
        ]
        scores = (float(np.mean([any(row[:k]) for row in hits])) for k in (1, 10))
        firsts = np.array(
            [(row["hypernyms"][0]["score"], hit[0]) for row, hit in zip(rows, hits, strict=True)]
        )
        report(
            f"Products, {space}, WordNet {consult}: n, hit@1, hit@10, calibration error",
            len(rows),
            *scores,
            calibration_error(*firsts.T),
        )


def others() -> None:
    """By the same trial of hidden leaves that users are shown."""
    with fresh_home(*PREPARED) as home:
        shop = (ASSETS / "samples" / "shop.txt").read_text("utf-8").splitlines()
        (home / "30 nodes.txt").write_text("\n".join(shop[1:31]))
        for path in (data("taxonomies/environment.tsv"), data("taxonomies/food.tsv"), home / "30 nodes.txt"):
            for consult in (True, False):
                found = audit(path, wordnet=consult)
                report(
                    f"{path.name}, WordNet {consult}: n, hit@1, hit@10",
                    found["n"],
                    found["metrics"]["hit@1"],
                    found["metrics"]["hit@10"],
                )


if __name__ == "__main__":
    run_parts({part.__name__: part for part in (products, others)})
