"""Plain nearness in a space."""

from pathlib import Path
from typing import Any

from ..files.words import key
from ..spaces import DEFAULT_SPACE, open_space
from ..spaces.space import Match
from .terms import Spellings, Terms, as_queries, check_count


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
