"""The pairs that the classifier learns WordNet from, chosen to be like those that users bring."""

import re
from collections.abc import Iterator

import numpy as np

from ...datasets import Pairs
from ...datasets.negatives import follows
from ...files.words import key
from ...taxonomy import Taxonomy
from . import cues
from .exercises import held_out

OPENING = 70  # Letters of a definition.


def practice_pairs(pairs: Pairs, lexicon: Taxonomy, draw: np.random.Generator) -> Pairs:
    """Of true pairs, each followed by the false ones made from it: those that are new to the predictor's heads,
    and mostly in a word's usual sense. From rare senses it would learn that a common word can be anything."""
    unseen = {key(name) for concept in np.flatnonzero(held_out(lexicon)) for name in lexicon.names[concept]}
    kept = np.array(
        [
            label > 0 and x in unseen and draw.random() < _usualness(lexicon, x, y)
            for x, y, label in zip(*pairs.keys, pairs.labels, strict=True)
        ]
    )
    pairs = pairs[kept[np.maximum.accumulate(np.arange(len(pairs)) * (pairs.labels > 0))]]
    rows = list(zip(*pairs.keys, pairs.labels.tolist(), strict=True))
    true = Pairs.from_rows((x, y) for x, y, label in rows if label)
    return Pairs.from_rows([*rows, *_with_phrases(true, lexicon, draw)])


def _usualness(lexicon: Taxonomy, hyponym: str, hypernym: str) -> float:
    """1 if the pair holds for the hyponym's first sense, 1/4 for its second, and so on."""
    above = lexicon.senses.get(hypernym, ())
    senses = enumerate(lexicon.senses.get(hyponym, ()), 1)
    return next(
        (rank**-2 for rank, sense in senses if not lexicon.ancestors([sense]).keys().isdisjoint(above)), 0
    )


def _with_phrases(
    true: Pairs, lexicon: Taxonomy, draw: np.random.Generator
) -> Iterator[tuple[str, str, float]]:
    """Pairs whose hypernym is worded as in a definition: a kettle is a *metal pot*, but a pot or a stove need not be.
    Without these, it would learn that a hypernym is always an entry of the lexicon."""
    known = follows(lexicon)
    for hyponym, hypernym in true:
        if phrase := _phrase(lexicon, hyponym, hypernym):
            yield from [(hyponym, phrase, 1), (phrase, hypernym, 1), (hypernym, phrase, 0)]
            others = true.hyponyms[draw.integers(len(true))], _cousin(lexicon, hyponym, draw)
            yield from ((other, phrase, 0) for other in others if not known(other, hypernym))


def _cousin(lexicon: Taxonomy, word: str, draw: np.random.Generator) -> str:
    concept = lexicon.senses[word][0]
    for steps in [lexicon.parents] * 3 + [lexicon.children] * 3:
        concept = draw.choice(steps[concept] or [concept])
    return lexicon.label(concept)


def _phrase(lexicon: Taxonomy, hyponym: str, hypernym: str) -> str:
    opening = lexicon.definitions[lexicon.senses[hyponym][0]][:OPENING]
    modifiers = re.findall(rf"\b([a-z-]+) {re.escape(hypernym)}s?\b", opening)
    phrases = (f"{word} {hypernym}" for word in modifiers if word not in cues.FILLERS | cues.BOUNDARIES)
    return next((phrase for phrase in phrases if not lexicon.find(phrase)), "")
