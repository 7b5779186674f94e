"""Cosines between vectors of the query and vectors of each candidate."""

import numpy as np

from ...spaces.search import unit
from . import cues
from .batch import Batch
from .sparse import Votes, leaders, pick

# The signals whose voters say what the parent should be like, even if it is another concept.
EXPECTATIONS = ("texts: sharp parent", "spelling: same head", "definition: same genus")


def cosines(
    batch: Batch, concepts: np.ndarray, children: np.ndarray, votes: dict[str, Votes]
) -> dict[str, np.ndarray]:
    atlas = batch.atlas
    above = atlas.first_parent[concepts]
    above = np.where(pick(batch.hidden, above) > 0, concepts, above)
    sums = batch.sum_of_children(concepts)
    lengths = np.sqrt(np.einsum("qcd,qcd->qc", sums, sums))[..., None]
    queries = {"term": batch.names, "text": batch.texts, **_parts(batch)}
    queries |= {name.split(": ")[1]: unit(_centre(batch, votes[name])) for name in EXPECTATIONS}
    # The paper's offset, taken from the term's neighbours alone.
    offset = _centre(batch, votes["texts: sharp parent"]) - _centre(batch, votes["texts: sharp self"])
    queries["offset"] = unit(batch.names + offset)
    stacked = np.stack(list(queries.values()), axis=2)
    products = {
        "name": atlas.name_vectors(concepts) @ stacked,
        "text": atlas.text_vectors(concepts) @ stacked[..., :4],
        "parent": atlas.text_vectors(above) @ stacked[..., :4],
        "children": sums @ stacked[..., :4] / np.maximum(lengths, 1e-6),
    }
    features = {
        f"cosine: {side} to {kind}": 2 * values[..., at]
        for kind, values in products.items()
        for at, side in enumerate(list(queries)[: values.shape[2]])
    }
    return features | {"cosine: children alike": lengths[..., 0] / np.maximum(children, 1)}


def _parts(batch: Batch) -> dict[str, np.ndarray]:
    """The head word of a phrase, and what stands before it. A single word is both."""
    split = [cues.head_phrase(term.split()) or [term] for term in batch.terms]
    phrases = [at for at, words in enumerate(split) if len(words) > 1]
    head, modifier = batch.names.copy(), batch.names.copy()
    head[phrases] = batch.atlas.space.embed_texts([split[at][-1] for at in phrases])
    modifier[phrases] = batch.atlas.space.embed_texts([" ".join(split[at][:-1]) for at in phrases])
    return {"head": head, "modifier": modifier}


def _centre(batch: Batch, votes: Votes) -> np.ndarray:
    concepts, filled = leaders(votes, 8)
    weights = pick(votes, concepts) * filled
    return np.einsum(
        "qcd,qc->qd",
        batch.atlas.name_vectors(concepts),
        weights / (weights.sum(axis=1, keepdims=True) + 1e-9),
    )
