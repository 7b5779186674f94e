"""Gathering candidate hypernyms for a batch of queries, and the evidence for each."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ...datasets.lists import Query
from ...files.words import key
from ...spaces import Index
from ...spaces.search import unit
from . import cues
from .atlas import Atlas, described
from .heads import Heads
from .sparse import Votes, from_hits, from_lists, leaders, masked, pick, shares

NEIGHBOURS, CANDIDATES = 40, 64
SHARP, BROAD = 0.04, 0.12  # Temperatures of the neighbours' votes.
# How many of its leaders each signal proposes.
PROPOSALS = {
    "heads: found": 40,
    "names: sharp parent": 20,
    "names: sharp self": 10,
    "names: broad grandparent": 5,
    "texts: sharp parent": 20,
    "texts: sharp self": 15,
    "texts: broad grandparent": 5,
    "kin: broad parent": 20,
    "spelling: ending": 10,
    "spelling: ending parent": 5,
    "spelling: inside": 5,
    "spelling: word end": 4,
    "spelling: same head": 6,
    "spelling: same suffix": 3,
    "spelling: same word": 6,
    "definition: genus": 10,
    "definition: genus parent": 3,
    "definition: next genus": 4,
    "definition: mention": 12,
    "definition: same genus": 6,
    "wordnet: entry": 40,
    "wordnet: predicted": 30,
    "wordnet: predicted parent": 15,
    "prior: common": 20,
    "prior: listed": 10,
}


class Batch:
    """Queries with their vectors, and what must be hidden from each: its own names and concepts."""

    def __init__(self, atlas: Atlas, queries: Sequence[Query], keep_synonyms: Sequence[bool] = ()) -> None:
        self.queries = queries
        self.terms = [key(query.term) for query in queries]
        self.names = atlas.space.embed_texts(self.terms)
        self.texts = self.names.copy()
        if defined := [at for at, query in enumerate(queries) if query.definition]:
            self.texts[defined] = atlas.space.embed_texts(
                [described(self.terms[at], queries[at].definition) for at in defined]
            )
        own = [atlas.own(term) for term in self.terms]
        for at in np.flatnonzero(keep_synonyms):
            own[at] = [concept for concept in own[at] if atlas.labels[concept] == self.terms[at]]
        self.hidden = from_lists(own, atlas.size)
        self.hidden_names = from_lists(
            [[atlas.rows[t]] if t in atlas.rows else [] for t in self.terms], len(atlas.rows)
        )


class Gathered(NamedTuple):
    concepts: np.ndarray  # queries × candidates
    filled: np.ndarray  # Which of those places hold a candidate.
    features: dict[str, np.ndarray]  # Each is queries × candidates, with values of the order of 1.


Background = Callable[[Batch], dict[str, Votes]]


def gather(
    atlas: Atlas, heads: Heads | None, background: Background | None, batch: Batch, exact: bool
) -> Gathered:
    hyponyms = heads.project("hyponym", batch.names, batch.texts) if heads else None
    lost = batch.hidden @ atlas.up  # The children that each concept loses when the query's own are hidden.
    votes = (
        _neighbour_votes(atlas, batch, exact)
        | _wording_votes(atlas, batch)
        | _prior_votes(atlas, batch, exact)
    )
    if heads and hyponyms is not None:
        rows, cosines = heads.inner.search(hyponyms, NEIGHBOURS, exact)
        concepts = atlas.inner[rows]
        # A parent of the query alone would not have been in this index.
        fair = atlas.child_counts[concepts] > pick(lost, concepts)
        votes["heads: found"] = from_hits(concepts, np.exp((cosines - 1) / SHARP) * fair, atlas.size)
        if background:
            votes |= _spread(atlas, batch, "kin", *heads.hyponyms.search(hyponyms, NEIGHBOURS))
    if background:
        votes |= background(batch)

    concepts, filled = _propose(votes, batch.hidden)
    filled &= batch.texts.any(axis=1, keepdims=True)
    children = atlas.child_counts[concepts] - pick(lost, concepts)
    connected = (children > 0) | (atlas.first_parent[concepts] != concepts)
    features = {}
    for name, signal in votes.items():
        if name.endswith("nearest"):  # A sum of exponentials, turned back into about the largest cosine.
            features[name] = np.maximum(1 + SHARP * np.log(np.maximum(pick(signal, concepts), 1e-30)), 0)
        elif name not in ("heads: found", "prior: common", "prior: listed"):
            features[name] = np.sqrt(np.clip(pick(signal, concepts), 0, 4))
        if " self" in name:  # Having a place in the neighbours' index must not give away a hidden edge.
            features[name] *= connected
    features |= _cosines(atlas, batch, concepts, children)
    if heads and hyponyms is not None:
        features["heads: cosine"] = 3 * _dot(heads.hypernyms.vectors[concepts], hyponyms)
    features |= {f"prior: {name}": values[concepts] for name, values in atlas.traits.items()}
    features["prior: grandchildren"] *= children > 0
    features |= {"prior: children": np.log1p(children) / 3, "prior: leaf": children == 0}
    features |= {
        f"query: {name}": np.array(values)[:, None] for name, values in _query_traits(atlas, batch).items()
    }
    return Gathered(concepts, filled, features)


def _neighbour_votes(atlas: Atlas, batch: Batch, exact: bool) -> dict[str, Votes]:
    """Terms that are near each other tend to share a parent, or to be parent and child."""
    by_name = atlas.names.search(batch.names, NEIGHBOURS, exact)
    by_text = atlas.texts.search(batch.texts, NEIGHBOURS, exact)
    return _spread(atlas, batch, "names", *by_name) | _spread(atlas, batch, "texts", *by_text)


def _spread(
    atlas: Atlas, batch: Batch, source: str, rows: np.ndarray, cosines: np.ndarray
) -> dict[str, Votes]:
    votes = {}
    for kind, temperature in {"sharp": SHARP, "broad": BROAD}.items():
        weights = np.exp((cosines - 1) / temperature) * (cosines != 0)
        if source == "names":
            near = (
                masked(from_hits(rows, weights, len(atlas.rows)), batch.hidden_names) @ atlas.meaning_shares
            )
        else:
            near = from_hits(rows, weights, atlas.size)
        near = masked(near, batch.hidden)
        own = shares(near)
        parent = masked(own @ atlas.up, batch.hidden)
        votes |= {f"{source}: {kind} self": own, f"{source}: {kind} parent": parent}
        votes[f"{source}: {kind} grandparent"] = grandparent = masked(parent @ atlas.up, batch.hidden)
        if kind == "sharp":
            votes |= {f"{source}: self nearest": near, f"{source}: child nearest": near @ atlas.up}
        else:
            votes[f"{source}: higher"] = (
                grandparent + masked(grandparent @ atlas.up, batch.hidden)
            ) @ atlas.up
            votes[f"{source}: branch"] = parent + grandparent + own
    branch = votes.pop(f"{source}: branch")
    votes[f"{source}: below"] = _strongest(branch, 8) @ atlas.down
    return votes


def _strongest(votes: Votes, count: int) -> Votes:
    columns, filled = leaders(votes, count)
    return from_hits(columns, pick(votes, columns) * filled, votes.shape[1])


def _wording_votes(atlas: Atlas, batch: Batch) -> dict[str, Votes]:
    def names(table: str, wanted: list[cues.Cues], rarity: float = 0) -> Votes:
        return masked(cues.look_up(atlas.tables[table], wanted, len(atlas.rows), rarity), batch.hidden_names)

    def parents(concepts: Votes) -> Votes:
        return masked(masked(concepts, batch.hidden) @ atlas.up, batch.hidden)

    votes = {}
    within = {"spelling": list(map(cues.inside_term, batch.terms))}
    within["definition"] = [cues.inside_definition(query.definition) for query in batch.queries]
    for source, found in within.items():
        for kind in found[0]:
            named = names("whole", [row[kind] for row in found])
            votes[f"{source}: {kind}"] = senses = masked(named @ atlas.meaning, batch.hidden)
            votes[f"{source}: {kind} any sense"] = named @ atlas.named
            if kind in ("ending", "inside", "word end", "word start", "respelled", "genus", "next genus"):
                votes[f"{source}: {kind} parent"] = parents(senses)
            if kind in ("ending", "genus"):
                votes[f"{source}: {kind} child"] = senses @ atlas.down
    filed = list(map(cues.of_name, batch.terms))
    for kind in ("same head", "same start", "same suffix", "same word"):
        alike = names(kind, [row[kind] for row in filed], rarity=1) @ atlas.meaning_shares
        votes[f"spelling: {kind}"] = shares(parents(alike), prior=0.3)
        if kind in ("same head", "same word"):
            votes[f"spelling: {kind} self"] = alike
    genera = [cues.genus(query.definition) for query in batch.queries]
    alike = cues.look_up(atlas.tables["same genus"], genera, atlas.size)
    votes["definition: same genus"] = shares(parents(alike), prior=3)
    return votes


def _prior_votes(atlas: Atlas, batch: Batch, exact: bool) -> dict[str, Votes]:
    """In a small taxonomy a few parents take most terms; and a list of allowed answers has its own nearest."""
    votes = {}
    common = np.argsort(-atlas.child_counts[atlas.inner], kind="stable")[: PROPOSALS["prior: common"]]
    common = atlas.inner[common][atlas.child_counts[atlas.inner[common]] > max(len(atlas.taxonomy) / 200, 1)]
    votes["prior: common"] = from_lists([common.tolist()] * len(batch.terms), atlas.size, by_rank=True)
    if atlas.listed:
        listed: Index = atlas.listed.index
        rows, cosines = listed.search(batch.texts, PROPOSALS["prior: listed"])
        votes["prior: listed"] = from_hits(rows, cosines + 1, len(listed)) @ atlas.listing
    return votes


def _propose(votes: dict[str, Votes], hidden: Votes) -> tuple[np.ndarray, np.ndarray]:
    """Fuse the signals' leaders by reciprocal rank."""
    fused = hidden * 0
    for name in (name for name in PROPOSALS if name in votes):
        columns, filled = leaders(masked(votes[name], hidden), PROPOSALS[name])
        fused = fused + from_hits(
            columns, filled / (np.arange(PROPOSALS[name]) / PROPOSALS[name] + 0.25), hidden.shape[1]
        )
    return leaders(fused, CANDIDATES)


