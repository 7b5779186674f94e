"""Plain nearness in a space."""

from collections.abc import Mapping, Sequence

import numpy as np

from ..files.words import key
from ..spaces import DEFAULT_SPACE, SpaceLike, name_of_space, open_space
from ..spaces.search import unit
from ..spaces.space import Match
from .results import Line, Record, Rows, ranked_lines
from .terms import Spellings, Terms, as_queries, check_count

LOOK_ALIKES = 40  # That an analogy may pass over, such as "toy dog" for "dog".


class Neighbour(Record):
    term: str
    score: float  # The cosine.


class Neighbours(Record):
    term: str
    neighbours: list[Neighbour]
    note: str | None

    def lines(self) -> list[Line]:
        answers = ({"neighbour": near.term, "score": near.score} for near in self.neighbours)
        return ranked_lines(self.term, answers, self.note)


class Analogy(Record):
    answers: list[Neighbour]
    note: str | None

    def lines(self) -> list[Line]:
        return [dict(answer) for answer in self.answers]


def neighbours(
    terms: Terms, k: int = 10, space: SpaceLike = DEFAULT_SPACE, exact: bool = True
) -> Rows[Neighbours]:
    """For each term, the k nearest other words and their cosines. Unless `exact`, Annoy finds them.

    >>> neighbours("cat", k=1, space={"cat": [1, 0], "dog": [0.8, 0.6], "car": [0, 1]})[0].neighbours
    [{'term': 'dog', 'score': 0.8}]
    """
    check_count(k)
    typed, opened = [query.term for query in as_queries(terms)], open_space(name_of_space(space))
    spelled = Spellings(opened, typed)
    words = [spelled[term] for term in typed]
    found = opened.vocabulary.nearest(opened.embed(words), k, [{key(word)} for word in words], exact)
    return Rows(
        Neighbours(term=term, neighbours=_listed(near), **spelled.note(term))
        for term, near in zip(typed, found, strict=True)
    )


def _listed(matches: list[Match]) -> list[Neighbour]:
    return [Neighbour(term=word, score=round(score, 4)) for word, score in matches]


def overlap(found: Mapping[str, Sequence[Neighbour]]) -> list[Line]:
    """How many neighbours every two spaces share. The spaces are numbered, and each number heads a column."""
    words = {space: {key(near.term) for near in listed} for space, listed in found.items()}
    return [
        {"space": f"{number}. {space}"}
        | {str(at): len(own & other) for at, other in enumerate(words.values(), 1)}
        for number, (space, own) in enumerate(words.items(), 1)
    ]


def analogy(
    a: str, b: str, c: str, k: int = 5, space: SpaceLike = DEFAULT_SPACE, exact: bool = True
) -> Analogy:
    """a is to b as c is to ?: the k words nearest to b − a + c, leaving out those three and phrases with them.

    >>> "queen" in [answer.term for answer in analogy("man", "king", "woman").answers]
    True
    """
    check_count(k)
    typed = [query.term for query in as_queries([a, b, c])]
    opened = open_space(name_of_space(space))
    spelled = Spellings(opened, typed)
    if spelled.unknown:
        return Analogy(answers=[], **spelled.note(*typed))
    words = [spelled[term] for term in typed]
    point = np.array([[-1, 1, 1]], np.float32) @ unit(opened.embed(words))
    given = set(map(key, words))
    [near] = opened.vocabulary.nearest(point, k + LOOK_ALIKES, [given], exact)
    others = [match for match in near if given.isdisjoint(key(match[0]).split())]
    return Analogy(answers=_listed(others[:k]), **spelled.note(*typed))
