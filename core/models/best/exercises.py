"""The queries that the ranker learns from: the taxonomy's own terms, asked as if they were new."""

import random
import string
from typing import NamedTuple

import numpy as np

from ...datasets.lists import Query
from ...files.words import key, stable_share
from ...taxonomy import Taxonomy

HELD_OUT = 0.2  # The share of concepts kept from the heads, so that the ranker sees them err as they will.
NOISE = 0.02  # The share of gibberish. Only a lexicon has enough words to tell it by.


class Exercise(NamedTuple):
    query: Query
    parents: list[int]
    keep_synonyms: bool = False  # A new word for a known concept, rather than a new concept.


def held_out(taxonomy: Taxonomy) -> np.ndarray:
    return np.array([stable_share(id, "heads") < HELD_OUT for id in taxonomy.ids])


def exercises(taxonomy: Taxonomy, concepts: np.ndarray, most: int, seed: int) -> list[Exercise]:
    draw, made = random.Random(seed), []
    for concept in concepts.tolist():
        parents, names = taxonomy.parents[concept], [key(name) for name in taxonomy.names[concept]]
        if not parents:
            continue
        for name, synonym in [(draw.choice(names), False), *((name, True) for name in names[1:][-1:])]:
            every_sense = [
                parent for sense in taxonomy.senses.get(name, [concept]) for parent in taxonomy.parents[sense]
            ]
            made.append(Exercise(Query(name), every_sense, synonym))
        if definition := taxonomy.definitions[concept]:
            made.append(Exercise(Query(draw.choice(names), definition), parents))
        uses = [
            Query(name, sentence)
            for sentence in taxonomy.examples(concept)
            for name in names
            if name in sentence
        ]
        made += [Exercise(use, parents) for use in uses[:1]]
    made += [
        Exercise(Query(_noise(draw)), []) for _ in range(int(NOISE * len(made)) if taxonomy.lexical else 0)
    ]
    draw.shuffle(made)
    return made[:most]


def _noise(draw: random.Random) -> str:
    letters = draw.choice(
        [string.ascii_lowercase, "asdfghjkl", "qwertyzxcv", string.ascii_lowercase + "0123456789#?!"]
    )
    return " ".join(
        "".join(draw.choices(letters, k=draw.randint(4, 11))) for _ in range(draw.choice([1, 1, 2]))
    )
