"""Gathering candidate hypernyms for a batch of queries, with every signal's value for each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from . import cues, neighbours, wording
from .batch import Batch
from .cosines import cosines
from .heads import Heads
from .neighbours import NEIGHBOURS, SHARP
from .sparse import Votes, from_hits, leaders, masked, pick

CANDIDATES = 72
# How many of its leaders each signal proposes.
PROPOSALS = {
    "heads: found": 40,
    "names: sharp parent": 20,
    "names: sharp self": 10,
    "names: broad grandparent": 5,
    "texts: rebuilt parent": 20,
    "texts: sharp self": 15,
    "texts: broad grandparent": 8,
    "kin: broad parent": 20,
    "kin: broad grandparent": 5,
    "spelling: ending": 10,
    "spelling: ending parent": 5,
    "spelling: inside": 5,
    "spelling: word end": 4,
    "spelling: same head": 6,
    "spelling: same suffix": 3,
    "spelling: same word": 6,
    "spelling: modifier parent": 4,
    "definition: genus": 10,
    "definition: genus parent": 3,
    "definition: next genus": 4,
    "definition: mention": 12,
    "definition: same genus": 6,
    "wordnet: entry": 40,
    "wordnet: predicted": 30,
    "wordnet: predicted parent": 15,
    "prior: like children": 30,
    "prior: common": 20,
    "prior: listed": 10,
}
ONLY_PROPOSE = ("heads: found", "prior: like children", "prior: common", "prior: listed")


class Gathered(NamedTuple):
    concepts: np.ndarray  # queries × candidates
    filled: np.ndarray  # Which of those places hold a candidate.
    features: dict[str, np.ndarray]  # Each is queries × candidates, with values of the order of 1.


def gather(
    batch: Batch, heads: Heads | None, background: Callable[[Batch], dict[str, Votes]] | None, exact: bool
) -> Gathered:
    """Unless `exact`, Annoy finds the heads' candidates. The 40 nearest names and texts are quicker without it."""
    atlas = batch.atlas
    votes = neighbours.by_name(batch) | wording.mentions(batch) | wording.likenesses(batch) | _priors(batch)
    votes |= neighbours.by_concept(
        batch, "texts", atlas.texts.vectors, *atlas.texts.search(batch.texts, NEIGHBOURS)
    )
    if heads:
        hyponyms = heads.project("hyponym", batch.names, batch.texts)
        votes["heads: found"] = _among_parents(batch, *heads.inner.search(hyponyms, NEIGHBOURS, exact))
        if background:
            votes |= neighbours.by_concept(
                batch, "kin", heads.hyponyms.vectors, *heads.hyponyms.search(hyponyms, NEIGHBOURS)
            )
    if background:
        votes |= background(batch)

    concepts, filled = _propose(votes, batch.hidden)
    children = batch.children(concepts)
    features = _values(votes, concepts, connected=(children > 0) | (atlas.first_parent[concepts] != concepts))
    features |= cosines(batch, concepts, children, votes) | wording.overlaps(batch, concepts)
    if heads:
        features["heads: cosine"] = 3 * np.einsum("qcd,qd->qc", heads.hypernyms.vectors[concepts], hyponyms)
    features |= {f"prior: {name}": values[concepts] for name, values in atlas.traits.items()}
    features["prior: grandchildren"] = np.log1p(batch.grandchildren(concepts)) / 4
    features |= {"prior: children": np.log1p(children) / 3, "prior: leaf": children == 0}
    features |= {f"query: {name}": np.array(values)[:, None] for name, values in _query_traits(batch).items()}
    return Gathered(concepts, filled & batch.texts.any(axis=1, keepdims=True), features)


def _among_parents(batch: Batch, rows: np.ndarray, scores: np.ndarray) -> Votes:
    """Hits among the concepts that have children. A parent of the query alone would not have been among them."""
    concepts = batch.atlas.inner[rows]
    return from_hits(concepts, (scores + 2) * (batch.children(concepts) > 0), batch.atlas.size)


def _priors(batch: Batch) -> dict[str, Votes]:
    """In a small taxonomy a few parents take most terms; and a list of allowed answers has its own nearest."""
    atlas = batch.atlas
    largest = atlas.inner[np.argsort(-atlas.child_counts[atlas.inner], kind="stable")]
    common = np.tile(largest[: 2 * PROPOSALS["prior: common"]], (len(batch.terms), 1))
    sizes = batch.children(common)
    sizes *= sizes > max(len(atlas.taxonomy) / 200, 1)
    votes = {"prior: common": from_hits(common, sizes, atlas.size)}
    if len(atlas.inner) < 5_000:
        votes["prior: like children"] = _like_children(batch)
    if atlas.listed:
        rows, scores = atlas.listed.index.search(batch.texts, PROPOSALS["prior: listed"])
        votes["prior: listed"] = from_hits(rows, scores + 2, len(atlas.listed.index)) @ atlas.listing
    return votes


def _like_children(batch: Batch) -> Votes:
    """The families nearest to the query, measured again without it, or it would draw its own parents near."""
    atlas = batch.atlas
    rows, _ = atlas.families.search(batch.texts, 2 * PROPOSALS["prior: like children"])
    families = atlas.family(atlas.inner[rows], batch.sum_of_children(atlas.inner[rows]))
    return _among_parents(batch, rows, np.einsum("qcd,qd->qc", families, batch.texts))


def _propose(votes: dict[str, Votes], hidden: Votes) -> tuple[np.ndarray, np.ndarray]:
    """Fuse the signals' leaders by reciprocal rank."""
    fused = hidden * 0
    for name, count in PROPOSALS.items():
        if name in votes:
            columns, filled = leaders(masked(votes[name], hidden), count)
            fused = fused + from_hits(columns, filled / (np.arange(count) / count + 0.25), hidden.shape[1])
    return leaders(fused, CANDIDATES)


def _values(votes: dict[str, Votes], concepts: np.ndarray, connected: np.ndarray) -> dict[str, np.ndarray]:
    features = {}
    for name in (name for name in votes if name not in ONLY_PROPOSE):
        values = pick(votes[name], concepts)
        if name.endswith("nearest"):  # A sum of exponentials, turned back into about the largest cosine.
            values = np.maximum(1 + SHARP * np.log(np.maximum(values, 1e-30)), 0)
        else:
            values = np.sign(values) * np.sqrt(np.minimum(np.abs(values), 4))
        # A concept whose only edge is hidden must look like an allowed answer that the taxonomy lacks.
        features[name] = values * connected if " self" in name else values
    return features


def _query_traits(batch: Batch) -> dict[str, list[float]]:
    counts = np.log1p(batch.atlas.tables["trigrams"])
    likelihoods = [counts[cues.trigrams(term)] / counts.max() for term in batch.terms]
    return {
        "defined": [bool(query.definition) for query in batch.queries],
        "sentence": [cues.holds(text, term) for term, text in batch.queries],
        "words": [min(len(term.split()), 4) / 2 for term in batch.terms],
        "length": [np.log1p(len(term)) / 2 for term in batch.terms],
        "usual letters": [3 * values.mean() - 1.5 for values in likelihoods],
        "rarest letters": [2 * values.min() for values in likelihoods],
    }
