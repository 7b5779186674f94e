"""Votes from a term's neighbours: terms near each other tend to share a parent, or to be parent and child."""

import numpy as np

from .batch import Batch
from .sparse import Votes, from_hits, masked, pick, shares, strongest

NEIGHBOURS = 40
SHARP, BROAD = 0.04, 0.12  # Temperatures of the votes.
RIDGE = 0.5


def by_name(batch: Batch) -> dict[str, Votes]:
    atlas = batch.atlas
    rows, cosines = atlas.names.search(batch.names, NEIGHBOURS)
    cosines = cosines * (pick(batch.hidden_names, rows) == 0)
    votes = {
        kind: from_hits(rows, weights, len(atlas.rows)) @ atlas.meaning_shares
        for kind, weights in _weights(atlas.names.vectors[rows], cosines).items()
    }
    return _spread(batch, "names", votes)


def by_concept(
    batch: Batch, source: str, vectors: np.ndarray, rows: np.ndarray, cosines: np.ndarray
) -> dict[str, Votes]:
    weights = _weights(vectors[rows], cosines * (pick(batch.absent, rows) == 0))
    return _spread(
        batch, source, {kind: from_hits(rows, part, batch.atlas.size) for kind, part in weights.items()}
    )


def _weights(vectors: np.ndarray, cosines: np.ndarray) -> dict[str, np.ndarray]:
    """How much each neighbour counts. A cosine of 0 marks one that is hidden."""
    present = cosines != 0
    weights = {
        kind: np.exp((cosines - 1) / heat) * present
        for kind, heat in {"sharp": SHARP, "broad": BROAD}.items()
    }
    # Rebuilding the query from its neighbours by ridge regression lets near-duplicates share one vote.
    vectors = vectors * present[..., None]
    gram = vectors @ vectors.transpose(0, 2, 1) + RIDGE * np.eye(cosines.shape[1], dtype=np.float32)
    return weights | {"rebuilt": np.linalg.solve(gram, cosines[..., None])[..., 0]}


def _spread(batch: Batch, source: str, near: dict[str, Votes]) -> dict[str, Votes]:
    atlas, votes = batch.atlas, {}
    for kind, weights in near.items():
        weights = masked(weights, batch.absent)
        votes[f"{kind} self"] = own = weights if kind == "rebuilt" else shares(weights)
        votes[f"{kind} parent"] = parent = batch.parents(own)
        votes[f"{kind} grandparent"] = grandparent = batch.parents(parent)
        if kind == "sharp":
            votes |= {"self nearest": weights, "child nearest": weights @ atlas.up}
        else:
            votes[f"{kind} higher"] = batch.parents(grandparent + batch.parents(grandparent))
            votes[f"{kind} below"] = strongest(own + parent + grandparent, 8) @ atlas.down
    return {f"{source}: {name}": signal for name, signal in votes.items()}
