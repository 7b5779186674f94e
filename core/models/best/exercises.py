"""The queries that the ranker learns from: the taxonomy's own terms, asked as if they were new."""

import random
import string
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...datasets.lists import Query
from ...files.words import key, stable_share
from ...taxonomy import Taxonomy
from . import cues

HELD_OUT = 0.2  # The share of concepts kept from the heads, so that the ranker sees them err as they will.
NOISE = 0.02  # The share of gibberish. Only a lexicon has enough words to tell it by.
HEAD_CREDIT = 0.4


class Exercise(NamedTuple):
    query: Query
    credit: dict[int, float]  # For each concept that is a right answer, 1; or less, if it is only a fair one.
    weight: float = 1.0
    keep_synonyms: bool = False  # A new word for a known concept, rather than a new concept.


def held_out(taxonomy: Taxonomy) -> np.ndarray:
    return np.array([stable_share(id, "heads") < HELD_OUT for id in taxonomy.ids])


def exercises(taxonomy: Taxonomy, concepts: np.ndarray, most: int, seed: int) -> list[Exercise]:
    draw = random.Random(seed)
    made = [task for concept in concepts.tolist() for task in _about(taxonomy, concept, draw)]
    made += [
        Exercise(Query(_noise(draw)), {}) for _ in range(int(NOISE * len(made)) if taxonomy.lexical else 0)
    ]
    draw.shuffle(made)
    return made[:most]


def _about(taxonomy: Taxonomy, concept: int, draw: random.Random) -> Iterator[Exercise]:
    parents, names = taxonomy.parents[concept], taxonomy.names[concept]
    if not parents:
        return

    def ask(name: str, text: str = "", synonym: bool = False) -> Exercise:
        senses = [concept] if text else taxonomy.senses.get(key(name), [concept])
        right = {parent: 1.0 for sense in senses for parent in taxonomy.parents[sense]}
        if not taxonomy.lexical:
            return Exercise(Query(key(name), text), right)
        # New words are seldom capitalised, or broad, or mere synonyms, and hardly ever names of individuals.
        unusual = [not name.islower(), bool(taxonomy.children[concept]), synonym]
        weight = 0.5 ** (sum(unusual) + 2 * (concept in taxonomy.instances))
        fair = dict.fromkeys(_kindred_heads(taxonomy, name, list(right)), HEAD_CREDIT)
        return Exercise(Query(key(name), text), fair | right, weight, synonym)

    yield ask(draw.choice(names))
    if len(names) > 1:
        yield ask(names[-1], synonym=True)
    if definition := taxonomy.definitions[concept]:
        yield ask(draw.choice(names), definition)
    uses = [(name, text) for text in taxonomy.examples(concept) for name in names if key(name) in text]
    if uses:
        yield ask(*uses[0])


def _kindred_heads(taxonomy: Taxonomy, name: str, parents: list[int]) -> Iterator[int]:
    """The senses of a compound's head that lie in its own branch, wherever the lexicon has filed it.

    A *chairwoman* is a woman and a *tool bag* is a bag, but a *buttercup* is no cup.
    """
    branch = {*parents, *taxonomy.ancestors(parents)}
    inside = cues.inside_term(name)
    for kind in ("ending", "word end"):
        for sense in next(filter(None, map(taxonomy.senses.get, inside[kind])), [])[:2]:
            near = (above for above, steps in taxonomy.ancestors([sense]).items() if steps <= 2)
            if any(above in branch and len(taxonomy.ancestors([above])) >= 4 for above in near):
                yield sense


def _noise(draw: random.Random) -> str:
    letters = draw.choice(
        [string.ascii_lowercase, "asdfghjkl", "qwertyzxcv", string.ascii_lowercase + "0123456789#?!"]
    )
    return " ".join(
        "".join(draw.choices(letters, k=draw.randint(4, 11))) for _ in range(draw.choice([1, 1, 2]))
    )
