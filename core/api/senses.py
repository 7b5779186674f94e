"""Which sense of a word a sentence uses."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..spaces import DEFAULT_SPACE, Space, open_space
from ..taxonomy import Taxonomy, wordnet
from .terms import as_queries

# Chosen on the development half of benchmarks/senses.py.
RELATIVES, COMMONNESS, HEAT = 1.0, 0.02, 0.04
GRAMMAR = 0.2
BEFORE = {
    "na": "the a an my your his its our their every of in on at with for from",
    "v": "to i you he she we they will would can could should must may did please",
}


def senses(word: str, sentence: str) -> list[dict[str, Any]]:
    """The word's senses in WordNet, of every part of speech, from the likeliest in this sentence down."""
    as_queries(word, sentence)
    taxonomy = wordnet()
    return [
        {
            "id": taxonomy.ids[sense],
            "lemmas": list(taxonomy.names[sense]),
            "definition": taxonomy.definitions[sense],
            "score": round(score, 4),
        }
        for sense, score in rank_senses(
            taxonomy, open_space(DEFAULT_SPACE), taxonomy.find(word), word, sentence
        ).items()
    ]


def rank_senses(
    taxonomy: Taxonomy, space: Space, concepts: Sequence[int], word: str, sentence: str
) -> dict[int, float]:
    """Shares that add up to 1, best first. A sense's example sentences are never read."""
    if not concepts:
        return {}
    own, related, rank = evidence(taxonomy, space, concepts, word, sentence)
    scores = (
        own
        + RELATIVES * related
        - COMMONNESS * rank
        + GRAMMAR * np.array([taxonomy.pos[sense] in _parts_of_speech(word, sentence) for sense in concepts])
    )
    shares = np.exp((scores - scores.max()) / HEAT)
    return {concepts[at]: float(shares[at] / shares.sum()) for at in np.argsort(-scores, kind="stable")}


def _parts_of_speech(word: str, sentence: str) -> str:
    """What the word before says: "the bank" is no verb, and "to bank" no noun."""
    before = re.search(rf"(\w+)\W+{re.escape(word.lower())}", sentence.lower())
    return next((parts for parts, cues in BEFORE.items() if before and before[1] in cues.split()), "")


def evidence(
    taxonomy: Taxonomy, space: Space, concepts: Sequence[int], word: str, sentence: str
) -> np.ndarray:
    """For each sense: the sentence's cosine with its gloss and with its relatives' names, and its log rank."""
    glosses = [f"{', '.join(taxonomy.names[sense])}: {taxonomy.definitions[sense]}" for sense in concepts]
    families = [
        [
            sense,
            *taxonomy.parents[sense],
            *taxonomy.related(sense, "similar to")[:4],
            *taxonomy.children[sense][:6],
        ]
        for sense in concepts
    ]
    paths = [
        f"{', '.join(map(taxonomy.label, family))}: {taxonomy.definitions[family[min(1, len(family) - 1)]]}"
        for family in families
    ]
    # The word itself is near every one of its senses, so the rest of the sentence is added once more.
    whole, rest = space.embed_texts(
        [sentence, re.sub(rf"\b{re.escape(word)}\w*", "", sentence, flags=re.IGNORECASE)]
    )
    cosines = (space.embed_texts(glosses + paths) @ (whole + rest / 2)).reshape(2, -1) / 1.5
    parts = [taxonomy.pos[sense] for sense in concepts]
    ranks = [parts[: at + 1].count(part) for at, part in enumerate(parts)]
    return np.vstack([cosines, np.log(ranks)])
