"""How well terms are placed, beside the nearest node by cosine. `ship` trains the ranker's weights again."""

import json
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from safetensors.numpy import save_file

from kindof.core import audit
from kindof.core.api.auditing import Tried, judged
from kindof.core.api.decisions import VERDICTS
from kindof.core.evaluation.metrics import calibration_error
from kindof.core.files.folders import ASSETS
from kindof.core.models.base import Weights
from kindof.core.placement import placer, ranker, rescoring
from kindof.core.placement.cases import Case, simulated
from kindof.core.placement.index import TreeIndex
from kindof.core.placement.ranker import Placement
from kindof.core.placement.terms import Question
from kindof.core.spaces import DEFAULT_SPACE, open_space
from kindof.core.taxonomy import Taxonomy
from kindof.core.taxonomy.edit import Builder

from .common import data, report, run_parts
from .placing_cases import SHOPS, Example, examples, incoming, tree

FOLDS, HIDDEN_LEAVES = 4, 60
every_example = cache(lambda: list(examples()))


class Asked(NamedTuple):
    part: str  # "real", "leaves" or "products"
    fold: int
    case: Case
    placement: Placement
    evidence: np.ndarray  # For the language model's rescoring.
    baseline: Placement


def weight(example: Example) -> float:
    """What really came in counts most."""
    if example.origin == "real":
        return 1.0
    return 0.7 if example.source != "wordnet" and example.case.kind in ("sibling", "outside") else 0.5


def trained(without: Iterable[str] = ()) -> Weights:
    return ranker.learn(
        [(one.case, one.described, weight(one)) for one in every_example() if one.source not in without]
    )


def nearest_node(index: TreeIndex, placement: Placement) -> Placement:
    """The baseline: outside below a cosine of 0.5, the same from 0.9, and otherwise new under the nearest node."""
    cosines = (index.name_vectors @ placement.vector).clip(0, 1)
    ranked = [(concept, float(cosines[concept])) for concept in np.argsort(-cosines)[:5].tolist()]
    nearest = ranked[0][1]
    matches = ranked if nearest >= 0.9 else [(concept, 0.0) for concept, _ in ranked]
    return Placement(ranked, matches, 1 - nearest, placement.vector)


def ask(part: str, fold: int, taxonomy: Taxonomy, asked: list[Case], weights: Weights) -> Iterator[Asked]:
    index = placer.index_of(taxonomy, open_space(DEFAULT_SPACE))
    questions = [case.question for case in asked]
    placements = placer.place(index, questions, weights=weights)
    for case, placement, evidence in zip(
        asked, placements, rescoring.evidence(index, questions, placements), strict=True
    ):
        yield Asked(part, fold, case, placement, evidence, nearest_node(index, placement))


@cache
def out_of_fold() -> list[Asked]:
    """Each shop's terms, and its branch of the hidden products, by a ranker that never saw that shop."""
    kept = tree("products/kept.txt")
    removed = [line.split(" > ") for line in data("products/removed.txt").read_text("utf-8").splitlines()]
    shops = {shop: tree(f"deepened/{shop}.txt") for shop in SHOPS}
    folds = {taxonomy.label(0): at % FOLDS for at, taxonomy in enumerate(shops.values())}
    found: list[Asked] = []
    for fold in range(FOLDS):
        weights = trained(without=SHOPS[fold::FOLDS])
        for shop in SHOPS[fold::FOLDS]:
            leaves = [case for case in simulated(shops[shop], [], HIDDEN_LEAVES) if case.kind == "sibling"]
            found += ask("real", fold, shops[shop], incoming(shop, shops[shop]), weights)
            found += ask("leaves", fold, shops[shop], leaves, weights)
        own = [path for path in removed if folds.get(path[0], 0) == fold]
        hidden = [Case("sibling", Question(path[-1]), [kept.position[" > ".join(path[:-1])]]) for path in own]
        found += ask("products", fold, kept, hidden, weights)
    return found


