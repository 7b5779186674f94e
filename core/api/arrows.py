"""Choosing the pairs of a picture from a taxonomy: which sense of each word, and which words around it."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import compress, pairwise

import numpy as np
from scipy.special import softmax

from ..evaluation.offsets import MOST_ARROWS, Arrow
from ..files.words import key
from ..spaces import Space
from ..taxonomy import Taxonomy
from ..taxonomy.wordnet import frequencies

MOST_SENSES = 8
COUNTED = 10  # From so many occurrences in SemCor, the order of a word's senses can be trusted.
# How far another sense must lead the first. A first sense that is a person is often a figure of speech.
LEAD, LEAD_OVER_A_PERSON = 0.28, 0.09
DEEP = 15  # A long chain has about so many concepts.
FAMILIAR_WITHIN = 4  # steps below a hypernym


def senses_of(taxonomy: Taxonomy, word: str, with_children: bool) -> list[int]:
    """Its nouns or, failing those, its verbs; or the concept with this id. Those with hyponyms, if asked and any."""
    found = taxonomy.find(word) or ([taxonomy.position[word]] if word in taxonomy.position else [])
    senses = [sense for sense in found if taxonomy.pos[sense] == "n"] or [
        s for s in found if taxonomy.pos[s] == "v"
    ]
    inner = [sense for sense in senses if taxonomy.children[sense]]
    return (inner if with_children and inner else senses)[:MOST_SENSES]


def fitting_senses(taxonomy: Taxonomy, space: Space, senses: dict[str, list[int]]) -> dict[str, int]:
    """For each word, the sense that lies nearest to the other words in the tree, and to the word's own vector."""
    lines = {sense: {sense, *taxonomy.ancestors([sense])} for some in senses.values() for sense in some}

    def kinship(one: int, other: int) -> float:
        return len(lines[one] & lines[other]) / DEEP

    alone = {word: _usualness(taxonomy, space, word, own) for word, own in senses.items()}
    likely = {word: softmax(scores / 0.07) for word, scores in alone.items()}

    def company(word: str, sense: int) -> float:
        others = [other for other in senses if other != word][:30]
        return float(
            np.mean(
                [likely[other] @ [kinship(sense, one) for one in senses[other]] for other in others] or [0]
            )
        )

    return {
        word: own[int(np.argmax(alone[word] + [1.2 * company(word, sense) for sense in own]))]
        for word, own in senses.items()
    }


def usual_sense(taxonomy: Taxonomy, space: Space, word: str, senses: list[int]) -> int:
    """WordNet's first, unless the word was seldom counted and another sense lies far nearer to its vector."""
    if frequencies().get(key(word), 0) >= COUNTED:
        return senses[0]
    scores = _usualness(taxonomy, space, word, senses[:MOST_SENSES])
    lead = LEAD_OVER_A_PERSON if "person" in taxonomy.path(senses[0]) else LEAD
    return senses[int(scores.argmax())] if scores.max() - scores[0] > lead else senses[0]


def _usualness(taxonomy: Taxonomy, space: Space, word: str, senses: list[int]) -> np.ndarray:
    """WordNet's order says little where a word was hardly ever counted: its first *tiger* is a fierce person."""
    texts = [
        f"{taxonomy.label(taxonomy.paths(sense)[0][:2][-1])}, {taxonomy.definitions[sense]}"
        for sense in senses
    ]
    cosines = space.embed_texts(texts) @ space.embed_texts([key(word)])[0]
    trust = 0.15 if taxonomy.lexical and frequencies().get(key(word), 0) >= COUNTED else 0.04
    names = np.array([sense in taxonomy.instances and word.islower() for sense in senses])
    return (
        cosines
        - names
        + 0.02 * np.log1p([len(taxonomy.children[s]) for s in senses])
        - trust * np.log1p(range(len(senses)))
    )


