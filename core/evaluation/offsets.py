"""Some pairs in a space: their words and offsets on the main axes, and how parallel the offsets are."""

from collections.abc import Sequence
from itertools import compress
from typing import NamedTuple

import numpy as np

from ..datasets import Pairs
from ..files.errors import InputError
from ..files.words import key
from ..spaces import Space
from .geometry import Projection, parallelism, project, shuffled_parallelism

MOST_ARROWS = 20_000


class Arrow(NamedTuple):
    hyponym: str
    hypernym: str
    branch: str
    level: int  # Steps from the chosen word.


class OffsetLayout(NamedTuple):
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


def lay_out(space: Space, arrows: Sequence[Arrow]) -> OffsetLayout:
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
    return OffsetLayout(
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
