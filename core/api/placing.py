"""Growing a user's taxonomy: how well terms can be placed in it, and which of its edges look wrong."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from ..datasets import open_dataset
from ..datasets.catalogue import open_tree
from ..datasets.lists import Query
from ..evaluation.metrics import MRR_DEPTH
from ..evaluation.outcomes import MISS
from ..evaluation.splits import LEAF_FOLDS, hidden_leaves
from ..files import cache, progress
from ..files.errors import InputError
from ..files.source import open_source
from ..files.words import key
from ..runs import training
from ..runs.spec import Spec
from ..spaces import DEFAULT_SPACE
from ..taxonomy.files import Addition

ENOUGH_LEAVES = 200  # Rounds of the trial are added until this many leaves have been placed.
MOST_EDGES, DOUBT = 20_000, 10  # An edge is listed when another parent is this many times likelier.


@dataclass(frozen=True)
class Trial:
    """How leaves fared that were taken out of the taxonomy, trained without, and placed again."""

    ranks: np.ndarray  # Of each leaf's true parent.
    scores: np.ndarray  # Of each leaf's first answer.

    def metrics(self) -> dict[str, float]:
        hits = {f"hit@{k}": self.ranks <= k for k in (1, 10)} | {
            "mrr": (self.ranks <= MRR_DEPTH) / self.ranks
        }
        return {name: float(values.mean()) for name, values in hits.items() if len(values)}

    def above(self, threshold: float) -> tuple[int, int]:
        """Of the first answers that scored at least this, how many were right, and how many there were."""
        sure = self.scores >= threshold
        return int((self.ranks[sure] == 1).sum()), int(sure.sum())


def placer(taxonomy: str | Path, space: str | Path = DEFAULT_SPACE, wordnet: bool = True) -> Spec:
    return Spec("predictor", "rerank", str(space), str(taxonomy), wordnet=wordnet)


def audit(taxonomy: str | Path, space: str | Path = DEFAULT_SPACE, wordnet: bool = True) -> dict[str, Any]:
    """How well hidden leaves of a taxonomy are placed again, and which of its edges look wrong."""
    tried, spec = trial(str(taxonomy), str(space), wordnet), placer(taxonomy, space, wordnet)
    doubtful = doubtful_edges(str(taxonomy), str(space), wordnet)
    return {
        "taxonomy": open_dataset(spec.data).name,
        "n": len(tried.ranks),
        "metrics": tried.metrics(),
        "doubtful": doubtful,
    }


def trial(taxonomy: str, space: str, wordnet: bool) -> Trial:
    spec, whole = placer(taxonomy, space, wordnet), open_dataset(taxonomy).taxonomy
    training.train(spec)

    def build(folder: Path) -> None:
        results: list[tuple[int, float]] = []
        for holdout in (f"leaves-{fold}" for fold in range(LEAF_FOLDS)):
            leaves = hidden_leaves(whole, holdout)
            if len(results) >= ENOUGH_LEAVES or not 0 < len(leaves) < sum(map(bool, whole.parents)):
                continue
            run = training.train(spec.but(holdout=holdout))
            queries = [Query(whole.label(leaf), whole.definitions[leaf]) for leaf in leaves]
            for leaf, answers in zip(leaves, run.model.rank(queries, MRR_DEPTH, exact=True), strict=True):
                true = {whole.ids[parent] for parent in whole.parents[leaf]}
                ranks = (
                    rank for rank, answer in enumerate(answers, 1) if run.taxonomy.ids[answer.concept] in true
                )
                results.append((next(ranks, MISS), answers[0].score if answers else 0))
        np.save(folder / "trial.npy", np.array(results).reshape(-1, 2).T)

    return Trial(*np.load(cache.entry("trial", training.train(spec).key, build) / "trial.npy"))


def doubtful_edges(taxonomy: str, space: str, wordnet: bool) -> list[dict[str, Any]]:
    """Concepts that the model, with their own edges hidden, would firmly put in another branch.
    Those come first whose suggested parent leads their own by most."""
    run = training.train(placer(taxonomy, space, wordnet))
    tree = run.taxonomy

    def build(folder: Path) -> None:
        concepts = [
            c for c, parents in enumerate(tree.parents) if parents and len(tree.find(tree.label(c))) == 1
        ]
        if len(concepts) > MOST_EDGES:
            progress.note(f"Only the first {MOST_EDGES:,} of {len(concepts):,} edges were checked.")
        concepts = concepts[:MOST_EDGES]
        ranked = run.model.rank(
            [Query(tree.label(c), tree.definitions[c]) for c in concepts], MRR_DEPTH, exact=True
        )
        found = []
        for concept, answers in zip(concepts, ranked, strict=True):
            now = sum(answer.score for answer in answers if answer.concept in tree.parents[concept])
            if answers and (best := answers[0]).score > max(DOUBT * now, 0.3):
                same_line = {*tree.ancestors([concept]), *tree.descendants([concept])}
                if best.concept not in same_line and not set(tree.parents[concept]) & set(
                    tree.ancestors([best.concept])
                ):
                    found.append(
                        {
                            "term": tree.label(concept),
                            "parent": " > ".join(tree.path(tree.parents[concept][0])),
                            "suggested": " > ".join(tree.path(best.concept)),
                            "score": round(best.score, 4),
                            "parent_score": round(now, 4),
                        }
                    )
        found.sort(key=lambda edge: edge["parent_score"] - edge["score"])
        (folder / "edges.json").write_text(json.dumps(found))

    return json.loads((cache.entry("edges", run.key, build) / "edges.json").read_bytes())


def grow(taxonomy: str | Path, placed: Iterable[tuple[str, str] | tuple[str, str, str]]) -> bytes:
    """The taxonomy's file with each (term, parent's id) or (term, parent's id, definition) added, in its own form."""
    tree = open_tree(open_source(taxonomy))
    known, additions = tree.taxonomy, {}
    for term, id, *definition in placed:
        if (parent := known.position.get(id)) is None:
            raise InputError(f"no concept has the id “{id}”", known.name)
        if not any(parent in known.parents[same] for same in known.senses.get(key(term), ())):
            additions[key(term), parent] = Addition(term, "".join(definition), parent)
    return tree.grown(list(additions.values()))
