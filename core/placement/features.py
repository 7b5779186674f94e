"""Finding a term's candidate concepts, and describing each with named features."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..files import progress
from ..spaces.search import unit
from .index import TreeIndex
from .signals import Signals, compare
from .terms import Question, Term, prepare_terms

CANDIDATES, NEIGHBOURS = 40, 30
# How many of its top concepts each signal proposes.
PROPOSALS = {
    "letters": 2,
    "letters in any order": 2,
    "name cosine": 5,
    "any head cosine": 5,
    "wordnet ancestor": 4,
    "term ends in name": 3,
    "wordnet synonym": 1,
    "term is its initials": 3,
    "name is its initials": 1,
}
# These are also given for a candidate's parent and children, which is how a child is told from a sibling.
FAMILY = (
    "name cosine",
    "context cosine",
    "definition cosine",
    "head cosine",
    "same head",
    "name covered",
    "term covered",
    "modifier cosine",
    "modifier shared",
    "letters",
    "wordnet ancestor",
    "wordnet near",
    "rare name's words shared",
)


class Described(NamedTuple):
    names: list[str]  # Of the features.
    concepts: np.ndarray  # The candidates.
    features: np.ndarray  # candidates × features
    vector: np.ndarray  # The term's.


def describe(index: TreeIndex, questions: Sequence[Question]) -> Iterator[Described]:
    for part in progress.batches(len(questions), 128, "Placing terms"):
        for question, term in zip(questions[part], prepare_terms(index, questions[part]), strict=True):
            visible = np.ones(index.size, bool)
            visible[list(question.hidden)] = False
            signals = {name: values * visible for name, values in compare(index, term).items()}
            concepts = _candidates(index, signals, visible)
            features = {name: values[concepts] for name, values in signals.items()}
            features |= _of_family(index, signals, visible, concepts)
            features |= _of_term(question, term, visible, concepts)
            features |= _votes(index, term, signals, visible, concepts)
            yield Described(
                list(features),
                concepts,
                np.stack(list(features.values()), axis=1, dtype=np.float32),
                term.vector,
            )


def _candidates(index: TreeIndex, signals: Signals, visible: np.ndarray) -> np.ndarray:
    """The concepts that are most like the term, those that they lie under, and the top ones of other signals."""

    def top(values: np.ndarray, count: int) -> list[int]:
        count = min(count, len(values))
        some = np.flatnonzero(values >= max(np.partition(values, -count)[-count], 1e-6))
        return some[np.lexsort((some, -alike[some], -values[some]))][:count].tolist()

    cosine = signals["name cosine"] + signals["context cosine"] + signals["definition cosine"]
    alike = (1 + cosine + (signals["name covered"] + signals["term covered by path"]) / 2) * visible
    nearest = top(alike, CANDIDATES)
    votes = index.down @ np.exp(5 * (alike - alike.max())) * visible
    proposed = [*nearest[:10], *top(votes, 8), *index.line[nearest[:4], 1:3].ravel().tolist()]
    for name, count in PROPOSALS.items():
        proposed += top(signals[name], count)
    if signals["abbreviation"].max() > 0.5:
        proposed += top(signals["abbreviation"], 8)
    proposed += [concept for near in nearest for concept in index.line[near, :2].tolist()]
    return np.array([concept for concept in dict.fromkeys(proposed) if visible[concept]][:CANDIDATES], int)


def _of_family(index: TreeIndex, signals: Signals, visible: np.ndarray, concepts: np.ndarray) -> Signals:
    values = np.stack([signals[name] for name in FAMILY], axis=1, dtype=np.float32)
    parents = index.parent[concepts]
    down, across = index.down[concepts], index.down[parents]
    children, siblings = down @ visible, across @ visible
    best = np.zeros((len(concepts), len(FAMILY)), np.float32)
    np.maximum.at(best, np.repeat(np.arange(len(concepts)), np.diff(down.indptr)), values[down.indices])
    relatives = {
        "parent's": values[parents] * ~index.is_root[concepts, None],
        "best child's": best,
        "children's": down @ values / np.maximum(children, 1)[:, None],
        "siblings'": across @ values / np.maximum(siblings, 1)[:, None],
    }
    features = {
        f"{whose} {name}": table[:, at]
        for whose, table in relatives.items()
        for at, name in enumerate(FAMILY)
    }
    heads, counts = index.heads[:, 0], index.down @ visible
    return features | {
        "leaf": children == 0,
        "children": np.log1p(children) / 3,
        "children with children": down @ ((counts > 0) & visible) / np.maximum(children, 1),
        "children with its head": down @ ((heads == heads[index.parent]) & visible) / np.maximum(children, 1),
        "siblings": np.log1p(siblings) / 3,
        "siblings with children": across @ ((counts > 0) & visible) / np.maximum(siblings, 1),
        "root": index.is_root[concepts],
        "depth": index.depth[concepts] / 4,
        "name's words": index.is_word[concepts].sum(axis=1) / 3,
        "name's own words": index.is_own[concepts].sum(axis=1) / 3,
        "name's conjuncts": (index.heads[concepts] > 0).sum(axis=1) / 2,
    }


def _votes(
    index: TreeIndex, term: Term, signals: Signals, visible: np.ndarray, concepts: np.ndarray
) -> Signals:
    """Concepts that are like the term vote for themselves, their parents and all further up."""
    cosines = signals["name cosine"]
    near = np.argpartition(-cosines, min(NEIGHBOURS, index.size - 1))[:NEIGHBOURS]
    near = near[visible[near]]
    # Rebuilding the term from its neighbours by ridge regression lets near-duplicates share one vote.
    vectors, rebuilt = index.name_vectors[near], np.zeros(index.size, np.float32)
    rebuilt[near] = np.linalg.solve(vectors @ vectors.T + 0.5 * np.eye(len(near)), vectors @ term.vector)
    voters = {
        "nearest": np.exp(20 * (cosines - cosines.max())) * visible,
        "near": np.exp(8 * (cosines - cosines.max())) * visible,
        "defined": np.exp(15 * (signals["definition cosine"] - signals["definition cosine"].max())) * visible,
        "head": signals["same head"] * 1.0,
        "modifier": signals["modifier shared"],
    }
    features: Signals = {}
    shares = {name: votes / (votes.sum() + 0.3) for name, votes in voters.items()} | {"rebuilt": rebuilt}
    for name, votes in shares.items():
        parent = index.down @ votes
        grandparent = index.down @ parent
        branch = votes + parent + grandparent + index.down @ grandparent
        levels = {"self": votes, "parent": parent, "grandparent": grandparent, "branch": branch}
        values = {level: some[concepts] for level, some in levels.items()}
        values["branch above"] = branch[index.parent[concepts]]
        features |= {
            f"{name} vote, {level}": np.sign(some) * np.sqrt(abs(some)) for level, some in values.items()
        }
    sums = index.down[concepts].multiply(visible) @ index.name_vectors
    return features | {"children's centre": unit(sums) @ term.vector}


def _of_term(question: Question, term: Term, visible: np.ndarray, concepts: np.ndarray) -> Signals:
    traits = {
        "term's words": min(len(term.name.words), 8) / 3,
        "term's conjuncts": min(len(term.name.conjuncts), 3) / 2,
        "term abbreviated": bool(term.typed.abbreviation),
        "term corrected": term.name != term.typed,
        "term in wordnet": bool(term.entry.whole),
        "term's head in wordnet": bool(term.entry.senses),
        "term defined": bool(question.definition),
        "small taxonomy": max(0, 1 - visible.sum() / 100),
    }
    return {name: np.full(len(concepts), value) for name, value in traits.items()}