def family(taxonomy: Taxonomy, space: Space, word: str, concept: int, count: int) -> list[Arrow]:
    """A hypernym with its hyponyms: the paper's first picture. In a lexicon, familiar ones from further down too."""
    below = taxonomy.descendants([concept])
    kept = [child for child, steps in below.items() if steps <= (FAMILIAR_WITHIN if taxonomy.lexical else 1)]
    named = [
        (name, child) for child in kept for name in taxonomy.names[child][: 3 if taxonomy.lexical else 1]
    ]
    named = [
        (name, child)
        for name, child in compress(named, space.knows([name for name, _ in named]))
        if key(name) != key(word)
    ]
    if taxonomy.lexical:
        named = sorted(named, key=lambda pair: -_familiarity(taxonomy, word, *pair))[: 6 * count]
        cosines = space.embed_texts([name for name, _ in named]) @ space.embed_texts([key(word)])[0]
        scores = [
            _familiarity(taxonomy, word, *pair) + 8 * cosine
            for pair, cosine in zip(named, cosines, strict=True)
        ]
        named = [named[at] for at in np.argsort(scores)[::-1]]
    names = {child: name for name, child in reversed(named)}
    return [Arrow(name, word, word, 1) for name in dict.fromkeys(names[child] for _, child in named)][:count]


def _familiarity(taxonomy: Taxonomy, hypernym: str, name: str, concept: int) -> float:
    """Everyday words in their usual sense make the clearest picture. *Upset* is rarely a tool, and
    *night bird* lies near *bird* for a duller reason than *parrot* does."""
    senses = taxonomy.senses.get(key(name), [concept])
    odd = [
        concept not in senses[:2],
        concept in taxonomy.instances,
        len(name) < 3,
        key(hypernym) in key(name),
    ]
    return np.log1p(_mentions(taxonomy)[name] / len(senses)) - 3 * sum(odd) - (senses[0] != concept)


@lru_cache(2)
def _mentions(taxonomy: Taxonomy) -> Counter[str]:
    """A dictionary defines rare words by familiar ones, so this tells how familiar a word is."""
    return Counter(re.findall(r"[a-z]+", " ".join(taxonomy.definitions)))


def ladder(taxonomy: Taxonomy, space: Space, word: str, parents: Sequence[int], levels: int) -> list[Arrow]:
    """A word and the chain above it: the paper's second picture."""
    chain = taxonomy.paths(parents[0])[0][:levels] if parents else []
    names = [word, *(_name(taxonomy, space, step) for step in chain)]
    return [Arrow(*pair, word, level) for level, pair in enumerate(pairwise(names), 1)]


def subtree(taxonomy: Taxonomy, space: Space, word: str, concept: int, levels: int) -> list[Arrow]:
    """Everything under a word, level by level. A branch is a child of that word."""
    arrows: list[Arrow] = []
    names, branches, level = {concept: word}, {concept: ""}, [concept]
    for depth in range(1, levels + 1):
        edges = {
            child: parent for parent in level for child in taxonomy.children[parent] if child not in branches
        }
        for child, parent in edges.items():
            names[child] = _name(taxonomy, space, child)
            branches[child] = branches[parent] or names[child]
            arrows.append(Arrow(names[child], names[parent], branches[child], depth))
        level = list(edges) if len(arrows) < MOST_ARROWS else []
    return arrows


def listed(taxonomy: Taxonomy) -> list[Arrow]:
    """Every edge between nouns but those of instances, evenly thinned if need be. A branch is a hypernym."""
    edges = [
        (child, parent)
        for child, parents in enumerate(taxonomy.parents)
        if taxonomy.pos[child] == "n" and child not in taxonomy.instances
        for parent in parents
    ]
    kept = np.linspace(0, len(edges), min(len(edges), MOST_ARROWS), endpoint=False, dtype=int).tolist()
    names = (map(taxonomy.label, edges[at]) for at in kept)
    return [Arrow(hyponym, hypernym, hypernym, 1) for hyponym, hypernym in names]


def _name(taxonomy: Taxonomy, space: Space, concept: int) -> str:
    names = taxonomy.names[concept]
    return next(compress(names, space.knows(names)), names[0])