@cache
def factors(without_fold: int | None = None) -> np.ndarray:
    """The weights that join the ranker and the language model. Hidden leaves are few, so each counts four times."""
    asked = [one for one in out_of_fold() if one.fold != without_fold and one.case.verdict == "new"]
    asked = [one for one in asked if one.part == "real"] + 4 * [one for one in asked if one.part == "leaves"]
    shortlists = ([parent for parent, _ in one.placement.parents[: len(one.evidence)]] for one in asked)
    return rescoring.learn_factors(
        [
            (one.evidence, np.isin(parents, one.case.targets))
            for one, parents in zip(asked, shortlists, strict=True)
        ]
    )


def ship() -> None:
    weights = {
        name: values.astype(np.float16) for name, values in (trained() | {"language": factors()}).items()
    }
    save_file(weights, placer.WEIGHTS, {"features": json.dumps(every_example()[0].described.names)})


def compared(what: str, asked: list[Asked], measure: Callable[[list[Tried]], float]) -> None:
    best = [rescoring.rescored(one.placement, one.evidence, factors(one.fold)) for one in asked]
    models = best, [one.placement for one in asked], [one.baseline for one in asked]
    cases = [one.case for one in asked]
    report(
        f"{what}: n, best, rerank, nearest node",
        len(asked),
        *(measure(list(map(judged, cases, some))) for some in models),
    )


def among(count: int, results: list[Tried]) -> float:
    return float(np.mean([0 < one.rank <= count for one in results]))


def right(results: list[Tried]) -> float:
    return float(np.mean([one.right for one in results]))


def miscalibration(results: list[Tried]) -> float:
    return calibration_error(*np.array([(one.score, one.right) for one in results], float).T)


def cross_validated() -> None:
    real = [one for one in out_of_fold() if one.part == "real"]
    by_verdict = {verdict: [one for one in real if one.case.verdict == verdict] for verdict in VERDICTS}
    compared("Real additions, right parent first", by_verdict["new"], partial(among, 1))
    compared("Real additions, among five", by_verdict["new"], partial(among, 5))
    for verdict, asked in by_verdict.items():
        compared(f"Verdict and target right, {verdict}", asked, right)
    compared("Calibration error", real, miscalibration)
    products = [one for one in out_of_fold() if one.part == "products"]
    compared("Hidden products, right parent first", products, partial(among, 1))


def other_names() -> None:
    """PhySH's other names, asked of a copy that lacks them. The language model has no part in matches."""
    physh, builder = tree("published/physh.ttl"), Builder()
    for concept, id in enumerate(physh.ids):
        builder.concept(id, id, [physh.label(concept)], physh.definitions[concept])
    index = placer.index_of(replace(builder.build("PhySH"), parents=physh.parents), open_space(DEFAULT_SPACE))
    asked = [
        Case("same", Question(name), [concept])
        for concept, names in enumerate(physh.names)
        for name in names[1:]
    ]
    placements = placer.place(index, [case.question for case in asked])
    models = placements, [nearest_node(index, placement) for placement in placements]
    shares = (among(1, list(map(judged, asked, some))) for some in models)
    report("PhySH's other names, right concept first: n, kindof, nearest node", len(asked), *shares)


def other_taxonomies() -> None:
    """By the trial that `kindof audit` shows."""
    names = (
        "taxonomies/environment.tsv",
        "published/whatnot.json",
        "published/physh.ttl",
    )
    for path in [*map(data, names), ASSETS / "samples" / "shop.txt"]:
        found = audit(path, model="rerank")["cases"]
        report(
            f"{path.name}: right verdicts for {', '.join(found)}", *(kind["right"] for kind in found.values())
        )


if __name__ == "__main__":
    parts = cross_validated, other_names, other_taxonomies
    run_parts({part.__name__: part for part in ((ship, *parts) if "ship" in sys.argv else parts)})
