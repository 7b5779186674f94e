"""Plain nearness in a space."""

from pathlib import Path
from typing import Any

import numpy as np

from ..files.words import key
from ..spaces import DEFAULT_SPACE, open_space
from ..spaces.search import unit
from ..spaces.space import Match
from .terms import Spellings, Terms, as_queries, check_count

LOOK_ALIKES = 40  # That an analogy may pass over, such as "toy dog" for "dog".


def neighbours(
    terms: Terms, k: int = 10, space: str | Path = DEFAULT_SPACE, exact: bool = True
) -> list[dict[str, Any]]:
    """For each term, the k nearest other words and their cosines."""
    check_count(k)
    typed, opened = [query.term for query in as_queries(terms)], open_space(space)
    spelled = Spellings(opened, typed)
    words = [spelled[term] for term in typed]
    found = opened.vocabulary.nearest(opened.embed(words), k, [{key(word)} for word in words], exact)
    return [
        {"term": term, "neighbours": _listed(near), **spelled.note(term)}
        for term, near in zip(typed, found, strict=True)
    ]


def _listed(matches: list[Match]) -> list[dict[str, Any]]:
    return [{"term": word, "score": round(score, 4)} for word, score in matches]


def analogy(
    a: str, b: str, c: str, k: int = 5, space: str | Path = DEFAULT_SPACE, exact: bool = True
) -> dict[str, Any]:
    """a is to b as c is to ?: the k words nearest to b − a + c, leaving out those three and phrases with them."""
    check_count(k)
    typed, opened = [query.term for query in as_queries([a, b, c])], open_space(space)
    spelled = Spellings(opened, typed)
    words = [spelled[term] for term in typed]
    point = np.array([[-1, 1, 1]], np.float32) @ unit(opened.embed(words)) * (not spelled.unknown)
    [near] = opened.vocabulary.nearest(point, k + LOOK_ALIKES, [set(map(key, words))], exact)
    given = set(map(key, words))
    others = [match for match in near if given.isdisjoint(key(match[0]).split())]
    return {"answers": _listed(others[:k]), **spelled.note(*typed)}
