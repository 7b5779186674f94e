"""Pictures of words and their offsets."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from ..datasets import WORDNET
from ..evaluation.offsets import MOST_ARROWS, Arrow, OffsetLayout, lay_out
from ..figures.geometry import arrow_map, offset_map, shown_rows
from ..figures.style import COLOURS
from ..files.errors import InputError
from ..files.source import File, Source, name_of
from ..files.words import key
from ..spaces import DEFAULT_SPACE, Space, SpaceLike, name_of_space, open_space
from ..taxonomy import Taxonomy
from .arrows import family, fitting_senses, ladder, listed, senses_of, subtree
from .predicting import predict
from .preparing import ready_taxonomy
from .results import Line, as_html, frame
from .terms import as_queries, check_count, table_or_rows

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure

__all__ = ["MOST_ARROWS", "NUMBERS", "Offsets", "example_words", "offsets", "word_senses"]

NUMBERS = {"families": 8, "ladders": 4, "subtree": 2, "listed": 1}  # Each view's usual hyponyms or levels.
REST = "(the rest)"


@dataclass(frozen=True)
class Offsets:
    """Pairs in a space. Its methods take the groups to `hide`, the number of `axes`, and what to `colour` by."""

    layout: OffsetLayout
    notes: Sequence[str] = ()  # On the words that could not be drawn as asked.
    usual_colour: str = "branch"

    @property
    def finding(self) -> str:
        """What the picture shows, in one sentence."""
        return self.layout.finding()

    def figure(self, axes: int = 2, colour: str = "", hide: Collection[str] = ()) -> "Figure":
        """The words, with an arrow from each hyponym to its hypernym."""
        return arrow_map(self.layout, *self._shown(colour, hide), _checked(axes))

    def offsets_figure(self, axes: int = 2, colour: str = "", hide: Collection[str] = ()) -> "Figure":
        """The offsets themselves, one point for each pair."""
        return offset_map(self.layout, *self._shown(colour, hide), _checked(axes))

    def lines(self, axes: int = 2, colour: str = "", hide: Collection[str] = ()) -> list[Line]:
        """Each pair, with its offset's coordinates."""
        rows = shown_rows(*self._shown(colour, hide))
        pairs = (self.layout.arrows[row]._asdict() for row in rows)
        return _with_coordinates(pairs, self.layout.offsets.coordinates[rows, :axes])

    def word_lines(self, axes: int = 2, colour: str = "", hide: Collection[str] = ()) -> list[Line]:
        """Each word, with its coordinates."""
        arrows = shown_rows(*self._shown(colour, hide))
        rows = np.union1d(self.layout.starts[arrows], self.layout.ends[arrows])
        words = ({"term": self.layout.terms[row]} for row in rows)
        return _with_coordinates(words, self.layout.words.coordinates[rows, :axes])

    def to_frame(self) -> "pd.DataFrame":
        return frame(self.lines(axes=3))

    def _repr_html_(self) -> str:
        return as_html(self.lines())

    def groups(self, colour: str = "") -> dict[str, np.ndarray]:
        """The rows of each `branch` or `level`. Those for which no colour is left form one group."""
        if (colour := colour or self.usual_colour) not in ("branch", "level"):
            raise InputError(f"Colour by branch or by level, not by “{colour}”.")
        names = [
            arrow.branch if colour == "branch" else f"level {arrow.level}" for arrow in self.layout.arrows
        ]
        largest = {name for name, _ in Counter(names).most_common(len(COLOURS) - 1)}
        labels = np.array([name if name in largest else REST for name in names], object)
        order = sorted(dict.fromkeys(labels), key=lambda name: name == REST)
        return {name: np.flatnonzero(labels == name) for name in order}

    def _shown(self, colour: str, hide: Collection[str]) -> tuple[dict[str, np.ndarray], list[str]]:
        groups = self.groups(colour)
        return groups, [name for name in groups if name not in hide]


def _checked(axes: int) -> int:
    if axes not in (2, 3):
        raise InputError(f"A plot has 2 or 3 axes, not {axes!r}.")
    return axes


