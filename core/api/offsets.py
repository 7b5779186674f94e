"""Choosing pairs from a taxonomy, and laying out their words and offsets for a plot."""

from collections.abc import Iterable, Sequence
from itertools import compress, pairwise
from typing import Any, NamedTuple

import numpy as np

from ..datasets import WORDNET, Pairs
from ..evaluation.geometry import Projection, parallelism, project, shuffled_parallelism
from ..files.errors import InputError
from ..files.words import close_spellings, key, stable_share, unknown_note
from ..spaces import DEFAULT_SPACE, Space, open_space
from ..taxonomy import Taxonomy
from ..taxonomy.wordnet import frequencies
from .preparing import ready_taxonomy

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

    def word_records(self) -> list[dict[str, Any]]:
        return _with_coordinates(({"term": term} for term in self.terms), self.words)

    def offset_records(self) -> list[dict[str, Any]]:
        return _with_coordinates((arrow._asdict() for arrow in self.arrows), self.offsets)


def _with_coordinates(records: Iterable[dict[str, Any]], projection: Projection) -> list[dict[str, Any]]:
    points = projection.coordinates.round(5).tolist()
    return [
        record | {"PC1": x, "PC2": y, "PC3": z} for record, (x, y, z) in zip(records, points, strict=True)
    ]


def picture(
    view: str, words: str = "", number: int = 4, data: str = WORDNET, space: str = DEFAULT_SPACE
) -> Layout:
    """The `families`, `ladders` or `subtree` of some words with commas between them, or all pairs (`listed`)."""
    taxonomy, opened = ready_taxonomy(data), open_space(space)
    if view == "listed":
        return lay_out(opened, listed(taxonomy))
    chosen = _names(taxonomy, words)
    if view == "subtree":
        return lay_out(
            opened, [arrow for word in chosen for arrow in subtree(taxonomy, opened, word, number)]
        )
    return lay_out(opened, (families if view == "families" else ladders)(taxonomy, opened, chosen, number))


def example_words(taxonomy: Taxonomy, view: str) -> str:
    """Words that make a good first picture of a taxonomy."""
    largest = sorted(range(len(taxonomy)), key=lambda concept: -len(taxonomy.children[concept]))[:3]
    if view == "subtree":
        return taxonomy.path(largest[0])[0]
    chosen = (
        largest
        if view == "families"
        else [child for parent in largest for child in taxonomy.children[parent][:1]]
    )
    return ", ".join(
        taxonomy.label(concept) for concept in chosen if view != "families" or taxonomy.children[concept]
    )


def _names(taxonomy: Taxonomy, text: str) -> list[str]:
    """Split at the commas that are not part of a name."""
    parts, names = text.split(","), []
    while parts:
        size = next(
            (size for size in range(min(len(parts), 6), 1, -1) if taxonomy.find(",".join(parts[:size]))), 1
        )
        names.append(",".join(parts[:size]).strip())
        parts = parts[size:]
    if not any(names):
        raise InputError("Give at least one word.")
    return list(filter(None, names))


def families(taxonomy: Taxonomy, space: Space, hypernyms: Sequence[str], each: int) -> list[Arrow]:
    """Some hypernyms, each with its direct hyponyms: the paper's first picture."""
    arrows = []
    for word in hypernyms:
        children = taxonomy.children[_concept(taxonomy, word, with_children=True)]
        named = [(_name(taxonomy, space, child), child) for child in children]
        named.sort(key=lambda pair: _oddness(taxonomy, word, *pair))
        names = list(dict.fromkeys(name for name, _ in named))
        arrows += [Arrow(name, word, word, 1) for name in compress(names, space.knows(names))][:each]
    return arrows


def _oddness(taxonomy: Taxonomy, hypernym: str, name: str, concept: int) -> tuple[bool, bool, int, float]:
    """Everyday words in their usual sense make the clearest picture. *Upset* is rarely a tool, and
    *night bird* lies near *bird* for a duller reason than *parrot* does."""
    unusual = taxonomy.senses.get(key(name), [concept])[0] != concept
    return unusual, key(hypernym) in key(name), -frequencies().get(key(name), 0), stable_share(name)


def ladders(taxonomy: Taxonomy, space: Space, words: Sequence[str], levels: int) -> list[Arrow]:
    """Some words and the chains above them: the paper's second picture."""
    arrows: dict[tuple[str, str], Arrow] = {}
    for word in words:
        names = [
            word,
            *(
                _name(taxonomy, space, step)
                for step in taxonomy.paths(_concept(taxonomy, word))[0][1 : levels + 1]
            ),
        ]
        for level, pair in enumerate(pairwise(names), 1):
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


def listed(taxonomy: Taxonomy) -> list[Arrow]:
    """Every edge between nouns but those of instances, evenly thinned if need be. A branch is a hypernym."""
    edges = [
        (child, parent)
        for child, parents in enumerate(taxonomy.parents)
        if taxonomy.pos[child] == "n" and child not in taxonomy.instances
        for parent in parents
    ]
    kept = np.linspace(0, len(edges), min(len(edges), MOST_ARROWS), endpoint=False, dtype=int).tolist()
    names = (map(taxonomy.label, edges[at]) for at in kept)
    return [Arrow(hyponym, hypernym, hypernym, 1) for hyponym, hypernym in names]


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
    hyponyms, offsets = vectors[starts], vectors[ends]
    shuffled = shuffled_parallelism(hyponyms, offsets)
    offsets -= hyponyms  # In place: for many arrows, a fresh array costs more than the arithmetic.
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
        shuffled,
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
