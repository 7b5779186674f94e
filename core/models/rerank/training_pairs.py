"""The pairs that the classifier learns a lexicon from, chosen to be like those that users bring."""

import random
import re
from collections.abc import Iterator

from ...datasets import Pairs
from ...datasets.negatives import follows, with_negatives
from ...files.words import key
from ...taxonomy import Taxonomy
from . import lexical

Row = tuple[str, str, float]


def training_pairs(lexicon: Taxonomy, concepts: int, seed: int) -> Pairs:
    """True and false pairs about so many concepts, each in its word's usual sense.

    From rare senses a classifier would learn that a common word can be anything.
    """
    draw, known = random.Random(seed), follows(lexicon)
    usual = [
        concept
        for concept, parents in enumerate(lexicon.parents)
        if parents
        and lexicon.label(concept).islower()
        and lexicon.find(lexicon.label(concept))[:1] == [concept]
    ]
    chosen = draw.sample(usual, min(concepts, len(usual)))
    true = Pairs.from_rows((lexicon.label(c), lexicon.label(draw.choice(lexicon.parents[c]))) for c in chosen)
    pairs = with_negatives(true, lexicon, seed)
    rows: list[Row] = list(zip(pairs.hyponyms, pairs.hypernyms, pairs.labels.tolist(), strict=True))
    for concept, (hyponym, hypernym) in zip(chosen, true, strict=True):
        near_misses = [other for other in _near_misses(lexicon, concept, draw) if key(other) != key(hyponym)]
        rows += [(hyponym, other, 0.0) for other in near_misses if not known(hyponym, other)]
        # Without these, it would learn that a hypernym is always an entry of the lexicon, and has hyponyms there.
        if phrase := _defining_phrase(lexicon, concept, hypernym):
            rows += [(hyponym, phrase, 1.0), (phrase, hypernym, 1.0), (hypernym, phrase, 0.0)]
            if not known(other := draw.choice(true.hyponyms), hypernym):
                rows.append((other, phrase, 0.0))
            if draw.random() < 0.5:
                rows.append((f"{phrase.split()[0]} {hyponym}", hyponym, 1.0))
    draw.shuffle(rows)
    return Pairs.from_rows(rows)


def _near_misses(lexicon: Taxonomy, concept: int, draw: random.Random) -> Iterator[str]:
    """The term's last word (*sea lion*, *lion*), and now and then a cousin's category (*shark*, *mammal*)."""
    *modifiers, last = lexicon.label(concept).split()
    if modifiers and last in lexicon.senses and not lexical.holds(lexicon.definitions[concept], last):
        yield last
    above = [ancestor for ancestor, steps in lexicon.ancestors([concept]).items() if 2 <= steps <= 4]
    if above and draw.random() < 0.25:
        others = lexicon.children[draw.choice(above)]
        [category] = draw.choices(others, [len(lexicon.children[other]) + 0.01 for other in others])
        yield lexicon.label(category)


def _defining_phrase(lexicon: Taxonomy, concept: int, hypernym: str) -> str:
    """The hypernym as the definition words it: a kettle is a *metal pot*."""
    modifiers = re.findall(rf"\b([a-z-]+) {re.escape(hypernym)}s?\b", lexicon.definitions[concept][:70])
    phrases = (f"{word} {hypernym}" for word in modifiers if word not in lexical.SMALL_WORDS)
    return next((phrase for phrase in phrases if not lexicon.find(phrase)), "")
