"""Laying out some words and their offsets for a plot."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import compress
from typing import Any, NamedTuple

import numpy as np

from ..datasets import WORDNET, Pairs
from ..evaluation.geometry import Projection, parallelism, project, shuffled_parallelism
from ..files.errors import InputError
from ..files.words import key
from ..spaces import DEFAULT_SPACE, Space, open_space
from ..taxonomy import Taxonomy
from .arrows import MOST_ARROWS, Arrow, family, fitting_senses, ladder, listed, senses_of, subtree
from .predicting import predict
from .preparing import ready_taxonomy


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
    typed: Sequence[str] = ()
    notes: Sequence[str] = ()  # On the typed words that could not be drawn as asked.

    def word_records(self, arrows: np.ndarray, axes: int) -> list[dict[str, Any]]:
        """The words of these arrows, with their coordinates."""
        rows = np.union1d(self.starts[arrows], self.ends[arrows])
        return _with_coordinates(
            ({"term": self.terms[row]} for row in rows), self.words.coordinates[rows, :axes]
        )

    def offset_records(self, arrows: np.ndarray, axes: int) -> list[dict[str, Any]]:
        return _with_coordinates(
            (self.arrows[row]._asdict() for row in arrows), self.offsets.coordinates[arrows, :axes]
        )

    def finding(self) -> str:
        """What the picture shows, in one sentence."""
        if (
            self.parallel is None
            or self.shuffled is None
            or len({arrow.hypernym for arrow in self.arrows}) < 2
        ):
            return "All these arrows end in one word, so they must converge; add another word to test the direction."
        figures = f"(mean cosine {self.parallel:.2f}; with the hypernyms shuffled, {self.shuffled:.2f})"
        if self.parallel - max(self.shuffled, 0) > 0.1:
            return f"These arrows share a direction that shuffled pairs lack {figures}."
        if self.within_branch is not None and self.within_branch - self.parallel > 0.1:
            return (
                f"Arrows of one branch point alike ({self.within_branch:.2f}), but there is no one direction for “is a "
                f"kind of”: all together are about as parallel as wrong pairs {figures}."
            )
        return f"These arrows share no direction: they are about as parallel as wrong pairs {figures}."


def _with_coordinates(records: Iterable[dict[str, Any]], points: np.ndarray) -> list[dict[str, Any]]:
    return [
        record | {f"PC{axis}": value for axis, value in enumerate(point, 1)}
        for record, point in zip(records, points.round(5).tolist(), strict=True)
    ]


def word_senses(
    view: str, words: str, data: str = WORDNET, space: str = DEFAULT_SPACE
) -> dict[str, list[int]]:
    """The senses that each typed word can be drawn in, the one that fits the other words first."""
    taxonomy = ready_taxonomy(data)
    found = {word: senses_of(taxonomy, word, view != "ladders") for word in _names(taxonomy, words)}
    fitting = fitting_senses(
        taxonomy, open_space(space), {word: some for word, some in found.items() if some}
    )
    return {word: sorted(some, key=lambda sense: sense != fitting[word]) for word, some in found.items()}


def picture(
    view: str,
    words: str = "",
    number: int = 4,
    data: str = WORDNET,
    space: str = DEFAULT_SPACE,
    senses: Mapping[str, str] = {},
) -> Layout:
    """The `families`, `ladders` or `subtree` of some words with commas between them, or all pairs (`listed`).

    `senses` gives a word the id of another sense than the one that fits the other words.
    """
    taxonomy, opened = ready_taxonomy(data), open_space(space)
    if view == "listed":
        return lay_out(opened, listed(taxonomy))
    arrows: dict[tuple[str, str], Arrow] = {}
    notes, typed = [], word_senses(view, words, data, space)
    for word, found in typed.items():
        concept = taxonomy.position.get(senses.get(word, ""), found[0]) if found else None
        if view != "ladders" and concept is not None and taxonomy.children[concept]:
            drawn = (family if view == "families" else subtree)(taxonomy, opened, word, concept, number)
        else:
            parents, note = _parents(taxonomy, data, word, concept, view)
            drawn = ladder(taxonomy, opened, word, parents, number if view == "ladders" else 1)
            notes += [note] if note else []
        if not opened.knows([word])[0]:
            notes.append(f"“{word}” is not in {opened.name}, so it is left out.")
        arrows |= {arrow[:2]: arrow for arrow in drawn if arrow[:2] not in arrows}
    if not arrows:
        raise InputError(" ".join(notes))
    return lay_out(opened, list(arrows.values()))._replace(typed=list(typed), notes=notes)


def _parents(
    taxonomy: Taxonomy, data: str, word: str, concept: int | None, view: str
) -> tuple[list[int], str]:
    """What lies above a word, by prediction if need be, and a note if that is not what was asked for."""
    if concept is not None:
        if not taxonomy.parents[concept]:
            return [], f"“{word}” has no hypernym in {taxonomy.name}, so it is left out."
        note = (
            "" if view == "ladders" else f"“{word}” has no hyponyms, so it is drawn under its own hypernym."
        )
        return taxonomy.parents[concept], note
    if taxonomy.find(word):
        return (
            [],
            f"“{word}” is only an adjective or an adverb, and those have no hypernyms, so it is left out.",
        )
    [row] = predict(word, k=1, train=data)
    if not row["hypernyms"]:
        return [], f"“{word}” is not in {taxonomy.name}, so it is left out."
    guess, kind = row["hypernyms"][0], "an unsure guess" if row.get("unsure") else "a prediction"
    note = f"“{word}” is not in {taxonomy.name}; its hypernym, {guess['term']}, is {kind}."
    return [taxonomy.position[guess["id"]]], note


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
