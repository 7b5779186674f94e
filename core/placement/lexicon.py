"""What WordNet says of a name: its senses, and what lies above them."""

from functools import lru_cache
from typing import NamedTuple

from ..taxonomy import wordnet, wordnet_nouns
from .names import Name

MOST_SENSES, MOST_STEPS, DECAY = 4, 6, 0.8
Weights = dict[int, float]  # For some of WordNet's concepts.


class Entry(NamedTuple):
    senses: Weights  # Of the longest ending of each conjunct that WordNet has. Rarer senses weigh less.
    above: Weights  # Their ancestors. Farther ones weigh less.
    near: Weights  # The senses, their parents and their grandparents.
    whole: Weights  # The senses, if WordNet has the whole name.
    definition: str


NO_ENTRY = Entry({}, {}, {}, {}, "")


@lru_cache(2**16)
def look_up(name: Name, own_entry: bool = True) -> Entry:
    """Without `own_entry`, the name is treated as one that WordNet lacks, and only its head can be found."""
    nouns = wordnet_nouns()
    whole = _senses(name.text) or _senses(" ".join(name.words))
    senses = dict(whole) if own_entry else {}
    if not senses:
        for words in name.conjuncts:
            endings = (
                _senses(" ".join(words[start:])) for start in range(max(len(words) - 3, 0), len(words))
            )
            senses |= next((found for found in endings if found and found != whole), {})
    above: Weights = {}
    near = dict(senses)
    for sense, weight in senses.items():
        for ancestor, steps in _ancestors(sense).items():
            above[ancestor] = max(above.get(ancestor, 0), weight * DECAY ** (steps - 1))
            if steps <= 2:
                near[ancestor] = max(near.get(ancestor, 0), weight * DECAY**steps)
    if not whole or not own_entry:
        return Entry(senses, above, near, {}, "")
    return Entry(senses, above, near, whole, nouns.definitions[next(iter(whole))])


@lru_cache(2**16)
def is_word(word: str) -> bool:
    return bool(wordnet().find(word))


@lru_cache(2**16)
def _senses(phrase: str) -> Weights:
    return {sense: rank**-0.5 for rank, sense in enumerate(wordnet_nouns().find(phrase)[:MOST_SENSES], 1)}


@lru_cache(2**16)
def _ancestors(sense: int) -> dict[int, int]:
    return {
        above: steps for above, steps in wordnet_nouns().ancestors([sense]).items() if steps <= MOST_STEPS
    }