def _with_coordinates(lines: Iterable[Line], points: np.ndarray) -> list[Line]:
    return [
        line | {f"PC{axis}": value for axis, value in enumerate(point, 1)}
        for line, point in zip(lines, points.round(5).tolist(), strict=True)
    ]


def offsets(
    words: str | File = "",
    view: str = "",
    *,
    number: int | None = None,
    taxonomy: File = WORDNET,
    space: SpaceLike = DEFAULT_SPACE,
    senses: Mapping[str, str] = {},
) -> Offsets:
    """Arrows from hyponyms to their hypernyms: for some words, or for the true pairs of a table, a file or a list.

    For words, the `view` is `families` (each with `number` hyponyms), `ladders` (each with `number` levels above
    it) or `subtree`. Without words, it is every pair of the `taxonomy`. `senses` gives a word the id of another sense
    than the one that fits the other words.

    >>> picture = offsets(["dog", "metal"], number=3)
    >>> len(picture.to_frame()), type(picture.figure()).__name__
    (6, 'Figure')
    """
    given = words if isinstance(words, str) else table_or_rows(words)
    if isinstance(given, Source) or any(not isinstance(word, str) for word in given):
        taxonomy, given, view = given, "", "listed"
    view = view or ("families" if given else "listed")
    if view not in NUMBERS:
        raise InputError(f"“{view}” is no view. The views are {', '.join(NUMBERS)}.")
    data, space_name = name_of(taxonomy), name_of_space(space)
    if view == "listed":
        return Offsets(lay_out(open_space(space_name), listed(ready_taxonomy(data))))
    check_count(number := NUMBERS[view] if number is None else number)
    return _picture(view, given, number, data, space_name, senses)


def word_senses(
    view: str, words: str | Sequence[str], data: str = WORDNET, space: str = DEFAULT_SPACE
) -> dict[str, list[int]]:
    """The senses that each word can be drawn in, the one that fits the other words first."""
    taxonomy = ready_taxonomy(data)
    names = _names(taxonomy, words) if isinstance(words, str) else [query.term for query in as_queries(words)]
    return _senses(taxonomy, open_space(space), tuple(names), view != "ladders")


@lru_cache(8)
def _senses(
    taxonomy: Taxonomy, space: Space, words: tuple[str, ...], with_children: bool
) -> dict[str, list[int]]:
    found = {word: senses_of(taxonomy, word, with_children) for word in words}
    fitting = fitting_senses(taxonomy, space, {word: some for word, some in found.items() if some})
    return {word: sorted(some, key=lambda sense: sense != fitting[word]) for word, some in found.items()}


def _picture(
    view: str, words: str | Sequence[str], number: int, data: str, space: str, senses: Mapping[str, str]
) -> Offsets:
    taxonomy, opened = ready_taxonomy(data), open_space(space)
    arrows: dict[tuple[str, str], Arrow] = {}
    notes, typed = [], word_senses(view, words, data, space)
    for word, found in typed.items():
        concept = taxonomy.position.get(senses.get(word, ""), found[0]) if found else None
        if view != "ladders" and concept is not None and taxonomy.children[concept]:
            drawn = (family if view == "families" else subtree)(taxonomy, opened, word, concept, number)
        else:
            parents, note = _parents(taxonomy, data, word, concept, view)
            drawn = ladder(taxonomy, opened, word, parents, number if view == "ladders" else 1)
            if note:
                notes.append(note)
        if not opened.knows([word])[0]:
            notes.append(f"“{word}” is not in {opened.name}, so it is left out.")
        arrows |= {arrow[:2]: arrow for arrow in drawn if arrow[:2] not in arrows}
    if not arrows:
        raise InputError(" ".join(notes))
    layout = lay_out(opened, list(arrows.values()))._replace(typed=list(typed))
    return Offsets(layout, notes, "level" if view == "ladders" else "branch")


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
    if key(word) in taxonomy.senses:  # A *gamer* is not only more game.
        return (
            [],
            f"“{word}” is only an adjective or an adverb, and those have no hypernyms, so it is left out.",
        )
    [row] = predict([word], k=1, train=data)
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
