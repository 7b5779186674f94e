"""Choosing pairs from a taxonomy, and laying out their words and offsets for a plot."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..datasets import Pairs
from ..evaluation.geometry import Projection, parallelism, project, shuffled_parallelism
from ..files.errors import InputError
from ..files.words import close_spellings, key, stable_share, unknown_note
from ..spaces import Space
from ..taxonomy import Taxonomy

MOST_ARROWS = 20_000


class Arrow(NamedTuple):
    hyponym: str
    hypernym: str
    branch: str
    level: int  # Steps from the chosen word.


class Layout(NamedTuple):
    arrows: list[Arrow]  # Those whose words the space knows.
    offsets: Projection
    words: Projection  # Of `terms`.
    terms: list[str]
    starts: np.ndarray  # Each arrow's hyponym and hypernym, as rows of `terms`.
    ends: np.ndarray
    parallel: float | None
    shuffled: float | None
    within_branch: float | None


def families(taxonomy: Taxonomy, space: Space, hypernyms: Sequence[str], each: int) -> list[Arrow]:
    """Some hypernyms, each with its direct hyponyms: the paper's first picture."""
    arrows = []
    for word in hypernyms:
        children = taxonomy.children[_concept(taxonomy, word, with_children=True)]
        commonest = sorted(
            children, key=lambda child: (-len(taxonomy.children[child]), stable_share(taxonomy.ids[child]))
        )
        names = list(dict.fromkeys(_name(taxonomy, space, child) for child in commonest))
        arrows += [Arrow(name, word, word, 1) for name in compress(names, space.knows(names))][:each]
    return arrows


def ladders(taxonomy: Taxonomy, space: Space, words: Sequence[str], levels: int) -> list[Arrow]:
    """Some words and the chains above them: the paper's second picture."""
    arrows = {}
    for word in words:
        names = [
            word,
            *(
                _name(taxonomy, space, step)
                for step in taxonomy.paths(_concept(taxonomy, word))[0][1 : levels + 1]
            ),
        ]
        for level, pair in enumerate(zip(names, names[1:], strict=False), 1):
            arrows.setdefault(pair, Arrow(*pair, word, level))
    return list(arrows.values())


def subtree(taxonomy: Taxonomy, space: Space, root: str, levels: int) -> list[Arrow]:
    """Everything under a word, level by level. A branch is a child of that word."""
    arrows: list[Arrow] = []
    branches = {_concept(taxonomy, root, with_children=True): ""}
    level = list(branches)
    for depth in range(1, levels + 1):
        edges = {
            child: parent for parent in level for child in taxonomy.children[parent] if child not in branches
        }
        for child, parent in edges.items():
            name = _name(taxonomy, space, child)
            branches[child] = branches[parent] or name
            arrows.append(Arrow(name, _name(taxonomy, space, parent), branches[child], depth))
        level = list(edges) if len(arrows) < MOST_ARROWS else []
    return arrows


def listed(pairs: Pairs) -> list[Arrow]:
    """A list's true pairs. A branch is a hypernym."""
    return [Arrow(hyponym, hypernym, hypernym, 1) for hyponym, hypernym in pairs.true]


def lay_out(space: Space, arrows: Sequence[Arrow]) -> Layout:
    known = space.knows([arrow.hyponym for arrow in arrows]) & space.knows(
        [arrow.hypernym for arrow in arrows]
    )
    kept = [arrow for arrow in compress(arrows, known) if key(arrow.hyponym) != key(arrow.hypernym)][
        :MOST_ARROWS
    ]
    if not kept:
        raise InputError(f"There is no pair to draw that {space.name} has both words of.")
    terms, starts, ends = Pairs.from_rows(arrow[:2] for arrow in kept).terms
    vectors = space.embed(terms)
    offsets = vectors[ends] - vectors[starts]
    branches = np.unique([arrow.branch for arrow in kept], return_inverse=True)[1]
    members = np.split(np.argsort(branches), np.cumsum(np.bincount(branches))[:-1])
    within = [(value, len(rows)) for rows in members if (value := parallelism(offsets[rows])) is not None]
    return Layout(
        kept,
        project(offsets),
        project(vectors),
        terms,
        starts,
        ends,
        parallelism(offsets),
        shuffled_parallelism(vectors[starts], vectors[ends]),
        sum(value * size for value, size in within) / sum(size for _, size in within) if within else None,
    )


def _concept(taxonomy: Taxonomy, word: str, with_children: bool = False) -> int:
    """The word's commonest sense, or the concept with this id."""
    senses = taxonomy.find(word) or ([taxonomy.position[word]] if word in taxonomy.position else [])
    if not senses:
        raise InputError(unknown_note(word, taxonomy.name, close_spellings(word, taxonomy.senses.keys())))
    if with_children and not (senses := [sense for sense in senses if taxonomy.children[sense]]):
        raise InputError(f"“{word}” has no hyponyms in {taxonomy.name}.")
    return senses[0]


def _name(taxonomy: Taxonomy, space: Space, concept: int) -> str:
    names = taxonomy.names[concept]
    return next(compress(names, space.knows(names)), names[0])
