"""Which terms of one batch are spellings of each other."""

from collections.abc import Sequence

from rapidfuzz import distance, process

from .lexicon import is_word
from .names import Name, analyse


def first_spellings(terms: Sequence[str]) -> list[int]:
    """For each term, the place of the spelling that stands for it: the first of those that are spelled rightly."""
    names = list(map(analyse, terms))
    kept: dict[str, int] = {}
    first = list(range(len(terms)))
    for at in sorted(first, key=lambda at: _unknown_words(names[at])):
        name = names[at]
        same = kept.get(name.spelling)
        if same is None and _unknown_words(name) and len(name.spelling) > 4:
            match = process.extractOne(
                name.spelling, kept.keys(), scorer=distance.OSA.distance, score_cutoff=1
            )
            if match and _unknown_words(names[kept[match[0]]]) < _unknown_words(name):
                same = kept[match[0]]
        first[at] = kept.setdefault(name.spelling, at if same is None else same)
    return first


def _unknown_words(name: Name) -> int:
    return sum(word.isalpha() and not is_word(word) for word in name.words)