def _dot(candidates: np.ndarray, queries: np.ndarray) -> np.ndarray:
    return np.einsum("qcd,qd->qc", candidates, queries)


def _cosines(atlas: Atlas, batch: Batch, concepts: np.ndarray, children: np.ndarray) -> dict[str, np.ndarray]:
    above = atlas.first_parent[concepts]
    above = np.where(pick(batch.hidden, above) > 0, concepts, above)
    places = np.minimum(np.searchsorted(atlas.inner, concepts), len(atlas.inner) - 1)
    sums = atlas.tables["children"][places]
    own = batch.hidden[:, : len(atlas.texts)].tocoo()
    for query, concept in zip(own.row.tolist(), own.col.tolist(), strict=True):
        for parent in atlas.taxonomy.parents[concept]:
            sums[query, concepts[query] == parent] -= atlas.texts.vectors[concept]
    sums *= (children > 0)[..., None]
    vectors = {
        "name": atlas.name_vectors(concepts),
        "text": atlas.text_vectors(concepts),
        "children": unit(sums),
    }
    vectors["parent"] = atlas.text_vectors(above)
    features = {
        f"cosine: {side} to {kind}": 2 * _dot(candidates, queries)
        for kind, candidates in vectors.items()
        for side, queries in {"term": batch.names, "text": batch.texts}.items()
    }
    return features | {"cosine: mean child": 2 * _dot(sums, batch.texts) / np.maximum(children, 1)}


def _query_traits(atlas: Atlas, batch: Batch) -> dict[str, list[float]]:
    letters = np.log1p(atlas.tables["trigrams"]) / np.log1p(atlas.tables["trigrams"].max())
    likelihoods = [letters[cues.trigrams(term)] for term in batch.terms]
    return {
        "defined": [bool(query.definition) for query in batch.queries],
        "sentence": [f" {cues.phrase(term)} " in f" {cues.phrase(text)} " for term, text in batch.queries],
        "words": [min(len(term.split()), 4) / 2 for term in batch.terms],
        "length": [np.log1p(len(term)) / 2 for term in batch.terms],
        "usual letters": [3 * values.mean() - 1.5 for values in likelihoods],
        "rarest letters": [2 * values.min() for values in likelihoods],
    }
